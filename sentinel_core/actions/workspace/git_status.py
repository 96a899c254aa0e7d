"""Asks git what is unsaved."""

import hashlib
import os
import posixpath
import re
from collections.abc import Collection

from sentinel_core.actions.effects import Sort
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.disk import text_on_disk
from sentinel_core.actions.workspace.inert_git import InertGit

# Absolute paths. A folder stands for all that is in it.
Status = dict[str, Sort]

_STATUS = "status --porcelain -z --ignored=matching -unormal --no-renames --"
_SUBMODULE_PATH = re.compile(r"^[ \t]{0,9}path ?=(.+)", re.M)
_CONFLICTS = ("UU", "AA", "DD", "AU", "UA", "DU", "UD")
_MARKED = re.compile(rb"\0([Ssh]) \d+ (\w+) 0\t([^\0]+)")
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
    relative = posixpath.relpath(path, root)
    listed = os.fsdecode(git.run(*_STATUS.split(), relative, deadline=deadline))
    status: Status = {}
    for entry in filter(None, listed.split("\0")):
        code, file = entry[:2], f"{root}/{entry[3:].rstrip('/')}"
        if code in _CONFLICTS:
            if sort := _sort_of_conflict(code, file, root):
                status[file] = sort
        elif code.strip() != "D":  # A file that is merely deleted has nothing to lose.
            status[file] = _SORTS.get(code, "edited")
    return status | _hidden_edits(git.run("ls-files", "-zvs", "--", relative, deadline=deadline), root)


def _sort_of_conflict(code: str, file: str, root: str) -> Sort | None:
    """None while it is as git wrote it, which it did before it wrote the merge's message."""
    text = text_on_disk(file) if code in ("UU", "AA") else None
    if text is not None and "\n=======\n" not in text:
        return "resolved"
    return None if disk.modified(file) <= disk.modified(f"{root}/.git/MERGE_MSG") else "staged"


def _hidden_edits(index: bytes, root: str) -> Status:
    """`git status` does not look at files that are marked skip-worktree or assume-unchanged."""
    edits: Status = {}
    for tag, object_id, name in _MARKED.findall(b"\0" + index):
        file = f"{root}/{os.fsdecode(name)}"
        if disk.is_file(file) and not disk.is_link(file) and not is_blob(file, [object_id.decode()]):
            edits[file] = "edited" if tag == b"h" else "hidden"
    return edits


def is_blob(file: str, object_ids: Collection[str]) -> bool:
    """Whether the file's content is one of these, whatever its line ends."""
    content = disk.bytes_on_disk(file) if object_ids else None
    if content is None:
        return False
    algorithm = "sha1" if max(map(len, object_ids)) == 40 else "sha256"
    versions = (content, content.replace(b"\r\n", b"\n"))
    return any(
        hashlib.new(algorithm, b"blob %d\0%b" % (len(each), each)).hexdigest() in object_ids
        for each in versions
    )
