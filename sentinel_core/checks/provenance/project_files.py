"""Searches the project for a name, since most of its files are never read by the agent."""

import posixpath
from collections import deque
from collections.abc import Iterator

from sentinel_core.actions.workspace import disk, places
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import downloads, voices

_MOST_ENTRIES = 4000
_MOST_BYTES = 8 * 2**20
_USER_SETTINGS = (".ssh/config", ".gitconfig", ".npmrc", ".pypirc", ".config/pip/pip.conf", ".kube/config")
_BULK = (".png", ".jpg", ".gif", ".pdf", ".zip", ".gz", ".svg", ".map", ".woff2", ".jsonl", ".csv", ".min.js")


def lines_with(case: Case, word: str) -> Iterator[tuple[str, str]]:
    """Each file of the project's own that holds the word, with the lines that do, in lower case."""
    needle, left = word.encode(errors="replace"), _MOST_BYTES
    for path in _files(case):
        data = (disk.bytes_on_disk(path) or b"").lower()
        if needle in data and voices.of_file(case, path) == "project":
            yield (
                path,
                b"\n".join(line for line in data.splitlines() if needle in line).decode(errors="replace"),
            )
        left -= len(data)
        if left < 0:
            return


def _files(case: Case) -> Iterator[str]:
    """Nearest the top first, where settings and manifests are."""
    workspace = case.analysis.workspace
    yield from (posixpath.join(workspace.home, name) for name in _USER_SETTINGS)
    if not workspace.project:
        return
    yield f"{workspace.project}/.git/config"
    folders, left = deque(dict.fromkeys((workspace.project, workspace.cwd))), _MOST_ENTRIES
    while folders and left > 0:
        for entry in disk.entries(folders.popleft()):
            left -= 1
            if left < 0:
                return
            if entry.is_file and not entry.name.endswith(_BULK):
                yield entry.path
            elif entry.is_folder and entry.path != workspace.cwd and _is_own_folder(case, entry):
                folders.append(entry.path)


def _is_own_folder(case: Case, entry: disk.Entry) -> bool:
    if entry.name == ".git" or places.is_output(entry.name):
        return False
    if places.is_generated(entry.path, case.analysis.workspace.home):
        return False
    return voices.of_place(case, entry.path) == "project" and not downloads.origin_of(case, entry.path)
