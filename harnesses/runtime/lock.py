"""The lock that the one resident evaluator holds. The file names its process. Unix only."""

import fcntl
import os

_FILE_NAME = "evaluator.lock"


def take(state: str) -> int | None:
    """A descriptor that holds the lock, or None if another process has it."""
    descriptor = os.open(os.path.join(state, _FILE_NAME), os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    os.ftruncate(descriptor, 0)
    return descriptor


def name_holder(descriptor: int, pid: int) -> None:
    os.pwrite(descriptor, b"%d" % pid, 0)


def holder(state: str) -> int | None:
    """The number in the file counts only while the lock is held: otherwise it may be a stranger's by now."""
    try:
        with open(os.path.join(state, _FILE_NAME), "rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return int(file.read() or 0) or None
    except (OSError, ValueError):
        pass
    return None


def signal_holder(state: str, signal_number: int) -> None:
    if pid := holder(state):
        try:  # noqa: SIM105 (importing contextlib would slow the first call)
            os.kill(pid, signal_number)
        except ProcessLookupError:
            pass
