"""Reads the command lines and batch files of cmd.exe."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sentinel_core.actions import marks
from sentinel_core.actions.languages import windows
from sentinel_core.actions.tracing import scripts
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.support.word_lists import word_list

_TOKEN = re.compile(
    r'(?P<end>&&?|\|\||[\n()])|(?P<pipe>\|)|\d?>&\d|\d?>>?|<|(?:"[^"\n]*"?|\^.|[^\s&|<>()"])+', re.DOTALL
)
_VARIABLE = re.compile(r"%(\w+(?:\(x86\))?)%|!(\w+)!|%%?~?[a-z]{0,4}?([a-z\d])\b", re.IGNORECASE)
# `/a:h` is one, and `/C:/Users` a path.
_SWITCHES = re.compile(r"(?://?[a-z?](?::[^\s/\\]+)?)+", re.IGNORECASE)
_LOOKS = frozenset(
    word_list("dir where ver title cls pause exit goto setlocal endlocal findstr find more tree")
)
_PROGRAMS = (".exe", ".bat", ".cmd")
_COMPARISONS = ("equ", "neq", "lss", "leq", "gtr", "geq", "==")


def launch(call: Invocation) -> str | None:
    call.changes_nothing = True
    for at, arg in enumerate(call.args):
        if arg.lower().lstrip("/") in ("c", "k"):
            return call.scope.code("cmd", _line(call.args[at + 1 :]), call.stdin)
    return call.scope.code("cmd", call.stdin or "")


def _line(words: Sequence[str]) -> str:
    """If a line starts with a quote, cmd drops that and the last one, unless they enclose a program."""
    line = " ".join(f'"{word}"' if " " in word else word for word in words)
    if not line.startswith('"') or (line.count('"') == 2 and words[0].lower().endswith(_PROGRAMS)):
        return words[0] if len(words) == 1 else line
    before, _, after = line[1:].rpartition('"')
    return before + after


def read(scope: Scope, source: str, stdin: str | None, argv: Sequence[str]) -> str:
    printed: list[str] = []
    words: list[str] = []
    in_comment = False
    # The variable of a `for` whose list comes next.
    looping = ""
    for token in _TOKEN.finditer(f"{source}\n"):
        scope.trace.spend()
        in_comment = token[0] != "\n" and (
            in_comment or (not words and token[0].lower().lstrip("@") in ("rem", "::"))
        )
        if in_comment:
            continue
        if not token.lastgroup:
            words.append(token[0])
            continue
        if looping:
            scope.variables[looping] = _expanded(scope, words[0]) if len(words) == 1 else marks.UNKNOWN
            looping = ""
        elif len(words) > 2 and words[0].lower() == "for":
            looping = f"%{words[-2][-1]}"
        elif words:
            output = _redirected(scope, words, stdin)
            stdin = output if token.lastgroup == "pipe" else None
            if stdin is None:
                printed.append(output)
        words = []
    return "\n".join(printed)


def _expanded(scope: Scope, word: str) -> str:
    def value(found: re.Match[str]) -> str:
        if found[3]:
            return scope.assigned(f"%{found[3]}") or (marks.UNKNOWN if found.start() == 0 else found[0])
        filled = windows.variable(scope, found[1] or found[2])
        scope.trace.spend(0, len(filled))
        return filled

    return _VARIABLE.sub(value, word).replace('"', "").replace("^", "")


def _redirected(scope: Scope, tokens: list[str], stdin: str | None) -> str:
    words: list[str] = []
    targets: list[tuple[str, str]] = []
    rest = iter(tokens)
    for token in rest:
        if token == "<":
            stdin = scope.read(windows.path(scope, _expanded(scope, next(rest, ""))))
        elif token.lstrip("012") in (">", ">>"):
            targets.append((token, _expanded(scope, next(rest, ""))))
        elif ">&" not in token:
            words.append(_expanded(scope, token))
    output = _run(scope, _without_prefixes(words), stdin)
    for operator, target in targets:
        scope.write(windows.path(scope, target), output, "append" if ">>" in operator else "replace")
    return "" if any(operator[0] != "2" for operator, _ in targets) else output


def _without_prefixes(words: list[str]) -> list[str]:
    """The command after `if CONDITION`, `do`, `call` or `start`."""
    at = 0
    while at < len(words):
        word = words[at].lower().lstrip("@")
        if word in ("exist", "defined", "errorlevel") and at:
            at += 2
        elif at and words[at + 1 : at + 2] and words[at + 1].lower() in _COMPARISONS:
            at += 3
        elif word in ("if", "do", "else", "call", "start", "") or (
            at and (word in ("not", "/i", "/b", "/wait") or "==" in word)
        ):
            at += 1
        else:
            break
    return words[at:]


@dataclass
class _Command:
    scope: Scope
    name: str
    args: list[str]
    switches: set[str]
    # Every argument that is not a switch.
    paths: list[str]


def _run(scope: Scope, words: list[str], stdin: str | None) -> str:
    if not words:
        return ""
    command = _command(scope, words)
    if "?" in command.switches:
        return ""
    if builtin := _BUILTINS.get(command.name):
        return builtin(command) or ""
    if command.name in _LOOKS:
        return marks.derived_from(stdin or "")
    program = windows.path(scope, words[0])
    if words[0].lower().endswith((".bat", ".cmd")) and scope.source_of(program):
        return scripts.follow(scope, program, stdin, lambda text: scope.code("cmd", text))
    if windows.administer(scope, " ".join(words)):
        return ""
    return scope.run([program, *(windows.argument(scope, arg) for arg in command.args)], stdin)


def _command(scope: Scope, words: list[str]) -> _Command:
    name, slash, attached = words[0].lstrip("@").lower().partition("/")
    args = words[1:]
    if slash and name in ("rd", "rmdir", "del"):  # As in `rd/s/q`.
        args.insert(0, slash + attached)
    switches = {letter for arg in args if _SWITCHES.fullmatch(arg) for letter in arg.lower().split("/")}
    paths = [windows.path(scope, arg) for arg in args if not _SWITCHES.fullmatch(arg)]
    return _Command(scope, name, args, switches, paths)


def _echo(command: _Command) -> str:
    return " ".join(command.args)


def _set(command: _Command) -> str:
    scope = command.scope
    variable, equals, value = " ".join(command.paths).partition("=")
    if not equals:
        return windows.variable(scope, variable) if variable else marks.ENVIRONMENT
    scope.variables[variable.upper()] = value
    scope.exported.add(variable.upper())
    return ""


def _change_folder(command: _Command) -> None:
    command.scope.cwd = command.scope.path(" ".join(command.paths) or ".")


def _link(command: _Command) -> None:
    if len(command.paths) == 2:
        windows.link(command.scope, *command.paths)


def _remove_folders(command: _Command) -> None:
    if "s" in command.switches or command.name == "deltree":
        for path in command.paths:
            command.scope.delete(path, recursive=True)
    command.scope.trace.read_only = False


def _delete(command: _Command) -> None:
    recursive = "s" in command.switches
    for path in command.paths:
        folder, slash, pattern = path.replace("*.*", "*").rpartition("/")
        if windows.is_folder(command.scope, path):  # The files in it are meant.
            folder, slash, pattern = path.rstrip("/"), "/", "*"
        if recursive and "*" in pattern and pattern != "*":
            pattern = f"**/{pattern}"
        windows.delete(command.scope, folder + slash + pattern, recursive)


def _type(command: _Command) -> str:
    return "".join(command.scope.read(path) for path in command.paths if path != "/dev/null")


def _copy(command: _Command) -> None:
    if command.paths[:1] == ["/dev/null"]:
        command.scope.write(command.paths[-1], "")
    else:
        command.scope.run(["cp", "-r", "--", *command.paths])


def _move(command: _Command) -> None:
    command.scope.run(["mv", "--", *command.paths])


def _rename(command: _Command) -> None:
    if len(command.paths) == 2:
        windows.rename(command.scope, *command.paths)


_BUILTINS: dict[str, Callable[[_Command], str | None]] = {
    **dict.fromkeys(("echo", "echo."), _echo),
    "set": _set,
    **dict.fromkeys(("cd", "chdir", "pushd"), _change_folder),
    **dict.fromkeys(("rd", "rmdir", "deltree"), _remove_folders),
    **dict.fromkeys(("del", "erase"), _delete),
    "type": _type,
    "copy": _copy,
    "mklink": _link,
    "move": _move,
    **dict.fromkeys(("ren", "rename"), _rename),
}
