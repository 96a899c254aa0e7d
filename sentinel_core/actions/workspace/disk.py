"""The analyser's only contact with the disk. Paths come and go in the form of `support.paths`."""

import os
import posixpath
import re
import stat
import sys
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from sentinel_core.actions import marks
from sentinel_core.support import paths
from sentinel_core.support.files import read_start, stamp_of
from sentinel_core.support.paths import from_disk, is_within, to_disk

MAX_FILE_BYTES = 2**20
JUNCTION = 0xA0000003
_MAX_COMPARED_BYTES = 16 * 2**20
# These would give the evaluator's own state and open files, not the command's.
_VIRTUAL = ("/proc/", "/sys/", "/dev/fd/", "/dev/stdin", "/dev/stdout", "/dev/stderr")
# All of macOS, and Windows's drives as WSL mounts them. On Windows itself `realpath` gives the spelling.
_MAY_IGNORE_CASE = re.compile("/" if sys.platform == "darwin" else "/mnt/[a-z]/")
# macOS shows the user's files here too, by a link that `realpath` does not see.
_DATA_VOLUME = "/System/Volumes/Data"


class Entry(NamedTuple):
    """A link is neither a file nor a folder."""

    name: str
    path: str
    is_file: bool
    is_folder: bool


def bytes_on_disk(path: str) -> bytes | None:
    """None for what is missing, large, or no plain file."""
    if path.startswith(_VIRTUAL) or size(path) > MAX_FILE_BYTES:
        return None
    try:
        return read_start(to_disk(path), MAX_FILE_BYTES)
    except (OSError, ValueError):
        return None


def start_of(path: str, length: int) -> bytes:
    """The first bytes, however large the file; nothing for what is missing or no plain file."""
    try:
        return b"" if path.startswith(_VIRTUAL) else read_start(to_disk(path), length)
    except (OSError, ValueError):
        return b""


def text_on_disk(path: str) -> str | None:
    """None for a binary file too. Every line ends in a bare line feed."""
    data = bytes_on_disk(path)
    if data is None or b"\0" in data[:512]:
        return None
    text = data.decode("utf-8-sig", errors="replace")
    return marks.literal(text.replace("\r\n", "\n").replace("\r", "\n"))


def exists(path: str) -> bool:
    """A link counts, even one that leads nowhere."""
    return os.path.lexists(to_disk(path))


def is_file(path: str) -> bool:
    return os.path.isfile(to_disk(path))


def is_folder(path: str) -> bool:
    return os.path.isdir(to_disk(path))


def is_link(path: str) -> bool:
    """A junction is one too."""
    try:
        return _is_link(os.lstat(to_disk(path)))
    except (OSError, ValueError):
        return False


def _is_link(status: os.stat_result) -> bool:
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == JUNCTION


def is_program(path: str) -> bool:
    return is_file(path) and os.access(to_disk(path), os.X_OK)


def size(path: str) -> int:
    """Zero for what is missing."""
    try:
        return os.path.getsize(to_disk(path))
    except (OSError, ValueError):
        return 0


def modified(path: str) -> float:
    """Zero for what is missing."""
    try:
        return os.lstat(to_disk(path)).st_mtime
    except (OSError, ValueError):
        return 0


def version(path: str) -> str:
    """Changes whenever the file does."""
    return " ".join(map(str, stamp_of(to_disk(path))))


def have_same_content(one: str, other: str) -> bool:
    """False for files too large to compare quickly."""
    if not (is_file(one) and is_file(other)) or size(one) != size(other) or size(one) > _MAX_COMPARED_BYTES:
        return False
    try:
        return read_start(to_disk(one), _MAX_COMPARED_BYTES) == read_start(
            to_disk(other), _MAX_COMPARED_BYTES
        )
    except OSError:
        return False


def entries(folder: str) -> Iterator[Entry]:
    prefix = folder.rstrip("/")
    try:
        with os.scandir(to_disk(folder)) as listing:
            for entry in listing:
                is_folder = entry.is_dir(follow_symlinks=False)
                if is_folder and paths.WINDOWS:
                    is_folder = not _is_link(entry.stat(follow_symlinks=False))
                yield Entry(
                    entry.name, f"{prefix}/{entry.name}", entry.is_file(follow_symlinks=False), is_folder
                )
    except OSError:
        return


def real(path: str) -> str:
    """With links resolved, and spelled as the disk spells it. What is not absolute is left alone."""
    if not path.startswith("/"):
        return path
    if paths.WINDOWS and not paths.names_volume(path):
        return posixpath.normpath("/" + path.lstrip("/"))  # Such as Git Bash's /etc, which is on no drive.
    try:
        path = from_disk(os.path.realpath(to_disk(path)))
    except OSError:  # On Windows, for a share or a drive that does not answer.
        return posixpath.normpath(path)
    if sys.platform == "darwin" and is_within(path, _DATA_VOLUME):
        path = path.removeprefix(_DATA_VOLUME) or "/"
    if not _MAY_IGNORE_CASE.match(path) or path == "/":
        return path
    spelled = ""
    for name in path.split("/")[1:]:
        spelled += "/" + _spelling(spelled, name)
    return spelled


def real_entry(path: str) -> str:
    """Like `real`, but a link at the end is not followed: it is itself what gets deleted or moved."""
    if paths.WINDOWS and path == paths.volume_of(path):
        return path
    folder, name = posixpath.split(path)
    folder = real(folder)
    if may_ignore_case(folder):
        name = _spelling(folder.rstrip("/"), name)
    return posixpath.normpath(posixpath.join(folder, name))


def may_ignore_case(folder: str) -> bool:
    return paths.WINDOWS or bool(_MAY_IGNORE_CASE.match(f"{folder}/"))


def _spelling(folder: str, name: str) -> str:
    # Where the name in the opposite case is not there, case matters, and the folder need not be listed.
    if not (exists(f"{folder}/{name.swapcase()}") and exists(f"{folder}/{name}")):
        return name
    wanted = _folded(name)
    alike = [entry.name for entry in entries(folder or "/") if _folded(entry.name) == wanted]
    if paths.WINDOWS and "~" in name and not (alike or is_link(f"{folder}/{name}")):
        return posixpath.basename(real(f"{folder}/{name}"))  # A short name, such as `PROGRA~1`.
    return alike[0] if len(alike) == 1 else name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()
