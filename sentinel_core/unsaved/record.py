"""Answers the analyser's questions about whose work a file is, and whether it could be brought back."""

import hashlib
import itertools
import time
from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

from sentinel_core.actions.workspace import disk, globs
from sentinel_core.policy.undo import UndoSettings
from sentinel_core.unsaved.copies import Room
from sentinel_core.unsaved.keeper import Keeper
from sentinel_core.unsaved.model import USER, Place
from sentinel_core.unsaved.reach import can_be_swept
from sentinel_core.unsaved.scanning import stamp_of, status_of

_MOST_LISTED = 2000
_T = TypeVar("_T")


class KeptRecord:
    """The `Record` of one conversation, for one event."""

    def __init__(self, keeper: Keeper, conversation: str, settings: UndoSettings, deadline: float) -> None:
        self._keeper = keeper
        self._index = keeper.index
        self._conversation = conversation
        self._settings = settings
        # A quarter of the time that is left, so that git and the sweep before the call have theirs.
        self._deadline = time.monotonic() + (deadline - time.monotonic()) / 4
        self._is_usable: bool | None = None

    def agents_alone(self, files: Collection[str]) -> set[str]:
        return self._answer(lambda: self._agents_alone(files), set())

    def agent_wrote(self, file: str, content: bytes) -> bool:
        return self._answer(lambda: self._agent_wrote(content), False)

    def same_content(self, file: str) -> list[str]:
        return self._answer(lambda: self._same_content(file), [])

    def users_within(self, path: str) -> list[str]:
        return self._answer(
            lambda: list(filter(disk.exists, self._index.users_within(path, _MOST_LISTED))), []
        )

    def uncovered(self, files: Collection[str]) -> set[str]:
        try:
            return self._uncovered(files)
        except Exception:
            return set(files)

    def _answer(self, question: Callable[[], _T], careful: _T) -> _T:
        try:
            if self._is_usable is None:
                self._is_usable = self._index.exists()
                live = self._index.live_calls() if self._is_usable else []
                ended = [call for call in live if call.state == "ended"]
                self._keeper.catch_up(ended, self._settings, self._deadline)
            return question() if self._is_usable else careful
        except Exception:  # A failure to keep copies vetoes nothing by itself.
            self._is_usable = False
            return careful

    def _agents_alone(self, files: Collection[str]) -> set[str]:
        candidates = [path for path in files if self._is_own(path)]
        if not candidates:
            return set()
        # The user may have saved one a moment ago.
        self._keeper.look_at(candidates, Place("", ""), self._settings, self._deadline)
        return {path for path in candidates if self._is_own(path) and self._is_kept(path)}

    def _same_content(self, file: str) -> list[str]:
        version = self._index.version(file)
        return [path for path in self._index.holders(version.digest) if path != file] if version else []

    def _is_own(self, path: str) -> bool:
        version = self._index.version(path)
        return version is not None and not version.is_folder and version.owner == self._conversation != USER

    def _is_kept(self, path: str) -> bool:
        version = self._index.version(path)
        return version is not None and bool(version.blob or self._keeper.copies.has(version.digest))

    def _agent_wrote(self, content: bytes) -> bool:
        digest = hashlib.sha256(content).hexdigest()
        versions = filter(None, map(self._index.version, self._index.holders(digest)))
        owners = {*self._index.earlier_owners(digest), *(version.owner for version in versions)}
        if owners != {self._conversation} or USER in owners:
            return False
        # What was committed at once has no copy yet. Its stash or branch is packed before it is dropped.
        room = Room(self._keeper.copies, self._settings)
        return self._keeper.copies.has(digest) or room.could_take(len(content))

    def _uncovered(self, paths: Collection[str]) -> set[str]:
        self._index.exists()
        self._index.bytes_used()  # Makes the folder, whose disk is to be asked.
        room = Room(self._keeper.copies, self._settings)
        lacking: dict[str, int] = {}
        uncovered = {path for path in paths if not can_be_swept(path, self._keeper.home)}
        for path in set(paths) - uncovered:
            files = list(itertools.islice(_files_in(path), globs.MAX_ENTRIES))
            has_history = any("/.git/" in file for file in files)
            sizes = [size for file in files if (size := self._size_to_copy(file, has_history=has_history))]
            if len(files) == globs.MAX_ENTRIES or any(map(room.is_too_large, sizes)):
                uncovered.add(path)
            elif sizes:
                lacking[path] = sum(sizes)
        if lacking and not room.could_take(sum(lacking.values())):
            uncovered.update(lacking)
        return uncovered

    def _size_to_copy(self, path: str, *, has_history: bool) -> int:
        if time.monotonic() > self._deadline:
            raise TimeoutError
        if (status := status_of(path)) is None:
            return 0
        known = self._index.version(path)
        if known is None or known.stamp != stamp_of(status):
            return status.st_size
        is_kept = (known.blob and not has_history) or self._keeper.copies.has(known.digest)
        return 0 if is_kept else status.st_size


def _files_in(path: str) -> Iterator[str]:
    if disk.is_link(path) or not disk.is_folder(path):
        return iter([path])
    entries = itertools.chain(globs.walk(path), globs.walk(f"{path}/.git"))
    return (entry.path for entry in entries if not entry.is_folder)
