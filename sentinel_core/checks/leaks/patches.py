"""Reads the added lines out of git's patches."""

import codecs
import os
import re
from collections.abc import Iterator

from sentinel_core.actions import marks
from sentinel_core.checks.leaks.search import Piece

# No context lines, so a hunk is its removed lines and then its added ones. A renamed file adds nothing.
OPTIONS = ("-p", "-U0", "-M", "--diff-filter=d")
_PART = re.compile(
    rb"^(?:(?P<commit>[\da-f]{40,64}+)$|\+\+\+ (?P<name>.*+)|Binary files .* and (?P<binary>\"?b/.*) differ$"
    rb"|@@ \S++ \+(?P<line>\d++).*+\n(?:[-\\].*+\n|(?!))*+(?P<added>(?:\+.*+\n|(?!))*+)"
    rb"|@(?P<parents>@@++) [^+\n]++\+(?P<start>\d++).*+\n(?P<merged>(?:[-+ \\].*+\n|(?!))*+))",
    re.MULTILINE,
)


def added_in(patch: bytes) -> Iterator[Piece]:
    name = commit = ""
    for part in _PART.finditer(patch):
        if part["commit"]:
            commit = f"commit {part['commit'][:7].decode()}"
        elif part["name"]:
            name = _unquoted(part["name"])
        elif part["binary"]:
            yield Piece(_unquoted(part["binary"]), None, within=commit)
        elif added := part["added"]:
            text = added[1:].replace(b"\n+", b"\n").decode(errors="replace")
            yield Piece(name, marks.literal(text), int(part["line"]), commit)
        elif part["merged"]:
            text = _new_to_all(part["merged"], len(part["parents"])).decode(errors="replace")
            yield Piece(name, marks.literal(text), int(part["start"]), commit)


def _new_to_all(hunk: bytes, parents: int) -> bytes:
    """A merge's hunk has a column for each parent. A line that one of them has is left blank."""
    lines = (line for line in hunk.split(b"\n")[:-1] if not line[:parents].strip(b"+ "))
    return b"\n".join(line[parents:] if line.startswith(b"+" * parents) else b"" for line in lines)


def _unquoted(name: bytes) -> str:
    """Git writes an unusual name as a C string, and puts a tab after one with a space."""
    name = name.removesuffix(b"\t")
    if name.startswith(b'"'):
        name = codecs.decode(name[1:-1], "unicode_escape").encode("latin-1")
    return os.fsdecode(name.removeprefix(b"b/"))
