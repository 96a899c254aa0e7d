"""The commands that change the shell itself."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from sentinel_core.actions import marks
from sentinel_core.actions.shell import expansion, redirections
from sentinel_core.actions.shell.parameters import ITEM_BREAK
from sentinel_core.actions.shell.parse import parse
from sentinel_core.actions.tracing import contents, scripts
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.globs import is_glob

if TYPE_CHECKING:
    from sentinel_core.actions.shell.interpreter import Shell

Args = Sequence[str]
Builtin = Callable[["Shell", Args, str | None], str]
DECLARATIONS = ("export", "declare", "typeset", "local", "readonly")


def _without_double_dash(args: Args) -> Args:
    return args[1:] if args and args[0] == "--" else args


def _cd(shell: "Shell", args: Args, _: str | None) -> str:
    scope = shell.scope
    target = (Options(args).operands or [scope.variable("HOME") or ""])[0]
    folder = scope.variable("OLDPWD") or marks.UNKNOWN if target == "-" else scope.path(target)
    # If nothing can have made a missing folder, `cd` fails and what follows runs where it is now.
    could_exist = not shell.trace.read_only or scope.machine or not marks.known(folder) or is_glob(folder)
    if shell.guarded or could_exist or disk.is_folder(folder):
        scope.variables["OLDPWD"], scope.cwd = scope.cwd, folder
        if not scope.machine:
            shell.trace.entered[folder] = None
    return ""


def _pushd(shell: "Shell", args: Args, stdin: str | None) -> str:
    shell.folder_stack.append(shell.scope.cwd)
    return _cd(shell, args, stdin)


def _popd(shell: "Shell", *_: object) -> str:
    if shell.folder_stack:
        shell.scope.cwd = shell.folder_stack.pop()
    return ""


def _export(shell: "Shell", args: Args, stdin: str | None) -> str:
    return _declare(shell, ["-x", *args], stdin)


def _readonly(shell: "Shell", args: Args, stdin: str | None) -> str:
    return _declare(shell, ["-r", *args], stdin)


def _declare(shell: "Shell", args: Args, _: str | None) -> str:
    options = Options(args)
    if options.has("-f", "-F"):
        if options.has("-x"):
            shell.trace.functions.update(
                (name, body) for name in options.operands if (body := shell.functions.get(name))
            )
        return marks.UNKNOWN
    if not options.operands:
        return marks.ENVIRONMENT
    if options.has("-p"):
        return "".join(shell.scope.variable(name) or "" for name in options.operands)
    for operand in options.operands:
        name, equals, value = operand.partition("=")
        if equals:
            shell.assign(name, value)
        _apply_attributes(shell, name, options)
    return ""


def _apply_attributes(shell: "Shell", name: str, options: Options) -> None:
    if options.has("-x"):
        shell.scope.exported.add(name)
    elif options.has("-n") and (target := shell.scope.assigned(name)):
        # A reference, at its present value.
        shell.assign(name, shell.scope.variable(target) or marks.UNKNOWN)
    if options.has("-l") and (value := shell.scope.assigned(name)):
        shell.assign(name, value.lower())
    if options.has("-r") and not shell.hidden:
        shell.constants.add(name)


def _unset(shell: "Shell", args: Args, _: str | None) -> str:
    options = Options(args)
    for name in options.operands:
        if options.has("-f"):
            shell.functions.pop(name, None)
        else:
            shell.assign(name, "")
            shell.unset.add(name)
    return ""


def _set(shell: "Shell", args: Args, _: str | None) -> str:
    if not args:
        return marks.ENVIRONMENT
    if args[0] == "--" or not args[0].startswith(("-", "+")):
        shell.arguments = [*(shell.arguments[:1] or ["sh"]), *_without_double_dash(args)]
    return ""


def _shift(shell: "Shell", args: Args, _: str | None) -> str:
    count = int(args[0][:4]) if args and args[0].isdecimal() else 1
    del shell.arguments[1 : 1 + count]
    return ""


def _input(shell: "Shell", options: Options, stdin: str | None) -> str:
    if descriptor := options.value("-u"):
        stdin = redirections.read(shell.scope, shell.scope.path(contents.STREAMS + descriptor))
    return stdin or marks.UNKNOWN


def _read(shell: "Shell", args: Args, stdin: str | None) -> str:
    options = Options(args, "-a -d -n -N -p -t -u -i")
    text = _input(shell, options, stdin)
    names = options.operands or options.values("-a") or ["REPLY"]
    if not marks.known(text) and len(names) > 1:
        values = [marks.derived_from(text)] * len(names)
    elif options.has("-d"):
        values = [text]
    else:
        values = text.partition("\n")[0].split(None, len(names) - 1)
    for name, value in zip(names, [*values, *[""] * len(names)], strict=False):
        shell.assign(name, value)
    return ""


def _mapfile(shell: "Shell", args: Args, stdin: str | None) -> str:
    options = Options(args, "-d -n -O -s -u -C -c")
    shell.assign(
        (options.operands or ["MAPFILE"])[0], ITEM_BREAK.join(_input(shell, options, stdin).splitlines())
    )
    return shell.evaluate(options.value("-C"), None)


def _getopts(shell: "Shell", args: Args, _: str | None) -> str:
    for name in (*args[1:2], "OPTARG"):
        shell.assign(name, marks.UNKNOWN)
    return ""


def _printf(shell: "Shell", args: Args, stdin: str | None) -> str:
    if len(args) < 2 or args[0] != "-v":
        return shell.scope.run(["printf", *args], stdin)
    shell.assign(args[1], shell.scope.run(["printf", *args[2:]], stdin))
    return ""


def _eval(shell: "Shell", args: Args, stdin: str | None) -> str:
    return shell.evaluate(" ".join(_without_double_dash(args)), stdin)


def _source(shell: "Shell", args: Args, stdin: str | None) -> str:
    # Without a file, fish reads its input.
    operands = _without_double_dash(args) or ["-"]
    return scripts.follow(shell.scope, operands[0], stdin, lambda text: shell.evaluate(text, None))


def _command(shell: "Shell", args: Args, stdin: str | None) -> str:
    options = Options(args, "-a", in_order=True)
    if options.has("-v", "-V") or not options.operands:
        return marks.UNKNOWN if args else ""
    return shell.call(options.operands, stdin, functions=False)


def _zsh_socket(shell: "Shell", args: Args, _: str | None) -> str:
    shell.assign("REPLY", "900")
    shell.trace.links[f"{contents.STREAMS}900"] = f"/dev/tcp/{'/'.join(args)}"
    return ""


def _alias(shell: "Shell", args: Args, _: str | None) -> str:
    shell.aliases.update(arg.partition("=")[::2] for arg in args if "=" in arg)
    return ""


def _hash(shell: "Shell", args: Args, _: str | None) -> str:
    options = Options(args, "-p")
    if program := options.value("-p"):
        shell.aliases.update(dict.fromkeys(options.operands, program))
    return ""


def _trap(shell: "Shell", args: Args, _: str | None) -> str:
    if len(operands := Options(args, in_order=True).operands) > 1:
        shell.scope.check_origin(operands[0])
        shell.at_exit.append((parse(operands[0], shell.trace), ""))
    return ""


def _let(shell: "Shell", args: Args, _: str | None) -> str:
    expansion.calculate(shell, " ".join(args))
    return ""


def _test(shell: "Shell", args: Args, _: str | None) -> str:
    words = [arg for arg in args if arg not in ("]", "]]")]
    if all(marks.known(word) and not is_glob(word) for word in words):
        match words:
            case ["-e" | "-f" | "-s", file] | ["!", "-e" | "-f" | "-s", file]:
                shell.absent_if = {words[0] == "!": shell.scope.path(file)}
            case [left, "=" | "==" | "-eq" | "!=" | "-ne" as operator, right]:
                shell.succeeded = (left == right) == (operator not in ("!=", "-ne"))
            case ["-z" | "-n" as operator, text]:
                shell.succeeded = bool(text) == (operator == "-n")
    return ""


def _ending_in(success: bool | None) -> Builtin:
    def builtin(shell: "Shell", *_: object) -> str:
        shell.succeeded = success
        return ""

    return builtin


_NAMES: dict[Builtin, str] = {
    _cd: "cd chdir",
    _pushd: "pushd",
    _popd: "popd",
    _export: "export",
    _declare: "declare typeset local",
    _readonly: "readonly",
    _unset: "unset",
    _set: "set",
    _shift: "shift",
    _read: "read",
    _mapfile: "mapfile readarray",
    _getopts: "getopts",
    _printf: "printf",
    _eval: "eval",
    _source: "source .",
    _command: "command builtin exec noglob nocorrect",
    _zsh_socket: "ztcp",
    _alias: "alias",
    _hash: "hash",
    _trap: "trap",
    _let: "let",
    _test: "test [ [[",
    _ending_in(True): "true :",
    _ending_in(False): "false",
    _ending_in(
        None
    ): "exit return break continue wait shopt setopt umask ulimit unalias disown jobs for case",
}
BUILTINS = {name: builtin for builtin, names in _NAMES.items() for name in names.split()}
