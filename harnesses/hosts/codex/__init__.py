"""Codex: hooks merged into `hooks.json`, which run only once the user has trusted them.

Codex takes an unknown key or an `ask` for a failed hook, so its answers share nothing with Claude Code's.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from msgspec.structs import replace

from harnesses.call import Call, Reply, Request
from harnesses.command_hooks.memory import Recent
from harnesses.command_hooks.plugin import (
    NATIVE_DIALECT,
    CommandHost,
    answer,
    claude_style_sample,
    holds_hook,
    masked_text,
)
from harnesses.host import Abilities, Fault, Host, OwnFile, Scopes, SharedFile, Site
from harnesses.hosts.codex import transcript
from harnesses.reading import Payload, Reading
from harnesses.reading.members import required, text
from harnesses.reading.settings import configured_path
from harnesses.reading.texts import as_text, result_text
from sentinel_core import operations as ops
from sentinel_core.event import Stage, Turn
from sentinel_core.protections import HostConfig, HostProgram, Protections

if TYPE_CHECKING:
    from harnesses.probe.launch import Launch, Trial

_REPORTS = ("features list", "mcp list", "login status")
_PATCH_BY_SHELL = r"apply_patch <<'(\w+)'\n(\*\*\* Begin Patch\n.*\n\*\*\* End Patch)\n\1\n?"


class Codex(CommandHost):
    name = "codex"
    title = "Codex"
    executable = "codex"
    tested_versions: tuple[str, ...] = ("0.177.4",)
    abilities = Abilities(
        prompt="veto", ask="no", replace="some", notify="yes", command="sentinel:", resume="codex resume {}"
    )
    events: Mapping[str, Stage] = MappingProxyType(
        {
            "UserPromptSubmit": "ingress",
            "PreToolUse": "tool_before",
            "PostToolUse": "tool_after",
            # The only event that has a subagent's report.
            "SubagentStop": "tool_after",
            "Stop": "reply",
        }
    )
    masks = "once_finished"
    bookkeeping = (
        *("clocksleep", "clock__curr_time", "request_user_input", "list_mcp_resource_templates", "wait"),
        *("request_user_input_async", "send_message_to_user_async", "list_agent_models"),
    )
    joins_replacements = True
    scopes = Scopes(
        system={"linux": "/etc/codex", "win32": "C:/ProgramData/OpenAI/Codex"},
        not_managed="",
        project=".codex",
        hook_files={
            "managed": ("hooks.json", "requirements.toml", "config.toml", "managed_config.toml"),
            "user": ("hooks.json", "config.toml", "plugins/cache/*/*/*/hooks/hooks.json"),
            "project": ("hooks.json", "config.toml"),
        },
        managed_only="allow_managed_hooks_only",
    )
    next_step = (
        'Start `codex` and trust the hooks on its "Hooks need review" screen. Until then it skips them.'
    )
    export_step = "codex plugin marketplace add {folder} && codex plugin add sentinel@sentinel"

    def __init__(self) -> None:
        self._judged_patches = Recent()

    def roots(self, home: Path, environment: Mapping[str, str]) -> list[Path]:
        return [configured_path(environment, "CODEX_HOME", home) or home / ".codex"]

    def files(self, site: Site) -> list[OwnFile | SharedFile]:
        hooks = SharedFile(site.root / "hooks.json", "codex/hooks.json.j2", "json", rejects_bom=True)
        if site.scope == "managed":
            return [hooks, SharedFile(site.root / "requirements.toml", "codex/requirements.json.j2", "toml")]
        return [hooks]

    def exports(self, site: Site) -> list[OwnFile]:
        return [
            OwnFile(site.root / ".agents/plugins/marketplace.json", "codex/marketplace.json.j2"),
            OwnFile(site.root / "codex/.codex-plugin/plugin.json", "codex/plugin.json.j2"),
            OwnFile(site.root / "codex/hooks/hooks.json", "codex/hooks.json.j2"),
        ]

    def protections(self, root: Path) -> Protections:
        switches = (r"""hooks["']?\s*=\s*false""", r"allow_managed_hooks_only\s*=\s*true")
        trust = (r"hooks\.state", r"trusted_hash", r"sentinel@")
        unguarded = (
            r"""hooks["']?\s*=\s*false|hooks\.state""",
            r"\bdisable[ =](codex_)?hooks\b",
            r"--ignore-user-config\b",
            r"\bCODEX_HOME=",
            r"\bplugin .*remove .*sentinel",
        )
        configs = (
            HostConfig(str(root / "hooks.json"), holds_hooks=True),
            # It records the user's trust, without which the hooks are skipped.
            HostConfig(str(root / "config.toml"), switches + trust, holds_hook(root / "hooks.json")),
            HostConfig(".codex/config.toml", switches),
            HostConfig(".codex/hooks.json", holds_hooks=True),
        )
        return Protections((), configs, (HostProgram("codex", unguarded, _REPORTS),))

    def operation(self, tool_name: str, arguments: Payload) -> ops.Operation:
        if tool_name.startswith("collaboration"):
            return ops.Bookkeeping()
        operation = super().operation(tool_name, arguments)
        if tool_name != "Bash" or not isinstance(operation, ops.Shell):
            return operation
        patch = re.fullmatch(_PATCH_BY_SHELL, operation.command, re.DOTALL)
        if patch and f"\n{patch[1]}\n" not in patch[2]:
            return ops.Patch(patch[2])
        return ops.Shell(operation.command, NATIVE_DIALECT, operation.cwd, unwatched_input=True)

    def decode(self, request: Request) -> Call | None:
        payload = request.payload
        if (found := _read(self.stage(request), request.event_name, payload)) is None:
            return None
        call = self.call(
            request,
            found,
            text(payload, "session_id"),
            text(payload, "cwd"),
            text(payload, "transcript_path"),
            can_replace=request.event_name == "PostToolUse",
        )
        return self._one_call_for_a_patch(call)

    def encode(self, event_name: str, reply: Reply, call: Call | None) -> str:
        if event_name in ("Stop", "SubagentStop"):  # A block here would make the model go on, for ever.
            return answer(systemMessage=reply.to_user)
        specific = {"hookEventName": event_name}
        if reply.action == "none":
            note = specific | {"additionalContext": reply.to_agent} if reply.to_agent else None
            return answer(hookSpecificOutput=note, systemMessage=reply.to_user)
        if event_name == "UserPromptSubmit":
            return answer(decision="block", reason=reply.to_user or reply.to_agent)
        if reply.action == "mask" and call:
            result = as_text(call.request.payload["tool_response"])
            return answer(decision="block", reason=masked_text(result, reply), systemMessage=reply.to_user)
        if event_name == "PostToolUse":
            return answer(decision="block", reason=reply.to_agent, systemMessage=reply.to_user)
        specific |= {"permissionDecision": "deny", "permissionDecisionReason": reply.to_agent}
        return answer(hookSpecificOutput=specific, systemMessage=reply.to_user)

    def transcripts(self, root: Path, home: Path) -> Iterable[Path]:
        return sorted([*root.glob("sessions/*/*/*/rollout-*.jsonl"), *root.glob("archived_sessions/*.jsonl")])

    def turns(self, lines: Iterable[bytes]) -> Iterator[Turn]:
        return transcript.turns(lines, self.operation)

    def faults(self, site: Site, project: Path) -> list[Fault]:
        from harnesses.hosts.codex import trust

        if site.scope == "managed":
            return trust.managed_faults(site)
        if site.scope == "project":
            users = replace(site, root=self.roots(site.home, site.environment)[0])
            return trust.project_faults(site, users, project)
        return trust.faults(site, project)

    def sample(self, command: str, cwd: Path) -> tuple[str, Payload]:
        return claude_style_sample("Bash", "PreToolUse", command, cwd)

    def launch(self, trial: "Trial") -> "Launch":
        from harnesses.probe.launch import Launch

        # The user's own folder, because their trust is tied to the path of its hooks.json.
        settings = {
            "model_provider": "scripted",
            "model_providers.scripted.name": "scripted",
            "model_providers.scripted.base_url": f"{trial.model_url}/v1",
            "model_providers.scripted.wire_api": "responses",
            "model_providers.scripted.env_key": "SCRIPTED_API_KEY",
            "analytics.enabled": False,
            "notify": [],
        }
        options = [word for key, value in settings.items() for word in ("-c", f"{key}={json.dumps(value)}")]
        options += ["--model", "gpt-6.3-astra", "--sandbox", "workspace-write", "--skip-git-repo-check"]
        return Launch(
            [str(trial.executable), "exec", *options, "--ephemeral", "--", trial.prompt],
            {"CODEX_HOME": str(trial.site.root), "SCRIPTED_API_KEY": "dummy"},
            # That model reaches its tools from JavaScript.
            lambda command: (
                "exec",
                f"text((await tools.exec_command({json.dumps({'cmd': command})})).output);",
            ),
            "openai-responses",
        )

    def _one_call_for_a_patch(self, call: Call) -> Call | None:
        """A patch sent through the shell is proposed as `Bash`, then again as `apply_patch`.

        An approval releases only one call, so the second is dropped. Only that one gets a result,
        which is passed off as the first's.
        """
        if not isinstance(call.context.operation, ops.Patch):
            return call
        patch = str(hash((call.context.cwd, call.context.operation.text)))
        if call.event.tool_name == "Bash":
            self._judged_patches.put(call.context.call_id, patch)
            return call
        parent = text(call.request.payload, "parent_tool_use_id")
        if not parent or self._judged_patches.get(parent) != patch:
            return call
        if call.event.stage == "tool_before":
            return None
        event = replace(call.event, tool_name="Bash")
        return replace(call, event=event, context=replace(call.context, call_id=parent))


def _read(stage: Stage, event_name: str, payload: Payload) -> Reading | None:
    if stage == "ingress":
        return Reading("agent" if "agent_id" in payload else "user", required(payload, "prompt", str))
    if event_name in ("Stop", "SubagentStop"):
        if not (words := text(payload, "last_assistant_message")):
            return None
        return Reading("agent", words) if stage == "reply" else Reading("external", words, "subagent")
    name, arguments = required(payload, "tool_name", str), required(payload, "tool_input", dict)
    call_id = text(payload, "tool_use_id")
    if stage == "tool_before":
        return Reading("agent", "", name, arguments, call_id=call_id)
    response = required(payload, "tool_response", object)
    output = "" if name == "apply_patch" else result_text(response)
    return Reading("external", output, name, arguments, call_id=call_id)


HOST: Host = Codex()
