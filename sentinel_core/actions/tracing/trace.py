"""Everything that one analysis has found so far, and its limits."""

import itertools
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from sentinel_core.actions.effects import Discard, Effect
from sentinel_core.event import ALLOWANCE_SECONDS
from sentinel_core.protections import Protections
from sentinel_core.verdict import Run

MAX_DEPTH = 60
MAX_STEPS = 100_000
MAX_TEXT = 256 * 2**20
_MOST_SOURCES = 16


class TooComplex(Exception):
    """The action is past a limit of nesting or work. Its text names the limit."""


class Trace:
    def __init__(
        self,
        cwd: str,
        home: str,
        environment: Mapping[str, str],
        protections: Protections,
        deadline: float | None,
    ) -> None:
        self.cwd = cwd
        self.home = home
        self.environment = environment
        self.protections = protections
        # Each effect, in order, with the command that caused it.
        self.effects: dict[tuple[Effect, tuple[str, ...]], None] = {}
        # Each command, with every setting in which it is started.
        self.commands: dict[tuple[str, ...], list[Run]] = {}
        self.run: Run | None = None
        self.command: tuple[str, ...] = ()
        self.read_only = True
        # A client of a service is told to change something there.
        self.changes_service = False
        # The action is a command line, not a file tool or code.
        self.command_line = False
        # What a program gets when it reads an input that nothing is connected to.
        self.open_input = ""
        # What the action itself has put on disk, by machine and path: contents, and symbolic links' targets.
        self.files: dict[tuple[str, str], str] = {}
        self.links: dict[str, str] = {}
        # The origins of all that it has put below each folder.
        self.folders: dict[tuple[str, str], str] = {}
        # Folders that downloads were unpacked into.
        self.unpacked: set[str] = set()
        # The files on this machine that it runs or imports, each with the command that does so.
        self.executed: dict[str, tuple[str, ...]] = {}
        # Folders that it changes to.
        self.entered: dict[str, None] = {}
        # For a glob or folder that stands for a search: whether a file there is really selected.
        self.selections: dict[str, Callable[[str], bool] | None] = {}
        # Paths that the conditions around the present command show to be missing.
        self.absent: tuple[str, ...] = ()
        # Paths that it makes, if they do not exist yet.
        self.created: dict[str, None] = {}
        # Folders, each with a sort of file that the action has staged, committed or stashed there.
        self.saved: set[tuple[str, str]] = set()
        # What it has put into stashes that are still there, oldest first; None for one that it has applied.
        self.stashes: list[Discard | None] = []
        # The positions of the older stashes that it has popped or dropped.
        self.stashes_taken: list[int] = []
        # For each mark, where text with it has come from, and through which command.
        self._sources: dict[str, dict[str, tuple[str, ...]]] = {}
        # The commands whose output holds credentials, wherever it then goes.
        self.secret_printers: dict[tuple[str, ...], None] = {}
        # The shell variables that it sets, each with its last value.
        self.assigned: dict[str, str] = {}
        # Shell functions that it has exported, in the form that the shell reader parsed them.
        self.functions: dict[str, Any] = {}
        # Scripts being read, so that one that calls itself ends.
        self.open_scripts: list[str] = []
        # The command lines and inline code that the action itself spells out.
        self.typed: list[str] = []
        self.depth = 0
        self._steps = 0
        self._most_steps = MAX_STEPS
        self._text = 0
        # The `time.monotonic()` by which the whole case is due.
        self.deadline = deadline or time.monotonic() + ALLOWANCE_SECONDS

    def mark(self, mark: str, source: str) -> str:
        self._sources.setdefault(mark, {})[source] = self.command
        return mark

    def sources(self, mark: str) -> list[tuple[str, tuple[str, ...]]]:
        """The latest first. Which of them reached a given place is not tracked, so all count."""
        return list(
            itertools.islice(reversed(self._sources.get(mark, {"": self.command}).items()), _MOST_SOURCES)
        )

    def spend(self, steps: int = 1, text: int = 0) -> None:
        self._steps += steps
        self._text += text
        if steps and self._steps > self._most_steps:
            raise TooComplex(f"it takes more than {MAX_STEPS:,} steps to follow")
        if time.monotonic() > self.deadline:
            raise TooComplex("it takes too long to follow")
        if text and self._text > MAX_TEXT:
            raise TooComplex("it holds or expands to more than can be read")

    @contextmanager
    def allowance(self, steps: int) -> Iterator[None]:
        """A lower limit for one part, which leaves steps over for reading that part another way."""
        outer, self._most_steps = self._most_steps, min(self._most_steps, self._steps + steps)
        try:
            yield
        finally:
            self._most_steps = outer

    def __enter__(self) -> None:
        """One level of nesting."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooComplex(f"it is nested more than {MAX_DEPTH} levels deep")

    def __exit__(self, *_: object) -> None:
        self.depth -= 1
