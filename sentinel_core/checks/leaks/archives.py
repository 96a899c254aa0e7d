"""Reads the members of a zip, tar or gzip archive, without unpacking it."""

import gzip
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress

from sentinel_core.actions.workspace import disk
from sentinel_core.checks.leaks.search import MAX_BYTES, Piece, piece_of
from sentinel_core.support.paths import to_disk

# A compressed tar can only be read through, so a larger member would hold the search up.
_LARGEST_SKIPPED = 64 * 2**20
# Among these, `RuntimeError` stands for a password or an unknown method.
_UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError)


def members(path: str, within: str) -> Iterator[Piece]:
    if not disk.is_file(path):
        return
    read = _in_zip if zipfile.is_zipfile(to_disk(path)) else _in_tar
    if path.endswith(".gz") and not path.endswith(".tar.gz"):
        read = _in_gzip
    with suppress(*_UNREADABLE, tarfile.TarError, zipfile.BadZipFile):
        for member, data in read(to_disk(path)):
            yield piece_of(member.removeprefix("./"), data, within=within)


def _in_zip(path: str) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            with archive.open(member) as file:
                yield member.filename, file.read(MAX_BYTES)


def _in_gzip(path: str) -> Iterator[tuple[str, bytes]]:
    with gzip.open(path) as file:
        yield os.path.basename(path).removesuffix(".gz"), file.read(MAX_BYTES)


def _in_tar(path: str) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(path) as archive:
        for member in archive:
            file = archive.extractfile(member) if member.isfile() else None
            yield member.name, file.read(MAX_BYTES) if file else b""
            if member.size > _LARGEST_SKIPPED:
                return
