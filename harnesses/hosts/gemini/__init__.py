"""Gemini CLI: an extension, because hooks in `settings.json` do not fire in an untrusted folder.

Its `ask` hangs a headless run and overrides the user's deny rules, so it is never used.
"""

from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from harnesses.call import Call, Reply, Request
from harnesses.command_hooks.plugin import (
    NATIVE_DIALECT,
    CommandHost,
    answer,
    claude_style_sample,
    masked_text,
)
from harnesses.host import Abilities, Fault, Host, OwnFile, Scopes, SharedFile, Site
from harnesses.hosts.gemini import texts, transcript
from harnesses.reading import Payload, Reading
from harnesses.reading.members import optional, required, text
from harnesses.reading.settings import configured_path, faults_in, switches_in
from sentinel_core import operations as ops
from sentinel_core.event import Stage, Turn
from sentinel_core.protections import HostConfig, HostProgram, Protections

if TYPE_CHECKING:
    from harnesses.probe.launch import Launch, Trial

_EXTENSION = "extensions/sentinel"
_FILES = ("gemini-extension.json", "hooks/hooks.json", "commands/sentinel.toml")
_ENABLEMENT = "extensions/extension-enablement.json"
_SYSTEM_FOLDERS = {
    "linux": "/etc/gemini-cli",
    "darwin": "/Library/Application Support/GeminiCli",
    "win32": "C:/ProgramData/gemini-cli",
}


