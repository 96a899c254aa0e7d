"""Reads Claude Code's transcripts."""

import re
from collections.abc import Iterable, Iterator

from harnesses.command_hooks.transcripts import Classifier, OpenCalls, Row, rows, stamped
from harnesses.hosts.claude import results
from harnesses.reading.members import objects, optional, text
from harnesses.reading.texts import block_text
from sentinel_core.event import Turn

# No field marks what the host relays in the user's place: a subagent's report, a teammate, a channel.
_REPORT = r"\s*<(task-notification|teammate-message|agent-message|cross-session-message|channel)[ >]"


def is_report(prompt: str) -> bool:
    return bool(re.match(_REPORT, prompt))


def turns(lines: Iterable[bytes], classify: Classifier) -> Iterator[Turn]:
    calls = OpenCalls(classify)
    for row in rows(lines):
        if row.get("type") in ("user", "assistant") and "sessionId" in row and not row.get("isMeta"):
            yield from stamped(
                _turns_of(row, calls), text(row, "timestamp"), text(row, "cwd"), text(row, "sessionId")
            )


def _turns_of(row: Row, calls: OpenCalls) -> Iterator[Turn]:
    if words := block_text(optional(row, "message.content", object)):
        yield _message(row, words)
    for block in objects(row, "message.content"):
        if block.get("type") == "tool_use":
            yield calls.call(text(block, "id"), text(block, "name"), optional(block, "input", dict) or {})
        elif block.get("type") == "tool_result":
            yield calls.output(text(block, "tool_use_id"), results.text_of("", block.get("content")))


def _message(row: Row, words: str) -> Turn:
    if row["type"] == "assistant" or row.get("isSidechain"):
        return Turn("agent", words)
    if row.get("isCompactSummary"):
        return Turn("summary", words)
    if words.startswith("<bash-input>"):
        return Turn("user_shell", words.removeprefix("<bash-input>").removesuffix("</bash-input>"))
    relayed = is_report(words) or words.startswith(("<bash-std", "<local-command-"))
    typed = row.get("promptSource", "typed") in ("typed", "sdk") and not relayed
    return Turn("user" if typed else "external", words)
