"""One run of one program, as its handler sees it."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from sentinel_core.actions.effects import Effect

if TYPE_CHECKING:
    from sentinel_core.actions.tracing.scope import Scope


class Invocation:
    """Words are expanded, except for globs, and may hold marks."""

    __slots__ = ("args", "changes_nothing", "name", "path", "scope", "stdin")

    def __init__(self, scope: "Scope", name: str, path: str, args: Sequence[str], stdin: str | None) -> None:
        self.scope = scope
        # In lower case, without its folder or `.exe`; `path` is the word as it was given.
        self.name = name
        self.path = path
        self.args = args
        # None when nothing is piped or redirected in.
        self.stdin = stdin
        # A handler sets this when the program itself only looks. Commands that it runs count separately.
        self.changes_nothing = False

    @property
    def line(self) -> str:
        return " ".join((self.name, *self.args))

    def emit(self, effect: Effect) -> None:
        self.scope.emit(effect)

    def hand_over(self, argv: Sequence[str], scope: "Scope | None" = None) -> str:
        """Be a transparent wrapper: the inner command gets this input and gives the output."""
        self.changes_nothing = True
        return (scope or self.scope).run(argv, self.stdin)


# Returns what the program prints. None stands for unknown text derived from its input.
Handler = Callable[[Invocation], str | None]
