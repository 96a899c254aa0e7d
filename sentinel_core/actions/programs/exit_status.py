"""Whether a command line that has printed a secret file is certain to succeed."""

import re

from sentinel_core import operations as ops
from sentinel_core.actions import marks
from sentinel_core.actions.effects import Read
from sentinel_core.actions.shell import syntax
from sentinel_core.actions.shell.parse import parse
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.trace import Trace
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.globs import is_glob, matches

_ALWAYS_SUCCEED = ("echo", "printf", "true", ":", "pwd")
# These fail only for want of a file.
_READERS = ("cat", "head", "tail", "nl", "sort", "uniq", "tac", "sed", "awk", "wc", "cut")
# These also fail if they find nothing, and have then printed nothing themselves.
_SEARCHERS = ("grep", "egrep", "fgrep", "rg")
_ENDS_EARLY = re.compile(r"\bset -|\bpipefail|\b(?:exit|exec|kill|trap)(?![\w:=.-]| code| status)")


def is_zero_after_secrets(shell: ops.Shell, trace: Trace) -> bool:
    if shell.dialect != "posix" or _ENDS_EARLY.search(shell.command):
        return False
    return _ends_well(parse(marks.literal(shell.command), trace), trace)


def _ends_well(body: syntax.Node, trace: Trace) -> bool:
    steps = _steps(body, ";")
    printers = {command[0] for command in trace.secret_printers}
    first = next((index for index, (node, _) in enumerate(steps) if _may_print(node, printers)), 0)
    for index in reversed(range(first, len(steps))):
        if not _succeeds(steps[index][0], trace, is_first=index == first):
            return False
        if index == first or steps[index - 1][1] != "&&":
            break
    return True


def _steps(node: syntax.Node, operator: str) -> list[tuple[syntax.Node, str]]:
    """Each pipeline, with the operator after it."""
    if isinstance(node, syntax.Redirected | syntax.Subshell):
        return _steps(node.body, operator)
    if not isinstance(node, syntax.Steps) or not node.steps:
        return [(node, operator)]
    *earlier, (last, _) = node.steps
    return [step for each, after in (*earlier, (last, operator)) for step in _steps(each, after)]


def _stages(node: syntax.Node) -> list[syntax.Node]:
    if isinstance(node, syntax.Redirected):
        return _stages(node.body)
    if isinstance(node, syntax.Pipeline):
        return [stage for each in node.stages for stage in _stages(each)]
    return [node]


def _name(node: syntax.Node) -> str:
    """Empty for anything but a simple command with a plain name."""
    if isinstance(node, syntax.Command) and node.words and isinstance(node.words[0], str):
        return node.words[0]
    return ""


def _may_print(node: syntax.Node, printers: set[str]) -> bool:
    return any(_name(stage).rpartition("/")[2] in ("", *printers) for stage in _stages(node))


def _succeeds(node: syntax.Node, trace: Trace, *, is_first: bool) -> bool:
    if isinstance(node, syntax.If):
        return is_first and all(_is_quiet(test) and _ends_well(body, trace) for test, body in node.branches)
    name = _name(_stages(node)[-1])
    if name == "ls":
        return all(_lists_what_exists(command, trace) for command in trace.commands if command[0] == "ls")
    if name in _READERS or (name in _SEARCHERS and is_first):
        reads = ((effect, command) for effect, command in trace.effects if command[:1] == (name,))
        return all(_is_readable(effect.path, name) for effect, _ in reads if isinstance(effect, Read))
    return name in _ALWAYS_SUCCEED


def _is_quiet(condition: syntax.Node | None) -> bool:
    return condition is None or all(_name(node) in ("[", "[[", "test") for node, _ in _steps(condition, ";"))


def _is_readable(path: str, program: str) -> bool:
    folder, recursive, _ = path.partition("/**")
    found = matches(path) if is_glob(path) and not recursive else [folder]
    exists = disk.exists if program in _SEARCHERS else disk.is_file
    return bool(found) and all(map(exists, found or ()))


def _lists_what_exists(command: tuple[str, ...], trace: Trace) -> bool:
    operands = Options(command[1:]).operands
    folders = [run.folder for run in trace.commands[command]]
    paths = (word if word.startswith("/") else f"{folder}/{word}" for folder in folders for word in operands)
    return all(map(disk.exists, paths))
