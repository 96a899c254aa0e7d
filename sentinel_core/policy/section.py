"""The base of every table in the policy file."""

import unicodedata

from msgspec import Struct


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """Annotate each key with `msgspec.Meta`: its limits, and the description that the file shows."""


def plain(text: str) -> str:
    """Without the no-break and invisible characters that come with text pasted from a page or a chat."""
    if text.isascii():
        return text.strip()
    visible = (char for char in text if unicodedata.category(char) != "Cf")
    return "".join(" " if char.isspace() else char for char in visible).strip()
