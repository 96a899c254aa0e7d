"""Reads Claude Code's transcripts."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from harnesses.command_hooks.transcripts import Classifier, OpenCalls, Row, rows, stamped
from harnesses.hosts.claude import results
from harnesses.reading.members import objects, optional, text
from harnesses.reading.texts import block_text
from sentinel_core.event import Turn

# No field marks what the host relays in the user's place: a subagent's report, a teammate, a channel.
_REPORT = r"\s*<(task-notification|teammate-message|agent-message|cross-session-message|channel)[ >]"
_HEAD = (
    r"<task-notification>\n(?:<(?:task-id|tool-use-id|output-file|status)>[^<]*</[a-z-]+>\n)*"
    r"<summary>([^<]*)</summary>\n(?:<note>[^<]*</note>\n)?"
)
_USAGE = r"(<(subagent_tokens|total_tokens|tool_uses|duration_ms)>\d+</\2>)*</usage>"
# What Claude Code writes in place of a result when it, a hook or the user stopped the call. No hook gets it.
_NOT_RUN = (
    r"<tool_use_error>|The user doesn't want to |PreToolUse:\S+ hook |\[Request interrupted by user"
    r"|Permission (for this|to use \S+) .{0,400}denied"
)


def is_report(prompt: str) -> bool:
    return bool(re.match(_REPORT, prompt))


def without_envelope(report: str) -> str:
    """Cut only at the two ends, where a subagent or a command cannot have written."""
    if not (head := re.match(_HEAD, report)):
        return report
    body = report[head.end() :].removesuffix("</task-notification>").rstrip()
    before, _, usage = body.rpartition("\n<usage>")
    body = before if re.fullmatch(_USAGE, usage) else body
    return f"{head[1]}\n{body.removeprefix('<result>').removesuffix('</result>')}"


def turns(lines: Iterable[bytes], classify: Classifier) -> Iterator[Turn]:
    calls = OpenCalls(classify)
    for row in rows(lines):
        entry = row
        if row.get("type") == "progress" and text(row, "data.type") == "agent_progress":
            entry = (optional(row, "data.message", dict) or {}) | {"isSidechain": True}
        if entry.get("type") in ("user", "assistant") and "sessionId" in row and not entry.get("isMeta"):
            yield from stamped(
                _turns_of(entry, calls), text(row, "timestamp"), text(row, "cwd"), text(row, "sessionId")
            )


def _turns_of(row: Row, calls: OpenCalls) -> Iterator[Turn]:
    if words := block_text(optional(row, "message.content", object)):
        yield _message(row, words)
    for block in objects(row, "message.content"):
        if block.get("type") == "tool_use" and calls.is_new(text(block, "id")):
            yield calls.call(text(block, "id"), text(block, "name"), optional(block, "input", dict) or {})
        elif block.get("type") == "tool_result" and not calls.is_answered(text(block, "tool_use_id")):
            yield from _result(row, block, calls.output(text(block, "tool_use_id"), ""))


def _result(row: Row, block: Row, turn: Turn) -> Iterator[Turn]:
    if block.get("is_error"):
        if re.match(_NOT_RUN, block_text(block.get("content"))):
            return
        turn = replace(turn, delivered=True)  # The hook for failures cannot replace one.
    # Where it was kept, this is what the hook got, without the host's remarks to the model.
    if response := optional(row, "toolUseResult", dict):
        yield replace(turn, text=results.text_of(turn.tool_name, response))
    else:
        yield replace(turn, text=results.transcribed_text(turn.tool_name, block))


def _message(row: Row, words: str) -> Turn:
    if row["type"] == "assistant" or row.get("isSidechain"):
        return Turn("agent", words)
    if row.get("isCompactSummary"):
        return Turn("summary", words)
    if words.startswith("<bash-input>"):
        return Turn("user_shell", words.removeprefix("<bash-input>").removesuffix("</bash-input>"))
    relayed = is_report(words) or words.startswith(("<bash-std", "<local-command-"))
    typed = row.get("promptSource", "typed") in ("typed", "sdk") and not relayed
    return Turn("user", words) if typed else Turn("external", without_envelope(words))
