"""The one form in which paths are compared: absolute, with forward slashes, on every system.

On Windows `C:\\Users` is `/C:/Users` and `\\\\server\\share` is `/UNC:/server/share`. No name there can
hold a colon, so neither stands for another file. Elsewhere a path is its own form.
"""

import os
import re

WINDOWS = os.name == "nt"
_SHARES = "/UNC:/"
# Shares that are never looked at, as that would log the user in to a stranger's server. It is on no disk.
FAR_SHARES = "/FAR:/"
_LONG_SHARE = re.compile(r"^//[?.]/UNC/", re.I)
_LONG_DRIVE = re.compile(r"^//[?.]/(?=[A-Za-z]:)")
_DRIVE = re.compile(r"/?([A-Za-z]):(?=/|\Z)")
# These are for Windows only, so they are compiled on first use.
_MOUNTED_DRIVE = (
    r"(?i)(?:/cygdrive|/mnt|/proc/cygdrive)?/([a-z])(?=/|\Z)|/UNC:/(?:localhost|127\.0\.0\.1)/([a-z])\$"
)
_NOT_ON_A_DRIVE = (
    r"FAR:|[*.]*|dev|proc|sys|run|etc|usr|s?bin|lib|boot|var|opt|srv|home|root|mnt|mingw64"
    r"|private|Library|System"
)
_IGNORED_ENDING = r"(?i)(?<=[^/. ])(?:::\$DATA|[. ]{1,40})(?=/|\Z)"
_AS_SHOWN = r"(?<![\w/])/(?:[A-Z]|UNC|FAR):(?:/[^,:]*)?"


def from_disk(path: str, windows: bool = WINDOWS) -> str:
    """The way in. A relative path stays relative, and one in this form already is left as it is."""
    if not windows:
        return path
    path = _LONG_DRIVE.sub("", _LONG_SHARE.sub("//", path.replace("\\", "/")))
    if drive := _DRIVE.match(path):
        return f"/{drive[1].upper()}:{path[drive.end() :]}".rstrip("/")
    if path.startswith("//") and path[2:3] not in ("", "/", "*", "."):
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


def from_typed(word: str, cwd: str, home: str, windows: bool = WINDOWS) -> str:
    """The way in for what an agent wrote, for a file tool, Git Bash or a shell of Windows's own."""
    if not windows:
        return word
    path = re.sub(_IGNORED_ENDING, "", from_disk(word, windows))
    if drive := re.match(_MOUNTED_DRIVE, path):
        return f"/{(drive[1] or drive[2]).upper()}:{path[drive.end() :]}"
    if is_within(path, "/tmp"):
        return f"{home}/AppData/Local/Temp{path.removeprefix('/tmp')}"
    if path.startswith(_SHARES) and _is_far(_server(path), cwd, home):
        return FAR_SHARES + path.removeprefix(_SHARES)
    if not path.startswith("/") or names_volume(path):
        return path
    # Git Bash has a root of its own. For every other program the root is the current drive's.
    top, volume = path.split("/")[1], volume_of(cwd)
    is_on_drive = is_within(cwd, f"{volume}/{top}") or not re.fullmatch(_NOT_ON_A_DRIVE, top)
    return volume + path if is_on_drive else path


def _server(path: str) -> str:
    return path.split("/")[2].lower() if path.startswith(_SHARES) else ""


def _is_far(server: str, cwd: str, home: str) -> bool:
    """As for Windows itself, a name without a dot is on the local network."""
    return "." in server and server not in ("wsl.localhost", _server(cwd), _server(home))


def as_shown(text: str, windows: bool = WINDOWS) -> str:
    """Text for the user, with each path in it spelled as their system does."""
    if not windows:
        return text
    return re.sub(_AS_SHOWN, lambda path: to_disk(path[0].replace(FAR_SHARES, _SHARES), windows), text)


def volume_of(path: str) -> str:
    """Its drive or share, if it has one."""
    if path.startswith(_SHARES):
        return "/".join(path.split("/")[:4])
    return path[:3] if _DRIVE.match(path) else ""


def names_volume(path: str) -> bool:
    """Whether it starts with a drive or a share."""
    return path.startswith(_SHARES) or bool(_DRIVE.match(path))


def is_within(path: str, folder: str) -> bool:
    return path == folder or folder == "/" or path.startswith(f"{folder}/")
