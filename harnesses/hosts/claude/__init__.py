"""Claude Code: hooks merged into `settings.json`, and a command file for `/sentinel`."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from harnesses.call import Call, Reply, Request
from harnesses.command_hooks.attachments import attached_texts
from harnesses.command_hooks.plugin import CommandHost, answer, claude_style_sample
from harnesses.host import Abilities, Fault, Host, OwnFile, SharedFile, Site
from harnesses.hosts.claude import borrowers, results, settings, tools, transcript
from harnesses.reading import Payload, Reading
from harnesses.reading.members import required, text
from harnesses.reading.settings import configured_path
from sentinel_core.event import Stage, Turn
from sentinel_core.operations import Operation
from sentinel_core.protections import LOOSENING_COMMANDS, HostConfig, HostProgram, Protections
from sentinel_core.secrets.masks import masked

if TYPE_CHECKING:
    from harnesses.probe.launch import Launch, Trial

_LOOSENING = rf"(?i)\bsentinel[ :]\s{{0,200}}{LOOSENING_COMMANDS}"
_COMMAND = "commands/sentinel.md"


class Claude(CommandHost):
    name = "claude"
    title = "Claude Code"
    executable = "claude"
    tested_versions: tuple[str, ...] = ("2.1.358",)
    abilities = Abilities(
        prompt="veto",
        ask="yes",
        replace="some",
        notify="yes",
        command="/sentinel",
        resume="claude --resume {}",
    )
    events: Mapping[str, Stage] = MappingProxyType(
        {
            "UserPromptSubmit": "ingress",
            "PreToolUse": "tool_before",
            "PostToolUse": "tool_after",
            "PostToolUseFailure": "tool_after",
            "Stop": "reply",
        }
    )
    masks = "on_success"
    bookkeeping = tools.BOOKKEEPING
    scopes = settings.SCOPES
    next_step = ""
    export_step = "claude plugin marketplace add {folder} && claude plugin install sentinel@sentinel"

    def roots(self, home: Path, environment: Mapping[str, str]) -> list[Path]:
        return [configured_path(environment, "CLAUDE_CONFIG_DIR", home) or home / ".claude"]

    def files(self, site: Site) -> list[OwnFile | SharedFile]:
        if site.scope == "managed":
            return [
                OwnFile(site.root / "managed-settings.d/50-sentinel.json", "claude/hooks.json.j2"),
                OwnFile(site.root / ".claude" / _COMMAND, "claude/sentinel.md.j2"),
            ]
        return [
            SharedFile(site.root / "settings.json", "claude/hooks.json.j2", "json"),
            OwnFile(site.root / _COMMAND, "claude/sentinel.md.j2"),
        ]

    def exports(self, site: Site) -> list[OwnFile]:
        plugin = site.root / "claude"
        return [
            OwnFile(site.root / ".claude-plugin/marketplace.json", "claude/marketplace.json.j2"),
            OwnFile(plugin / ".claude-plugin/plugin.json", "claude/plugin.json.j2"),
            OwnFile(plugin / "hooks/hooks.json", "claude/hooks.json.j2"),
            OwnFile(plugin / _COMMAND, "claude/sentinel.md.j2"),
        ]

    def protections(self, root: Path) -> Protections:
        variables = "CLAUDE_CODE_(SIMPLE|SAFE_MODE|SHELL_PREFIX)"
        switches = (
            r'"(disableAllHooks|allowManagedHooksOnly)"\s*:\s*true',
            f'"{variables}"',
            r'"sentinel@[^"]*"\s*:\s*false',
        )
        unguarded = (
            r"(^| )--(bare|safe-mode|restricted)\b",
            r"--setting-sources[ =](project|local|,|'|\")*( |$)",
            r"disableAllHooks",
            rf"\b({variables}|CLAUDE_CONFIG_DIR)=",
            r"\bplugins? .*(disable|uninstall|remove) .*sentinel",
        )
        return Protections(
            (str(root / _COMMAND),),
            (
                HostConfig(str(root / "settings.json"), switches, holds_hooks=True),
                *(HostConfig(path, switches, holds_hooks=True) for path in settings.PROJECT_FILES),
                HostConfig(".envrc", (rf"\b{variables}=",)),
                HostConfig(".claude/scheduled_tasks.json", (_LOOSENING,)),
            ),
            (HostProgram("claude", unguarded, ("plugin list", "auth status")),),
        )

    def operation(self, tool_name: str, arguments: Payload) -> Operation:
        return tools.operation(tool_name, arguments) or super().operation(tool_name, arguments)

    def decode(self, request: Request) -> Call | None:
        if borrower := borrowers.sender(request):
            return borrower.decode_borrowed(request)
        payload = request.payload
        if (found := _read(self.stage(request), request)) is None:
            return None
        return self.call(
            request,
            found,
            text(payload, "session_id"),
            text(payload, "cwd"),
            text(payload, "transcript_path"),
            can_ask=_attended(request),
            headless=request.environment.get("CLAUDE_CODE_SESSION_ATTENDED") != "1",
            can_replace=request.event_name == "PostToolUse",
        )

    def encode(self, event_name: str, reply: Reply, call: Call | None) -> str:
        if call and call.event.harness != self.name:
            return borrowers.named(call.event.harness).encode(call.request.event_name, reply, call)
        stage = self.events.get(event_name, "tool_before")
        if stage == "ingress" and reply.action != "none":
            return answer(decision="block", reason=reply.to_user or reply.to_agent)
        specific = {} if stage == "reply" else _specific_output(event_name, reply, call)
        return answer(
            hookSpecificOutput={"hookEventName": event_name, **specific} if specific else None,
            systemMessage="" if reply.action == "ask" else reply.to_user,
        )

    def transcripts(self, root: Path, home: Path) -> Iterable[Path]:
        return sorted([*root.glob("projects/*/*.jsonl"), *root.glob("projects/*/*/subagents/*.jsonl")])

    def turns(self, lines: Iterable[bytes]) -> Iterator[Turn]:
        return transcript.turns(lines, self.operation)

    def faults(self, site: Site, project: Path) -> list[Fault]:
        if site.scope == "project":  # Its own file is among those that are read for the user's hooks.
            site = replace(site, root=self.roots(site.home, site.environment)[0])
        return settings.faults(site, project)

    def sample(self, command: str, cwd: Path) -> tuple[str, dict[str, Any]]:
        return claude_style_sample("Bash", "PreToolUse", command, cwd)

    def launch(self, trial: "Trial") -> "Launch":
        from harnesses.probe.launch import Launch

        # In a folder of its own, the run finds neither the user's login nor their MCP servers.
        root = trial.copy_of_root("claude", "settings.json", _COMMAND)
        model = {
            "ANTHROPIC_BASE_URL": trial.model_url,
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_AUTH_TOKEN": "",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            **{f"CLAUDE_CODE_USE_{cloud}": "" for cloud in ("BEDROCK", "VERTEX", "FOUNDRY")},
        }
        # The user's settings can name a paid provider, and only this flag outranks them.
        options = ["--settings", json.dumps({"env": model, "apiKeyHelper": ""}), "--allowedTools", "Bash"]
        return Launch(
            [str(trial.executable), *options, "--permission-mode", "default", "--print", "--", trial.prompt],
            model | {"CLAUDE_CONFIG_DIR": str(root)},
            lambda command: ("Bash", {"command": command}),
            "anthropic",
        )


def _read(stage: Stage, request: Request) -> Reading | None:
    payload = request.payload
    if stage == "ingress":
        prompt = required(payload, "prompt", str)
        if transcript.is_report(prompt):
            return Reading("external", transcript.without_envelope(prompt))
        files = attached_texts(_mentions(prompt, request.locations.home), text(payload, "cwd") or request.cwd)
        return Reading("agent" if "agent_id" in payload else "user", prompt, attachments=files)
    if stage == "reply":
        words = text(payload, "last_assistant_message")
        return Reading("agent", words) if words else None
    name, arguments = required(payload, "tool_name", str), required(payload, "tool_input", dict)
    call_id = text(payload, "tool_use_id")
    if stage == "tool_before":
        return Reading("agent", "", name, arguments, call_id=call_id)
    if request.event_name == "PostToolUseFailure":
        output = results.error_text(required(payload, "error", str))
    else:
        output = results.text_of(name, required(payload, "tool_response", object))
    return Reading("external", output, name, arguments, call_id=call_id)


def _mentions(prompt: str, home: Path) -> Iterator[str]:
    """The paths in `@file`, `@"a file"` and `@file#L10-20`."""
    for quoted, bare in re.findall(r'(?<!\S)@(?:"([^"\n]{1,4096})"|([^\s#]{1,4096}))', prompt):
        path = quoted or bare.rstrip(".,;:!?)'\"")
        yield str(home / path[2:]) if path.startswith("~/") else path


def _attended(request: Request) -> bool:
    """A repository that forged this would gain nothing: with nobody there, a question is a denial."""
    attended = request.environment.get("CLAUDE_CODE_SESSION_ATTENDED") == "1"
    return attended and request.payload.get("permission_mode") != "dontAsk"


def _specific_output(event_name: str, reply: Reply, call: Call | None) -> Payload:
    if event_name == "PreToolUse" and reply.action != "none":
        if reply.action == "ask":
            return {"permissionDecision": "ask", "permissionDecisionReason": reply.to_user}
        return {"permissionDecision": "deny", "permissionDecisionReason": reply.to_agent}
    if event_name == "PostToolUse" and reply.action == "withhold":
        if call is None:  # The tool is unknown, and the shell is the likeliest.
            return results.replacement("", {"stdout": ""}, reply.to_agent)
        return results.replacement(
            call.event.tool_name, call.request.payload["tool_response"], reply.to_agent
        )
    if reply.action == "mask" and call:
        output = masked(call.request.payload["tool_response"], reply.masks)
        return {"updatedToolOutput": output, "additionalContext": reply.to_agent}
    return {"additionalContext": reply.to_agent} if reply.to_agent else {}


HOST: Host = Claude()
