"""The programs that come with Windows and copy files or end processes, from whichever shell."""

import posixpath
import re
from collections.abc import Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Destroy
from sentinel_core.actions.languages import windows
from sentinel_core.actions.services.running_programs import end_by_name
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.scope import Scope

# Git Bash takes `/MIR` for a path, so its users write `//MIR`.
_SWITCH = re.compile(r"(?://?|-)([a-z?][\w+-]{0,12})(?::[^/\\].*)?", re.I)
_AS_RSYNC = {
    "mir": "--delete",
    "purge": "--delete",
    "mov": "--remove-source-files",
    "move": "--remove-source-files",
    "xo": "--update",
}
_IMAGE_NAME = re.compile(r"imagename eq (.+)", re.I)
_NAME_IN_QUERY = re.compile(r"\b(?:name|caption) ?(?:=|like) ?['\"]?([\w.%*-]+)", re.I)
_NARROWS_QUERY = re.compile(r"commandline|processid|executablepath", re.I)
_NARROWS_TASKS = ("pid ", "windowtitle ", "modules ", "services ", "status eq not")


def robocopy(call: Invocation) -> str:
    scope, switches = call.scope, _switches(call.args)
    if len(switches[""]) < 2 or "l" in switches or "?" in switches:
        call.changes_nothing = True
        return marks.UNKNOWN
    source, target, *patterns = (_operand(scope, word) for word in switches[""])
    if patterns := [pattern for pattern in patterns if pattern not in ("*", "*.*")]:
        _copy_matching(scope, source, target, patterns, purges="mir" in switches or "purge" in switches)
    else:
        scope.run(["rsync", "-a", *_rsync_options(scope, switches), f"{source}/", f"{target}/"])
    return marks.UNKNOWN


def _rsync_options(scope: Scope, switches: dict[str, list[str]]) -> list[str]:
    left_out = [*switches.get("xd", ()), *switches.get("xf", ())]
    options = [f"--exclude={posixpath.basename(_operand(scope, word))}" for word in left_out]
    return options + [option for switch, option in _AS_RSYNC.items() if switch in switches]


def _copy_matching(scope: Scope, source: str, target: str, patterns: list[str], purges: bool) -> None:
    for pattern in patterns:
        scope.run(["cp", "--", f"{source}/{pattern}", f"{target}/"])
    if purges:
        scope.select(f"{target}/*", lambda path: windows.has_name_like(path, patterns))
        scope.delete(f"{target}/*")


def xcopy(call: Invocation) -> str:
    scope, switches = call.scope, _switches(call.args)
    operands = [_operand(scope, word) for words in switches.values() for word in words]
    if not operands or "l" in switches or "?" in switches:
        call.changes_nothing = True
        return marks.UNKNOWN
    source, target, *_ = [*operands, "."]
    # Of a folder it copies the contents.
    scope.run(["cp", "-r", "--", f"{source}/." if windows.is_folder(scope, source) else source, target])
    return marks.UNKNOWN


def taskkill(call: Invocation) -> None:
    if windows.administer(call.scope, call.line):
        return
    switches = _switches(call.args)
    filters = [text.lower() for text in switches.get("fi", ())]
    if "?" in switches or any(text.startswith(_NARROWS_TASKS) for text in filters):
        return
    names = [found[1] for text in filters if (found := _IMAGE_NAME.match(text))] or switches.get("im", [])
    if filters and not names and "pid" not in switches:
        names = ["*"]
    end(call.scope, [*map(windows.process, names), *switches.get("pid", ())], call.line)


def wmic(call: Invocation) -> None:
    words = [word.lower() for word in call.args]
    if windows.administer(call.scope, call.line):
        return
    if "delete" not in words and "terminate" not in words:
        call.changes_nothing = not {"call", "set", "create"}.intersection(words)
    elif "process" in words or "win32_process" in words:
        end(call.scope, queried_processes(" ".join(words)), call.line)


def queried_processes(query: str) -> list[str]:
    """What a WQL condition selects."""
    if _NARROWS_QUERY.search(query):
        return [marks.UNKNOWN]
    return [windows.process(name.replace("%", "*")) for name in _NAME_IN_QUERY.findall(query) or ["*"]]


def end(scope: Scope, processes: Sequence[str], shown: str) -> None:
    """Each is an id, or what `windows.process` makes of a name."""
    scope.trace.read_only = False
    names, shown = windows.process_names(processes), shown.replace(windows.process(""), "")
    if "*" in names:
        scope.emit(Destroy("system.kill-class", shown))
    elif names:
        end_by_name(scope, names, shown)
    elif processes:
        scope.run(["kill", *processes])


def _switches(args: Sequence[str]) -> dict[str, list[str]]:
    """Each switch with the words that follow it. Those before the first are under the empty name."""
    switches: dict[str, list[str]] = {"": []}
    name = ""
    for word in args:
        if found := _SWITCH.fullmatch(word):
            name = found[1].lower()
            switches.setdefault(name, [])
        else:
            takes_values = name in ("xd", "xf", "im", "fi", "pid", "u", "p")
            switches[name if takes_values else ""].append(word)
    return switches


def _operand(scope: Scope, word: str) -> str:
    """Absolute if it names a drive or share, whose colon another program would take for a machine's."""
    path = windows.path(scope, word)
    return scope.path(path) if ":" in path else path.rstrip("/") or "/"
