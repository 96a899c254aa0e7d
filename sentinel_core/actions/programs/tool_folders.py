"""Commands that print where a tool keeps what it can fetch or build again."""

import re

from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.support.word_lists import word_list

_TOOLS = word_list("go npm pnpm yarn pip pip3 uv bun brew pipenv poetry composer bazel swift getconf")
# These evaluate the project's build files in order to answer.
_RUN_PROJECT_CODE = ("bazel", "swift")
_ASKS_FOR_CACHE = (
    r"go env GO(?:MOD)?CACHE|(?:npm|pnpm|yarn) (?:config )?get (?:cache|cacheFolder|store-dir)"
    r"|(?:yarn|pip3?|uv) cache dir|pnpm store path|bun pm cache|brew --cache|pipenv --venv"
    r"|poetry (?:env info (?:-p|--path)|config cache-dir)|composer config (?:-g |--global )?cache-\S{1,20}"
    r"|bazel info (?:output_base|output_path|bazel-bin)|swift build --show-bin-path"
    r"|getconf DARWIN_USER_\w{4,5}_DIR"
)


def cache_folder(call: Invocation) -> str:
    """A stand-in for the folder that it prints; empty for any other command."""
    if call.name in _TOOLS and len(call.args) < 4 and re.fullmatch(_ASKS_FOR_CACHE, call.line):
        call.changes_nothing = call.name not in _RUN_PROJECT_CODE
        return f"{call.scope.home}/.cache/{call.name}\n"
    return ""
