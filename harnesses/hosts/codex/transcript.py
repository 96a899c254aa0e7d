"""Reads Codex's transcripts. Only completed items count: a `user` message can be the host's own."""

import shlex
from collections.abc import Iterable, Iterator
from typing import Any

from harnesses.command_hooks.transcripts import Classifier, OpenCalls, Row, rows, stamped
from harnesses.reading.members import objects, optional, text
from harnesses.reading.texts import local_path, result_text
from sentinel_core.event import Turn


def turns(lines: Iterable[bytes], classify: Classifier) -> Iterator[Turn]:
    calls = OpenCalls(classify)
    cwd = session_id = ""
    delegated = False
    for row in rows(lines):
        if row.get("type") in ("session_meta", "turn_context"):
            cwd = text(row, "payload.cwd") or cwd
            session_id = session_id or text(row, "payload.session_id")
            delegated = delegated or bool(text(row, "payload.parent_thread_id"))
        elif row.get("type") == "event_msg" and text(row, "payload.type") == "item_completed":
            item = optional(row, "payload.item", dict) or {}
            yield from stamped(
                _turns_of(item, calls, delegated),
                text(row, "timestamp"),
                local_path(text(item, "cwd")) or cwd,
                session_id or text(row, "payload.thread_id"),
            )


def _turns_of(item: Row, calls: OpenCalls, delegated: bool) -> Iterator[Turn]:
    words = "\n".join(text(part, "text") for part in objects(item, "content"))
    output: Any
    match item.get("type"):
        case "UserMessage" if not delegated and not words.startswith("<hook_prompt"):
            yield Turn("user", words)
            return
        case "UserMessage" | "AgentMessage":
            yield Turn("agent", words)
            return
        case "CommandExecution" if item.get("source") == "user_shell":
            yield Turn("user_shell", _command(item))
            return
        case "CommandExecution":
            name, arguments, output = "Bash", {"command": _command(item)}, item.get("aggregated_output")
        case "FileChange":
            name, arguments, output = "apply_patch", {"command": _patch(item)}, ""
        case "McpToolCall":
            name = f"mcp__{text(item, 'server')}__{text(item, 'tool')}"
            arguments, output = (
                optional(item, "arguments", dict) or {},
                [item.get("result"), item.get("error")],
            )
        case _:
            return
    yield calls.call("", name, arguments)
    yield calls.output("", result_text(output))


def _command(item: Row) -> str:
    words = list(map(str, optional(item, "command", list) or ()))
    return words[-1] if len(words) > 2 and words[-2] in ("-lc", "-c", "-Command") else shlex.join(words)


def _patch(item: Row) -> str:
    lines = ["*** Begin Patch"]
    for path, change in (optional(item, "changes", dict) or {}).items():
        lines.append(f"*** {text(change, 'type').capitalize()} File: {path}")
        if text(change, "type") == "add":
            lines += [f"+{line}" for line in text(change, "content").splitlines()]
        if target := text(change, "move_path"):
            lines.append(f"*** Move to: {target}")
        lines += text(change, "unified_diff").splitlines()
    return "\n".join([*lines, "*** End Patch"])
