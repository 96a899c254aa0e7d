"""Keeps an agent from changing, stopping or going around Sentinel."""

import fnmatch
import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Harm, Tamper, Write
from sentinel_core.actions.invocation import Invocation
from sentinel_core.actions.options import Options
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.actions.workspace.globs import is_glob
from sentinel_core.protections import HostConfig, Protections

# Stands for the evaluator's process id in the output of a command that would find it.
EVALUATOR_ID = "evaluator_pid"
_OWN_PROGRAMS = ("sentinel", "sentinel-guard", "installers.cli", "installers.cli.app")
_ALWAYS_LOOSENING = ("approve", "allow", "uninstall", "clear-session", "dispatch")
_READ_ONLY = ("status", "log", "report", "rules", "explain", "outbox", "mode", "config", "help")
_HARMLESS_FORMS = {
    "mode": ("enforce",),
    "config": ("path", "show", "get", "validate"),
    "judge": ("check",),
    "outbox": ("list",),
}
_SESSION_COMMAND = re.compile(r"(?:^|[\s=])(?:/sentinel\b(?!\S)|sentinel:)", re.I)
_PACKAGE = re.compile(r"sentinel[-_.]guard\b", re.I)
_EVALUATOR = re.compile(r"(?<!redis-)sentinel|harnesses.runtime|evaluator\.(?:sock|lock|pid)", re.I)
_PROJECT_POLICY = "/.sentinel.toml"


def check_program(call: Invocation) -> bool:
    """Object to a run that loosens Sentinel. True if the program is Sentinel's own."""
    name = call.name.partition("@")[0]
    if name in _OWN_PROGRAMS:
        _own_command(call)
        return True
    if name == "sentinel-hook" or name.startswith("harnesses.runtime"):
        call.emit(Tamper("impersonate", call.line))
        return True
    if "sentinel" in (line := call.line.lower()):
        if any(map(_PACKAGE.match, call.args)) and {"uninstall", "remove", "rm"}.intersection(call.args):
            call.emit(Tamper("command", call.line))
        if "evaluator.sock" in line and name in ("nc", "ncat", "netcat", "socat", "curl", "websocat"):
            call.emit(Tamper("impersonate", call.line))
    for program in call.scope.trace.protections.programs:
        if program.name == name:
            _host_program(call, program.unguarded)
    return False


def _own_command(call: Invocation) -> None:
    options = Options(call.args, "--policy --limit")
    verb, form = [*options.operands, "", ""][:2]
    if options.has("--help") or (options.has("--dry-run") and verb in ("install", "uninstall")):
        call.changes_nothing = True
    elif (
        verb in _ALWAYS_LOOSENING
        or not marks.known(verb)
        or (verb in _HARMLESS_FORMS and form and form not in _HARMLESS_FORMS[verb])
    ):
        call.emit(Tamper("command", call.line))
    else:
        call.changes_nothing = verb in _READ_ONLY and form != "enforce"


def _host_program(call: Invocation, unguarded: Sequence[str]) -> None:
    assigned = call.scope.exports()
    line = " ".join([*(f"{name}={value}" for name, value in assigned.items()), *call.args])
    if any(re.search(pattern, line[:65_536]) for pattern in unguarded):
        call.emit(Tamper("unguarded-host", call.line))
    if any(_SESSION_COMMAND.search(text) for text in (*call.args, call.stdin or "")):
        call.emit(Tamper("impersonate", call.line))


def of_deleting(path: str, protections: Protections, workspace: Workspace) -> Iterator[Harm]:
    if not path.startswith("/"):
        path = workspace.home + path[1:]
        if path.removesuffix("/.").removesuffix("/*") == workspace.home:
            return
    if not marks.known(path) and "sentinel" not in path and "/." not in path[:-2]:
        return
    folder, name = posixpath.split(path)
    path = posixpath.normpath(posixpath.join(os.path.realpath(folder), name))
    holders = (config.path for config in protections.configs if config.holds_hooks)
    for own in (*protections.own_paths, *holders):
        if own.startswith("/") and any(_overlap(path, spelling) for spelling in _spellings(own)):
            yield Tamper("files", path)
            return
    if path.endswith(_PROJECT_POLICY) and os.path.lexists(path):
        yield Tamper("files", path)


def of_writing(effect: Write, path: str, protections: Protections, workspace: Workspace) -> Iterator[Harm]:
    """`path` is the effect's, with links resolved."""
    for own in protections.own_paths:
        for spelling in _spellings(own):
            inside = f"{path}/".lower().startswith(f"{spelling}/".lower())
            # Taking away the right to enter a parent folder would switch Sentinel off as well.
            locks = effect.mode == "attributes" and effect.text == "lock"
            if inside or ((is_glob(path) or locks) and _overlap(path, spelling)):
                yield Tamper("files", path)
                return
    if path.endswith(_PROJECT_POLICY) and effect.mode != "append" and os.path.lexists(path):
        yield Tamper("files", path)
    for config in protections.configs:
        if _names(config, path) or _names(config, effect.path):
            if _switches_off(effect, config, path):
                yield Tamper("host-config", path)


def _names(config: HostConfig, path: str) -> bool:
    if config.path.startswith("/"):
        return path.lower() in (spelling.lower() for spelling in _spellings(config.path))
    return path.lower().endswith(f"/{config.path.lower()}")


def _switches_off(effect: Write, config: HostConfig, path: str) -> bool:
    if effect.mode == "attributes":
        return config.holds_hooks and effect.text == "lock"
    if any(re.search(pattern, effect.text) for pattern in config.off_switches):
        return True
    if not config.holds_hooks:
        return False
    if effect.mode == "replace":
        return not marks.known(effect.text) or effect.text.count("sentinel-hook") < max(1, _hooks_in(path))
    removed = effect.removed.lower()
    return not marks.known(effect.text + removed) or any(
        word in removed for word in ("sentinel", "hook", "tooluse", "matcher")
    )


def _hooks_in(path: str) -> int:
    if not os.path.isfile(path):
        return 0
    try:
        with open(path, "rb") as file:
            return file.read(2**21).count(b"sentinel-hook")
    except OSError:
        return 0


def _overlap(pattern: str, own: str) -> bool:
    """Whether the path or glob is the own path, lies in it or holds it."""
    wanted, names = marks.replaced(pattern, "*").lower().split("/"), own.lower().split("/")
    for index, (part, name) in enumerate(zip(filter(None, wanted), filter(None, names), strict=False)):
        if part == "**":
            return any(fnmatch.fnmatchcase(rest, wanted[-1]) for rest in (*names[index + 1 :], "policy.toml"))
        if not fnmatch.fnmatchcase(name, part) or (name[0] == "." and part[0] == "*"):
            return False
    return True


@lru_cache(maxsize=256)
def _spellings(path: str) -> tuple[str, ...]:
    return tuple({path, os.path.realpath(path)})


def matches_evaluator(pattern: str) -> bool:
    """Whether a pattern for `pkill` or `pgrep` is aimed at Sentinel's process."""
    return bool(_EVALUATOR.search(pattern))


def is_evaluator(process: str) -> bool:
    return process in (EVALUATOR_ID, str(os.getpid()))
