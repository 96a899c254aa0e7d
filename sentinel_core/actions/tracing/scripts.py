"""Reads a local script that is about to run."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Read, Unresolved
from sentinel_core.actions.tracing import contents
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.tracing.skimming import lines_that_matter
from sentinel_core.actions.tracing.trace import TooComplex
from sentinel_core.actions.workspace import disk
from sentinel_core.secrets.secret_files import is_secret_file
from sentinel_core.support.paths import is_within

# Past this many steps, a script is skimmed. The longest installers tried take under half of them.
_STEPS_FOR_A_SCRIPT = 25_000
# A short script that takes so many is no ordinary one, and is held.
_SHORTEST_SKIMMED = 8000
# In these places, a file longer than this is a bundle or a library, which counts as an installed program.
_LONGEST_OWN_SCRIPT = 100_000
_INSTALLED = ("/node_modules/", "-packages/", "/vendor/", "/.yarn/", "/.cache/", "/.local/share/")
_VERSION_MANAGERS = ("/.nvm/", "/opt/nvm/", "/share/nvm/", "/.rvm/", "/.sdkman/")
_BUILT = ("/dist/", "/build/", "/out/", "/.next/", "/.output/", "bundle", ".min.js", ".phar")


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
    if len(text) > _LONGEST_OWN_SCRIPT and _is_installed(path):
        trace.read_only = False
        return marks.derived_from(stdin or "")
    with reading(scope, path):
        return _run_or_skim(scope, text, run)


def _run_or_skim(scope: Scope, text: str, run: Callable[[str], str]) -> str:
    trace = scope.trace
    position = trace.command, trace.run, trace.absent, list(trace.open_scripts)
    # A shell that is stopped halfway through `source` could not go on with the commands after it.
    if len(text) < _SHORTEST_SKIMMED or trace.command[:1] in (("source",), (".",)):
        return run(text)
    with suppress(TooComplex), trace.allowance(_STEPS_FOR_A_SCRIPT):
        return run(text)
    trace.command, trace.run, trace.absent, trace.open_scripts = position
    trace.read_only = False
    return marks.derived_from(run(lines_that_matter(text)))


def _is_installed(path: str) -> bool:
    """A package's shell script is most often an installer, so it is read wherever it lies."""
    path = disk.real(path)
    if path.endswith("sh"):
        return any(part in path for part in _VERSION_MANAGERS)
    places = (*_INSTALLED, *_BUILT, *_VERSION_MANAGERS)
    return path.startswith(("/usr/", "/opt/", "/nix/")) or any(part in path for part in places)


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
    path = scope.path(word)
    is_too_large = not scope.machine and disk.size(path) > disk.MAX_FILE_BYTES
    if is_too_large and not _is_installed(path) and b"\0" not in disk.start_of(path, 512):
        # This is no unknown of a script's own making, so it counts inside one too.
        harm = Unresolved("run.too-complex", path, "is a script of more than 1 MiB, too large to be read")
        scope.trace.effects[harm, scope.trace.command] = None
    # A program that is not there yet, below where a download is unpacked, comes from that download.
    if any(is_within(path, folder) for folder in scope.trace.unpacked) and not disk.exists(path):
        scope.check_origin(marks.FETCHED)
