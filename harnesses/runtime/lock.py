"""Locks that end with their process. An evaluator is the resident one while its folder has its lock.

No process is ever signalled: a number in a shared folder may be another container's, or a stranger's by now.
An evaluator is told to leave by taking its lock's name away.
"""

import os
import sys

from harnesses.runtime import client

if sys.platform == "win32":
    import _winapi
    import msvcrt

    _SHARE_READ_AND_DELETE = 5
    _OPEN_ALWAYS = 4
    _DELETE_ON_CLOSE = 0x04000000  # So that no pipe's name outlives its evaluator, for another user to take.
    _SHARING_VIOLATION = 32
    _DELETE_PENDING = 5

    def _open_alone(path: str) -> int | None:
        try:
            handle = _winapi.CreateFile(
                path, _winapi.GENERIC_WRITE, _SHARE_READ_AND_DELETE, 0, _OPEN_ALWAYS, _DELETE_ON_CLOSE, 0
            )
        except OSError as error:
            if error.winerror in (_SHARING_VIOLATION, _DELETE_PENDING):
                return None
            raise
        return msvcrt.open_osfhandle(handle, os.O_NOINHERIT)

    def has_loaded(folder: str) -> bool:
        return bool(client.read_lock(folder))

    def _remove(path: str) -> None:
        os.rename(path, f"{path}-{os.urandom(4).hex()}")  # A deleted file keeps its name while it is open.

else:
    import fcntl

    def _open_alone(path: str) -> int | None:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            return None
        return descriptor

    def has_loaded(folder: str) -> bool:
        with open(f"{folder}/{client.LOCK}", "rb") as file:
            return file.read().endswith(b"\n")

    _remove = os.unlink


def take(folder: str, name: str = client.LOCK) -> int | None:
    """A descriptor that holds the lock, or None if it cannot be had just now."""
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
        descriptor = _open_alone(f"{folder}/{name}")
    except FileNotFoundError:  # An evaluator that is leaving has removed the folder.
        return None
    if descriptor is not None:
        os.ftruncate(descriptor, 0)
    return descriptor


def is_current(descriptor: int, folder: str) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), os.stat(f"{folder}/{client.LOCK}"))
    except OSError:
        return False


def revoke(folder: str, name: str = client.LOCK) -> None:
    """Its evaluator takes no further call, finishes what it has begun, and exits."""
    try:  # noqa: SIM105 (importing contextlib would slow the first call)
        _remove(f"{folder}/{name}")
    except OSError:
        pass
