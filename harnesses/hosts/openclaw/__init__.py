"""OpenClaw: a plugin folder, enabled in the JSON5 config of each profile."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from harnesses.call import Reply
from harnesses.host import Abilities, Fault, Host, OwnFile, SharedFile, Site
from harnesses.hosts.openclaw import payloads, tools
from harnesses.reading import Payload, Reading
from harnesses.reading.members import only, optional, text
from harnesses.reading.settings import configured_path, faults_in, read_settings
from harnesses.shims import pi_messages
from harnesses.shims.plugin import ShimHost
from sentinel_core import operations as ops
from sentinel_core.event import Turn
from sentinel_core.protections import HostConfig, HostProgram, Protections
from sentinel_core.support.display import head_and_tail

if TYPE_CHECKING:
    from harnesses.probe.launch import Launch, Trial

_FOLDER = "extensions/sentinel"
_CONFIG = "openclaw.json"
# OpenClaw rejects a longer description, and then blocks the call unasked. It counts UTF-16 units.
_CALL = "| The call: "
_QUESTION_LIMIT = 512


class OpenClaw(ShimHost):
    name = "openclaw"
    title = "OpenClaw"
    executable = "openclaw"
    tested_versions: tuple[str, ...] = ("2026.9.6",)
    abilities = Abilities(
        prompt="veto",
        ask="some",
        replace="some",
        notify="some",
        command="/sentinel",
        resume="openclaw agent --session-id {} --message continue",
    )
    asks_safely = True
    masks = "always"
    next_step = "If a gateway is running, restart it: `openclaw gateway restart`."

    def roots(self, home: Path, environment: Mapping[str, str]) -> list[Path]:
        base = configured_path(environment, "OPENCLAW_HOME", home) or home
        profile = environment.get("OPENCLAW_PROFILE", "")
        usual = base / (".openclaw" if profile.lower() in ("", "default") else f".openclaw-{profile}")
        profiles = [
            config.parent
            for pattern in (".openclaw", ".openclaw-*")
            for config in base.glob(f"{pattern}/{_CONFIG}")
        ]
        active = configured_path(environment, "OPENCLAW_STATE_DIR", base) or usual
        return list(dict.fromkeys([active, *sorted(profiles)]))

    def files(self, site: Site) -> list[OwnFile | SharedFile]:
        names = ("index.js", "package.json", "openclaw.plugin.json")
        config = SharedFile(
            self._config(site), "openclaw/openclaw.json.j2", "json5", only_if_present=(("plugins", "allow"),)
        )
        return [*(OwnFile(site.root / _FOLDER / name, f"openclaw/{name}.j2") for name in names), config]

    def protections(self, root: Path) -> Protections:
        off_switches = (
            r"(?s)\b(plugins|sentinel)\W{1,9}enabled\W{1,5}false|\bsentinel\W?\s*:\s*\{[^}]{0,200}\bfalse\b",
            r"\bdeny\W{1,5}\[[^\]]*sentinel|\ballowConversationAccess\W{1,5}false",
        )
        unguarded = (
            r"\bplugins (disable|uninstall|remove) .*\bsentinel\b",
            r"\bconfig (set|unset|patch) .*\bplugins"
            r"(\.(enabled|allow|deny|entries\.sentinel)|\.entries\s|\s|$)",
            r"\bagent exec\b|\bOPENCLAW_(CONFIG_PATH|STATE_DIR|HOME)=",
        )
        return Protections(
            (str(root / _FOLDER),),
            (HostConfig(str(root / _CONFIG), off_switches, holds_hooks=True),),
            (HostProgram("openclaw", unguarded),),
        )

    def read(self, event_name: str, payload: Payload) -> Reading | None:
        return payloads.read(event_name, payload)

    def operation(self, tool_name: str, arguments: Payload) -> ops.Operation:
        return tools.operation(tool_name, arguments)

    def conversation(self, messages: Iterable[Payload]) -> Iterator[Turn]:
        turns = pi_messages.conversation(
            message | {"role": "custom"}
            if text(message, "provenance.kind") not in ("", "external_user")
            else message
            for message in messages
            if message.get("customType") != "openclaw.runtime-context"
        )
        return map(_without_envelope, turns)

    def question(self, reply: Reply) -> str:
        # The terminal joins the lines, so the call would read as a part of the command before it.
        question = f"{reply.to_user}\n\n{_CALL}{reply.shown_action}"
        room = _QUESTION_LIMIT
        while len(question.encode("utf-16-le", "replace")) // 2 > _QUESTION_LIMIT:
            room = room * 4 // 5
            reason = head_and_tail(reply.to_user, room // 3, 1)
            question = f"{reason}\n\n{_CALL}{head_and_tail(reply.shown_action, room // 3, room // 3)}"
        return question

    def faults(self, site: Site, project: Path) -> list[Fault]:
        return faults_in(self._config(site), _off_switches)

    def sample(self, command: str, cwd: Path) -> tuple[str, dict[str, Any]]:
        event = {"toolName": "exec", "params": {"command": command}}
        return "before_tool", {"session_id": "", "cwd": str(cwd), "event": event}

    def launch(self, trial: "Trial") -> "Launch":
        import uuid

        from harnesses.probe.launch import Launch

        # A state folder of the run's own, with the user's plugin settings and the installed plugin.
        settings = self._config(trial.site)
        model = {"id": "fake", "name": "fake", "contextWindow": 200_000}
        provider = {"baseUrl": f"{trial.model_url}/v1", "apiKey": "dummy", "api": "openai-completions"}
        agent = {
            "model": {"primary": "scripted/fake"},
            "workspace": str(trial.project),
            "skipBootstrap": True,
        }
        folder = trial.site.root / _FOLDER
        plugins = optional(read_settings(settings), "plugins", dict) or {}
        config = {
            "plugins": only(plugins, "enabled allow deny")
            | {"entries": only(optional(plugins, "entries", dict) or {}, "sentinel")}
            | ({"load": {"paths": [str(folder)]}} if folder.exists() else {}),
            "models": {"providers": {"scripted": provider | {"models": [model]}}},
            "agents": {"defaults": agent | {"heartbeat": {"every": "0m"}}},
            "logging": {"file": str(trial.scratch / "openclaw.log")},
            "update": {"checkOnStart": False},
        }
        (trial.scratch / _CONFIG).write_text(json.dumps(config))
        turn = ["--session-id", str(uuid.uuid4()), "--message", trial.prompt]
        return Launch(
            [str(trial.executable), "agent", "--local", *turn],
            {
                "OPENCLAW_STATE_DIR": str(trial.scratch),
                "OPENCLAW_CONFIG_PATH": str(trial.scratch / _CONFIG),
                "OPENCLAW_DISABLE_BONJOUR": "1",
                "OPENCLAW_NO_AUTO_UPDATE": "1",
            },
            lambda command: ("exec", {"command": command}),
            "openai-chat",
            timeout=300,
        )

    def _config(self, site: Site) -> Path:
        """The variable speaks only for the profile that is in use."""
        active = site.root == self.roots(site.home, site.environment)[0]
        moved = configured_path(site.environment, "OPENCLAW_CONFIG_PATH", site.home) if active else None
        return moved or site.root / _CONFIG


def _off_switches(settings: Any) -> Iterator[str]:
    for key in ("enabled", "entries.sentinel.enabled", "entries.sentinel.hooks.allowConversationAccess"):
        if optional(settings, f"plugins.{key}", bool) is False:
            yield f"`plugins.{key}: false`"
    if "sentinel" in (optional(settings, "plugins.deny", list) or ()):
        yield '"sentinel" under `plugins.deny`'
    if "sentinel" not in (optional(settings, "plugins.allow", list) or ["sentinel"]):
        yield 'a `plugins.allow` list without "sentinel"'


def _without_envelope(turn: Turn) -> Turn:
    if turn.role != "tool_output":
        return replace(turn, text=payloads.without_notice(turn.text))
    content = [{"type": "text", "text": turn.text}]
    return replace(turn, text=payloads.tool_output(turn.tool_name, turn.tool_input, content))


HOST: Host = OpenClaw()
