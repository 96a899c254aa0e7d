"""Reads the rollouts of earlier Codex versions, which keep each call only as the model wrote it."""

import os
import re
import shlex
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from harnesses.command_hooks.transcripts import Classifier, OpenCalls, Row
from harnesses.reading.members import objects, optional, text
from harnesses.reading.texts import parsed, result_text
from sentinel_core.event import Turn

_SHELLS = ("exec_command", "shell_command", "shell", "container.exec")
_SUBAGENT_TOOLS = ("spawn_agent", "send_input", "resume_agent", "wait_agent", "close_agent")
# Their results are Codex's own words.
_ECHOES = ("apply_patch", "collaborationspawn_agent")
# These ask after a call that still runs, and raise no event. Each names that call by this argument.
_POLLS = {"write_stdin": "session_id", "wait": "cell_id"}
# What Codex puts before a command's output. The hook gets the output alone.
_HEAD = re.compile(
    r"(?s)(?:Command: .*?\n(?=Chunk ID: ))?"
    r"(?:(?:Chunk ID:|Exit code:|Wall time|Process |Original token|Total output|Script )[^\n]*\n)+Output:\n?"
)
_RUNNING = re.compile(r"(?m)^(?:Process|Script) running with (session|cell) ID (\d+)")
_NOT_RUN = re.compile(r"(?:exec command|patch) rejected by user|aborted by user|\w+ failed for `")
_MOST_WAITING = 256


def command_line(words: list[Any]) -> str:
    words = list(map(str, words))
    return words[-1] if len(words) > 2 and words[-2] in ("-lc", "-c", "-Command") else shlex.join(words)


class Responses:
    def __init__(self, classify: Classifier) -> None:
        self._classify = classify
        self._calls = OpenCalls(classify)
        # By call id, or by the id of a process or script that runs on: the calls that an output answers.
        self._waiting: dict[str, list[Turn]] = {}

    def turns_of(self, payload: Row, cwd: str, delegated: bool) -> Iterator[Turn]:
        call_id = text(payload, "call_id")
        match payload.get("type"):
            case "user_message":
                yield Turn("agent" if delegated else "user", text(payload, "message"))
            case "agent_message" if words := text(payload, "message"):
                yield Turn("agent", words)
            case "function_call" | "custom_tool_call" | "local_shell_call" if self._calls.is_new(call_id):
                yield from self._proposed(call_id, payload, cwd)
            case "function_call_output" | "custom_tool_call_output" if call_id in self._waiting:
                yield from self._answered(self._waiting.pop(call_id), payload)

    def _proposed(self, call_id: str, payload: Row, cwd: str) -> Iterator[Turn]:
        answered = []
        for name, given in _calls_in(payload):
            arguments = given if isinstance(given, dict) else {"input": given}
            if key := _POLLS.get(name):
                running = self._waiting.get(f"{key} {arguments.get(key)}")
                answered += running or [Turn("tool_call")]
            else:
                answered.append(self._as_the_hook_has_it(name, arguments, cwd))
                yield answered[-1]
        self._wait(call_id, answered or [Turn("tool_call")])

    def _as_the_hook_has_it(self, name: str, arguments: Row, cwd: str) -> Turn:
        if name in _SHELLS:
            words = optional(arguments, "command", list)
            command = command_line(words) if words else text(arguments, "cmd") or text(arguments, "command")
            if folder := text(arguments, "workdir") or text(arguments, "working_directory"):
                cwd = os.path.join(cwd, folder)
            name, arguments = "Bash", {"command": command}
        elif name == "apply_patch":
            arguments = {"command": text(arguments, "input")}
        elif name in _SUBAGENT_TOOLS:
            name = f"collaboration{name}"
        return Turn("tool_call", "", name, arguments, self._classify(name, arguments), cwd=cwd)

    def _answered(self, calls: list[Turn], payload: Row) -> Iterator[Turn]:
        parts = [text(payload, "output"), *(text(part, "text") for part in objects(payload, "output"))]
        whole = "\n".join(filter(None, parts))
        if _NOT_RUN.match(whole):
            return
        head = _HEAD.match(whole)
        if running := _RUNNING.search(head[0] if head else whole[:100]):
            self._wait(f"{running[1]}_id {running[2]}", calls)
        output = _without_metadata(whole[head.end() :] if head else whole)
        # A script prints what it likes, so all of it is put down to its last call that has an output.
        last = next((call for call in reversed(calls) if call.tool_name not in _ECHOES), None)
        for call in calls:
            yield replace(call, role="tool_output", text=result_text(output) if call is last else "")

    def _wait(self, key: str, calls: list[Turn]) -> None:
        if len(self._waiting) >= _MOST_WAITING:
            del self._waiting[next(iter(self._waiting))]
        self._waiting[key] = calls


def _calls_in(payload: Row) -> list[tuple[str, Any]]:
    name = text(payload, "name")
    if payload["type"] == "local_shell_call":
        return [("shell", optional(payload, "action", dict) or {})]
    if payload["type"] == "function_call":
        if (server := text(payload, "namespace")).startswith("mcp__"):
            name = f"{server.removesuffix('__')}__{name}"
        return [(name, parsed(text(payload, "arguments")))]
    if name != "exec":
        return [(name, text(payload, "input"))]
    from harnesses.hosts.codex import scripts  # Late: it loads a parser.

    return scripts.tool_calls(text(payload, "input"))


def _without_metadata(output: str) -> str:
    inner = parsed(output) if output.startswith('{"output":') else None
    return text(inner, "output") if optional(inner, "metadata", dict) else output
