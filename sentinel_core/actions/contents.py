"""What files hold, on disk and as the action has changed them so far."""

import os
import posixpath
import stat
from typing import TYPE_CHECKING

from sentinel_core.actions import marks
from sentinel_core.actions.effects import WriteMode
from sentinel_core.actions.secret_files import is_private, is_secret_file, is_secret_folder
from sentinel_core.actions.trace import Trace
from sentinel_core.actions.workspace.globs import is_glob, matches

if TYPE_CHECKING:
    from sentinel_core.actions.scope import Scope

__all__ = ["is_glob"]

SINKS = frozenset(
    ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/zero", "/dev/fd/1", "/dev/fd/2")
)
STDIN = ("-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")
STREAMS = "/dev/fd/"
MAX_FILE_BYTES = 2**20
_MAX_PATH = 4096


def through_links(trace: Trace, path: str) -> str:
    """Normalise, following the links that the action itself makes."""
    if len(path) > _MAX_PATH:
        path = path[:_MAX_PATH] + marks.UNKNOWN
    if "/.." in path and marks.known(path) and not trace.links:
        before, _, after = path.rpartition("/..")
        path = f"{os.path.realpath(before)}/..{after}" if after[:1] in ("", "/") else path
    path = "/" + posixpath.normpath(path).lstrip("/")
    head = path
    while trace.links and head != "/":
        if head in trace.links and (head != path or head.startswith(STREAMS)):
            return trace.links[head] + path[len(head) :]
        head = posixpath.dirname(head)
    return path


def new_stream(scope: "Scope", text: str) -> str:
    """A path that stands for a pipe holding this text."""
    path = f"{STREAMS}{1000 + len(scope.trace.files)}"
    scope.trace.files[scope.host, path] = text
    return path


def record(scope: "Scope", path: str, text: str, mode: WriteMode) -> None:
    if mode == "attributes":
        return
    trace, key = scope.trace, (scope.host, path)
    earlier = trace.files.get(key)
    if mode != "replace":
        text = (real_text(scope, path) or "") + text
        trace.spend(0, len(text))
    elif earlier and marks.SECRET in earlier:
        text += marks.SECRET  # The overwrite may sit in a branch that is not taken.
    trace.files[key] = text
    if (origins := marks.derived_from(text)) != marks.UNKNOWN:
        while path.count("/") > 1:
            path = posixpath.dirname(path)
            trace.folders[scope.host, path] = marks.derived_from(
                trace.folders.get((scope.host, path), ""), origins
            )


def stand_in(scope: "Scope", path: str, recursive: bool) -> str:
    trace = scope.trace
    path = trace.links.get(path, path)
    found = [path]
    if not scope.host and marks.known(path):
        if not is_glob(path):
            found = [path, os.path.realpath(path)] if os.path.islink(path) else found
        elif "**" not in path:
            found += matches(path) or ()
    for candidate in found:
        if is_secret_file(candidate) or (recursive and is_secret_folder(candidate)):
            if (scope.host, candidate) not in trace.files or os.path.lexists(candidate):
                return scope.secret(candidate)
    if any(is_private(candidate, scope.home, recursive) for candidate in found):
        trace.sources[marks.PRIVATE] = path
        return marks.PRIVATE
    made = trace.files.get((scope.host, path), "")
    return marks.derived_from(made, trace.folders.get((scope.host, path), "") if recursive else "")


def text_or_stand_in(scope: "Scope", word: str) -> str:
    """What `cat` would give, for a reader that may run it."""
    origins = scope.read(word)
    if origins in (marks.SECRET, marks.PRIVATE):
        return origins
    text = scope.source_of(word)
    return origins if text is None else text


def real_text(scope: "Scope", path: str) -> str | None:
    path = scope.trace.links.get(path, path)
    if (made := scope.trace.files.get((scope.host, path))) is not None:
        return made
    if scope.host or not marks.known(path) or path.startswith(("/dev/", "/proc/", "/sys/")):
        return None
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_FILE_BYTES:
            return None
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MAX_FILE_BYTES)
    except OSError:
        return None
    scope.trace.spend(1, len(text))
    return None if "\0" in text[:512] else marks.literal(text)
