"""The mode that stays in force while a policy file is missing or wrong."""

import re
from contextlib import suppress
from pathlib import Path

from sentinel_core.locations import Locations
from sentinel_core.policy.schema import Mode
from sentinel_core.support.files import read_start, start_of, write_atomically

_NAMES_ENFORCE = re.compile(rb"(?im)^[^#\n]*\benforce\b")
_MOST_BYTES = 4 * 2**20


def record(locations: Locations, mode: Mode) -> None:
    """In two folders, since either may be deleted or belong to root."""
    text = f"{mode}\n{locations.policy}\n"
    for path in _records(locations):
        if start_of(path, _MOST_BYTES) != text:
            with suppress(OSError):
                write_atomically(path, text.encode(errors="replace"))


def for_user(locations: Locations) -> Mode:
    """Shadow only if that is known to be the last valid mode, and the broken file does not say otherwise."""
    texts = (start_of(path, _MOST_BYTES).partition("\n") for path in _records(locations))
    known = {mode for mode, _, about in texts if about == f"{locations.policy}\n"}
    return "shadow" if known == {"shadow"} and not _names_enforce(locations.policy) else "enforce"


def for_project(path: Path) -> Mode:
    """A file that cannot even be opened may well say enforce."""
    return "shadow" if _names_enforce(path) is False else "enforce"


def _records(locations: Locations) -> tuple[Path, Path]:
    return locations.mode_record, locations.state / "mode"


def _names_enforce(path: Path) -> bool | None:
    try:
        data = read_start(path, _MOST_BYTES)
    except OSError:
        return None
    # A file saved as UTF-16 has a zero byte beside each letter.
    return bool(_NAMES_ENFORCE.search(data.replace(b"\0", b"")))
