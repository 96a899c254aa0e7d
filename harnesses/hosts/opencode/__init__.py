"""OpenCode 1 and 2, whose plugin APIs have nothing in common, from one plugin file.

Their own permission prompts are answered by `--auto`, so questions go to a companion in the terminal client.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harnesses.call import Call
from harnesses.host import Abilities, Fault, Host, OwnFile, Scopes, SharedFile, Site
from harnesses.hosts.opencode import transcript, v1, v2
from harnesses.reading import Payload, Reading
from harnesses.reading.members import only, optional
from harnesses.reading.settings import faults_in
from harnesses.shims.plugin import ShimHost
from sentinel_core.actions.tool_names import operation_of
from sentinel_core.errors import InvalidInput
from sentinel_core.event import Turn
from sentinel_core.operations import Operation, OtherTool
from sentinel_core.protections import HostConfig, HostProgram, Protections

if TYPE_CHECKING:
    from harnesses.probe.launch import Launch, Trial

_PLUGIN = "plugins/sentinel.js"
_COMPANION = "plugins/sentinel-ui"
_CONFIGS = ("opencode.json", "opencode.jsonc")
_PROJECT_CONFIGS = (*_CONFIGS, *(f".opencode/{name}" for name in _CONFIGS))
# A list item such as "-sentinel" or "-*", however it is escaped or filled in from a variable.
_REMOVAL = r'"(-|\\u002[dD])([^"-][^"]*)?(sentinel|[*?{]|\\u)'
_REPORTS = ("debug config", "debug paths", "debug skill", "models", "stats", "agent list", "session list")
_ARGUMENTS = {
    "bash": "command workdir",
    "shell": "command workdir",
    "read": "filePath path",
    "write": "filePath path content",
    "edit": "filePath path oldString newString",
    "apply_patch": "patchText",
    "patch": "patchText",
}


class OpenCode(ShimHost):
    name = "opencode"
    title = "OpenCode"
    executable = "opencode"
    tested_versions: tuple[str, ...] = ("1.19.5", "2.2.5")
    abilities = Abilities(
        prompt="veto",
        ask="some",
        replace="yes",
        notify="some",
        command="/sentinel",
        resume="opencode --session {}",
    )
    masks = "always"
    scopes = Scopes(
        system={"linux": "/etc/opencode", "darwin": "/Library/Application Support/opencode"},
        not_managed="`--pure`, or a plugin with the same id, drops a system-wide plugin",
    )
    next_step = "Restart OpenCode. With version 2, also run `opencode service restart`."
    asks_safely = True

    def roots(self, home: Path, environment: Mapping[str, str]) -> list[Path]:
        usual = Path(environment.get("XDG_CONFIG_HOME") or home / ".config", "opencode")
        return [Path(environment.get("OPENCODE_CONFIG_DIR") or usual)]

    def files(self, site: Site) -> list[OwnFile | SharedFile]:
        return [
            OwnFile(site.root / _PLUGIN, "opencode/sentinel.js.j2"),
            OwnFile(site.root / _COMPANION / "index.js", "opencode/ui-index.js.j2"),
            OwnFile(site.root / _COMPANION / "tui.js", "opencode/ui.js.j2"),
            # Version 2 finds the companion by itself; version 1 has to be told.
            # Besides comments it accepts trailing commas.
            SharedFile(site.root / "tui.json", "opencode/tui.json.j2", "json5"),
        ]

    def protections(self, root: Path) -> Protections:
        configs = (*(str(root / name) for name in _CONFIGS), *_PROJECT_CONFIGS)
        unguarded = (
            r"(^| )--pure\b",
            r"\b(OPENCODE_(PURE|CONFIG|CONFIG_DIR|CONFIG_CONTENT)|XDG_CONFIG_HOME)=",
            r"(--command[ =]|^api .*|\bplugin (remove|disable|uninstall) .*)sentinel\b",
        )
        return Protections(
            (str(root / _PLUGIN), str(root / _COMPANION)),
            tuple(HostConfig(path, (_REMOVAL,)) for path in configs),
            tuple(HostProgram(name, unguarded, _REPORTS) for name in ("opencode", "opencode2")),
        )

    def read(self, event_name: str, payload: Payload) -> Reading | None:
        return (v2.read if "event" in payload else v1.read)(event_name, payload)

    def operation(self, tool_name: str, arguments: Payload) -> Operation:
        if tool_name in _ARGUMENTS:
            known = only(arguments, _ARGUMENTS[tool_name])
            # Each version ignores the other's name for the path, so with both it is not known which counts.
            if "filePath" in known and "path" in known:
                raise InvalidInput("the call names its file twice, as `filePath` and as `path`")
            return operation_of(tool_name, known)
        # An MCP tool is `server_tool`, with no marker: `task_create` is not the host's bookkeeping.
        return OtherTool(tool_name, arguments) if "_" in tool_name else operation_of(tool_name, arguments)

    def conversation(self, messages: Iterable[Payload]) -> Iterator[Turn]:
        for message in messages:
            yield from (v1 if "info" in message else v2).turns_of(message)

    def turns(self, lines: Iterable[bytes]) -> Iterator[Turn]:
        return transcript.turns(lines, self.operation)

    def whole_prompt(self, typed: str, call: Call) -> str:
        # Version 1 keeps attached files in parts of their own.
        return super().whole_prompt(typed, call) if "event" in call.request.payload else typed

    def faults(self, site: Site, project: Path) -> list[Fault]:
        paths = [site.root / name for name in _CONFIGS]
        paths += [folder / name for folder in (project, *project.parents) for name in _PROJECT_CONFIGS]
        faults = [fault for path in paths for fault in faults_in(path, _removals)]
        if site.environment.get("OPENCODE_PURE", "").lower() in ("1", "true"):
            faults.append(Fault("switched off", "OPENCODE_PURE is set", "unset that variable"))
        return faults

    def sample(self, command: str, cwd: Path) -> tuple[str, dict[str, Any]]:
        event = {"tool": "shell", "input": {"command": command}}
        return "before_tool", {"session_id": "", "cwd": str(cwd), "event": event}

    def launch(self, trial: "Trial") -> "Launch":
        from harnesses.probe.launch import Launch

        first = trial.version.split()[-1].removeprefix("v").startswith("1.")
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{trial.model_url}/v1", "apiKey": "dummy"},
            "models": {"fake": {"tool_call": True, "limit": {"context": 200_000, "output": 4096}}},
        }
        # A copy, since OpenCode writes to its config folder when it starts.
        installed = (file.path.relative_to(trial.site.root).as_posix() for file in self.files(trial.site))
        config = trial.copy_of_root("config/opencode", *_CONFIGS, *installed)
        environment = {
            "OPENCODE_CONFIG_CONTENT": json.dumps(
                {"model": "scripted/fake", "provider": {"scripted": provider}}
            ),
            "XDG_CONFIG_HOME": str(config.parent),
            "XDG_DATA_HOME": str(trial.scratch / "data"),
            "XDG_STATE_HOME": str(trial.scratch / "state"),
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "npm_config_offline": "true",  # Or version 1 waits over a minute for a download.
        }
        # Without --standalone, version 2 would use the user's background service and its settings.
        options = ["--model", "scripted/fake", *([] if first else ["--standalone"])]
        return Launch(
            [str(trial.executable), "run", *options, trial.prompt],
            environment,
            lambda command: ("bash" if first else "shell", {"command": command}),
            "openai-chat",
        )


def _removals(settings: Any) -> Iterator[str]:
    for entry in map(str, optional(settings, "plugins", list) or ()):
        if entry.startswith("-") and fnmatchcase("sentinel", entry[1:]):
            yield f"{json.dumps(entry)} under `plugins`"


HOST: Host = OpenCode()
