"""Finds the paths at which the disk differs from the index, without reading any file."""

import os
import posixpath
import stat
import time
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from sentinel_core.actions.workspace import disk, places
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.actions.workspace.git_status import repository_of
from sentinel_core.actions.workspace.inert_git import InertGit
from sentinel_core.support.files import stamp_from
from sentinel_core.support.paths import is_within, to_disk
from sentinel_core.unsaved.index import Index
from sentinel_core.unsaved.model import Place
from sentinel_core.unsaved.repositories import OutOfTime, Repository
from sentinel_core.unsaved.watching import Watch

# What `undo` writes beside a file before it replaces it.
DRAFT_SUFFIX = ".sentinel-undo"
_MOST_PEEKED = 200


class Difference(NamedTuple):
    path: str
    # None if it is gone, or is no longer a file, link or folder.
    status: os.stat_result | None
    repository: Repository | None


class Surroundings(NamedTuple):
    home: str
    # Sentinel's own folder, which is never swept.
    state: str
    # Whether git ignores a path, for those where that decides if it is rebuildable.
    ignored: dict[str, bool]
    watch: Watch | None = None


def stamp_of(status: os.stat_result) -> str:
    """As the index stores it."""
    if stat.S_ISDIR(status.st_mode):
        return str(status.st_mode)
    return f"{hash((*stamp_from(status), mode_of(status))):x}"


def mode_of(status: os.stat_result) -> int:
    """Of a file. On Windows `lstat` makes up a right to run it from its name, and a listing does not."""
    return status.st_mode & ~0o111 if os.name == "nt" else status.st_mode


def status_of(path: str) -> os.stat_result | None:
    try:
        status = os.lstat(to_disk(path))
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status if _is_kept_kind(status) else None


class Scan:
    """Of one place, in one sweep."""

    def __init__(self, index: Index, place: Place, surroundings: Surroundings, deadline: float) -> None:
        self._index = index
        self._place = place
        self._around = surroundings
        self._deadline = deadline
        self._repositories: dict[str, Repository] = {}
        self._known: dict[str, str] = {}
        self._workspace: Workspace | None = None
        self._budget = place.most_entries

    @property
    def overflowed(self) -> bool:
        """It has more entries than are looked at."""
        return self._budget < 0

    def repository(self, root: str) -> Repository:
        if root not in self._repositories:
            git = InertGit(root, self._around.home, self._place.root)
            self._repositories[root] = Repository(root, self._index, git, self._deadline)
        return self._repositories[root]

    def differences(self, top: str) -> Iterator[Difference]:
        """At and below the path. Raises `OutOfTime`."""
        parent = posixpath.dirname(top)
        root = repository_of(parent)
        # A repository of dotfiles would have git look through the whole home.
        repository = self.repository(root) if root and not is_within(self._around.home, root) else None
        self._known = self._index.stamps_within(top)
        if not self._place.whole:
            self._known = {path: stamp for path, stamp in self._known.items() if "/.git/" not in path}
        try:
            # What is now behind a link, or spelled in another case, is no longer here.
            status = status_of(top) if disk.real_entry(top) == top else None
        except OSError:
            return
        if status:
            yield from self._walk(Difference(top, status, repository))
        for path in self._known:
            if not (self.overflowed and disk.exists(path)):
                yield Difference(path, None, None)

    def _walk(self, top: Difference) -> Iterator[Difference]:
        """The shallowest first, so that a limit cuts off the deepest."""
        entries = [top]
        folders: deque[Difference] = deque()
        while True:
            for entry in entries:
                path, status, _ = entry
                assert status
                stamp = self._known.pop(path, None)
                if path.endswith("/.git") and stat.S_ISDIR(status.st_mode) and not self._place.whole:
                    continue
                if stamp is None and not self._is_wanted(entry):
                    continue
                if stat.S_ISDIR(status.st_mode):
                    folders.append(entry)
                elif status.st_nlink > 1 and self._around.watch:
                    self._around.watch.poll(path)
                if stamp != stamp_of(status) or self._place.whole:
                    yield entry
            if self.overflowed or not folders:
                return
            entries = self._listing(folders.popleft())

    def _listing(self, folder: Difference) -> list[Difference]:
        if time.monotonic() > self._deadline:
            raise OutOfTime
        if self._around.watch:
            self._around.watch.add(folder.path)
        statuses = {}
        try:
            with os.scandir(to_disk(folder.path)) as entries:
                for entry in entries:
                    self._budget -= 1
                    if self.overflowed:
                        break
                    if status := _status_in_listing(entry):
                        statuses[entry.name] = status
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError:  # What cannot be listed is not therefore gone.
            self._known = {path: old for path, old in self._known.items() if not is_within(path, folder.path)}
            return []
        repository = self.repository(folder.path) if ".git" in statuses else folder.repository
        return [Difference(f"{folder.path}/{name}", status, repository) for name, status in statuses.items()]

    def _is_wanted(self, entry: Difference) -> bool:
        """Of what the index does not know. What it knows stays known, even if git comes to ignore it."""
        path, status, repository = entry
        assert status
        if path.endswith(DRAFT_SUFFIX) or is_within(path, self._around.state):
            return False
        if "/.git/" in f"{path}/":  # A work tree's `.git` is a file, without which it is none.
            return self._place.whole or "/.git/" not in path
        if path == self._place.root:
            return True
        is_folder = stat.S_ISDIR(status.st_mode)
        if repository and (repository.commits_below(path) if is_folder else repository.committed(path)):
            return True
        if self._place.disposable and places.is_generated(self._place.root, self._around.home):
            return True
        if not self._is_rebuildable(path, repository):
            return True
        return is_folder and (self._index.knows_within(path) or self._holds_repository(path))

    def _is_rebuildable(self, path: str, repository: Repository | None) -> bool:
        root, home = self._place.root, self._around.home
        if repository and is_within(repository.root, root):
            root = repository.root
        if not places.is_rebuildable(path, root, home, ignored=True):
            return False
        if places.is_rebuildable(path, root, home, ignored=False):
            return True
        return repository is not None and self._is_ignored(path, repository.root)

    def _is_ignored(self, path: str, root: str) -> bool:
        answers = self._around.ignored
        if path not in answers:
            self._workspace = self._workspace or Workspace(root, self._around.home, deadline=self._deadline)
            if (unsaved := self._workspace.unsaved(root, path)) is None:
                return False
            answers[path] = unsaved.get(path) == "ignored"
        return answers[path]

    def _holds_repository(self, folder: str) -> bool:
        """A clone in `vendor/` or `build/` has its own unsaved work."""
        if places.is_generated(folder, self._around.home):
            return False
        inside = (entry.path for entry, _ in zip(disk.entries(folder), range(_MOST_PEEKED), strict=False))
        return any(disk.exists(f"{path}/.git") for path in (folder, *inside))


def _status_in_listing(entry: os.DirEntry[str]) -> os.stat_result | None:
    try:
        status = entry.stat(follow_symlinks=False)
    except FileNotFoundError:
        return None
    return status if _is_kept_kind(status) else None


def _is_kept_kind(status: os.stat_result) -> bool:
    # A junction on Windows looks like a folder, and leads elsewhere.
    if stat.S_ISDIR(status.st_mode):
        return getattr(status, "st_reparse_tag", 0) != disk.JUNCTION
    return stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)
