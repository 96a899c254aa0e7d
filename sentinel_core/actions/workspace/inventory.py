"""Lists the files that git cannot restore and nothing rebuilds, each by its own repository."""

import itertools
from collections.abc import Collection, Iterator

from sentinel_core.actions.effects import Sort, Why
from sentinel_core.actions.workspace import disk, globs, places
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.actions.workspace.git_status import submodules

EDITS: tuple[Sort, ...] = ("edited", "staged", "resolved", "hidden")
EVERY_SORT: tuple[Sort, ...] = (*EDITS, "untracked", "ignored")
_MOST_FILES = 2000
_MOST_STRAYS_SOUGHT = 1000
_MOST_CHECKOUTS = 10


class Inventory:
    """Past its limits, a folder stands for the rest of its files."""

    def __init__(
        self, workspace: Workspace, sorts: Collection[Sort] = EVERY_SORT, enters_repositories: bool = True
    ) -> None:
        self._workspace = workspace
        self._sorts = sorts
        self._enters_repositories = enters_repositories
        self._budget = globs.MAX_ENTRIES
        self.files: dict[str, Why] = {}
        # The roots of the work trees that were met whole.
        self.repositories: list[str] = []

    def add(self, path: str) -> None:
        workspace = self._workspace
        root = workspace.repository_of(path)
        if not root:
            self._add_unknown_to_git(
                path, workspace.project if workspace.in_project(path) else "", "untracked"
            )
            return
        if root == path:
            self.repositories.append(root)
        if self._enters_repositories:
            for submodule in submodules(root, path):
                self.add(submodule)
        self.add_from(root, path)

    def add_from(self, root: str, path: str) -> None:
        """Asks only this repository, and those that lie in what it does not track."""
        unsaved = self._workspace.unsaved(root, path)
        if unsaved is None:
            if not places.is_rebuildable(path, root, self._workspace.home, ignored=False):
                self.files[path] = "unknown"
            return
        for entry, sort in unsaved.items():
            if sort not in self._sorts:
                continue
            if sort == "untracked" or sort == "ignored":
                self._add_unknown_to_git(entry, root, sort)
            else:
                self.files[entry] = "edited"

    def _add_unknown_to_git(self, top: str, root: str, why: Why) -> None:
        pending = [top]
        while pending:
            path = pending.pop()
            self._budget -= 1
            if disk.is_link(path):
                continue
            if self._is_rebuildable(path, root, why):
                self._add_strays(path, root, why)
            elif disk.is_file(path):
                self.files[path] = why
            elif path != root and _is_repository(path) and self._workspace.repository_of(path):
                self._add_nested(path)
            else:
                pending += reversed(self._entries(path))
            if pending and (self._budget < 0 or len(self.files) >= _MOST_FILES):
                if not (root and places.is_output(top[len(root) :])):
                    self.files[top] = why
                return

    def _add_nested(self, root: str) -> None:
        """It goes whole, whichever sorts of file are wanted around it."""
        if self._enters_repositories:
            outer, self._sorts = self._sorts, EVERY_SORT
            self.add(root)
            self._sorts = outer

    def _entries(self, folder: str) -> list[str]:
        listed = itertools.islice(disk.entries(folder), max(self._budget, 0) + 2)
        return sorted(entry.path for entry in listed)

    def _is_rebuildable(self, path: str, root: str, why: Why) -> bool:
        home = self._workspace.home
        if not root:  # Outside a project, `build` or `.log` says nothing.
            return places.is_generated(path, home)
        return places.is_rebuildable(path, root, home, why == "ignored")

    def _add_strays(self, folder: str, root: str, why: Why) -> None:
        """What does not belong in a rebuildable folder, near its top."""
        if places.is_generated(folder, self._workspace.home) or not disk.is_folder(folder):
            return
        near_top = [entry.path for entry in itertools.islice(_two_levels(folder), _MOST_STRAYS_SOUGHT)]
        if places.is_output(folder[len(root) :]):
            self.files |= dict.fromkeys(filter(places.is_never_built, near_top), why)
        elif self._enters_repositories:
            # People work on a dependency in its checkout under `vendor/`.
            for checkout in itertools.islice(filter(_is_repository, [folder, *near_top]), _MOST_CHECKOUTS):
                edits = Inventory(self._workspace, EDITS, enters_repositories=False)
                edits.add_from(checkout, checkout)
                self.files |= edits.files
                self.repositories.append(checkout)


def _two_levels(folder: str) -> Iterator[disk.Entry]:
    first = list(itertools.islice(disk.entries(folder), _MOST_STRAYS_SOUGHT))
    yield from first
    for entry in first:
        if entry.is_folder:
            yield from itertools.islice(disk.entries(entry.path), _MOST_STRAYS_SOUGHT // 10)


def _is_repository(folder: str) -> bool:
    return disk.exists(f"{folder}/.git/HEAD") or disk.is_file(f"{folder}/.git")
