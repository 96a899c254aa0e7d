"""Finds and stops resident evaluators."""

import os
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, chdir, suppress
from pathlib import Path

from harnesses.runtime import client, lock
from sentinel_core.locations import Locations

_PATIENCE_SECONDS = 2
_ABANDONED_SECONDS = 24 * 3600


def residence(locations: Locations) -> Path:
    """The folder of the evaluator that serves this process's view."""
    return locations.state / client.residence(str(locations.policy), str(locations.home))


def evaluator_pid(locations: Locations) -> int | None:
    with suppress(OSError, ValueError, IndexError), ExitStack() as stack:
        folder = residence(locations)
        if sys.platform == "win32":
            with chdir(folder):
                return int(client.read_lock(".")[0])
        elif _watch(folder, stack)():
            return int((folder / client.LOCK).read_bytes())
    return None


def stop_evaluator(locations: Locations) -> None:
    """Those of every view. Each finishes what it has begun, and the next hook starts a new one."""
    folders = list(locations.state.glob("run-*"))
    with ExitStack() as stack:
        running = [_watch(folder, stack) for folder in folders]
        for folder in folders:
            lock.revoke(str(folder))
            with suppress(OSError), chdir(folder):
                client.exchange(".", b"\n", 0.001)  # Wakes it.
        give_up_at = time.monotonic() + _PATIENCE_SECONDS
        while any(is_running() for is_running in running) and time.monotonic() < give_up_at:
            time.sleep(0.005)
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def clear_abandoned(locations: Locations) -> None:
    """A container that is stopped leaves its evaluator's folder behind, and its view never comes back."""
    for folder in locations.state.glob("run-*"):
        with suppress(OSError), ExitStack() as stack:
            if time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS and not _watch(folder, stack)():
                shutil.rmtree(folder)


def _refuses_writers(path: Path) -> bool:
    try:
        path.open("r+b").close()
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def _watch(folder: Path, stack: ExitStack) -> Callable[[], bool]:
    """Tells whether the folder's evaluator is still running, even after its lock has been revoked."""
    if sys.platform == "win32":
        return lambda: any(map(_refuses_writers, folder.glob(f"{client.LOCK}*")))
    import fcntl

    try:
        descriptor = os.open(folder / client.LOCK, os.O_RDONLY)
    except OSError:
        return lambda: False
    stack.callback(os.close, descriptor)

    def is_held() -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        return False

    return is_held
