"""Bounded listing of the files that a glob or a folder stands for."""

import fnmatch
import itertools
import posixpath
from collections.abc import Iterator

from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.disk import Entry, entries
from sentinel_core.support.paths import is_within

MAX_ENTRIES = 20_000
_UNSEARCHED = frozenset((".git", "node_modules", ".venv", "venv", "__pycache__", "target"))


def is_glob(path: str) -> bool:
    return "*" in path or "?" in path or ("[" in path and "]" in path)


def fixed_folder(pattern: str) -> str:
    """The folder before the first wildcard."""
    first = min(pattern.find(sign) for sign in "*?[" if sign in pattern)
    return posixpath.dirname(pattern[: first + 1])


def covers(pattern: str, path: str) -> bool:
    """Whether the path is a match, or lies in one. It goes by the names alone, and errs towards yes."""
    wanted = pattern.replace("/**/", "/*")
    return (
        is_within(path, pattern)
        or fnmatch.fnmatchcase(path, wanted)
        or fnmatch.fnmatchcase(path, f"{wanted}/*")
    )


def matches(pattern: str) -> list[str] | None:
    """None if there is too much to search. Quoting is not known here, so a literal match comes first."""
    if disk.exists(pattern):
        return [pattern]
    found, budget, deep = [""], MAX_ENTRIES, False
    if pattern.endswith("/**"):
        pattern += "/*"
    for part in pattern.split("/")[1:]:
        if part == "**":
            deep = True
        elif deep or is_glob(part):
            listed = list(itertools.islice(_below(found, deep), budget + 1))
            budget -= len(listed)
            if budget < 0:
                return None
            found = [entry.path for entry in listed if _fits(entry.name, part, deep)]
            deep = False
        else:
            found = [f"{folder}/{part}" for folder in found]
    return sorted(path for path in found if disk.exists(path))


def walk(folder: str) -> Iterator[Entry]:
    """Everything below, lazily, without entering links, dependencies or git's own files."""
    pending = [folder]
    while pending:
        for entry in entries(pending.pop()):
            yield entry
            if entry.name not in _UNSEARCHED and entry.is_folder:
                pending.append(entry.path)


def _below(folders: list[str], deep: bool) -> Iterator[Entry]:
    listing = walk if deep else entries
    for folder in folders:
        yield from listing(folder or "/")


def _fits(name: str, part: str, deep: bool) -> bool:
    is_hidden = name.startswith(".") and not part.startswith(".") and not deep
    return not is_hidden and fnmatch.fnmatch(name, part)  # On Windows, in any case.
