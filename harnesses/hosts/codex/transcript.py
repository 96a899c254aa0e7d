"""Reads Codex's transcripts. A `user` message can be the host's own, so only events count as prompts."""

from collections.abc import Iterable, Iterator
from typing import Any

from harnesses.command_hooks.transcripts import Classifier, OpenCalls, Row, rows, stamped
from harnesses.hosts.codex.responses import Responses, command_line
from harnesses.reading.members import objects, optional, text
from harnesses.reading.texts import local_path, result_text
from sentinel_core.event import Turn


def turns(lines: Iterable[bytes], classify: Classifier) -> Iterator[Turn]:
    calls, responses = OpenCalls(classify), Responses(classify)
    cwd = session_id = ""
    delegated = itemised = False
    for row in rows(lines):
        payload = optional(row, "payload", dict) or {}
        found: Iterable[Turn] = ()
        folder = cwd
        # Newer versions number their rows, and have each call both as the model wrote it and as an item.
        itemised = itemised or "ordinal" in row
        if row.get("type") in ("session_meta", "turn_context"):
            cwd = text(payload, "cwd") or cwd
            session_id = session_id or text(payload, "session_id") or text(payload, "id")
            delegated = delegated or _is_subagent(payload)
        elif row.get("type") == "event_msg" and payload.get("type") == "item_completed":
            item = optional(payload, "item", dict) or {}
            found, folder = _turns_of(item, calls, delegated), local_path(text(item, "cwd")) or cwd
        elif row.get("type") in ("event_msg", "response_item") and not itemised:
            found = responses.turns_of(payload, cwd, delegated)
        yield from stamped(found, text(row, "timestamp"), folder, session_id or text(payload, "thread_id"))


def _is_subagent(header: Row) -> bool:
    return bool(text(header, "parent_thread_id") or optional(header, "source.subagent", object))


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
            yield Turn("user_shell", command_line(optional(item, "command", list) or []))
            return
        case "CommandExecution":
            name, arguments, output = (
                "Bash",
                {"command": command_line(optional(item, "command", list) or [])},
                item.get("aggregated_output"),
            )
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
