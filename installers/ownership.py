"""Finds what a managed hook depends on, and users cannot use or could change."""

import os
import stat
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sentinel_core.protections import CODE_ROOT, PACKAGES


class Flaw(NamedTuple):
    cause: str
    cure: str


def running_code() -> list[str]:
    """The Python that is running, and all that it imports from."""
    libraries = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    packages = [str(CODE_ROOT / package) for package in PACKAGES]
    paths = [sys.executable, os.path.join(sys.prefix, "pyvenv.cfg"), *libraries, *packages]
    return [path for path in dict.fromkeys(paths) if os.path.exists(path)]


def first_flaw(paths: Iterable[Path | str]) -> Flaw | None:
    """In these paths, the folders that lead to them, and all that they hold. What is absent has none."""
    for path in map(Path, paths):
        real = Path(os.path.realpath(path))
        ways = dict.fromkeys([*reversed(path.parents), *reversed(real.parents)])
        flaws = [_flaw(folder, on_the_way=True) for folder in ways]
        if found := next(filter(None, flaws), None) or next(filter(None, map(_flaw, _tree(real))), None):
            return found
    return None


def _tree(path: Path) -> Iterator[Path]:
    yield path
    for folder, folders, files in os.walk(path):
        yield from (Path(folder, name) for name in (*folders, *files))


def _flaw(path: Path, *, on_the_way: bool = False) -> Flaw | None:
    try:
        status = path.stat()
    except OSError:  # A folder that shuts this user out has been met on the way.
        return None
    mode = stat.S_IMODE(status.st_mode)
    if status.st_uid != 0:
        return Flaw(f"{path} belongs to user {status.st_uid}, not to root", "give it to root with `chown`")
    # In a sticky folder, such as /tmp, nobody can replace what is root's.
    if mode & 0o022 and not (on_the_way and mode & stat.S_ISVTX):
        return Flaw(f"users can change {path} (mode {mode:04o})", "run `chmod go-w` on it")
    needed = stat.S_IROTH
    if stat.S_ISDIR(status.st_mode):
        needed = stat.S_IXOTH if on_the_way else stat.S_IROTH | stat.S_IXOTH
    elif mode & stat.S_IXUSR and not path.suffix.isalpha():
        needed |= stat.S_IXOTH
    if mode & needed != needed and "__pycache__" not in path.parts:
        return Flaw(f"users cannot use {path} (mode {mode:04o})", "run `chmod a+rX` on it")
    return None
