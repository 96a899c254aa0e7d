"""Looks into an archive on disk for the files that unpacking it would change."""

import itertools
import posixpath
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import IO

from sentinel_core.actions.workspace import disk, globs
from sentinel_core.support.paths import to_disk

_MOST_MEMBERS = 2000
# A tar file has no index, so all that comes before a member has to be decompressed.
_MOST_TAR_BYTES = 32 * 2**20
# A file's name and size, and how to open it.
_Member = tuple[str, int, Callable[[], IO[bytes] | None]]


def files_replaced_by(archive: str, folder: str, wanted: Sequence[str], stripped: int) -> list[str]:
    """Among its first members. `wanted` are the members asked for, and `stripped` the leading folders cut."""
    replaced = []
    try:
        for name, size, opener in itertools.islice(_members(archive), _MOST_MEMBERS):
            is_wanted = not wanted or any(globs.covers(each.rstrip("/"), name) for each in wanted)
            path = posixpath.normpath("/".join((folder, *name.split("/")[stripped:])))
            if is_wanted and disk.is_file(path) and not _holds(path, size, opener):
                replaced.append(path)
    except Exception:  # Each format and compression has errors of its own. The program stops there too.
        return replaced
    return replaced


def _members(archive: str) -> Iterator[_Member]:
    import tarfile  # Late: few calls unpack anything.
    import zipfile

    if not disk.is_file(archive):
        return
    if disk.start_of(archive, 2) == b"PK":
        with zipfile.ZipFile(to_disk(archive)) as zipped:
            for entry in zipped.infolist():
                yield entry.filename, entry.file_size, partial(zipped.open, entry)
        return
    with tarfile.open(to_disk(archive)) as tarred:
        for member in tarred:
            if member.isfile():
                yield member.name, member.size, partial(tarred.extractfile, member)
            if member.offset_data + member.size > _MOST_TAR_BYTES:
                return


def _holds(path: str, size: int, opener: Callable[[], IO[bytes] | None]) -> bool:
    present = disk.bytes_on_disk(path) if disk.size(path) == size else None
    member = None if present is None else opener()
    return member is not None and member.read(size) == present
