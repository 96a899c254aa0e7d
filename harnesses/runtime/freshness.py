"""Tells the resident evaluator when it has to make way for a new one."""

import os
import sys
import time
from pathlib import Path

from harnesses.runtime import lock
from sentinel_core.locations import Locations
from sentinel_core.protections import CODE_ROOT, PACKAGES

_CODE_CHECK_SECONDS = 0.1
# Installed code changes only with its version file, and looking at every module would slow each call.
_IS_INSTALLED = CODE_ROOT.name in ("site-packages", "dist-packages")


class Freshness:
    def __init__(self, locations: Locations, folder: Path, held_lock: int) -> None:
        self._folder = str(folder)
        self._held_lock = held_lock
        # An upgrade rewrites the version file, if only with the same number.
        watched = (locations.launcher, locations.manifest, CODE_ROOT / "sentinel_core/version.py")
        managed = Locations.for_system(locations.home).manifest
        self._installation = {path: _identity(path) for path in (*watched, managed)}
        self._files: list[str] = []
        self._modules_seen = 0
        self._code_checked = 0.0
        self._started = time.time_ns()

    def installation_changed(self) -> bool:
        if not lock.is_current(self._held_lock, self._folder):
            return True
        return any(_identity(path) != known for path, known in self._installation.items())

    def code_changed(self) -> bool:
        """Whether a loaded module has been edited, as happens in a checkout."""
        if _IS_INSTALLED or time.monotonic() - self._code_checked < _CODE_CHECK_SECONDS:
            return False
        self._code_checked = time.monotonic()
        if self._modules_seen != len(sys.modules):
            modules = sys.modules.copy()
            self._modules_seen = len(modules)
            own = (module for name, module in modules.items() if name.partition(".")[0] in PACKAGES)
            self._files = [file for module in own if (file := getattr(module, "__file__", None))]
        try:
            return any(_last_change(file) > self._started for file in self._files)
        except OSError:
            return True


def _last_change(file: str) -> int:
    status = os.stat(file)
    return status.st_mtime_ns if sys.platform == "win32" else status.st_ctime_ns  # There it is the creation.


def _identity(path: Path) -> tuple[int, ...]:
    """Without the ctime, which changes whenever uv links the file into another environment."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_ino, status.st_mtime_ns, status.st_size
