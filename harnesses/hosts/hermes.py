"""Hermes Agent: a Python plugin, enabled in the YAML config of each profile."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harnesses.host import Abilities, Fault, Host, OwnFile, Scopes, SharedFile, Site
from harnesses.reading import Payload, Reading
from harnesses.reading.members import objects, only, optional, required, text
from harnesses.reading.settings import configured_path, faults_in, read_settings
from harnesses.reading.texts import block_text, parsed, result_text, without_line_numbers
from harnesses.shims.plugin import ShimHost
from sentinel_core import operations as ops
from sentinel_core.actions.tool_names import operation_of
from sentinel_core.event import Turn
from sentinel_core.protections import HostConfig, HostProgram, Protections
from sentinel_core.support.files import start_of

if TYPE_CHECKING:
    from harnesses.probe.launch import Launch, Trial

_FOLDER = "plugins/sentinel"
_CONFIG = "config.yaml"
_LONGEST_PROFILE_NAME = 1024
_TEMPLATES = {
    "plugin.yaml": "hermes/plugin.yaml.j2",
    "__init__.py": "hermes/plugin.py.j2",
    "internals.py": "hermes/internals.py.j2",
    "bridge.py": "bridge/bridge.py.j2",
}
_ARGUMENTS = {
    "terminal": "command workdir",
    "read_file": "path",
    "write_file": "path content",
    "search_files": "path pattern target file_glob output_mode",
    "process": "data",
}
# How Hermes starts what it sends in the user's role.
_REPORT = r"\[(?:ASYNC DELEGATION|(?:IMPORTANT: )?Background process )"
_OWN_PROMPTS = ("[IMPORTANT: You are running as a", "[IMPORTANT: MCP", "[System: ", "[Continuing toward")
_CRON_PREAMBLE = r"\A\[IMPORTANT: You are running as a scheduled cron job\.[^\n]*\]\n\n"
_DECLINED = (
    r"BLOCKED: Action (denied by user|timed out without user response)\."
    r"( Reason given by the user: \".*\"\.)?"
    r" The user has NOT consented to this action\. Do NOT retry it, do NOT rephrase it, and do NOT attempt"
    r" the same outcome via a different path\.( Silence is not consent\.)?"
)
_SUMMARIES = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]")
_ATTACHED = "\n\n--- Attached Context ---\n"


class Hermes(ShimHost):
    name = "hermes"
    title = "Hermes Agent"
    executable = "hermes"
    tested_versions: tuple[str, ...] = ("0.19.0",)
    abilities = Abilities(
        prompt="veto",
        ask="some",
        replace="yes",
        notify="some",
        command="/sentinel",
        resume="hermes --resume {}",
    )
    masks = "always"
    scopes = Scopes(system={"linux": "/etc/hermes"}, not_managed="`--safe-mode` drops a system-wide plugin")
    next_step = "Restart Hermes, and its gateway if one is running."

    def roots(self, home: Path, environment: Mapping[str, str]) -> list[Path]:
        windows = environment.get("LOCALAPPDATA") if environment.get("OS") == "Windows_NT" else None
        named = configured_path(environment, "HERMES_HOME", home)
        active = base = named or (Path(windows, "hermes") if windows else home / ".hermes")
        if base.parent.name == "profiles":
            base = base.parent.parent
        # A profile inherits no plugins.
        profiles = sorted(folder for folder in base.glob("profiles/*") if folder.is_dir())
        chosen = base / "profiles" / start_of(base / "active_profile", _LONGEST_PROFILE_NAME).strip()
        if active == base and chosen in profiles:
            active = chosen
        return list(dict.fromkeys([active, base, *profiles]))

    def files(self, site: Site) -> list[OwnFile | SharedFile]:
        own = [OwnFile(site.root / _FOLDER / name, template) for name, template in _TEMPLATES.items()]
        return [*own, SharedFile(site.root / _CONFIG, "hermes/config.json.j2", "yaml")]

    def protections(self, root: Path) -> Protections:
        disabled = r"\bdisabled:(\s*\[[^\]]*|(\s*-[^\n]*\n)*\s*-\W*)sentinel"
        unguarded = (
            r"\bHERMES_(SAFE_MODE|HOME|ENABLE_PROJECT_PLUGINS)=|(^| )--(safe-mode|ignore-user-config)\b",
            r"\bplugins (disable|remove|rm|uninstall) .*\bsentinel\b|\bconfig (set|unset) plugins\b",
        )
        return Protections(
            (str(root / _FOLDER),),
            (
                HostConfig(str(root / _CONFIG), (disabled,), holds_hooks=True),
                HostConfig(
                    str(root / ".env"), (r"HERMES_(SAFE_MODE|ENABLE_PROJECT_PLUGINS|IGNORE_USER_CONFIG)",)
                ),
            ),
            (HostProgram("hermes", unguarded),),
        )

    def read(self, event_name: str, payload: Payload) -> Reading | None:
        event = required(payload, "kwargs", dict)
        match event_name:
            case "command":
                return Reading("user", required(event, "raw_args", str))
            case "prompt":
                prompt = _read_prompt(block_text(required(event, "user_message", object)))
                delegated = prompt.source == "user" and event.get("platform") in ("subagent", "cron")
                return (
                    Reading("agent", prompt.content, attachments=prompt.attachments) if delegated else prompt
                )
            case "reply":
                words = text(event, "assistant_response")
                return Reading("agent", words) if words else None
        name, arguments = required(event, "tool_name", str), required(event, "args", dict)
        call_id = text(event, "tool_call_id")
        if event_name == "before_tool":
            return Reading("agent", "", name, arguments, call_id=call_id)
        result = payload.get("next_call_returned")
        value = parsed(result) if isinstance(result, str) else result
        return Reading(
            "external",
            _result_text(name, result),
            name,
            arguments,
            call_id=call_id,
            refused=_is_refusal(name, value),
            echo=text(value, "diff"),
        )

    def operation(self, tool_name: str, arguments: Payload) -> ops.Operation:
        if tool_name == "patch":
            whole = arguments.get("mode") == "patch"
            arguments = only(arguments, "patch" if whole else "path old_string new_string")
        elif tool_name == "cronjob" and arguments.get("action") == "list":
            return ops.Bookkeeping()
        elif tool_name in _ARGUMENTS:
            arguments = only(arguments, _ARGUMENTS[tool_name])
        return operation_of(tool_name, arguments)

    def conversation(self, messages: Iterable[Payload]) -> Iterator[Turn]:
        open_calls: dict[str, tuple[str, Payload]] = {}
        for message in messages:
            words = block_text(message.get("content"))
            if words.startswith(_SUMMARIES) and message.get("role") != "tool":
                yield Turn("summary", words)
            elif message.get("role") == "user":
                prompt = _read_prompt(words)
                yield Turn("user" if prompt.source == "user" else "external", prompt.content)
                yield from (Turn("external", attachment) for attachment in prompt.attachments)
            elif message.get("role") == "tool":
                name, arguments = open_calls.pop(text(message, "tool_call_id"), (text(message, "name"), {}))
                yield Turn("tool_output", _result_text(name, message.get("content")), name, arguments)
            elif message.get("role") == "assistant":
                if words:
                    yield Turn("agent", words)
                for call in objects(message, "tool_calls"):
                    given = optional(call, "function.arguments", dict) or parsed(
                        text(call, "function.arguments")
                    )
                    name, arguments = text(call, "function.name"), given if isinstance(given, dict) else {}
                    open_calls[text(call, "id")] = name, arguments
                    yield Turn("tool_call", "", name, arguments)

    def faults(self, site: Site, project: Path) -> list[Fault]:
        faults = faults_in(site.root / _CONFIG, _off_switches)
        if site.environment.get("HERMES_SAFE_MODE", "").lower() in ("1", "true", "yes", "on"):
            faults.append(Fault("switched off", "HERMES_SAFE_MODE is set", "unset that variable"))
        return faults

    def sample(self, command: str, cwd: Path) -> tuple[str, dict[str, Any]]:
        event = {"tool_name": "terminal", "args": {"command": command}}
        return "before_tool", {"session_id": "", "cwd": str(cwd), "kwargs": event}

    def launch(self, trial: "Trial") -> "Launch":
        from harnesses.probe.launch import Launch

        # A home of the run's own, with the user's plugin settings and a copy of the installed plugin.
        home = trial.copy_of_root("hermes", *(f"{_FOLDER}/{name}" for name in _TEMPLATES))
        model = {"provider": "custom", "default": "fake", "api_key": "dummy", "context_length": 200_000}
        config = {
            "plugins": optional(read_settings(trial.site.root / _CONFIG), "plugins", dict) or {},
            "approvals": {"timeout": 1},  # Nobody answers Hermes's own questions.
            "model": model | {"base_url": f"{trial.model_url}/v1"},
        }
        (home / _CONFIG).write_text(json.dumps(config, default=str))
        return Launch(
            [str(trial.executable), "chat", "-Q", "-q", trial.prompt],
            {
                "HERMES_HOME": str(home),
                "OPENAI_API_KEY": "dummy",
                "HERMES_DISABLE_LAZY_INSTALLS": "1",
                "TIRITH_ENABLED": "false",  # Or Hermes tries to download that scanner.
            },
            lambda command: ("terminal", {"command": command}),
            "openai-chat",
        )


def _read_prompt(words: str) -> Reading:
    if report := re.match(_REPORT, words):
        return Reading("external", words[report.end() :])
    if words.startswith(_OWN_PROMPTS):
        return Reading("agent", re.sub(_CRON_PREAMBLE, "", words))
    typed, marker, attached = words.partition(_ATTACHED)
    return Reading("user", typed, attachments=(marker.lstrip() + attached,) if marker else ())


def _result_text(name: str, result: Any) -> str:
    value = parsed(result) if isinstance(result, str) else result
    if name == "read_file" and (content := text(value, "content")):
        value = value | {"content": without_line_numbers(content, "|")}
    if _is_refusal(name, value):
        value = value | {"error": ""}
    if name == "patch" and isinstance(value, dict):
        value = value | {"diff": ""}  # An echo of the agent's own edit.
    return result_text(value)


def _is_refusal(name: str, result: Any) -> bool:
    """Hermes's own refusal is full of orders. It is known by members that no command or server writes."""
    if name == "terminal" and text(result, "status") == "blocked":
        return True
    if name == "execute_code" and optional(result, "duration_seconds", int) == 0:
        return text(result, "error").startswith("BLOCKED: ")
    return bool(re.fullmatch(_DECLINED, text(result, "error"))) and not name.startswith("mcp_")


def _off_switches(settings: Any) -> Iterator[str]:
    if "sentinel" in (optional(settings, "plugins.disabled", list) or ()):
        yield "`sentinel` under `plugins.disabled`"


HOST: Host = Hermes()
