"""The one form in which paths are compared: absolute, with forward slashes, on every system.

On Windows `C:\\Users` is `/C:/Users` and `\\\\server\\share` is `/UNC:/server/share`. No name there can
hold a colon, so neither stands for another file. Elsewhere a path is its own form.
"""

import os
import re

WINDOWS = os.name == "nt"
_SHARES = "/UNC:/"
_LONG_SHARE = re.compile(r"^//[?.]/UNC/", re.I)
_LONG_DRIVE = re.compile(r"^//[?.]/(?=[A-Za-z]:)")
_DRIVE = re.compile(r"/?([A-Za-z]):(?=/|\Z)")


def from_disk(path: str, windows: bool = WINDOWS) -> str:
    """The way in. A relative path stays relative, and one in this form already is left as it is."""
    if not windows:
        return path
    path = _LONG_DRIVE.sub("", _LONG_SHARE.sub("//", path.replace("\\", "/")))
    if drive := _DRIVE.match(path):
        return f"/{drive[1].upper()}:{path[drive.end() :]}".rstrip("/")
    if path.startswith("//"):
        return (_SHARES + path[2:]).rstrip("/")
    return path


def to_disk(path: str, windows: bool = WINDOWS) -> str:
    """The way back, for a system call or another program."""
    if not windows:
        return path
    if path.startswith(_SHARES):
        path = "//" + path.removeprefix(_SHARES)
    elif drive := _DRIVE.match(path):
        # A bare `C:` would mean that drive's current folder.
        path = f"{drive[1]}:{path[drive.end() :] or '/'}"
    return path.replace("/", "\\")


def names_volume(path: str) -> bool:
    """Whether it starts with a drive or a share."""
    return path.startswith(_SHARES) or bool(_DRIVE.match(path))


def is_within(path: str, folder: str) -> bool:
    return path == folder or folder == "/" or path.startswith(f"{folder}/")
