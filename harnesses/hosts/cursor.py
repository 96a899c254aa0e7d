"""Cursor: hooks merged into `hooks.json`. Written from its documentation, and never run inside it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePath
from types import MappingProxyType
from typing import TYPE_CHECKING

from msgspec.structs import replace

from harnesses.call import Call, Reply, Request
from harnesses.command_hooks.attachments import attached_texts
from harnesses.command_hooks.plugin import NATIVE_DIALECT, CommandHost, answer, holds_hook
from harnesses.host import Abilities, Fault, Host, OwnFile, Scopes, SharedFile, Site
from harnesses.reading import Payload, Reading
from harnesses.reading.members import objects, optional, required, text
from harnesses.reading.settings import read_settings
from harnesses.reading.texts import parsed, result_text
from sentinel_core import operations as ops
from sentinel_core.errors import SentinelError
from sentinel_core.event import Stage, Turn
from sentinel_core.protections import HostConfig, HostProgram, Protections
from sentinel_core.secrets.masks import masked
from sentinel_core.support.display import printable

if TYPE_CHECKING:
    from harnesses.probe.launch import Launch, Trial

_MCP = "MCP:"
_CLAUDE_EVENTS = {
    "UserPromptSubmit": "beforeSubmitPrompt",
    "PreToolUse": "preToolUse",
    "PostToolUse": "postToolUse",
    "PostToolUseFailure": "postToolUseFailure",
}
_OTHER_EVENTS = (
    "sessionStart sessionEnd beforeMCPExecution afterShellExecution afterMCPExecution afterFileEdit"
    " stop subagentStart subagentStop preCompact afterAgentThought beforeTabFileRead afterTabFileEdit"
    " workspaceOpen"
)


class Cursor(CommandHost):
    name = "cursor"
    title = "Cursor"
    executable = "cursor-agent"
    tested_versions: tuple[str, ...] = ()
    abilities = Abilities(prompt="veto", ask="some", replace="some", notify="no", command="sentinel:")
    events: Mapping[str, Stage] = MappingProxyType(
        {
            "beforeSubmitPrompt": "ingress",
            "preToolUse": "tool_before",
            "beforeShellExecution": "tool_before",
            # It has the file's content, and a deny keeps that from the model.
            "beforeReadFile": "tool_after",
            "postToolUse": "tool_after",
            "postToolUseFailure": "tool_after",
            "afterAgentResponse": "reply",
        }
    )
    scopes = Scopes(
        system={
            "linux": "/etc/cursor",
            "darwin": "/Library/Application Support/Cursor",
            "win32": "C:/ProgramData/Cursor",
        },
        not_managed="its system-wide hooks cannot be tested",
        project=".cursor",
    )
    next_step = "Restart Cursor."

    def roots(self, home: Path, environment: Mapping[str, str]) -> list[Path]:
        return [home / ".cursor"]

    def files(self, site: Site) -> list[OwnFile | SharedFile]:
        return [
            SharedFile(site.root / "hooks.json", "cursor/hooks.json.j2", "jsonc", required=(("version",),))
        ]

    def protections(self, root: Path) -> Protections:
        paths = (str(root / "hooks.json"), ".cursor/hooks.json")
        return Protections(
            (), tuple(HostConfig(path, holds_hooks=True) for path in paths), (HostProgram("cursor-agent"),)
        )

    def operation(self, tool_name: str, arguments: Payload) -> ops.Operation:
        if tool_name.startswith(_MCP):
            return ops.OtherTool(tool_name.removeprefix(_MCP), arguments)
        if tool_name == "Shell" and (command := text(arguments, "command")):
            return ops.Shell(command, NATIVE_DIALECT, text(arguments, "cwd"), unwatched_input=True)
        return super().operation(tool_name, arguments)

    def decode(self, request: Request) -> Call | None:
        # A shell call comes again as `beforeShellExecution`, the one event that can ask.
        if request.event_name == "preToolUse" and request.payload.get("tool_name") == "Shell":
            return None
        return self._decode(request)

    def decode_borrowed(self, request: Request) -> Call | None:
        """For Claude Code's hooks, which get Cursor's own payloads."""
        event_name = _CLAUDE_EVENTS.get(request.event_name)
        if not event_name or holds_hook(request.locations.home / ".cursor/hooks.json"):
            return None
        return self._decode(replace(request, event_name=event_name))

    def encode(self, event_name: str, reply: Reply, call: Call | None) -> str:
        if event_name == "beforeSubmitPrompt" and reply.action != "none":
            return answer(**{"continue": False}, user_message=reply.to_user or reply.to_agent)
        if event_name in ("postToolUse", "postToolUseFailure"):
            if reply.action == "mask" and call:
                output = call.request.payload["tool_output"]
                output = masked(parsed(output) if isinstance(output, str) else output, reply.masks)
                return answer(updated_mcp_tool_output=output, additional_context=reply.to_agent)
            if reply.action == "withhold" and event_name == "postToolUse":
                warning = "" if call else reply.to_agent  # Without a call, it may not be an MCP tool's.
                return answer(updated_mcp_tool_output=reply.to_agent, additional_context=warning)
            return answer(additional_context=reply.to_agent)
        if reply.action == "none" or event_name == "afterAgentResponse":
            return answer()
        if reply.action == "ask":
            return answer(permission="ask", user_message=reply.to_user, agent_message=reply.to_agent)
        # It is `user_message` that the model reads.
        return answer(permission="deny", user_message=reply.to_agent, agent_message=reply.to_agent)

    def transcripts(self, root: Path, home: Path) -> Iterable[Path]:
        """Their format is not documented."""
        return ()

    def turns(self, lines: Iterable[bytes]) -> Iterator[Turn]:
        return iter(())

    def faults(self, site: Site, project: Path) -> list[Fault]:
        path = site.root / "hooks.json"
        try:
            flaws = list(self._flaws(path))
        except SentinelError as error:
            return [Fault("broken config", str(error), "mend that file")]
        return [
            Fault("broken config", f"Cursor drops {path}, because it has {flaw}", "mend that")
            for flaw in flaws
        ]

    def sample(self, command: str, cwd: Path) -> tuple[str, Payload]:
        common = {"conversation_id": "", "cursor_version": "", "workspace_roots": [str(cwd)]}
        return "beforeShellExecution", common | {"command": command, "cwd": ""}

    def launch(self, trial: "Trial") -> "Launch | None":
        """Its agent needs a login, and takes no other model."""
        return None

    def _decode(self, request: Request) -> Call | None:
        payload, event_name = request.payload, request.event_name
        self.stage(request)
        workspace = _workspace(payload)
        if (found := _read(event_name, payload, workspace)) is None:
            return None
        call = self.call(
            request,
            found,
            text(payload, "conversation_id") or text(payload, "session_id"),
            workspace,
            can_ask=event_name == "beforeShellExecution",
            can_replace=event_name == "beforeReadFile"
            or (event_name == "postToolUse" and found.tool_name.startswith(_MCP)),
        )
        if event_name == "postToolUse" and call.can_replace:
            return replace(call, context=replace(call.context, masks="on_success"))
        return call

    def _flaws(self, path: Path) -> Iterator[str]:
        settings = read_settings(path)
        if settings and optional(settings, "version", int) is None:
            yield "no `version`"
        for event, entries in (optional(settings, "hooks", dict) or {}).items():
            if event not in self.events and event not in _OTHER_EVENTS.split():
                yield f"the unknown event `{printable(event)}`"
            elif not isinstance(entries, list) or not all(
                text(e, "command") or text(e, "prompt") for e in entries
            ):
                yield f"an entry without a command under `{event}`"
            elif any("//" in text(entry, "command") for entry in entries):
                yield f"`//`, which it takes for a comment, in a command under `{event}`"


def _workspace(payload: Payload) -> str:
    """The hook runs in ~/.cursor, and `cwd` is often empty."""
    listed = optional(payload, "workspace_roots", list) or ()
    roots = [re.sub(r"^/(?=[A-Za-z]:)", "", root) for root in listed if isinstance(root, str)]
    cwd = text(payload, "cwd")
    return next((root for root in roots if PurePath(cwd).is_relative_to(root)), roots[0] if roots else cwd)


def _read(event_name: str, payload: Payload, workspace: str) -> Reading | None:
    match event_name:
        case "beforeSubmitPrompt":
            # Rules are the user's own instructions.
            paths = (
                text(each, "file_path")
                for each in objects(payload, "attachments")
                if each.get("type") != "rule"
            )
            return Reading(
                "user", required(payload, "prompt", str), attachments=attached_texts(paths, workspace)
            )
        case "afterAgentResponse":
            return Reading("agent", text(payload, "text"))
        case "beforeShellExecution":
            return Reading(
                "agent",
                "",
                "Shell",
                {"command": required(payload, "command", str), "cwd": text(payload, "cwd")},
            )
        case "beforeReadFile":
            file = {"file_path": required(payload, "file_path", str)}
            return Reading("external", result_text(required(payload, "content", str)), "Read", file)
    return _read_tool_event(event_name, payload)


def _read_tool_event(event_name: str, payload: Payload) -> Reading | None:
    name, arguments = required(payload, "tool_name", str), required(payload, "tool_input", dict)
    call_id = text(payload, "tool_use_id")
    # `beforeShellExecution` and `beforeReadFile` have no id, so these calls are paired by what they do have.
    if name == "Shell" and "command" in arguments:
        call_id, arguments = "", {"command": arguments["command"], "cwd": text(arguments, "cwd")}
    elif name == "Read" and "file_path" in arguments:
        call_id, arguments = "", {"file_path": arguments["file_path"]}
    if event_name == "preToolUse":
        return Reading("agent", "", name, arguments, call_id=call_id)
    if event_name == "postToolUseFailure":
        if payload.get("failure_type") == "permission_denied":  # The error is a hook's own refusal.
            return None
        output: object = required(payload, "error_message", str)
    elif name == "Read":  # Only a length: the content came before.
        return None
    else:
        output = required(payload, "tool_output", object)
        output = parsed(output) if isinstance(output, str) else output
    return Reading("external", result_text(output), name, arguments, call_id=call_id)


HOST: Host = Cursor()
