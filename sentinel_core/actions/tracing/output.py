"""Objects when credentials reach the agent's own output."""

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Expose
from sentinel_core.actions.tracing.scope import Scope

_PRINTED = {
    marks.SECRET: "secrets.print",
    marks.SECRET_VARIABLE: "secrets.variable",
    marks.ENVIRONMENT: "secrets.environment",
}


def printed(scope: Scope, text: str) -> None:
    if text.isascii():
        return
    trace = scope.trace
    outer = trace.command
    for mark, rule in _PRINTED.items():
        for source, command in trace.sources(mark) if mark in text else ():
            trace.command = command
            scope.emit(Expose(rule, source or "the environment"))
    trace.command = outer
