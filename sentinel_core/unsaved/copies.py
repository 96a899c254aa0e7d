"""The copies: one file for each content, named by its SHA-256, and the limits on them.

A copy is a zlib stream with every byte replaced, so that no search finds text in it. That is no encryption:
the key would lie beside it.
"""

import hashlib
import os
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from sentinel_core.policy.undo import UndoSettings
from sentinel_core.unsaved.index import Evictable, Index
from sentinel_core.unsaved.model import Missed, Worth

MB = 1_000_000
CHUNK = 2**20
# It is its own inverse.
_VEIL = bytes(value ^ 0xA5 for value in range(256))
_BLOCK = 4096
# Compressing more would keep a hook waiting.
_MOST_COMPRESSED = 16 * MB
# Large files leave this share of the space to small ones, which most work is.
_RESERVED = 0.1
_IN_USE_SECONDS = 3600
_LOSS_IS_SAFE_SECONDS = 86400
_DRAFT_SECONDS = 600


class NotKept(Exception):
    def __init__(self, why: Missed) -> None:
        self.why = why


class Damaged(Exception):
    """The copy is gone, or is not what was stored."""


class Copies:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.index = Index(self.folder)
        self._files = os.path.join(self.folder, "copies")

    def has(self, digest: str) -> bool:
        return bool(self._size(digest))

    def write(self, chunks: Iterable[bytes], size: int) -> str:
        """Returns the digest, which `register` has to be given. Raises `OSError`."""
        with suppress(FileExistsError):
            os.mkdir(self._files, 0o700)
        draft = os.path.join(self._files, f"draft-{os.urandom(8).hex()}")
        hashed, packer = hashlib.sha256(), zlib.compressobj(1 if size <= _MOST_COMPRESSED else 0)
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                for chunk in chunks:
                    hashed.update(chunk)
                    file.write(packer.compress(chunk).translate(_VEIL))
                file.write(packer.flush().translate(_VEIL))
            os.replace(draft, self._path(hashed.hexdigest()))
        except BaseException:
            with suppress(OSError):
                os.unlink(draft)
            raise
        return hashed.hexdigest()

    def register(self, digest: str) -> bool:
        """Call it in the transaction that refers to the copy. False if it has been evicted meanwhile."""
        if size := self._size(digest):
            self.index.add_copy(digest, _on_disk(size))
        return bool(size)

    def read(self, digest: str) -> Iterator[bytes]:
        """Raises `Damaged`, at the latest after the last chunk."""
        hashed, unpacker = hashlib.sha256(), zlib.decompressobj()
        try:
            with open(self._path(digest), "rb") as file:
                while packed := unpacker.unconsumed_tail or file.read(CHUNK).translate(_VEIL):
                    chunk = unpacker.decompress(packed, CHUNK)
                    hashed.update(chunk)
                    yield chunk
            rest = unpacker.flush()
        except (OSError, zlib.error):
            raise Damaged from None
        hashed.update(rest)
        if hashed.hexdigest() != digest:
            raise Damaged
        yield rest

    def secure(self, digest: str) -> bool:
        """Whether the copy is sound. If so, it now survives a power cut too."""
        try:
            for _ in self.read(digest):
                pass
            with open(self._path(digest), "r+b") as file:
                os.fsync(file.fileno())
        except (Damaged, OSError):
            return False
        return True

    def needed_by_calls(self) -> set[str]:
        """What calls under way may yet destroy."""
        needed: set[str] = set()
        for call in self.index.live_calls():
            needed.update(ref.digest for ref in call.reach.refs)
            needed.update(staged.digest for staged in call.reach.staged)
            for place in call.reach.named:
                needed |= self.index.unsaved_digests(place.path, committed_too=place.whole)
        return needed

    def remove(self, digest: str) -> None:
        with self.index.transaction():
            self.index.remove_copy(digest)
            with suppress(FileNotFoundError):
                os.unlink(self._path(digest))

    def remove_strays(self) -> None:
        """What a killed process wrote and never registered."""
        known = {copy.digest for copy in self.index.copies()}
        with suppress(FileNotFoundError), os.scandir(self._files) as entries:
            for entry in entries:
                with suppress(OSError):
                    if entry.name not in known and time.time() - entry.stat().st_mtime > _DRAFT_SECONDS:
                        os.unlink(entry.path)

    def _path(self, digest: str) -> str:
        return os.path.join(self._files, digest)

    def _size(self, digest: str) -> int:
        try:
            return os.stat(self._path(digest)).st_size if digest else 0
        except OSError:
            return 0


