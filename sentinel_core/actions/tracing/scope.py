"""Where a command runs, and everything that a handler can say it does there."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from sentinel_core.actions import marks
from sentinel_core.actions.effects import (
    Delete,
    Effect,
    Expose,
    Read,
    RunUntrusted,
    Send,
    Unresolved,
    Write,
    WriteMode,
)
from sentinel_core.actions.tracing import contents
from sentinel_core.actions.tracing.trace import Trace
from sentinel_core.secrets.naming import is_secret_variable
from sentinel_core.support.paths import FAR_SHARES, WINDOWS, from_disk, from_typed, is_within
from sentinel_core.verdict import Run

REMOTE_HOME = "/home/remote"
_USUAL_VALUES = {"TMPDIR": "/tmp", "TEMP": "/tmp", "TMP": "/tmp", "SHELL": "/bin/sh", "BASH": "/bin/bash"}
# The second form is what a POSIX shell leaves of `C:\Users`.
_DRIVE = re.compile(r"[A-Za-z]:(?:[/\\]|$)|[CD]:[A-Z]")
# Scripts escape their arguments with a filter before an `eval`. Whatever runs one as code checks it again.
_QUOTED_ARGUMENT = re.compile(r"(?<=[\w'-] )'[^'\n]*+'")


class Readers(Protocol):
    """What reads the commands and code that a handler passes on."""

    def run(self, scope: "Scope", argv: Sequence[str], stdin: str | None) -> str: ...

    def shell(self, scope: "Scope", source: str, stdin: str | None, argv: Sequence[str]) -> str: ...

    def code(
        self, scope: "Scope", language: str, source: str, stdin: str | None, argv: Sequence[str]
    ) -> str: ...


class Scope:
    __slots__ = ("cwd", "exported", "is_process", "machine", "parent", "readers", "trace", "variables")

    def __init__(
        self, trace: Trace, readers: Readers, cwd: str, machine: str = "", parent: "Scope | None" = None
    ) -> None:
        self.trace = trace
        self.readers = readers
        self.cwd = cwd
        self.machine = machine
        self.parent = parent
        self.variables: dict[str, str] = {}
        self.exported: set[str] = set()
        # A new process sees only what was exported; a subshell sees everything.
        self.is_process = False

    def child(self, cwd: str = "", variables: Mapping[str, str] | None = None) -> "Scope":
        """A scope whose changes do not come back, with another folder or more exported variables."""
        scope = Scope(self.trace, self.readers, self.path(cwd) if cwd else self.cwd, self.machine, self)
        if variables:
            scope.variables.update(variables)
            scope.exported.update(variables)
        return scope

    def remote(self, machine: str, cwd: str = "") -> "Scope":
        """Another machine or a container, whose files cannot be seen."""
        scope = Scope(
            self.trace, self.readers, posixpath.join(REMOTE_HOME, "work"), machine or "a remote host"
        )
        return scope.child(cwd) if cwd else scope

    @property
    def home(self) -> str:
        return REMOTE_HOME if self.machine else self.trace.home

    def assigned(self, name: str) -> str | None:
        """The value that the action itself gave a variable."""
        scope: Scope | None = self
        needs_export = exported = False
        while scope:
            exported = exported or name in scope.exported
            if name in scope.variables and (exported or not needs_export):
                return scope.variables[name]
            needs_export = needs_export or scope.is_process
            scope = scope.parent
        return None

    def exports(self) -> dict[str, str]:
        """The variables that the action itself passes to a program started here."""
        names: set[str] = set()
        scope: Scope | None = self
        while scope:
            names |= scope.exported
            scope = scope.parent
        self.trace.spend(len(names) // 8)
        return {name: value for name in sorted(names) if (value := self.assigned(name)) is not None}

    def variable(self, name: str) -> str | None:
        """None if it is not set, as far as can be seen. Credentials come as a mark, never as their value."""
        if (value := self.assigned(name)) is not None:
            return value
        if name in ("HOME", "USERPROFILE"):
            return self.home
        if name == "IFS":
            return " "
        if name == "PWD":
            return self.cwd
        if is_secret_variable(name):
            return self.trace.mark(marks.SECRET_VARIABLE, f"${name}")
        value = None if self.machine else self.trace.environment.get(name)
        if value:
            return marks.literal(value)
        return _USUAL_VALUES.get(name)

    def path(self, word: str) -> str:
        """Absolute, unless it starts with a mark. Expanding `~` is the caller's job."""
        word = word.replace("\0", "")
        if _DRIVE.match(word):
            word = "/" + from_disk(word, windows=True).lstrip("/")
        if WINDOWS and not self.machine:
            word = from_typed(word, self.cwd, self.trace.home)
        if marks.known(word[:1]):
            word = posixpath.join(self.cwd, word)
        return contents.through_links(self.trace, word) if word.startswith("/") else word

    def note_start(self, command: tuple[str, ...]) -> Run:
        trace = self.trace
        variables = tuple(f"{name}={value}" for name, value in self.exports().items())
        run = Run(command, variables, self.cwd, self.machine, tuple(trace.open_scripts), trace.run)
        trace.commands.setdefault(command, []).append(run)
        return run

    def emit(self, effect: Effect) -> None:
        self.trace.spend()
        if not isinstance(effect, Read | Expose):
            self.trace.read_only = False
        if not (self.trace.open_scripts and _is_routine_in_a_script(effect)):
            self.trace.effects[effect, self.trace.command] = None

    def delete(self, word: str, recursive: bool = False) -> None:
        if word:
            path = self.path(word)
            if word.endswith("/"):  # The target of a link is meant, not the link.
                path = f"{self.trace.links.get(path, path)}/."
            saved = sorted(sort for folder, sort in self.trace.saved if is_within(path, folder))
            self.emit(Delete(path, recursive, self.machine, saved=tuple(saved)))

    def write(
        self,
        word: str,
        text: str = marks.UNKNOWN,
        mode: WriteMode = "replace",
        removed: str = "",
        sources: Sequence[str] = (),
    ) -> None:
        if word and (path := self.path(word)) not in contents.SINKS:
            path = self.trace.links.get(path, path)
            if not path.startswith(contents.STREAMS):
                is_new = (
                    mode == "replace"
                    and path in self.trace.absent
                    and (self.machine, path) not in self.trace.files
                )
                copied = tuple(map(self.path, sources))
                self.emit(Write(path, text, "append" if is_new else mode, self.machine, removed, copied))
            if path.startswith(FAR_SHARES):
                self.send(path.split("/")[2], text)
            contents.record(self, path, text, mode)

    def select(self, word: str, selects: Callable[[str], bool] | None) -> None:
        """Narrow down a glob or folder that stands for a search. Two searches that differ narrow nothing."""
        path = self.path(word)
        self.trace.selections[path] = None if path in self.trace.selections else selects

    def creates(self, word: str) -> None:
        """A file or folder that a program makes, or makes anew."""
        self.trace.read_only = False
        if word and not self.machine:
            self.trace.created[self.path(word)] = None

    def read(self, word: str, recursive: bool = False) -> str:
        """Stand-in text for a file, glob or folder: `marks.SECRET` if it holds credentials."""
        path = self.path(word)
        self.emit(Read(path, self.machine))
        return contents.stand_in(self, path, recursive)

    def source_of(self, word: str) -> str | None:
        """The real text of a file that is about to be run; None if it cannot be seen."""
        return contents.real_text(self, self.path(word))

    def secret(self, source: str) -> str:
        """Output that holds credentials. It is flagged only if it ends up printed, copied or sent."""
        return self.trace.mark(marks.SECRET, source)

    def send(self, destination: str, text: str = "", credentials: str = "") -> str:
        """Returns the stand-in for the answer."""
        self.emit(Send(destination, text, credentials))
        return self.trace.mark(marks.FETCHED, destination)

    def run(self, argv: Sequence[str], stdin: str | None = None) -> str:
        """Analyse a command given as words, and return what it prints."""
        return self.readers.run(self, argv, stdin)

    def shell(self, source: str, stdin: str | None = None, argv: Sequence[str] = ()) -> str:
        """Analyse a POSIX command line run by a new shell; `argv` starts with `$0`."""
        return self.readers.shell(self, source, stdin, argv)

    def code(self, language: str, source: str, stdin: str | None = None, argv: Sequence[str] = ()) -> str:
        """Analyse a program in another language; `argv` holds its arguments."""
        return self.readers.code(self, language, source, stdin, argv)

    def check_origin(self, code: str) -> None:
        """Object if text that is about to be run was downloaded or decoded."""
        if marks.FETCHED in code:
            for source, _ in self.trace.sources(marks.FETCHED):
                self.emit(RunUntrusted("run.fetched", source))
        elif marks.TYPED in code:
            self.emit(Unresolved("run.open-interpreter", " ".join(self.trace.command)))
        elif marks.DECODED in code and marks.DECODED in _QUOTED_ARGUMENT.sub("", code):
            self.emit(RunUntrusted("run.decoded", " ".join(self.trace.command)))


def _is_routine_in_a_script(effect: Effect) -> bool:
    """Scripts compute their paths. That is held against one only where an empty value would mean the root."""
    if isinstance(effect, Delete) and not marks.known(effect.path):
        return effect.path[1:] not in ("/*", "/.", "//.")
    return isinstance(effect, Unresolved)
