"""Reads messages in Pi's format, which OpenClaw uses too."""

from collections.abc import Iterable, Iterator
from typing import Any

from harnesses.reading.members import objects, optional, text
from harnesses.reading.texts import block_text, split_pasted
from sentinel_core.event import Turn


def turns_of(message: dict[str, Any], open_calls: dict[str, dict[str, Any]]) -> Iterator[Turn]:
    """`open_calls` carries each call's arguments forward to its result."""
    words = block_text(message.get("content"))
    match message.get("role"):
        case "user":
            typed, files = split_pasted(words)
            typed, skills = split_pasted(typed, '<skill name="', "</skill>")
            yield from (Turn("external", pasted) for pasted in files + skills)
            if typed:
                yield Turn("user", typed)
        case "assistant":
            if words:
                yield Turn("agent", words)
            for block in objects(message, "content"):
                if block.get("type") == "toolCall":
                    arguments = open_calls[text(block, "id")] = optional(block, "arguments", dict) or {}
                    yield Turn("tool_call", "", text(block, "name"), arguments)
        case "toolResult":
            arguments = open_calls.pop(text(message, "toolCallId"), {})
            yield Turn("tool_output", words, text(message, "toolName"), arguments)
        case "bashExecution" if not message.get("excludeFromContext"):
            yield Turn("user_shell", text(message, "output"), "bash", {"command": text(message, "command")})
        case "compactionSummary" | "branchSummary":
            yield Turn("summary", text(message, "summary"))
        case "custom" if words:
            yield Turn("external", words)


def conversation(messages: Iterable[dict[str, Any]]) -> Iterator[Turn]:
    open_calls: dict[str, dict[str, Any]] = {}
    for message in messages:
        yield from turns_of(message, open_calls)