class Room:
    """The space for one sweep's new copies."""

    def __init__(self, copies: Copies, settings: UndoSettings, spared: Iterable[str] = ()) -> None:
        self._copies = copies
        self._spared = set(spared)
        self._settings = settings
        # Written, but not registered yet.
        self.pending = 0
        self._smallest_refused = float("inf")

    def keep(self, chunks: Iterable[bytes], size: int) -> str:
        """Returns the digest. Raises `NotKept`."""
        if why := self.obstacle(size):
            raise NotKept(why)
        if self._lacking(size) > 0:
            self._make_room(size)
        try:
            digest = self._copies.write(chunks, size)
        except OSError:
            raise NotKept("disk full") from None
        self.pending += _on_disk(size)
        return digest

    def is_too_large(self, size: int) -> bool:
        return size > min(self._settings.max_file_mb, self._settings.max_total_mb) * MB

    def obstacle(self, size: int) -> Missed:
        """What no eviction could mend."""
        if self.is_too_large(size):
            return "too large"
        if size >= self._smallest_refused:
            return "no room"
        return "disk full" if self._free_on_disk() - size < self._settings.min_free_mb * MB else ""

    def could_take(self, size: int) -> bool:
        """Of several files together. Evicts nothing."""
        if self._free_on_disk() - size < self._settings.min_free_mb * MB:
            return False
        lacking = self._lacking(size)
        return lacking <= 0 or lacking <= sum(copy.bytes for copy in self._evictable())

    def _lacking(self, size: int) -> float:
        limit = self._settings.max_total_mb * MB * (1 - _RESERVED if size > MB else 1)
        return self._copies.index.bytes_used() + self.pending + _on_disk(size) - limit

    def _make_room(self, size: int) -> None:
        with self._copies.index.transaction():
            lacking, evictable = self._lacking(size), self._evictable()
            if lacking > sum(copy.bytes for copy in evictable):
                self._smallest_refused = size
                raise NotKept("no room")
            # Some more of what is worth little, so that the next file need not search again.
            slack = self._settings.max_total_mb * MB / 50
            for copy in evictable:
                if lacking <= (-slack if copy.worth <= Worth.EARLIER_EDIT else 0):
                    break
                self._copies.remove(copy.digest)
                lacking -= copy.bytes

    def _evictable(self) -> list[Evictable]:
        """A new copy is of something that still exists: it displaces neither its like nor a fresh loss."""
        index, now = self._copies.index, time.time()
        needed = self._spared | self._copies.needed_by_calls()
        for project in index.projects_since(now - _IN_USE_SECONDS):
            needed |= index.unsaved_digests(project, committed_too=False)
        return [
            copy
            for copy in index.copies()
            if copy.digest not in needed
            and (copy.worth < Worth.LOST or now - copy.used > _LOSS_IS_SAFE_SECONDS)
        ]

    def _free_on_disk(self) -> int:
        folder = self._copies.folder
        if hasattr(os, "statvfs"):
            status = os.statvfs(folder)
            return status.f_bavail * status.f_frsize
        import shutil  # Late: it loads three compressors.

        return shutil.disk_usage(folder).free


def _on_disk(size: int) -> int:
    """With zlib's framing, in whole blocks."""
    return (size + size // 5000 + 64) // _BLOCK * _BLOCK + _BLOCK
