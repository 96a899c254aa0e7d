"""Reads Copilot CLI's transcripts."""

import os
import time
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from harnesses.command_hooks.transcripts import Classifier, OpenCalls, Row, rows, stamped, tail
from harnesses.hosts.copilot import tools
from harnesses.reading.members import objects, optional, text
from sentinel_core.event import Turn

# The file lags the hook by about a tenth of a second.
_POLLS, _POLL_SECONDS = 25, 0.02
_NOT_RUN = ("denied", "rejected")


def turns(lines: Iterable[bytes], classify: Classifier) -> Iterator[Turn]:
    calls = OpenCalls(classify)
    cwd = session_id = ""
    for row in rows(lines):
        if row.get("type") in ("session.start", "session.resume"):
            cwd, session_id = text(row, "data.context.cwd") or cwd, text(row, "data.sessionId") or session_id
        yield from stamped(_turns_of(row, calls), text(row, "timestamp"), cwd, session_id)


def final_reply(path: str) -> str:
    """No payload has the reply, so wait until the transcript ends with one."""
    for _ in range(_POLLS if os.path.isdir(os.path.dirname(path)) else 0):
        messages = (
            row
            for row in rows(line for line in reversed(tail(path)) if b'.message"' in line)
            if row.get("type") in ("user.message", "assistant.message") and "agentId" not in row
        )
        last = next(messages, {})
        if last.get("type") == "assistant.message" and not objects(last, "data.toolRequests"):
            return text(last, "data.content")
        time.sleep(_POLL_SECONDS)
    return ""


def _turns_of(row: Row, calls: OpenCalls) -> Iterator[Turn]:
    words = text(row, "data.content")
    match row.get("type"):
        case "user.message" if "agentId" not in row:
            yield Turn("user" if text(row, "data.source") in ("", "user") else "external", words)
        case "user.message" | "assistant.message":
            if words:
                yield Turn("agent", words)
            for call in objects(row, "data.toolRequests"):
                arguments = optional(call, "arguments", dict) or {"input": text(call, "arguments")}
                yield calls.call(text(call, "toolCallId"), text(call, "name"), arguments)
        case "tool.execution_complete":
            output = text(row, "data.result.content") or text(row, "data.error.message")
            turn = calls.output(text(row, "data.toolCallId"), "")
            if text(row, "data.error.code") not in _NOT_RUN:
                yield replace(turn, text=tools.result(turn.tool_name, turn.tool_input, output))
