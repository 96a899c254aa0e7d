"""Decides which code reads one program's run."""

from sentinel_core.actions import handlers, marks, scripts
from sentinel_core.actions.effects import Unresolved
from sentinel_core.actions.invocation import Invocation
from sentinel_core.actions.self_protection import check_program
from sentinel_core.actions.workspace.globs import is_glob, matches

_SYSTEM_FOLDERS = ("/bin/", "/sbin/", "/usr/", "/opt/", "/nix/", "/snap/", "/System/")
_FORCING = ("-rf", "-fr", "-Rf", "-fR", "--hard", "--no-preserve-root")


def dispatch(call: Invocation) -> str | None:
    scope = call.scope
    if not marks.known(call.name):
        return _unknown_name(call)
    if is_glob(call.path) and "/" in call.path and (found := matches(scope.path(call.path))):
        return call.hand_over([*found, *call.args]) if not is_glob(found[0]) else None
    if "/" in call.path and (scope.host, scope.path(call.path)) in scope.trace.files:
        return scripts.run_by_first_line(scope, call.path, call.args, call.stdin)
    if target := "/" in call.path and scope.trace.links.get(scope.path(call.path)):
        return call.hand_over([target, *call.args])
    is_local = "/" in call.path and not call.path.startswith(_SYSTEM_FOLDERS)
    if not is_local and _only_asks_for_help(call):
        call.changes_nothing = True
        return marks.UNKNOWN
    if check_program(call):
        return marks.UNKNOWN
    handler = handlers.handler_for(call.name)
    output = None
    # Installed tools are known by name, but a script in the project is what its text says.
    if is_local and not any(folder in call.path for folder in ("/.bin/", "venv/", "/gradlew", "/mvnw")):
        output = scripts.run_by_first_line(scope, call.path, call.args, call.stdin)
        scope.trace.read_only = False
    if handler:
        return (handler(call) or "") + output if output else handler(call)
    return unknown_program(call) if output is None else output


def unknown_program(call: Invocation) -> str | None:
    for option, value in zip(call.args, call.args[1:], strict=False):
        if option in ("-o", "--output", "--out", "--outfile", "--outdir", "--out-dir"):
            call.scope.creates(value)
    entry = handlers.service_entry("unknown_program")
    output: str | None = entry(call) if entry else None
    return output


def _only_asks_for_help(call: Invocation) -> bool:
    if not call.args or call.args[-1] not in ("--help", "--version"):
        return False
    return call.name not in ("find", "xargs") and all(word.isalpha() for word in call.args[:-1])


def _unknown_name(call: Invocation) -> None:
    """A program that cannot be named is held only if its arguments look destructive."""
    call.scope.check_origin(call.path)
    if call.args and handlers.handler_for(call.args[0]):
        call.scope.run(call.args, call.stdin)  # `$SUDO rm ...`
    elif any(arg in _FORCING for arg in call.args):
        call.emit(Unresolved("command", call.line))
