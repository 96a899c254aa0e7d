"""Reads files without trusting their size or kind, and writes them whole or not at all."""

import errno
import os
import stat
from pathlib import Path


def read_start(path: str | Path, limit: int) -> bytes:
    """At most `limit` bytes. Raises `OSError` for a pipe or a device too, which might never answer."""
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "Not a plain file", os.fspath(path))
    with open(path, "rb") as file:
        return file.read(limit)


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
