"""GitHub Copilot CLI: a hooks file of Sentinel's own.

A "yes" to a hook's `ask` skips the user's own deny rules, so it is never used.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from harnesses.call import Call, Reply, Request
from harnesses.command_hooks.memory import Recent
from harnesses.command_hooks.plugin import CommandHost, answer, holds_hook, masked_text
from harnesses.host import Abilities, Fault, Host, OwnFile, Scopes, SharedFile, Site
from harnesses.hosts.copilot import tools, transcript
from harnesses.reading import Payload, Reading
from harnesses.reading.members import optional, required, text
from harnesses.reading.settings import configured_path, switches_in
from sentinel_core import operations as ops
from sentinel_core.event import Stage, Turn
from sentinel_core.protections import HostConfig, HostProgram, Protections

if TYPE_CHECKING:
    from harnesses.probe.launch import Launch, Trial

_HOOKS = "hooks/sentinel.json"
_USER_FILES = ("settings.json", "config.json")
_PROJECT_FILES = tuple(
    f"{folder}/{name}"
    for folder in (".github/copilot", ".claude")
    for name in ("settings.json", "settings.local.json")
)
_CLAUDE_EVENTS = {
    "UserPromptSubmit": "userPromptSubmitted",
    "PreToolUse": "preToolUse",
    "PostToolUse": "postToolUse",
    "PostToolUseFailure": "postToolUseFailure",
    "Stop": "agentStop",
}


class Copilot(CommandHost):
    name = "copilot"
    title = "Copilot CLI"
    executable = "copilot"
    tested_versions: tuple[str, ...] = ("1.0.102",)
    abilities = Abilities(
        prompt="veto",
        ask="no",
        replace="some",
        notify="yes",
        command="sentinel:",
        resume="copilot --resume={}",
    )
    events: Mapping[str, Stage] = MappingProxyType(
        {
            "userPromptSubmitted": "ingress",
            "preToolUse": "tool_before",
            "postToolUse": "tool_after",
            "postToolUseFailure": "tool_after",
            # A background subagent's report reaches the model with no other event.
            "subagentStop": "tool_after",
            "agentStop": "reply",
        }
    )
    arguments = tools.ARGUMENTS
    masks = "always"
    bookkeeping = tools.BOOKKEEPING
    scopes = Scopes(
        system={"linux": "/etc/github-copilot", "win32": "C:/ProgramData/GitHub/Copilot"},
        not_managed="",
        project=".github",
        hook_files={
            "managed": ("policy.d/*.json", "managed-settings.json"),
            "user": ("hooks/*.json", *_USER_FILES),
            "project": ("hooks/*.json", "copilot/settings*.json"),
        },
        managed_only="allowManagedHooksOnly",
    )
    next_step = "Restart Copilot CLI."

    def __init__(self) -> None:
        self._conversations = Recent()

    def roots(self, home: Path, environment: Mapping[str, str]) -> list[Path]:
        return [configured_path(environment, "COPILOT_HOME", home) or home / ".copilot"]

    def files(self, site: Site) -> list[OwnFile | SharedFile]:
        name = "policy.d/sentinel.json" if site.scope == "managed" else _HOOKS
        return [OwnFile(site.root / name, "copilot/sentinel.json.j2")]

    def protections(self, root: Path) -> Protections:
        switches = (r'"disableAllHooks"\s*:\s*true', r'"disabledHooks"')
        paths = (*(str(root / name) for name in _USER_FILES), *_PROJECT_FILES)
        return Protections(
            (str(root / _HOOKS),),
            (*(HostConfig(path, switches) for path in paths), HostConfig(f".github/{_HOOKS}", (), True)),
            (HostProgram("copilot", (r"\bCOPILOT_HOME=", r"--config-dir\b")),),
        )

    def operation(self, tool_name: str, arguments: Payload) -> ops.Operation:
        return tools.mcp_tool(tool_name, arguments) or super().operation(tool_name, arguments)

    def decode(self, request: Request) -> Call | None:
        payload = request.payload
        if (found := _read(self.stage(request), request.event_name, payload)) is None:
            return None
        session_id = self._conversation(payload)
        path = self._root(request) / "session-state" / session_id / "events.jsonl"
        can_replace = request.event_name != "postToolUseFailure"
        return self.call(request, found, session_id, text(payload, "cwd"), str(path), can_replace=can_replace)

    def decode_borrowed(self, request: Request) -> Call | None:
        """For a project's Claude Code hooks, which get the same members in snake case."""
        if holds_hook(self._root(request) / _HOOKS):
            return None
        payload = _camel_case(request.payload)
        if result := optional(payload, "toolResult", dict):
            payload["toolResult"] = _camel_case(result)
        payload["toolArgs"] = payload.get("toolInput")
        payload["toolName"] = tools.CLAUDE_NAMES.get(text(payload, "toolName"), payload.get("toolName"))
        return self.decode(
            replace(request, event_name=_CLAUDE_EVENTS.get(request.event_name, ""), payload=payload)
        )

    def encode(self, event_name: str, reply: Reply, call: Call | None) -> str:
        if event_name == "userPromptSubmitted" and reply.action != "none":
            return answer(decision="block", reason=reply.to_user or reply.to_agent)
        # The host takes this line out before it reads the answer. The launcher's own answers are one line.
        shown = reply.to_user and (call or reply.id)
        notice = json.dumps({"type": "progress", "message": reply.to_user}) + "\n" if shown else ""
        return notice + _decision(event_name, reply, call.request.payload if call else {})

    def transcripts(self, root: Path, home: Path) -> Iterable[Path]:
        return sorted(root.glob("session-state/*/events.jsonl"))

    def turns(self, lines: Iterable[bytes]) -> Iterator[Turn]:
        return transcript.turns(lines, self.operation)

    def faults(self, site: Site, project: Path) -> list[Fault]:
        if site.scope == "managed":
            return []
        root = site.root if site.scope == "user" else self.roots(site.home, site.environment)[0]
        paths = [*(root / name for name in _USER_FILES), *(project / name for name in _PROJECT_FILES)]
        return switches_in(paths, _off_switches)

    def sample(self, command: str, cwd: Path) -> tuple[str, Payload]:
        return "preToolUse", {
            "sessionId": "",
            "cwd": str(cwd),
            "toolName": "bash",
            "toolArgs": {"command": command},
        }

    def launch(self, trial: "Trial") -> "Launch":
        from harnesses.probe.launch import Launch

        return Launch(
            [
                str(trial.executable),
                "--allow-all",
                "--trust-folder",
                "--no-color",
                f"--prompt={trial.prompt}",
            ],
            {
                "COPILOT_HOME": str(trial.copy_of_root("copilot", "settings.json", _HOOKS)),
                "COPILOT_OFFLINE": "true",
                "COPILOT_AUTO_UPDATE": "false",
                "COPILOT_MODEL": "scripted",
                "COPILOT_PROVIDER_BASE_URL": f"{trial.model_url}/v1",
                "COPILOT_PROVIDER_API_KEY": "dummy",
            },
            lambda command: (
                "powershell" if trial.site.windows else "bash",
                {"command": command, "description": "A check"},
            ),
            "openai-chat",
        )

    def _root(self, request: Request) -> Path:
        return self.roots(request.locations.home, request.environment)[0]

    def _conversation(self, payload: Payload) -> str:
        """A subagent has a session id of its own, and names only its parent, which can be a subagent too."""
        if not (parent := text(payload, "parentAgentId")):
            return text(payload, "sessionId")
        conversation = self._conversations.get(parent) or parent
        self._conversations.put(text(payload, "agentId"), conversation)
        return conversation


