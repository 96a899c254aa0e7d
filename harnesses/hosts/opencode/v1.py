"""Reads the events and messages of OpenCode 1."""

import re
from collections.abc import Iterator

from harnesses.hosts.opencode.truncation import without_notice
from harnesses.reading import Payload, Reading
from harnesses.reading.members import objects, optional, required, text
from harnesses.reading.texts import result_text, without_line_numbers
from sentinel_core.event import Turn

# What OpenCode itself adds to a prompt that mentions a file or an agent.
_OWN_SENTENCE = (
    r"Called the Read tool with the following input: \{.*"
    r"| Use the above message and context to generate a prompt and call the task tool with subagent: .*"
)
_INSTRUCTIONS = "\n<system-reminder>\nInstructions from: "


def read(event_name: str, payload: Payload) -> Reading | None:
    match event_name:
        case "command":
            return Reading("user", required(payload, "input.arguments", str))
        case "prompt":
            typed, attached = _split_parts(required(payload, "output", dict))
            return Reading("user", typed, attachments=attached)
        case "reply":
            return Reading("agent", required(payload, "output.text", str))
        case "message":
            part = required(payload, "output.part", dict)
            arguments = optional(part, "state.input", dict) or {}
            name = required(part, "tool", str)
            return Reading("external", _state_text(part), name, arguments, call_id=text(part, "callID"))
    name, call_id = required(payload, "input.tool", str), text(payload, "input.callID")
    if event_name == "before_tool":
        return Reading("agent", "", name, required(payload, "output.args", dict), call_id=call_id)
    output = required(payload, "output", dict)
    if name == "read":
        content = _file_text(required(output, "output", str), bool(optional(output, "metadata.loaded", list)))
    else:  # An MCP result comes raw. `metadata` is for the screen, and repeats the agent's own edit.
        words = output.get("output")
        words = without_notice(words) if isinstance(words, str) else words
        content = result_text(words, output.get("content"), output.get("structuredContent"))
    return Reading("external", content, name, optional(payload, "input.args", dict) or {}, call_id=call_id)


def turns_of(message: Payload) -> Iterator[Turn]:
    if text(message, "info.role") == "user":
        typed, attached = _split_parts(message)
        if typed:
            yield Turn("user", typed)
        yield from (Turn("external", attachment) for attachment in attached)
        return
    for part in objects(message, "parts"):
        if part.get("type") == "text":
            yield Turn("summary" if optional(message, "info.summary", bool) else "agent", text(part, "text"))
        elif part.get("type") == "tool":
            name, arguments = text(part, "tool"), optional(part, "state.input", dict) or {}
            if name == "bash" and optional(part, "state.title", str) == "":  # The user's `!command`.
                yield Turn("user_shell", _state_text(part), name, arguments)
            elif text(part, "state.status") in ("completed", "error"):
                yield Turn("tool_call", "", name, arguments)
                yield Turn("tool_output", _state_text(part), name, arguments)


def _split_parts(message: Payload) -> tuple[str, tuple[str, ...]]:
    """The user's words, and the files that OpenCode has read for them."""
    parts = [part for part in objects(message, "parts") if part.get("type") == "text"]
    typed = "\n".join(text(part, "text") for part in parts if not part.get("synthetic"))
    added = (text(part, "text") for part in parts if part.get("synthetic"))
    files = (each for each in added if not re.fullmatch(_OWN_SENTENCE, each))
    return typed, tuple(_file_text(each, each.startswith("<path>")) for each in files)


def _state_text(part: Payload) -> str:
    output = without_notice(text(part, "state.output"))
    if part.get("tool") == "read":
        output = _file_text(output, bool(optional(part, "state.metadata.loaded", list)))
    # An interrupted command's output is passed on from `metadata`.
    return result_text(output, text(part, "state.error"), text(part, "state.metadata.output"))


def _file_text(output: str, with_instructions: bool = False) -> str:
    """A folder's AGENTS.md is appended in tags that resemble an injection. Its text is still screened.

    The file's own lines are numbered, so it cannot forge the tags.
    """
    if with_instructions and _INSTRUCTIONS in output:
        output = output.replace(_INSTRUCTIONS, "\n", 1).removesuffix("</system-reminder>")
    return without_line_numbers(output, ": ")
