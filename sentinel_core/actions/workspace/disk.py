"""Reads what a file holds now."""

import os
import stat

from sentinel_core.actions import marks

MAX_FILE_BYTES = 2**20
_VIRTUAL = ("/proc/", "/sys/")


def text_on_disk(path: str) -> str | None:
    """None for what is missing, large, binary, or no plain file: opening a pipe or a device could block."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_FILE_BYTES or path.startswith(_VIRTUAL):
            return None
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MAX_FILE_BYTES)
    except OSError:
        return None
    return None if "\0" in text[:512] else marks.literal(text)


def exists(path: str) -> bool:
    """A link counts, even one that leads nowhere."""
    return os.path.lexists(path)


def is_file(path: str) -> bool:
    return os.path.isfile(path)


def is_folder(path: str) -> bool:
    return os.path.isdir(path)
