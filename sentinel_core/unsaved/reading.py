"""Reads a file into a version, and copies it unless git has it."""

import hashlib
import os
import stat
import time
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from sentinel_core.support.files import open_plain
from sentinel_core.support.paths import WINDOWS, to_disk
from sentinel_core.unsaved.copies import CHUNK, Copies, NotKept, Room
from sentinel_core.unsaved.model import Version
from sentinel_core.unsaved.repositories import OutOfTime
from sentinel_core.unsaved.scanning import Difference, mode_of, stamp_of

# A second change within one tick of the file system's clock would leave the stamp as it is.
_TICK_NS, _COARSE_TICK_NS = 20_000_000, 2_000_000_000
_LARGE = 4 * CHUNK


def changed_at(status: os.stat_result) -> int:
    return max(status.st_ctime_ns, status.st_mtime_ns) if WINDOWS else status.st_ctime_ns


class Reader:
    def __init__(self, copies: Copies, room: Room, deadline: float, quiet: float = 0) -> None:
        """A large file that has changed in the last `quiet` seconds is left to a later sweep."""
        self._quiet = quiet
        self._copies = copies
        self._room = room
        self._deadline = deadline
        # So many committed files have to be looked at that asking git is quicker than reading them.
        self.in_bulk = False

    def read(self, found: Difference, old: Version | None, *, whole: bool) -> Version:
        """With `whole`, what is committed is copied too. The owner is for the caller to set."""
        path, status, _ = found
        assert status
        if stat.S_ISDIR(status.st_mode):
            return Version(status.st_mode, stamp=stamp_of(status))
        version = self._identified(found, Version(mode_of(status), status.st_size, stamp_of(status)), old)
        if not version.missed and (whole or not version.blob):
            version = self._copied(path, version)
        return replace(version, stamp="") if version.digest and _may_change_unseen(status) else version

    def look(self, path: str, status: os.stat_result) -> Version:
        """Copies nothing."""
        if stat.S_ISDIR(status.st_mode):
            return Version(status.st_mode)
        version = Version(mode_of(status), status.st_size, stamp_of(status))
        with suppress(NotKept):
            if not self._room.is_too_large(status.st_size):
                return replace(version, digest=self._fingerprints(path, version, 0)[0])
        return version

    def _identified(self, found: Difference, version: Version, old: Version | None) -> Version:
        """With what can be told of its content without copying it, in the quickest way."""
        path, status, repository = found
        assert status
        committed = repository.committed(path) if repository else ""
        known = old if old and old.blob == committed else None
        if known and known.stamp == version.stamp:
            return replace(version, digest=known.digest, blob=committed)
        asks_git = committed and self._is_slow(status)
        if asks_git and repository and repository.vouches_for(path, status, committed):
            return replace(version, digest=known.digest if known else "", blob=committed)
        if self._has_to_wait(status):
            return replace(version, missed="not yet")
        if not committed:
            return version
        return self._compared(
            found, version, committed, is_new=old is None or old.blob not in ("", committed)
        )

    def _is_slow(self, status: os.stat_result) -> bool:
        return self.in_bulk or status.st_size > _LARGE

    def _has_to_wait(self, status: os.stat_result) -> bool:
        if status.st_size <= _LARGE or self._room.is_too_large(status.st_size):
            return False
        return abs(time.time() - changed_at(status) / 1e9) < self._quiet

    def _compared(self, found: Difference, version: Version, committed: str, *, is_new: bool) -> Version:
        path, status, repository = found
        assert status and repository
        if self._room.is_too_large(status.st_size):
            return version
        try:
            digest, blobs = self._fingerprints(path, version, len(committed))
        except NotKept:
            return version
        # Through a filter such as LFS, a file that git has just written differs from its blob.
        is_clean = committed in blobs
        if not is_clean and is_new and os.path.exists(to_disk(f"{repository.root}/.gitattributes")):
            is_clean = repository.vouches_for(path, status, committed)
        return replace(version, digest=digest, blob=committed if is_clean else "")

    def _copied(self, path: str, version: Version) -> Version:
        if self._copies.has(version.digest):
            return version
        try:
            if version.size > CHUNK // 2 and (why := self._room.obstacle(version.size)):
                raise NotKept(why)  # Not worth reading, only to see if it has a twin.
            if not version.digest:
                version = replace(version, digest=self._fingerprints(path, version, 0)[0])
            if self._copies.has(version.digest):
                return version
            return replace(version, digest=self._room.keep(self._chunks(path, version), version.size))
        except NotKept as refusal:
            return replace(version, missed=refusal.why)

    def _fingerprints(self, path: str, version: Version, id_length: int) -> tuple[str, list[str]]:
        """The digest and, given the length of git's ids, each id that git could have for the content."""
        algorithm = "sha256" if id_length == 64 else "sha1"
        own, gits = hashlib.sha256(), hashlib.new(algorithm, b"blob %d\0" % version.size)
        chunk = b""
        for chunk in self._chunks(path, version):
            own.update(chunk)
            if id_length:
                gits.update(chunk)
        blobs = [gits.hexdigest()]
        if id_length and len(chunk) == version.size and 0 < chunk.count(b"\r\n") == chunk.count(b"\n"):
            text = chunk.replace(b"\r\n", b"\n")
            blobs.append(hashlib.new(algorithm, b"blob %d\0%b" % (len(text), text)).hexdigest())
        return own.hexdigest(), blobs

    def _chunks(self, path: str, version: Version) -> Iterator[bytes]:
        """No more than its size was: a file that grows meanwhile gets another stamp."""
        try:
            if stat.S_ISLNK(version.mode):
                yield os.fsencode(os.readlink(to_disk(path)))
                return
            with open_plain(to_disk(path), follow_links=False) as file:
                left = version.size
                while left and (chunk := file.read(min(left, CHUNK))):
                    yield chunk
                    left -= len(chunk)
                    if left and time.monotonic() > self._deadline:
                        raise OutOfTime
        except OSError:
            raise NotKept("unreadable") from None


def _may_change_unseen(status: os.stat_result) -> bool:
    if WINDOWS and status.st_size <= CHUNK:  # There a program can set back every time that `stat` shows.
        return True
    moment = changed_at(status)
    return abs(time.time_ns() - moment) < (_TICK_NS if moment % 10**7 else _COARSE_TICK_NS)
