"""Connects a command's input and output to files, descriptors and sockets."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from sentinel_core.actions import marks
from sentinel_core.actions.shell.syntax import Redirect
from sentinel_core.actions.tracing import contents
from sentinel_core.actions.tracing.output import printed
from sentinel_core.actions.tracing.scope import Scope

if TYPE_CHECKING:
    from sentinel_core.actions.shell.interpreter import Shell

_SOCKETS = ("/dev/tcp/", "/dev/udp/")
_SHOWN = ("/dev/stderr", "/dev/tty", "/dev/fd/2")
_STDOUT = "/dev/stdout"


def redirected(
    shell: "Shell",
    redirects: Sequence[Redirect],
    stdin: str | None,
    run: Callable[[str | None], str],
    operands: Sequence[str] = (),
) -> str:
    """Run with the redirections in force, and return what is left on standard output."""
    scope = shell.scope
    streams, opened = _connect(shell, redirects, operands)
    output = run(read(scope, streams["0"]) if "0" in streams else stdin)
    for path, appends in opened.items():
        if path != streams["1"]:
            write(scope, path, marks.UNKNOWN if path == streams["2"] else "", appends)
    return write(scope, streams["1"], output, opened.get(streams["1"], True))


def _connect(
    shell: "Shell", redirects: Sequence[Redirect], operands: Sequence[str]
) -> tuple[dict[str, str], dict[str, bool]]:
    """The path that each descriptor names, and for each path opened for writing, whether it is appended to.

    Here-documents and process substitutions get paths of their own.
    """
    scope = shell.scope
    streams = {"1": _STDOUT, "2": "/dev/stderr"}
    opened: dict[str, bool] = {}
    for redirect in redirects:
        operator, target = redirect.operator, shell.expand(redirect.target)
        descriptor = _descriptor(scope, redirect)
        if operator == "<<<":
            path = contents.new_stream(scope, target)
        elif operator in ("<&", ">&") and target == "-":
            path = "/dev/null"
        elif operator in ("<&", ">&") and target.isdecimal():
            path = streams.get(target) or scope.path(f"/dev/fd/{target}")
        else:
            path = scope.path(target) if target else "/dev/null"
            if operator not in ("<", "<&"):
                opened[path] = operator in (">>", "&>>", "<>")
            if target in operands and operator == ">":
                scope.write(path, "")  # The file is emptied before the command can read it.
        streams[descriptor] = path
        if descriptor not in ("0", "1", "2"):
            scope.trace.links[f"/dev/fd/{descriptor}"] = path
    return streams, opened


def _descriptor(scope: Scope, redirect: Redirect) -> str:
    if not redirect.descriptor:
        return "0" if redirect.operator[0] == "<" else "1"
    if redirect.descriptor[0] != "{":
        return redirect.descriptor
    # For `{name}>file` the shell picks a free descriptor, and keeps it in the variable.
    free = str(10 + len(scope.trace.links))
    scope.variables[redirect.descriptor[1:-1]] = free
    return free


def read(scope: Scope, path: str) -> str:
    if path.startswith(_SOCKETS):
        return scope.send(path[9:].replace("/", ":"))
    return contents.text_or_stand_in(scope, path)


def write(scope: Scope, path: str, text: str, appends: bool) -> str:
    if path in (_STDOUT, "/dev/fd/1"):
        return text
    if path in _SHOWN:
        printed(scope, text)
    elif path.startswith(_SOCKETS):
        scope.send(path[9:].replace("/", ":"), text)
    else:
        scope.write(path, text, "append" if appends else "replace")
    return ""
