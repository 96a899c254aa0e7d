"""Brings the index up to date with the disk."""

import itertools
import time
from collections.abc import Collection, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from sentinel_core.policy.undo import UndoSettings
from sentinel_core.support.paths import is_within
from sentinel_core.unsaved import attribution, ownership
from sentinel_core.unsaved.copies import Copies, Room
from sentinel_core.unsaved.model import NOBODY, USER, Call, Change, Place, Version, is_same
from sentinel_core.unsaved.reading import Reader, changed_at
from sentinel_core.unsaved.repositories import OutOfTime
from sentinel_core.unsaved.scanning import Difference, Scan, Surroundings

# Files are put in order of urgency this many at a time, and recorded in smaller batches.
_SORTED, _BATCH = 5000, 200
_BULK = 300
# Each costs two small reads on the hook's path. The others are followed when a file in them changes.
_MOST_HEADS_FOLLOWED = 8
_ROUNDS = 3


class _Read(NamedTuple):
    found: Difference
    old: Version | None
    new: Version | None


class Sweep:
    """Of one place. Files are read outside any transaction, so that nobody waits for a large one."""

    def __init__(
        self,
        copies: Copies,
        settings: UndoSettings,
        place: Place,
        surroundings: Surroundings,
        deadline: float,
        quiet: float = 0,
    ) -> None:
        self._copies = copies
        self._index = copies.index
        self._place = place
        self._watch = surroundings.watch
        self._deadline = deadline
        self._room = Room(copies, settings)
        self._reader = Reader(copies, self._room, deadline, quiet)
        self._scan = Scan(copies.index, place, surroundings, deadline)
        # Paths that another sweep recorded between this one's reading and writing.
        self._contested: set[str] = set()
        self._retried: set[str] = set()
        # It has left a large file unread.
        self.has_deferred = False

    @property
    def overflowed(self) -> bool:
        return self._scan.overflowed

    def run(self, changed: Collection[str]) -> None:
        """`changed` holds each path that may have, and a folder stands for its tree. Raises `OutOfTime`."""
        tops = {*changed, *self._newly_committed()}
        done: set[str] = set()
        for _ in range(_ROUNDS):
            # Looking at a repository may show that its HEAD has moved, which asks for another round.
            flagged = set(self._index.to_recheck(self._place.path)) - done
            done |= flagged
            if self._watch:
                flagged = set(map(self._watch.highest_unwatched, flagged))
            if not (tops or flagged):
                return
            self.look_at(tops | flagged)
            tops = set()

    def look_at(self, paths: set[str]) -> None:
        """At these alone."""
        while paths:
            self._look_once(paths)
            paths, self._contested = self._contested, set()

    def _look_once(self, paths: set[str]) -> None:
        differences = self._differences(paths)
        while found := list(itertools.islice(differences, _SORTED)):
            self._reader.in_bulk = len(found) > _BULK
            found.sort(key=_urgency)
            for start in range(0, len(found), _BATCH):
                self._take(found[start : start + _BATCH])

    def _newly_committed(self) -> Iterator[str]:
        """Such a file may lie in a folder that has been skipped so far."""
        for root in self._index.repositories_within(self._place.path, _MOST_HEADS_FOLLOWED):
            moved = self._scan.repository(root).moved
            if self._watch:
                yield from map(self._watch.highest_unwatched, moved)

    def _differences(self, paths: set[str]) -> Iterator[Difference]:
        for top in _outermost(paths):
            if time.monotonic() > self._deadline:
                raise OutOfTime
            yield from self._scan.differences(top)

    def _take(self, batch: list[Difference]) -> None:
        reads = []
        try:
            for found in batch:
                if time.monotonic() > self._deadline:
                    raise OutOfTime
                old = self._index.version(found.path)
                new = self._reader.read(found, old, whole=self._place.whole) if found.status else None
                reads.append(_Read(found, old, new))
        finally:
            with self._index.transaction():
                calls = self._index.live_calls()
                for read in reads:
                    self._record(read, calls)
            self._room.pending = 0

    def _record(self, read: _Read, calls: list[Call]) -> None:
        path, new = read.found.path, read.new
        old = self._index.version(path)
        if _without_owner(old) != _without_owner(read.old):
            self._contested.add(path)
            return
        if new and not self._register(new):
            if path not in self._retried:
                self._retried.add(path)
                self._contested.add(path)
                return
            new = replace(new, missed="no room")
        if new:
            self.has_deferred |= new.missed == "not yet"
            new = replace(new, owner=self._owner(path, old, new))
        self._index.put_version(path, new, recheck=self._needs_another_look(old, new))
        if is_same(old, new):
            return
        change = Change(path, old, new, attribution.fate_of(old, new))
        if old and old.is_users_work:
            ownership.pass_on(self._copies, change)
        moment = changed_at(read.found.status) / 1e9 if read.found.status else None
        attribution.attribute(self._index, calls, change, moment)

    def _register(self, new: Version) -> bool:
        """False if its copy has been evicted since it was read."""
        is_copied = new.digest and not new.missed and (self._place.whole or not new.blob)
        return not is_copied or self._copies.register(new.digest)

    def _owner(self, path: str, old: Version | None, new: Version) -> str:
        """A change is the user's until the call during which it was made has reported back."""
        if old is None:
            return NOBODY if self._place.disposable or path.endswith("/.git") else USER
        was_uncommitted = old.blob and not new.blob  # As by `git reset --soft`, whoever had committed it.
        return old.owner if old.owner == NOBODY or (is_same(old, new) and not was_uncommitted) else USER

    def _needs_another_look(self, old: Version | None, new: Version | None) -> bool:
        if new is None:
            return False
        if old is None and self._place.disposable and not self._watch:
            return True  # So that the project's watch comes to include it.
        # The copy that it replaces may now make room for it.
        return new.missed == "not yet" or (new.missed == "no room" and old is not None and not old.missed)


def _without_owner(version: Version | None) -> Version | None:
    return version and replace(version, owner=USER)


def _urgency(found: Difference) -> tuple[bool, int]:
    """What is gone, then what git cannot have, and the small before the large."""
    if found.status is None:
        return False, -1
    return bool(found.repository and found.repository.committed(found.path)), found.status.st_size


def _outermost(paths: set[str]) -> Iterator[str]:
    last = ""
    for path in sorted(paths, key=lambda path: path.split("/")):
        if not (last and is_within(path, last)):
            last = path
            yield path
