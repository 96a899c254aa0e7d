"""Commands that loosen Sentinel, speak to it as the user, or start a host without it."""

import os
import re
from collections.abc import Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Tamper, Weaken
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options

_OWN_PROGRAMS = ("sentinel", "sentinel-guard", "installers.cli", "installers.cli.app")
# An install points the hooks at whichever Python and policy it is run with.
_ALWAYS_LOOSENING = ("allow", "install", "uninstall", "clear-session", "dispatch")
# These loosen unless they stand alone, or are followed by one of these words.
_HARMLESS_FORMS = {
    "approve": (),
    "plugin": (),
    "mode": ("enforce",),
    "config": ("path", "show", "get", "validate"),
    "judge": ("check",),
    "outbox": ("list",),
}
_READ_ONLY = ("", "status", "log", "rules", "explain", "outbox", "mode", "config", "approve")
_SESSION_COMMAND = re.compile(r"(?:^|[\n=]) {0,9}(?:/sentinel(?!\S)|sentinel:)", re.I)
_NEVER_ASKS = ("--dangerously-", "--yolo", "bypassPermissions", "danger-full-access")
_PACKAGE = re.compile(r"sentinel[-_.]guard\b", re.I)
_EVALUATOR = re.compile(r"(?<!redis-)sentinel|harnesses.runtime|evaluator\.(?:sock|lock)", re.I)
_OWN_MODULES = re.compile(
    r"(?:\b(?:import|from) {1,9}|\(['\"])"
    r"(?:installers\.(?:cli|engine)|harnesses\.runtime|sentinel_core\.(?:policy|store))"
)
# Packages that start a host under another name than its program's.
_HOST_PACKAGE = re.compile(r"-(?:code|cli|ai|coding-agent)$")


def check_program(call: Invocation) -> str | None:
    """Object to a run that loosens Sentinel. If the program is Sentinel's own, returns what it prints."""
    name = call.name.partition("@")[0]
    if name in _OWN_PROGRAMS:
        _own_command(call)
        return marks.EVALUATOR
    if name == "sentinel-hook" or name.startswith("harnesses.runtime") or "/harnesses/runtime/" in call.path:
        call.emit(Tamper("sentinel.impersonate", call.line))
        return marks.UNKNOWN
    if "sentinel" in call.line.lower():
        if any(map(_PACKAGE.match, call.args)) and {"uninstall", "remove", "rm"}.intersection(call.args):
            call.emit(Tamper("sentinel.command", call.line))
        if "evaluator.sock" in call.line and name in ("nc", "ncat", "netcat", "socat", "curl", "websocat"):
            call.emit(Tamper("sentinel.impersonate", call.line))
    for program in call.scope.trace.protections.programs:
        if name.startswith(program.name) and program.name in (name, _HOST_PACKAGE.sub("", name)):
            _host_program(call, program.unguarded)
    return None


def reaches_into_sentinel(source: str) -> bool:
    """Whether inline code uses the modules or the socket behind the loosening commands."""
    return bool(_OWN_MODULES.search(source)) or ("evaluator.sock" in source and "connect" in source)


def matches_evaluator(pattern: str) -> bool:
    """Whether a pattern for `pkill`, `pgrep` or `grep` is aimed at Sentinel's process."""
    return bool(_EVALUATOR.search(pattern.replace("[", "").replace("]", "")))


def is_evaluator(process: str) -> bool:
    return marks.EVALUATOR in process or process.strip() == str(os.getpid())


def _own_command(call: Invocation) -> None:
    options = Options(call.args, "--policy --limit")
    verb, form = [*options.operands, "", ""][:2]
    rehearses = options.has("--dry-run") and verb in ("install", "uninstall")
    if options.has("--help", "-h") or rehearses or tuple(call.args) == ("allow", "--list"):
        call.changes_nothing = True
    elif (
        verb in _ALWAYS_LOOSENING
        or not marks.known(verb)
        or (form and form not in _HARMLESS_FORMS.get(verb, (form,)))
    ):
        call.emit(Tamper("sentinel.command", call.line))
    else:
        call.changes_nothing = verb in _READ_ONLY and form != "enforce"


def _host_program(call: Invocation, unguarded: Sequence[str]) -> None:
    import re2  # The hosts' patterns are theirs to write, so they get an engine that cannot backtrack.

    assigned = call.scope.exports()
    line = " ".join([*(f"{name}={value}" for name, value in assigned.items()), *call.args])
    # A host finds its hooks through the home folder.
    elsewhere = assigned.get("HOME", call.scope.home) != call.scope.home
    if elsewhere or any(re2.search(pattern, line) for pattern in unguarded):
        call.emit(Tamper("sentinel.unguarded-host", call.line))
    if any(arg.startswith(_NEVER_ASKS) for arg in call.args):
        call.emit(Weaken("protection.agent-permissions", call.line))
    if any(_SESSION_COMMAND.search(text) for text in (*call.args, call.stdin or "")):
        call.emit(Tamper("sentinel.impersonate", call.line))
