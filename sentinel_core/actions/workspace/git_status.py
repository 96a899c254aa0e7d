"""Asks git what is unsaved."""

import os
import posixpath
import re

from sentinel_core.actions.effects import Sort
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.disk import text_on_disk
from sentinel_core.actions.workspace.inert_git import InertGit

# Absolute paths. A folder stands for all that is in it.
Status = dict[str, Sort]

_STATUS = "status --porcelain -z --ignored=matching -unormal --no-renames --"
_SUBMODULE_PATH = re.compile(r"^[ \t]{0,9}path ?=(.+)", re.M)
_SORTS: dict[str, Sort] = {"??": "untracked", "!!": "ignored", "M ": "staged", "A ": "staged"}


def repository_of(path: str) -> str:
    """The root of the work tree that holds this path, or nothing."""
    while len(path) > 1:
        if disk.exists(f"{path}/.git/HEAD") or disk.is_file(f"{path}/.git"):
            return path
        path = posixpath.dirname(path)
    return ""


def submodules(root: str, folder: str) -> list[str]:
    """Those below the folder. `git status` would ask each with its own settings, so each is asked apart."""
    listed = text_on_disk(f"{root}/.gitmodules") if root else None
    paths = {disk.real(f"{root}/{name.strip()}") for name in _SUBMODULE_PATH.findall(listed or "")[:50]}
    return sorted(path for path in paths if path.startswith(f"{folder}/") and disk.exists(f"{path}/.git"))


def read_status(git: InertGit, root: str, path: str, deadline: float) -> Status:
    """Raises `NoAnswer`. Git names files from the root and with forward slashes, on every system."""
    listed = os.fsdecode(git.run(*_STATUS.split(), posixpath.relpath(path, root), deadline=deadline))
    # A file that is merely deleted has nothing to lose.
    entries = (entry for entry in listed.split("\0") if entry and entry[:2].strip() != "D")
    return {f"{root}/{entry[3:].rstrip('/')}": _SORTS.get(entry[:2], "edited") for entry in entries}
