"""Reads transcripts that are JSON lines, or one JSON object."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import chain, islice
from typing import Any

import msgspec
from msgspec.structs import replace

from sentinel_core.event import Turn
from sentinel_core.operations import Operation

Row = dict[str, Any]
Classifier = Callable[[str, dict[str, Any]], Operation]
TAIL_BYTES = 4_000_000
_MOST_OPEN_CALLS = 256
_MOST_REMEMBERED_CALLS = 20_000


def tail(path: str, size: int = TAIL_BYTES) -> list[bytes]:
    """The last lines of a file that may not exist yet. The first can be torn."""
    if not os.path.isfile(path):  # Opening a pipe would wait for ever.
        return []
    try:
        with open(path, "rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - size))
            return file.read(size).splitlines()
    except OSError:
        return []


def rows(lines: Iterable[bytes]) -> Iterator[Row]:
    for line in lines:
        try:
            row = _decoded(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(row, dict):
            yield row


def documents(lines: Iterable[bytes]) -> Iterator[Row]:
    """The rows, or the one object if the file is an indented one."""
    rest = iter(lines)
    first = list(islice(rest, 1))
    if first and first[0].strip() == b"{":
        return rows([b"".join(chain(first, rest))])
    return rows(chain(first, rest))


def _decoded(line: bytes) -> Any:
    try:
        return msgspec.json.decode(line)
    except ValueError:  # JavaScript hosts write half a surrogate pair where they cut a text.
        return json.loads(line)


def stamped(turns: Iterable[Turn], timestamp: str, cwd: str, session_id: str) -> Iterator[Turn]:
    try:
        time = datetime.fromisoformat(timestamp).timestamp()
    except (ValueError, OverflowError):
        time = None
    return (replace(turn, time=time, cwd=turn.cwd or cwd, session_id=session_id) for turn in turns)


class OpenCalls:
    """Pairs each output with its call, keeping only the calls that still wait for one."""

    def __init__(self, classify: Classifier) -> None:
        self._classify = classify
        self._waiting: dict[str, Turn] = {}
        self._made: dict[str, None] = {}

    def is_new(self, call_id: str) -> bool:
        """Hosts write a call again when they resume, fork or report on a subagent. Ask once for each row."""
        if call_id in self._made:
            return False
        if len(self._made) >= _MOST_REMEMBERED_CALLS:
            del self._made[next(iter(self._made))]
        if call_id:
            self._made[call_id] = None
        return True

    def is_answered(self, call_id: str) -> bool:
        return call_id in self._made and call_id not in self._waiting

    def call(self, call_id: str, name: str, arguments: dict[str, Any]) -> Turn:
        if len(self._waiting) >= _MOST_OPEN_CALLS:
            del self._waiting[next(iter(self._waiting))]
        self._waiting[call_id] = Turn("tool_call", "", name, arguments, self._classify(name, arguments))
        return self._waiting[call_id]

    def output(self, call_id: str, text: str) -> Turn:
        return replace(self._waiting.pop(call_id, Turn("tool_call")), role="tool_output", text=text)
