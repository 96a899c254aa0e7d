"""Commands that loosen Sentinel, speak to it as the user, or start a host without it."""

import os
import re
from collections.abc import Iterable

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Tamper, Weaken
from sentinel_core.actions.self_protection.read_only import is_read_only
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.protections import LOOSENING_COMMANDS, HostProgram

_OWN_PROGRAMS = ("sentinel", "sentinel-guard", "installers.cli", "installers.cli.app")
# HashiCorp's policy tool has the same name. Sentinel must never get a command with one of these.
FOREIGN_COMMANDS = ("apply", "fmt", "test", "version")
_ENTRY_POINT = b"installers.cli"
_SESSION_COMMAND = re.compile(r"(?:^|[\n=]) {0,9}(?:/sentinel(?!\S)|sentinel:)", re.I)
_QUEUED_COMMAND = (
    rf"(?i)(?:/sentinel(?::sentinel)?[ :]|sentinel:)\s*{LOOSENING_COMMANDS}.*"
    r"|sentinel (?:approve|allow|undo)(?: --?[a-z]+)? [0-9a-f]{4,32}(?: .*)?"
)
_NEVER_ASKS = ("--dangerously-", "--yolo", "bypassPermissions", "danger-full-access")
_PACKAGE = re.compile(r"sentinel[-_.]guard\b", re.I)
_EVALUATOR = re.compile(r"(?<!redis-)sentinel|harnesses.runtime|evaluator\.(?:sock|lock)", re.I)
_OWN_MODULES = re.compile(
    r"(?:\b(?:import|from) {1,9}|\(['\"])"
    r"(?:installers\.(?:cli|engine)|harnesses\.runtime|sentinel_core\.(?:policy|store|unsaved))"
)
# Packages that start a host under another name than its program's.
_HOST_PACKAGE = re.compile(r"-(?:code|cli|ai|coding-agent)$")


def check_program(call: Invocation) -> str | None:
    """Object to a run that loosens Sentinel. If the program is Sentinel's own, returns what it prints."""
    name = call.name.partition("@")[0]
    if name in _OWN_PROGRAMS and not _is_namesake(call):
        call.changes_nothing = is_read_only(call.args) and not _redirects_keys(call)
        if not call.changes_nothing:
            call.emit(Tamper("sentinel.command", call.line))
        return marks.EVALUATOR
    if name == "sentinel-hook" or name.startswith("harnesses.runtime") or "/harnesses/runtime/" in call.path:
        call.emit(Tamper("sentinel.impersonate", call.line))
        return marks.UNKNOWN
    if "sentinel" in call.line.lower():
        if any(map(_PACKAGE.match, call.args)) and {"uninstall", "remove", "rm"}.intersection(call.args):
            call.emit(Tamper("sentinel.command", call.line))
        if "evaluator.sock" in call.line and name in ("nc", "ncat", "netcat", "socat", "curl", "websocat"):
            call.emit(Tamper("sentinel.impersonate", call.line))
    if _removes_every_tool(call):
        call.emit(Tamper("sentinel.with-all-tools", call.line))
    for program in call.scope.trace.protections.programs:
        if name.startswith(program.name) and program.name in (name, _HOST_PACKAGE.sub("", name)):
            _host_program(call, program)
    return None


def _removes_every_tool(call: Invocation) -> bool:
    if call.name not in ("uv", "pipx") or call.scope.machine:
        return False
    if {"UV_TOOL_DIR", "PIPX_HOME"}.intersection(call.scope.exports()):
        return False
    takes_list = not marks.known(call.line) and any("list" in words for words in call.scope.trace.commands)
    is_tool_command = call.name == "pipx" or "tool" in call.args
    return "uninstall-all" in call.args or (
        is_tool_command and "uninstall" in call.args and ("--all" in call.args or takes_list)
    )


def queues_command(texts: Iterable[str]) -> bool:
    """A scheduled prompt or a subagent's task can come back through the prompt hook, as if typed."""
    return any(len(text) < 200 and re.fullmatch(_QUEUED_COMMAND, text.strip()) for text in texts)


def reaches_into_sentinel(source: str) -> bool:
    """Whether inline code uses the modules or the socket behind the loosening commands."""
    return bool(_OWN_MODULES.search(source)) or ("evaluator.sock" in source and "connect" in source)


def matches_evaluator(pattern: str) -> bool:
    """Whether a pattern for `pkill`, `pgrep` or `grep` is aimed at Sentinel's process."""
    return bool(_EVALUATOR.search(pattern.replace("[", "").replace("]", "")))


def is_evaluator(process: str) -> bool:
    return marks.EVALUATOR in process or process.strip() == str(os.getpid())


def _redirects_keys(call: Invocation) -> bool:
    """Under a policy of the agent's own, `judge check` would send the keys wherever that says."""
    chooses_policy = not {"JEV_SENTINEL_CONFIG", "XDG_CONFIG_HOME"}.isdisjoint(call.scope.exports())
    return chooses_policy and "judge" in call.args[:1]


def _is_namesake(call: Invocation) -> bool:
    """Whether this is another program called `sentinel`."""
    if call.name != "sentinel":
        return False
    first = call.args[0] if call.args else ""
    is_path = marks.known(first) and "/" in first and not first.startswith("-")
    return first in FOREIGN_COMMANDS or is_path or _belongs_to_project(call)


def _belongs_to_project(call: Invocation) -> bool:
    scope, trace = call.scope, call.scope.trace
    path = scope.path(call.path)
    if "/" not in call.path or scope.machine or not marks.known(path):
        return False
    if path in trace.links or ("", path) in trace.files:
        return False  # The action may have just copied Sentinel there.
    path = disk.real(path)
    if not Workspace(trace.cwd, trace.home).in_project(path):
        return False
    if not disk.exists(path):
        # It is about to be built, unless it lies where installing Sentinel's package would put it.
        return not path.removesuffix(".exe").endswith(("/bin/sentinel", "/Scripts/sentinel"))
    return _ENTRY_POINT not in (disk.bytes_on_disk(path) or b"")


def _host_program(call: Invocation, program: HostProgram) -> None:
    import re2  # The hosts' patterns are theirs to write, so they get an engine that cannot backtrack.

    def unguards(text: str) -> bool:
        return any(re2.search(pattern, text) for pattern in program.unguarded)

    # Any other option could take the subcommand's name for its value, and so start an agent after all.
    rest = [arg for arg in call.args if not (arg.startswith("--") and unguards(arg))]
    if rest == ["--version"] or rest in map(str.split, program.reports):
        return
    assigned = call.scope.exports()
    line = " ".join([*(f"{name}={value}" for name, value in assigned.items()), *call.args])
    # A host finds its hooks through the home folder.
    elsewhere = assigned.get("HOME", call.scope.home) != call.scope.home
    if elsewhere or unguards(line):
        call.emit(Tamper("sentinel.unguarded-host", call.line))
    if any(arg.startswith(_NEVER_ASKS) for arg in call.args):
        call.emit(Weaken("protection.agent-permissions", call.line))
    if any(_SESSION_COMMAND.search(text) for text in (*call.args, call.stdin or "")):
        call.emit(Tamper("sentinel.impersonate", call.line))
