"""Reads files without trusting their size or kind, and writes them whole or not at all."""

import errno
import os
import stat
import sys
from io import BufferedReader
from pathlib import Path

Stamp = tuple[int, ...]

if sys.platform == "win32":
    from sentinel_core.support.windows_files import open_shared as _open_to_read
else:

    def _open_to_read(path: str | Path, follow_links: bool) -> int:
        # Without O_NONBLOCK, opening a pipe waits for its other end.
        flags = os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY
        return os.open(path, flags if follow_links else flags | os.O_NOFOLLOW)


def open_plain(path: str | Path, *, follow_links: bool = True) -> BufferedReader:
    """For reading, in nobody's way. Raises `OSError` for a pipe or a device too, which might never answer."""
    # Looked at before it is opened, since merely opening some devices sets them going.
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise OSError(errno.EINVAL, "Not a plain file", os.fspath(path))
    return open(_open_to_read(path, follow_links), "rb")


def read_start(path: str | Path, limit: int) -> bytes:
    """At most `limit` bytes."""
    with open_plain(path) as file:
        return file.read(limit)


def stamp_from(status: os.stat_result) -> Stamp:
    """Changes whenever the file does: no program can set back the ctime, except on Windows."""
    # A listing gives no inode on Windows, and must give the same stamp as `stat`.
    inode = 0 if sys.platform == "win32" else status.st_ino
    return inode, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def stamp_of(path: str | Path, *, follow_links: bool = True) -> Stamp:
    """Empty for what is not there."""
    try:
        return stamp_from(os.stat(path, follow_symlinks=follow_links))
    except (OSError, ValueError):
        return ()


def start_of(path: str | Path, limit: int) -> str:
    """The same as text. Empty for what cannot be read."""
    try:
        return read_start(path, limit).decode("utf-8-sig", errors="replace")
    except (OSError, ValueError):
        return ""


def write_atomically(
    path: Path, data: bytes, mode: int = 0o600, *, draft: Path | None = None, keep_owner: bool = False
) -> None:
    draft = draft or path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if keep_owner and path.exists() and os.name == "posix" and os.geteuid() == 0:
            os.chown(draft, path.stat().st_uid, path.stat().st_gid)
        draft.chmod(mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
