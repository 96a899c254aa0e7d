"""Reads a file that a call names."""

import os
from contextlib import suppress


def start_of(path: str, characters: int) -> str:
    """Empty for what cannot be read, and for a pipe or a device, which might never answer."""
    if os.path.isfile(path):
        with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
            return file.read(characters)
    return ""
