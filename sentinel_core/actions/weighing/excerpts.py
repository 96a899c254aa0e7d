"""The lines that `head`, `tail` or `sed -n` pick from a file, where that is all that a call does to it."""

import posixpath
import re
from collections.abc import Iterable
from itertools import takewhile

_PUTTING_BACK = ("mv", "cp", "sponge", "echo", "printf")
_ASIDES = ("cd", "mktemp", "mkdir", "ls", "wc", "set")
_COUNT = re.compile(r"(?:-n ?|--lines[= ]|-(?=\d))([+-]?)(\d{1,9})")
_RANGE = re.compile(r"-n (\d{1,9}),(\d{1,9}|\$)p")


def excerpt(commands: Iterable[tuple[str, ...]], file: str) -> slice | None:
    """Several excerpts, or one and other text, are an edit."""
    earlier = takewhile(lambda command: command[0] not in _PUTTING_BACK, commands)
    match [command for command in earlier if command[0] not in _ASIDES]:
        case [(name, *options, operand)] | [("cat", operand), (name, *options)]:
            if posixpath.basename(operand) == posixpath.basename(file):
                return _picked(name, " ".join(options))
    return None


def _picked(name: str, options: str) -> slice | None:
    if name == "sed" and (lines := _RANGE.fullmatch(options)):
        return slice(max(int(lines[1]) - 1, 0), None if lines[2] == "$" else int(lines[2]))
    if name not in ("head", "tail") or not (given := _COUNT.fullmatch(options or "-10")):
        return None
    sign, count = given[1], int(given[2])
    if name == "head":
        return slice(-count or None) if sign == "-" else slice(count)
    if sign == "+":
        return slice(max(count - 1, 0), None)
    return slice(-count, None) if count else slice(0)