def _read(stage: Stage, event_name: str, payload: Payload) -> Reading | None:
    delegated = bool(text(payload, "parentAgentId"))
    if stage == "ingress":
        return Reading("agent" if delegated else "user", required(payload, "prompt", str))
    if stage == "reply":
        words = "" if delegated else transcript.final_reply(text(payload, "transcriptPath"))
        return Reading("agent", words) if words else None
    if event_name == "subagentStop":
        return Reading("external", text(payload, "response"), "subagent")
    name = required(payload, "toolName", str)
    arguments = tools.arguments_of(name, required(payload, "toolArgs", object))
    if stage == "tool_before":
        return Reading("agent", "", name, arguments)
    output = required(
        payload, "error" if event_name == "postToolUseFailure" else "toolResult.textResultForLlm", str
    )
    return Reading("external", tools.result(name, arguments, output), name, arguments)


def _decision(event_name: str, reply: Reply, payload: Payload) -> str:
    if event_name == "agentStop":
        return answer()
    replacement = reply.to_agent
    if reply.action == "mask":
        result = text(payload, "toolResult.textResultForLlm") or text(payload, "response")
        replacement = masked_text(result, reply)
    if event_name == "subagentStop":  # Not a block, which would make the subagent go on.
        return answer(modifiedResponse="" if reply.action == "none" else replacement)
    if reply.action == "none" or event_name == "postToolUseFailure":
        return answer(additionalContext=reply.to_agent, modifiedPrompt=reply.prompt)
    if event_name == "postToolUse":
        return answer(modifiedResult={"resultType": "success", "textResultForLlm": replacement})
    return answer(permissionDecision="deny", permissionDecisionReason=reply.to_agent)


def _camel_case(members: Payload) -> Payload:
    return {re.sub(r"_([a-z])", lambda found: found[1].upper(), key): value for key, value in members.items()}


def _off_switches(settings: Any) -> Iterator[str]:
    if optional(settings, "disableAllHooks", bool):
        yield '`"disableAllHooks": true`'


HOST: Host = Copilot()