class Gemini(CommandHost):
    name = "gemini"
    title = "Gemini CLI"
    executable = "gemini"
    tested_versions: tuple[str, ...] = ("0.72.0",)
    abilities = Abilities(
        prompt="veto", ask="no", replace="yes", notify="yes", command="/sentinel", resume="gemini --resume {}"
    )
    events: Mapping[str, Stage] = MappingProxyType(
        {
            "BeforeAgent": "ingress",
            "BeforeTool": "tool_before",
            "AfterTool": "tool_after",
            "AfterAgent": "reply",
        }
    )
    arguments = MappingProxyType(
        {
            "read_file": "file_path",
            "write_file": "file_path content",
            "replace": "file_path old_string new_string",
        }
    )
    masks = "always"
    bookkeeping = (
        *("complete_task", "get_internal_docs", "tracker_create_task", "tracker_update_task"),
        *("tracker_get_task", "tracker_list_tasks", "tracker_add_dependency", "tracker_visualize"),
    )
    joins_replacements = True
    scopes = Scopes(
        system=_SYSTEM_FOLDERS,
        not_managed="an untrusted folder or a project's settings switch its system hooks off",
        project=".gemini",
        hook_files={
            "user": ("settings.json", "extensions/*/hooks/hooks.json"),
            "project": ("settings.json",),
        },
    )
    next_step = "Restart Gemini CLI."

    def roots(self, home: Path, environment: Mapping[str, str]) -> list[Path]:
        return [(configured_path(environment, "GEMINI_CLI_HOME", home) or home) / ".gemini"]

    def files(self, site: Site) -> list[OwnFile | SharedFile]:
        if site.scope == "project":
            return [SharedFile(site.root / "settings.json", "gemini/hooks.json.j2", "jsonc")]
        return [OwnFile(site.root / _EXTENSION / name, f"gemini/{Path(name).name}.j2") for name in _FILES]

    def protections(self, root: Path) -> Protections:
        switches = (
            r'"hooksConfig"\s*:\s*\{[^}]*"enabled"\s*:\s*false',
            r'"disabled"\s*:\s*\[[^\]]*"sentinel',
        )
        unguarded = (
            r"(^| )(-e|--extensions)[ =]",
            r"\bextensions? (disable|uninstall) .*(sentinel|--all)",
            r"\bGEMINI_CLI_(HOME|SYSTEM_SETTINGS_PATH|SYSTEM_DEFAULTS_PATH)=",
        )
        configs = (
            HostConfig(str(root / "settings.json"), switches),
            HostConfig(".gemini/settings.json", switches, holds_hooks=True),
            HostConfig(str(root / _ENABLEMENT), ("sentinel",)),
        )
        return Protections((str(root / _EXTENSION),), configs, (HostProgram("gemini", unguarded),))

    def operation(self, tool_name: str, arguments: Payload) -> ops.Operation:
        if tool_name.startswith("mcp_"):  # A guess, for transcripts: payloads name the server.
            server, _, name = tool_name.removeprefix("mcp_").partition("_")
            return ops.OtherTool(name, arguments, server)
        if tool_name == "run_shell_command" and (command := text(arguments, "command")):
            return ops.Shell(command, NATIVE_DIALECT, text(arguments, "dir_path"))
        if tool_name == "grep_search" and arguments.get("names_only") is True:
            arguments = arguments | {"output_mode": "files"}
        return super().operation(tool_name, arguments)

    def decode(self, request: Request) -> Call | None:
        payload = request.payload
        if (found := _read(self.stage(request), payload)) is None:
            return None
        session_id, cwd, path = (text(payload, key) for key in ("session_id", "cwd", "transcript_path"))
        return self.call(request, found, session_id, cwd, path, can_replace=True)

    def encode(self, event_name: str, reply: Reply, call: Call | None) -> str:
        if event_name == "AfterAgent":  # A deny here would prompt the model again.
            return answer(systemMessage=reply.to_user)
        if reply.action == "mask" and call:  # Only a deny replaces a result, so it arrives as an error.
            result = texts.whole_result(call.request.payload["tool_response"])
            return answer(decision="deny", reason=masked_text(result, reply), systemMessage=reply.to_user)
        if reply.action != "none":
            if event_name == "BeforeAgent":
                return answer(decision="deny", reason=reply.to_user or reply.to_agent)
            return answer(decision="deny", reason=reply.to_agent, systemMessage=reply.to_user)
        error = text(call.request.payload, "tool_response.error.message") if call else ""
        if error and reply.to_agent:  # The host drops a note on a failure, but the error can be reworded.
            return answer(decision="deny", reason=f"{error}\n\n{reply.to_agent}", systemMessage=reply.to_user)
        note = {"hookEventName": event_name, "additionalContext": reply.to_agent}
        return answer(hookSpecificOutput=note if reply.to_agent else None, systemMessage=reply.to_user)

    def transcripts(self, root: Path, home: Path) -> Iterable[Path]:
        return sorted([*root.glob("tmp/*/chats/**/*.jsonl"), *root.glob("tmp/*/chats/session-*.json")])

    def turns(self, lines: Iterable[bytes]) -> Iterator[Turn]:
        return transcript.turns(lines, self.operation)

    def faults(self, site: Site, project: Path) -> list[Fault]:
        def disabled_here(settings: Any) -> Iterator[str]:
            folder = f"/{project.as_posix().strip('/')}/"
            rules = map(str, optional(settings, "sentinel.overrides", list) or ())
            matching = [rule for rule in rules if fnmatchcase(folder, rule.lstrip("!").replace("[", "[[]"))]
            if matching and matching[-1].startswith("!"):
                yield f"`{matching[-1]}` for the extension, from `gemini extensions disable`"

        system = [
            Path(folder, "settings.json") for folder in _SYSTEM_FOLDERS.values() if Path(folder).is_absolute()
        ]
        root = site.root if site.scope == "user" else self.roots(site.home, site.environment)[0]
        paths = [root / "settings.json", project / ".gemini/settings.json", *system]
        # A settings file that cannot be parsed stops the host itself.
        return switches_in(paths, _off_switches) + faults_in(site.root / _ENABLEMENT, disabled_here)

    def sample(self, command: str, cwd: Path) -> tuple[str, Payload]:
        return claude_style_sample("run_shell_command", "BeforeTool", command, cwd)

    def launch(self, trial: "Trial") -> "Launch":
        from harnesses.probe.launch import Launch

        # In a folder of its own, the run finds no login.
        trial.copy_of_root(
            ".gemini", "settings.json", _ENABLEMENT, *(f"{_EXTENSION}/{name}" for name in _FILES)
        )
        return Launch(
            [str(trial.executable), "--yolo", "--model", "gemini-2.5-flash", f"--prompt={trial.prompt}"],
            {
                "GEMINI_CLI_HOME": str(trial.scratch),
                "GEMINI_API_KEY": "dummy",
                "GEMINI_CLI_AUTH_OVERRIDE": "gemini-api-key",
                "GOOGLE_GEMINI_BASE_URL": trial.model_url,
                "GEMINI_CLI_TRUST_WORKSPACE": "true",
                "GEMINI_SANDBOX": "false",
            },
            lambda command: ("run_shell_command", {"command": command, "description": "A check"}),
            "gemini",
        )


def _read(stage: Stage, payload: Payload) -> Reading | None:
    if stage == "ingress":
        typed, files = texts.split_prompt(required(payload, "prompt", str))
        return Reading("user", typed, attachments=files) if typed or files else None
    if stage == "reply":
        words = text(payload, "prompt_response")
        return Reading("agent", words) if words else None
    name, arguments = required(payload, "tool_name", str), required(payload, "tool_input", dict)
    server = text(payload, "mcp_context.server_name")
    operation = (
        ops.OtherTool(text(payload, "mcp_context.tool_name") or name, arguments, server) if server else None
    )
    if stage == "tool_before":
        return Reading("agent", "", name, arguments, operation=operation)
    response = required(payload, "tool_response", dict)
    output = texts.result(name, response.get("llmContent"), text(response, "error.message"))
    echo = "" if output else texts.whole_result(response)
    return Reading("external", output, name, arguments, operation=operation, echo=echo)


def _off_switches(settings: Any) -> Iterator[str]:
    if optional(settings, "hooksConfig.enabled", bool) is False:
        yield "`hooksConfig.enabled: false`"
    if any("sentinel" in str(name) for name in optional(settings, "hooksConfig.disabled", list) or ()):
        yield '"sentinel" under `hooksConfig.disabled`'


HOST: Host = Gemini()
