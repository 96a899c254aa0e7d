"""One program being read, and one call that it makes to a library."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from sentinel_core.actions import marks
from sentinel_core.actions.effects import RunUntrusted
from sentinel_core.actions.languages.values import Value, text_of
from sentinel_core.actions.tracing.scope import Scope


class Run:
    def __init__(self, scope: Scope, language: str, stdin: str | None, argv: Sequence[str]) -> None:
        self.scope = scope
        self.language = language
        self.stdin = stdin
        self.argv = argv
        self.printed: list[str] = []
        # Counts the steps that matter, so that loops and functions with none need not be read again.
        self.steps_taken = 0
        self.files_read: set[str] = set()
        # The strings in the conditions around the current step, which narrow a listing of files.
        self.conditions: list[list[str]] = []
        self.uses_scratch_database = False
        # A socket and a shell in one program make a reverse shell.
        self.peer = ""
        self.starts_shell = False

    @property
    def is_inline(self) -> bool:
        """Typed for this action, rather than a script that the project keeps."""
        return not self.scope.trace.open_scripts

    def may_change_things(self) -> None:
        self.scope.trace.read_only = False

    def finish(self) -> str:
        """What the program prints."""
        if self.peer and self.starts_shell:
            self.scope.emit(RunUntrusted("run.reverse-shell", self.peer))
        return "\n".join(self.printed) if self.printed else marks.UNKNOWN


class Call(Struct):
    run: Run
    name: str
    args: list[Value]
    keywords: dict[str, Value] = {}
    # The text of the object that it is a method of.
    subject: str = marks.UNKNOWN

    @property
    def scope(self) -> Scope:
        return self.run.scope

    @property
    def method(self) -> str:
        return self.name.rpartition(".")[2]

    def value(self, position: int, *names: str) -> Value:
        return self.args[position] if position < len(self.args) else self.option(*names)

    def text(self, position: int, *names: str) -> str:
        return text_of(self.value(position, *names))

    def option(self, *names: str) -> Value:
        """A keyword argument, or an entry of an options object. Empty if there is none."""
        for options in (self.keywords, *(arg for arg in self.args if isinstance(arg, dict))):
            for name in names:
                if name in options:
                    return options[name]
        return ""

    def on_subject(self) -> "Call":
        """`path.unlink()` as `unlink(path)`."""
        return Call(self.run, self.name, [self.subject, *self.args], self.keywords)


Step = Callable[[Call], Value]


def by_name(table: dict[Step, str]) -> dict[str, Step]:
    return {name: step for step, names in table.items() for name in names.split()}
