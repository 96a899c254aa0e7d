"""Objects when credentials reach the agent's own output."""

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Expose
from sentinel_core.actions.scope import Scope


def printed(scope: Scope, text: str) -> None:
    if text.isascii():
        return
    trace = scope.trace
    outer, trace.command = trace.command, trace.secret_command or trace.command
    for mark, kind in (
        (marks.SECRET, "print"),
        (marks.SECRET_VARIABLE, "variable"),
        (marks.ENVIRONMENT, "environment"),
    ):
        if mark in text:
            scope.emit(Expose(kind, trace.sources.get(mark, "the environment")))
    trace.command = outer
