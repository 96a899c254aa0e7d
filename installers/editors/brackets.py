"""Adds and removes members between brackets, as JSON and YAML's flow style write them."""

import re
from collections.abc import Callable

from installers.editors.tree import Member, Node, indent_at, line_end, newline_of, starts_line

# Between two members there is only space, comments and the comma.
_UP_TO_COMMA = re.compile(r"(?:[\s\ufeff]|(?://|#)[^\r\n]*|/\*.*?\*/|(?!))*+,", re.DOTALL)


def append(text: str, parent: Node, write: Callable[[str | None], str], unit: str | None) -> str:
    """`write` takes one level's indentation, or None for one line. `unit` is the file's own."""
    closer = parent.end - 1
    filled = len(text[:closer].rstrip())
    newline = newline_of(text)
    if not parent.members:
        if unit is None:
            return text[: parent.start + 1] + write(None) + text[parent.start + 1 :]
        outer = newline + indent_at(text, parent.start)
        lines = f"\n{write(unit)}".replace("\n", outer + unit)
        return text[:filled] + lines + outer + text[closer:]
    last = parent.members[-1]
    end = last.value.end
    if not starts_line(text, last.start):
        return f"{text[:end]}, {write(None)}{text[end:]}"
    lines = f"\n{write(unit)}".replace("\n", newline + indent_at(text, last.start))
    # A comment after the last member stays on its line.
    if _comma_after(text, last) is None:
        return f"{text[:end]},{text[end:filled]}{lines}{text[filled:]}"
    return f"{text[:filled]}{lines},{text[filled:]}"


def remove(text: str, parent: Node, member: Member) -> str:
    start, end = member.start, member.value.end
    comma = _comma_after(text, member)
    if comma is not None:
        text = text[:comma] + text[comma + 1 :]
    if len(parent.members) == 1:
        closer = parent.end - (1 if comma is None else 2)
        if not (text[parent.start + 1 : start] + text[end:closer]).strip():
            return text[: parent.start + 1] + text[closer:]
    text = _cut(text, start, end)
    if comma is None and len(parent.members) > 1:
        comma = _comma_after(text, parent.members[-2])
        assert comma is not None
        text = text[:comma] + text[comma + 1 :]
    return text


def _comma_after(text: str, member: Member) -> int | None:
    found = _UP_TO_COMMA.match(text, member.value.end)
    return found.end() - 1 if found else None


def _cut(text: str, start: int, end: int) -> str:
    before, after = text[:start], text[end:]
    if starts_line(text, start):
        if not text[end : line_end(text, end)].strip():
            # With the line break before it, which is the one that `append` adds.
            return before.rstrip(" \t").removesuffix("\n").removesuffix("\r") + after.lstrip(" \t")
    elif before.endswith(" "):
        return before[:-1] + after
    return before + after.removeprefix(" ")
