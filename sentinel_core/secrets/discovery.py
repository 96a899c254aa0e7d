"""Finds the files that may hold secrets, in a project and in the home."""

import os
import time
from collections import deque
from functools import lru_cache

from sentinel_core.secrets.secret_files import is_secret_file, may_hold_secrets
from sentinel_core.support.files import stamp_of
from sentinel_core.support.paths import to_disk
from sentinel_core.support.word_lists import word_list

_IN_HOME = word_list(
    ".aws/credentials .netrc .npmrc .pypirc .pgpass .my.cnf .git-credentials .docker/config.json .kube/config"
    " .config/gh/hosts.yml .config/gcloud/application_default_credentials.json .cargo/credentials.toml"
    " .cache/huggingface/token .terraform.d/credentials.tfrc.json .vault-token .env"
    " _netrc AppData/Roaming/gcloud/application_default_credentials.json"
    " AppData/Roaming/postgresql/pgpass.conf AppData/Roaming/terraform.d/credentials.tfrc.json"
    " .ssh/id_rsa .ssh/id_ecdsa .ssh/id_ed25519"
)
_SKIPPED = frozenset(
    word_list(
        "node_modules vendor venv site-packages build dist target __pycache__ test tests testdata fixtures"
        " __fixtures__ __tests__ spec examples docs Library"
    )
)
_HIDDEN_SETTINGS = frozenset(word_list(".claude .streamlit .secrets .devcontainer .config .vercel .cursor"))
_DEPTH = 3
_MOST_ENTRIES = 3000
_MOST_FILES = 40
# How long a new file deep in the project may stay unseen, unless a call names it.
_SECONDS = 20


def home_files(home: str) -> list[str]:
    return [f"{home}/{name}" for name in _IN_HOME]


def project_files(folder: str, *, deep: bool) -> tuple[str, ...]:
    """Nearest first."""
    return _walk(folder, _DEPTH if deep else 0, stamp_of(to_disk(folder)), time.monotonic() // _SECONDS)


@lru_cache(maxsize=32)
def _walk(top: str, depth: int, *_freshness: object) -> tuple[str, ...]:
    found: list[str] = []
    waiting, seen = deque([(top.rstrip("/"), 0)]), 0
    while waiting and seen < _MOST_ENTRIES:
        folder, level = waiting.popleft()
        for name, is_folder in _listing(folder):
            seen += 1
            path = f"{folder}/{name}"
            if not is_folder:
                if is_secret_file(path) or may_hold_secrets(path):
                    found.append(path)
            elif level < depth and name not in _SKIPPED and (name[0] != "." or name in _HIDDEN_SETTINGS):
                waiting.append((path, level + 1))
    return tuple(found[:_MOST_FILES])


def _listing(folder: str) -> list[tuple[str, bool]]:
    try:
        with os.scandir(to_disk(folder or "/")) as entries:
            return sorted((entry.name, entry.is_dir(follow_symlinks=False)) for entry in entries)
    except (OSError, ValueError):
        return []
