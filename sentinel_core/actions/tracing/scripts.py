"""Reads a local script that is about to run."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Read
from sentinel_core.actions.tracing import contents
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk
from sentinel_core.secrets.secret_files import is_secret_file
from sentinel_core.support.paths import is_within


@contextmanager
def reading(scope: Scope, name: str) -> Iterator[None]:
    """While a script from disk is followed, whose unknowns are its author's business."""
    scope.trace.open_scripts.append(name)
    yield
    scope.trace.open_scripts.pop()


def follow(scope: Scope, word: str, stdin: str | None, run: Callable[[str], str]) -> str:
    """Pass the script's text to `run`, and return what it prints."""
    if word in contents.STDIN:
        return run(stdin or marks.UNKNOWN)
    trace, path = scope.trace, scope.path(word)
    if path in trace.open_scripts:
        return marks.UNKNOWN
    note_run(scope, word)
    written_here = (scope.machine, trace.links.get(path, path)) in trace.files
    if is_secret_file(path) and not written_here:
        scope.emit(Read(path, scope.machine))  # Loading credentials into variables shows nothing.
        return ""
    if (text := scope.source_of(word)) is None:
        _check_unseen(scope, word)
        trace.read_only = False
        return marks.derived_from(stdin or "")
    if written_here:
        return run(text)
    with reading(scope, path):
        return run(text)


def run_by_first_line(scope: Scope, word: str, args: Sequence[str], stdin: str | None) -> str | None:
    """Run `./script` as its `#!` line says. None if it is no script that can be seen."""
    note_run(scope, word)
    if (text := scope.source_of(word)) is None:
        _check_unseen(scope, word)
        return None
    first = text[:256].partition("\n")[0]
    interpreter = first[2:].split() if first.startswith("#!") else []
    if interpreter and scope.path(interpreter[0]) == scope.path(word):
        return None
    return scope.run([*(interpreter or ["sh"]), word, *args], stdin)


def note_run(scope: Scope, word: str) -> None:
    if not scope.machine and marks.known(path := scope.path(word)):
        scope.trace.executed.setdefault(scope.trace.links.get(path, path), scope.trace.command)


def _check_unseen(scope: Scope, word: str) -> None:
    """A program that is not there yet, below where a download is unpacked, comes from that download."""
    path = scope.path(word)
    if any(is_within(path, folder) for folder in scope.trace.unpacked) and not disk.exists(path):
        scope.check_origin(marks.FETCHED)
