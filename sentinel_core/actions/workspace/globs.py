"""Bounded listing of the files that a glob or a folder stands for."""

import fnmatch
import os
from collections.abc import Iterator

MAX_ENTRIES = 20_000
_UNSEARCHED = frozenset((".git", "node_modules", ".venv", "venv", "__pycache__", "target"))


def is_glob(path: str) -> bool:
    return "*" in path or "?" in path or ("[" in path and "]" in path)


def matches(pattern: str) -> list[str] | None:
    """None if there is too much to search. Quoting is not known here, so a literal match comes first."""
    if os.path.lexists(pattern):
        return [pattern]
    found, budget, deep = [""], MAX_ENTRIES, False
    for part in (f"{pattern}/*" if pattern.endswith("/**") else pattern).split("/")[1:]:
        if part == "**":
            deep = True
        elif deep or is_glob(part):
            folders, found = found, []
            for folder in folders:
                for entry in walk(folder or "/") if deep else entries(folder or "/"):
                    if (budget := budget - 1) < 0:
                        return None
                    hidden = entry.name[0] == "." and part[:1] != "." and not deep
                    if not hidden and fnmatch.fnmatchcase(entry.name, part):
                        found.append(entry.path)
            deep = False
        else:
            found = [f"{folder}/{part}" for folder in found]
    return sorted(path for path in found if os.path.lexists(path))


def walk(folder: str) -> Iterator[os.DirEntry[str]]:
    """Everything below, lazily, without entering links, dependencies or git's own files."""
    pending = [folder]
    while pending:
        for entry in entries(pending.pop()):
            yield entry
            if entry.name not in _UNSEARCHED and entry.is_dir(follow_symlinks=False):
                pending.append(entry.path)


def entries(folder: str) -> Iterator[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as listing:
            yield from listing
    except OSError:
        return
