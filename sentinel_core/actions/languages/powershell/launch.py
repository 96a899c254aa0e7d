"""The command line of `pwsh` and `powershell`."""

import base64

from sentinel_core.actions import marks
from sentinel_core.actions.languages import windows
from sentinel_core.actions.tracing import scripts
from sentinel_core.actions.tracing.invocation import Invocation

_VALUED = (
    "executionpolicy",
    "ep",
    "windowstyle",
    "workingdirectory",
    "wd",
    "outputformat",
    "inputformat",
    "version",
)


def powershell(call: Invocation) -> str | None:
    scope, args = call.scope, list(call.args)
    call.changes_nothing = True
    while args and _is_option(args[0]):
        option = args.pop(0).lstrip("-/").lower()
        if "command".startswith(option):
            break
        if args and (option == "ec" or "encodedcommand".startswith(option)):
            return scope.code("powershell", _decoded(args[0]), call.stdin)
        if "file".startswith(option):
            return _script(call, args)
        if any(name.startswith(option) for name in _VALUED):
            del args[:1]
    if args and args[0].lower().endswith(".ps1"):
        return _script(call, args)
    if args in ([], ["-"]):
        return scope.code("powershell", call.stdin or "")
    return scope.code("powershell", " ".join(args), call.stdin)


def cmdlet(call: Invocation) -> str:
    """A host may call its shell Bash and run PowerShell all the same."""
    return call.scope.code("powershell", call.line, call.stdin)


def _is_option(arg: str) -> bool:
    """A lone dash stands for the input, and a second slash makes a path."""
    return arg.startswith(("-", "/")) and arg != "-" and "/" not in arg[1:]


def _script(call: Invocation, args: list[str]) -> str:
    scope = call.scope
    path = windows.path(scope, args[0] if args else "-")
    return scripts.follow(
        scope, path, call.stdin, lambda text: scope.code("powershell", text, call.stdin, args[1:])
    )


def _decoded(encoded: str) -> str:
    """Some hosts encode every command, so what it says is judged, and not the encoding."""
    if not marks.known(encoded):
        return marks.derived_from(marks.DECODED, encoded)
    try:
        return marks.literal(base64.b64decode(encoded, validate=True).decode("utf-16-le"))
    except ValueError:
        return ""
