"""Reads transcripts that are JSON lines."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from sentinel_core.event import Turn
from sentinel_core.operations import Operation

Row = dict[str, Any]
Classifier = Callable[[str, dict[str, Any]], Operation]
TAIL_BYTES = 4_000_000
_MOST_OPEN_CALLS = 256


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
            row = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(row, dict):
            yield row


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

    def call(self, call_id: str, name: str, arguments: dict[str, Any]) -> Turn:
        if len(self._waiting) >= _MOST_OPEN_CALLS:
            del self._waiting[next(iter(self._waiting))]
        self._waiting[call_id] = Turn("tool_call", "", name, arguments, self._classify(name, arguments))
        return self._waiting[call_id]

    def output(self, call_id: str, text: str) -> Turn:
        return replace(self._waiting.pop(call_id, Turn("tool_call")), role="tool_output", text=text)
