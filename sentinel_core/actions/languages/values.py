"""What an expression is known to be worth, before the program runs."""

import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from msgspec import Struct

from sentinel_core.actions import marks

_MAX_PARTS = 2000
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|([0-7]{1,3})|([nrt\\'\"`$\n/]))")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "\n": ""}


class Thing(Struct, frozen=True):
    """A module, a library function or an object, by its dotted name. `text` is its path or content."""

    name: str
    text: str = marks.UNKNOWN


class Function(Struct, eq=False):
    """One that the program defines."""

    node: Any
    names: Any
    calls: int = 0
    # Whether any call of it has done something that matters here.
    acts: bool = False
    running: bool = False
    # What it gave for each set of arguments.
    results: "dict[str, Value]" = {}


# Numbers and constants are strings too.
Value: TypeAlias = "str | Thing | Function | list[Value] | dict[str, Value]"


def text_of(value: Value) -> str:
    return value if isinstance(value, str) else " ".join(_texts(value))


def _texts(value: Value) -> Iterator[str]:
    # A list may hold itself, or the same long list many times over.
    waiting = [value]
    size = 0
    for _ in range(_MAX_PARTS):
        if not waiting or size > 2**24:
            return
        part = waiting.pop()
        if isinstance(part, list):
            waiting += reversed(part[:_MAX_PARTS])
        elif isinstance(part, dict):
            waiting += reversed([one for pair in list(part.items())[:_MAX_PARTS] for one in pair])
        else:
            text = part if isinstance(part, str) else part.text if isinstance(part, Thing) else marks.UNKNOWN
            size += len(text)
            yield text


def derived(*values: Value) -> str:
    return marks.derived_from(*map(text_of, values))


def items_of(value: Value) -> list[Value]:
    """What a loop over it would see."""
    if isinstance(value, list):
        return value
    if isinstance(value, dict):
        return list(value)
    # The environment's names, without their values.
    return [derived(value).replace(marks.ENVIRONMENT, marks.UNKNOWN)]


def is_true(value: Value) -> bool:
    return value not in ("", "false", "False", "None", "null", "undefined", "0")


def unescaped(text: str) -> str:
    return _ESCAPE.sub(_character, text) if "\\" in text else text


def _character(escape: re.Match[str]) -> str:
    if escape[4]:
        return _ESCAPED.get(escape[4], escape[4])
    code = int(escape[3], 8) if escape[3] else int(escape[1] or escape[2], 16)
    return "\ufffd" if 0xD800 <= code < 0xE000 else marks.literal(chr(code))
