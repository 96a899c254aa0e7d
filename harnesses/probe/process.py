"""Runs a host's executable so that nothing of it outlives the run."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from harnesses.host import Site

# Enough to start a program. No key, token or provider setting is among them.
_KEPT = (
    "PATH LANG USER LOGNAME SHELL XDG_CACHE_HOME NODE_COMPILE_CACHE COPILOT_PKG_CACHE_HOME"
    " SYSTEMROOT COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA TEMP TMP"
)


class Finished(Struct, frozen=True):
    # None if the time ran out.
    status: int | None
    stdout: str
    stderr: str


def find(name: str, site: Site) -> Path | None:
    found = shutil.which(name, path=site.environment.get("PATH", ""))
    return Path(found).absolute() if found else None


def cleared_environment(site: Site) -> dict[str, str]:
    kept = {name: site.environment[name] for name in _KEPT.split() if name in site.environment}
    return kept | {"HOME": str(site.home), "TERM": "dumb", "NO_COLOR": "1"}


@contextmanager
def started(argv: Sequence[str], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """In a process group of its own, which is ended on leaving."""
    with subprocess.Popen(argv, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            end(process)


def end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)


def run(argv: Sequence[str], environment: Mapping[str, str], cwd: Path, timeout: float) -> Finished:
    # Files, because a background child would keep a pipe open.
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        with started(
            argv, env=environment, cwd=cwd, stdin=subprocess.DEVNULL, stdout=out, stderr=err
        ) as host:
            try:
                status = host.wait(timeout)
            except subprocess.TimeoutExpired:
                status = None
        out.seek(0)
        err.seek(0)
        return Finished(status, out.read().decode(errors="replace"), err.read().decode(errors="replace"))


def version_of(executable: Path, site: Site) -> str:
    """The version number that `--version` prints; empty if it prints none."""
    try:
        finished = run([str(executable), "--version"], cleared_environment(site), site.home, 60)
    except OSError:
        return ""
    found = re.search(r"\d{1,9}(\.\d{1,9}){1,3}", finished.stdout) if finished.status == 0 else None
    return found[0] if found else ""
