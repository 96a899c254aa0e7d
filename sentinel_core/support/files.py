"""Writes a file so that a reader sees either the old bytes or the new ones."""

import os
from contextlib import suppress
from pathlib import Path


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


def start_of(path: str, characters: int) -> str:
    """Empty for what cannot be read, and for a pipe or a device, which might never answer."""
    if os.path.isfile(path):
        with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
            return file.read(characters)
    return ""
