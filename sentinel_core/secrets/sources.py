"""Which tool results hold secrets."""

import re

from sentinel_core import operations as ops
from sentinel_core.actions.secret_files import is_secret_file
from sentinel_core.case import Case
from sentinel_core.strict_json import strings_in

_SEARCH_HIT = re.compile(r"^([^\s:]{1,300}+):(?=.{0,300}?[=:]).*", re.MULTILINE)


def holds_secrets(case: Case) -> bool:
    """Whether the call prints a secret file, the environment or a token."""
    if isinstance(case.operation, ops.OtherTool):
        paths = (
            text for text in strings_in(case.operation.arguments) if len(text) < 1024 and "\n" not in text
        )
        if any(is_secret_file(path) for path in paths if "." in path or "/" in path):
            return True
    return case.analysis.prints_secrets


def secret_text(case: Case) -> str:
    """The whole result if it holds secrets; else the lines that a search found in secret files."""
    if holds_secrets(case):
        return case.event.content
    if not isinstance(case.operation, ops.Search | ops.Shell):
        return ""
    hits = [(hit[1], hit[0]) for hit in _SEARCH_HIT.finditer(case.event.content)]
    secret = {path for path in dict(hits) if ("." in path or "/" in path) and is_secret_file(path)}
    return "\n".join(line for path, line in hits if path in secret)
