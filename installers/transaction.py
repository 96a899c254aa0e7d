"""Applies a list of file changes wholly or not at all, even if the process is killed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock
import msgspec
from msgspec import Struct

from installers import disk
from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations

LOCK_SECONDS = 60


class Change(Struct, frozen=True):
    path: str
    # None where there is no file.
    before: bytes | None
    after: bytes | None
    mode: int


class _Journal(Struct):
    changes: list[Change]
    folders: list[str]
    version: int = 1


@contextmanager
def locked(locations: Locations, folder_mode: int = 0o700) -> Iterator[None]:
    locations.make_state()
    locations.state.chmod(folder_mode)
    try:
        # The system releases the lock when its holder dies.
        with filelock.FileLock(locations.state / "install.lock", timeout=LOCK_SECONDS, mode=0o600):
            yield
    except filelock.Timeout:
        raise SentinelError("another `sentinel install` or `uninstall` is running; wait for it") from None


def interrupted(locations: Locations) -> bool:
    return _journal_path(locations).exists()


def apply(changes: list[Change], locations: Locations) -> None:
    folders = dict.fromkeys(str(each) for c in changes for each in disk.missing_folders(Path(c.path)))
    path = _journal_path(locations)
    try:
        disk.write(path, msgspec.json.encode(_Journal(changes, list(folders))), 0o600)
        for change in changes:
            path = Path(change.path)
            if disk.read(path) != change.before:
                raise SentinelError(f"{path} was changed by another program just now; try again")
            disk.write(path, change.after, change.mode)
    except BaseException as error:
        roll_back(locations)
        if isinstance(error, OSError):
            cause = error.strerror
            raise SentinelError(f"{path} cannot be written ({cause}), so nothing was changed") from None
        raise
    _journal_path(locations).unlink()


def roll_back(locations: Locations) -> bool:
    """Undo an unfinished run, if there is one. A file that someone has edited since is left as it is."""
    journal_path = _journal_path(locations)
    disk.draft_of(journal_path).unlink(missing_ok=True)
    if not journal_path.exists():
        return False
    try:
        journal = msgspec.json.decode(journal_path.read_bytes(), type=_Journal)
    except msgspec.DecodeError:
        raise SentinelError(f"{journal_path} is damaged; delete it and try again") from None
    for change in reversed(journal.changes):
        path = Path(change.path)
        disk.draft_of(path).unlink(missing_ok=True)
        if disk.read(path) == change.after:
            disk.write(path, change.before, change.mode)
    remove_empty(journal.folders)
    journal_path.unlink()
    return True


def remove_empty(folders: list[str]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            os.rmdir(folder)


def _journal_path(locations: Locations) -> Path:
    return locations.state / "install-journal.json"
