"""Reads Gemini CLI's transcripts, in which a message is written again each time that it changes."""

import re
from collections.abc import Iterable, Iterator

from harnesses.command_hooks.transcripts import Classifier, OpenCalls, Row, documents, stamped
from harnesses.hosts.gemini import texts
from harnesses.reading.members import objects, optional, text
from sentinel_core.event import Turn

_WORKSPACE = "**Workspace Directories:**\n  - "
_SHELL_FOLDER = r"\[current working directory ([^\]\n]+)\]"


def turns(lines: Iterable[bytes], classify: Classifier) -> Iterator[Turn]:
    calls = OpenCalls(classify)
    header: Row = {}
    cwd = ""
    for row in _final_versions(_as_rows(documents(lines))):
        words = text(row, "content") or "".join(text(part, "text") for part in objects(row, "content"))
        if "projectHash" in row:
            header = row
            cwd = str(next(iter(optional(row, "directories", list) or ()), ""))
        elif row["type"] == "user" and words.startswith("<session_context>"):
            cwd = words.partition(_WORKSPACE)[2].partition("\n")[0] or cwd
        else:
            found = _turns_of(row, words, calls, header.get("kind") == "subagent")
            yield from stamped(found, text(row, "timestamp"), cwd, text(header, "sessionId"))


def _as_rows(found: Iterable[Row]) -> Iterator[Row]:
    """Earlier versions wrote one object, in which only a shell call's description names the folder."""
    for row in found:
        messages = objects(row, "messages") if "projectHash" in row else []
        described = (text(call, "description") for each in messages for call in objects(each, "toolCalls"))
        if folder := next(filter(None, (re.search(_SHELL_FOLDER, each) for each in described)), None):
            yield {"directories": [folder[1]]} | row
        else:
            yield row
        yield from messages


def _final_versions(all_rows: Iterable[Row]) -> Iterator[Row]:
    held: Row = {}
    for row in all_rows:
        if "projectHash" in row or (
            row.get("type") in ("user", "gemini") and {"id", "content"} <= row.keys()
        ):
            if held and held.get("id") != row.get("id"):
                yield held
            held = row
    if held:
        yield held


def _turns_of(row: Row, words: str, calls: OpenCalls, delegated: bool) -> Iterator[Turn]:
    if words and (row["type"] == "gemini" or delegated):
        yield Turn("agent", words)
    elif words.startswith("I ran the following shell command:"):
        yield Turn("user_shell", words)
    elif words:
        typed, files = texts.split_prompt(words)
        yield Turn("user", typed)
        yield from (Turn("external", each) for each in files)
    for call in objects(row, "toolCalls"):
        name = text(call, "name")
        yield calls.call("", name, optional(call, "args", dict) or {})
        if call.get("status") == "cancelled":  # Its result is the host's own refusal.
            continue
        for part in objects(call, "result")[:1]:
            output, error = (text(part, f"functionResponse.response.{key}") for key in ("output", "error"))
            yield calls.output("", texts.result(name, texts.parts_of(output), error))
