"""Reads and writes single files, with the refusals that keep the user's files safe."""

import hashlib
import os
import stat
from pathlib import Path

from sentinel_core.errors import SentinelError
from sentinel_core.support.files import write_atomically

MAX_BYTES = 2 * 1024 * 1024


def read(path: Path) -> bytes | None:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise SentinelError(f"{path} is not a regular file; move it away and try again")
        if status.st_size > MAX_BYTES:
            raise SentinelError(f"{path} is larger than 2 MiB; make it smaller and try again")
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise SentinelError(f"{path} cannot be read ({error.strerror}); mend that and try again") from None


def digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def mode_of(path: Path, default: int) -> int:
    return stat.S_IMODE(path.stat().st_mode) if path.exists() else default


def missing_folders(path: Path) -> list[Path]:
    """The folders that writing this file would make, outermost first."""
    return [folder for folder in reversed(path.parents) if not folder.exists()]


def refuse_links(path: Path, root: Path) -> None:
    """Links above a host's folder, such as a linked home, are not the host's affair."""
    for part in (path, *path.parents):
        if (part == path or part.is_relative_to(root)) and _is_link(part):
            raise SentinelError(
                f"{part} is a link to {os.path.realpath(part)}; pass --follow-symlinks to write through it"
            )


def refuse_read_only(path: Path) -> None:
    folder = next(parent for parent in path.parents if parent.exists())
    for each in (path, folder):
        # The mode is looked at too, because the system lets root write anything.
        if each.exists() and not (each.stat().st_mode & 0o222 and os.access(each, os.W_OK)):
            raise SentinelError(f"{each} is read-only; make it writable and try again")


def write(path: Path, data: bytes | None, mode: int) -> None:
    """Replace the file in one step, or remove it if there is no data."""
    draft = draft_of(path)
    draft.unlink(missing_ok=True)
    if data is None:
        path.unlink(missing_ok=True)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, data, mode, draft=draft, keep_owner=True)


def draft_of(path: Path) -> Path:
    """A fixed name, so that the run after an interrupted one can clear it away."""
    return path.with_name(f".{path.name}.sentinel-draft")


def _is_link(path: Path) -> bool:
    # The tag marks a Windows junction.
    return path.is_symlink() or (path.is_dir() and bool(getattr(path.lstat(), "st_reparse_tag", 0)))
