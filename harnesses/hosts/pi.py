"""Pi: one extension file, which owns its dialog because Pi has no approval prompts."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from harnesses.host import Abilities, Fault, Host, OwnFile, SharedFile, Site
from harnesses.reading import Payload, Reading
from harnesses.reading.members import only, optional, required, text
from harnesses.reading.settings import configured_path, faults_in
from harnesses.reading.texts import block_text, local_path, parsed, result_text, split_pasted
from harnesses.shims import pi_messages
from harnesses.shims.plugin import ShimHost
from sentinel_core.actions.tool_names import operation_of
from sentinel_core.event import Turn
from sentinel_core.operations import Operation
from sentinel_core.protections import HostConfig, HostProgram, Protections

if TYPE_CHECKING:
    from harnesses.probe.launch import Launch, Trial

_EXTENSION = "extensions/sentinel.js"
_ARGUMENTS = {
    "bash": "command",
    "powershell": "command",
    "read": "path",
    "write": "path content",
    "edit": "path edits oldText newText",
    "ls": "path",
    "find": "path pattern",
    "grep": "path pattern glob",
}
# These differ from run to run, and a withheld result is released by its hash.
_VOLATILE = r"(?m)^Wall time [\d.]+ seconds$|(?<=pi-bash-)[0-9a-f]{16}(?=\.log\]$)"


class Pi(ShimHost):
    name = "pi"
    title = "Pi"
    executable = "pi"
    tested_versions: tuple[str, ...] = ("1.11.0",)
    abilities = Abilities(
        prompt="veto", ask="yes", replace="yes", notify="yes", command="/sentinel", resume="pi --session {}"
    )
    masks = "always"
    next_step = "Restart Pi, or type /reload."
    export_step = "pi install {folder}"
    asks_safely = True
    has_status_line = True

    def roots(self, home: Path, environment: Mapping[str, str]) -> list[Path]:
        return [configured_path(environment, "PI_CODING_AGENT_DIR", home) or home / ".pi/agent"]

    def files(self, site: Site) -> list[OwnFile | SharedFile]:
        return [OwnFile(site.root / _EXTENSION, "pi/sentinel.js.j2")]

    def exports(self, site: Site) -> list[OwnFile]:
        return [
            OwnFile(site.root / "package.json", "pi/package.json.j2"),
            OwnFile(site.root / "pi/sentinel.js", "pi/sentinel.js.j2"),
        ]

    def protections(self, root: Path) -> Protections:
        unguarded = (
            r"(^| )(-ne|--no-extensions|--agent-dir)\b",
            r"\bPI_CODING_AGENT_DIR=",
            r"\b(remove|uninstall) .*sentinel",
        )
        return Protections(
            (str(root / _EXTENSION),),
            (HostConfig(str(root / "settings.json"), (r'"[-!][^"]*(sentinel|\*)',)),),
            (HostProgram("pi", unguarded),),
        )

    def read(self, event_name: str, payload: Payload) -> Reading | None:
        if event_name == "command":
            return Reading("user", required(payload, "args", str))
        event = required(payload, "event", dict)
        if event_name == "prompt":
            if event.get("source") == "extension":
                return Reading("external", required(event, "text", str))
            typed, files = split_pasted(required(event, "text", str))
            return Reading("user", typed, attachments=files)
        if event_name in ("message", "reply"):
            return _read_message(required(event, "message", dict))
        name, arguments = required(event, "toolName", str), required(event, "input", dict)
        call_id = text(event, "toolCallId")
        if event_name == "before_tool":
            return Reading("agent", "", name, arguments, call_id=call_id)
        # Scripts read the structured copy, which can hold more. The model never gets `details`.
        output = result_text(required(event, "content", list), event.get("structuredContent"))
        return Reading("external", re.sub(_VOLATILE, "", output), name, arguments, call_id=call_id)

    def operation(self, tool_name: str, arguments: Payload) -> Operation:
        if tool_name in _ARGUMENTS:
            arguments = only(arguments, _ARGUMENTS[tool_name])
            if path := text(arguments, "path"):
                arguments["path"] = local_path(path)
        return operation_of(tool_name, arguments)

    def conversation(self, messages: Iterable[Payload]) -> Iterator[Turn]:
        return pi_messages.conversation(messages)

    def transcripts(self, root: Path, home: Path) -> Iterable[Path]:
        return sorted(root.glob("sessions/*/*.jsonl"))

    def turns(self, lines: Iterable[bytes]) -> Iterator[Turn]:
        session: Any = None
        open_calls: dict[str, Payload] = {}
        for line in lines:
            entry = parsed(line.decode(errors="replace"))
            if text(entry, "type") == "session":
                session = entry
            if session is None:  # Another host's format.
                continue
            milliseconds = optional(entry, "message.timestamp", int)
            for turn in pi_messages.turns_of(optional(entry, "message", dict) or {}, open_calls):
                yield replace(
                    turn,
                    operation=self.operation(turn.tool_name, turn.tool_input) if turn.tool_name else None,
                    time=milliseconds / 1000 if milliseconds else None,
                    cwd=text(session, "cwd"),
                    session_id=text(session, "id"),
                )

    def faults(self, site: Site, project: Path) -> list[Fault]:
        names = (_EXTENSION, f"./{_EXTENSION}", "sentinel.js", (site.root / _EXTENSION).as_posix())

        def exclusions(settings: Any) -> Iterator[str]:
            for entry in map(str, optional(settings, "extensions", list) or ()):
                if entry.startswith(("-", "!")) and any(fnmatch(name, entry[1:]) for name in names):
                    yield f"{json.dumps(entry)} under `extensions`"

        return faults_in(site.root / "settings.json", exclusions)

    def sample(self, command: str, cwd: Path) -> tuple[str, dict[str, Any]]:
        event = {"type": "tool_call", "toolName": "bash", "toolCallId": "0", "input": {"command": command}}
        return "before_tool", {"session_id": "", "cwd": str(cwd), "event": event}

    def launch(self, trial: "Trial") -> "Launch":
        from harnesses.probe.launch import Launch

        # An extension for this run alone names the model, so the user's models.json stays as it is.
        model = {
            "id": "fake",
            "name": "fake",
            "input": ["text"],
            "cost": {"input": 0, "output": 0, "cacheRead": 0, "cacheWrite": 0},
            "contextWindow": 200_000,
            "maxTokens": 4096,
        }
        provider = {
            "baseUrl": f"{trial.model_url}/v1",
            "api": "openai-completions",
            "apiKey": "dummy",
            "models": [model],
        }
        extension = trial.scratch / "scripted-model.js"
        extension.write_text(
            f'export default (pi) => pi.registerProvider("scripted", {json.dumps(provider)});\n'
        )
        options = ["-e", str(extension), "--provider", "scripted", "--model", "fake"]
        return Launch(
            [str(trial.executable), *options, "--session-dir", str(trial.scratch), "--print", trial.prompt],
            {"PI_CODING_AGENT_DIR": str(trial.site.root), "PI_OFFLINE": "1"},
            lambda command: ("bash", {"command": command}),
            "openai-chat",
        )


def _read_message(message: Payload) -> Reading | None:
    match message.get("role"):
        case "assistant":
            words = block_text(message.get("content"))
            return Reading("agent", words) if words else None
        case "bashExecution":
            command = {"command": text(message, "command")}
            return Reading("external", result_text(required(message, "output", str)), "bash", command)
    return Reading("external", result_text(message.get("content")), "extension_message")


HOST: Host = Pi()
