"""What files hold, on disk and as the action has changed them so far."""

import posixpath
import re
from typing import TYPE_CHECKING

from sentinel_core.actions import marks
from sentinel_core.actions.effects import WriteMode
from sentinel_core.actions.tracing.trace import Trace
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.disk import text_on_disk
from sentinel_core.actions.workspace.globs import is_glob, matches
from sentinel_core.secrets.holdings import holds_secrets
from sentinel_core.secrets.secret_files import (
    is_aimed_at_secrets,
    is_harmless_after_all,
    is_private,
    is_secret_file,
    is_secret_folder,
)

if TYPE_CHECKING:
    from sentinel_core.actions.tracing.scope import Scope


SINKS = frozenset(
    ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/zero", "/dev/fd/1", "/dev/fd/2")
)
STDIN = ("-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")
STREAMS = "/dev/fd/"
_MAX_PATH = 1024
_DESCRIPTOR = re.compile(r"/proc/[^/]+/fd/([1-9]\d*)")


def through_links(trace: Trace, path: str) -> str:
    """Normalise, following the links that the action itself makes."""
    if len(path) > _MAX_PATH:
        path = path[:_MAX_PATH] + marks.UNKNOWN
    if "/.." in path and marks.known(path) and not trace.links:
        before, _, after = path.rpartition("/..")
        path = f"{disk.real(before)}/..{after}" if after[:1] in ("", "/") else path
    path = "/" + posixpath.normpath(path).lstrip("/")
    if descriptor := _DESCRIPTOR.fullmatch(path):
        path = STREAMS + descriptor[1]
    head = path
    while trace.links and head != "/":
        if head in trace.links and (head != path or head.startswith(STREAMS)):
            return trace.links[head] + path[len(head) :]
        head = posixpath.dirname(head)
    return path


def new_stream(scope: "Scope", text: str) -> str:
    """A path that stands for a pipe holding this text."""
    path = f"{STREAMS}{1000 + len(scope.trace.files)}"
    scope.trace.files[scope.machine, path] = text
    return path


def record(scope: "Scope", path: str, text: str, mode: WriteMode) -> None:
    if mode == "attributes":
        return
    trace, key = scope.trace, (scope.machine, path)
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
            trace.folders[scope.machine, path] = marks.derived_from(
                trace.folders.get((scope.machine, path), ""), origins
            )


def stand_in(scope: "Scope", path: str, recursive: bool) -> str:
    trace = scope.trace
    path = trace.links.get(path, path)
    found = [path]
    if not scope.machine and marks.known(path):
        if not is_glob(path):
            found = [path, disk.real(path)] if disk.is_link(path) else found
        elif "**" not in path:
            found += matches(path) or ()
    for candidate in found:
        if _holds_credentials(scope, candidate, recursive):
            return scope.secret(candidate)
    if path.endswith("/evaluator.lock"):
        return marks.EVALUATOR
    if any(is_private(candidate, scope.home, recursive) for candidate in found):
        return trace.mark(marks.PRIVATE, path)
    made = trace.files.get((scope.machine, path), "")
    return marks.derived_from(made, trace.folders.get((scope.machine, path), "") if recursive else "")


def _holds_credentials(scope: "Scope", path: str, recursive: bool) -> bool:
    if ((recursive or path.endswith("*")) and is_secret_folder(path)) or (
        is_glob(path) and is_aimed_at_secrets(path)
    ):
        return True
    if not (is_secret_file(path) if scope.machine else holds_secrets(path)) or disk.is_folder(path):
        return False
    if not disk.exists(path):
        # Made by this action, or more likely a folder of source code than a file of that name.
        source_folder = (
            recursive and "/." not in path and "." not in posixpath.basename(path) and "/id_" not in path
        )
        return (scope.machine, path) not in scope.trace.files and not source_folder
    return scope.machine != "" or not is_harmless_after_all(path, scope.home, text_on_disk)


def text_or_stand_in(scope: "Scope", word: str) -> str:
    """What `cat` would give, for a reader that may run it."""
    origins = scope.read(word)
    if origins in (marks.SECRET, marks.PRIVATE, marks.EVALUATOR):
        return origins
    text = scope.source_of(word)
    return origins if text is None else text


def real_text(scope: "Scope", path: str) -> str | None:
    path = scope.trace.links.get(path, path)
    if (made := scope.trace.files.get((scope.machine, path))) is not None:
        return made
    text = None if scope.machine or not marks.known(path) else text_on_disk(path)
    scope.trace.spend(1, len(text or ""))
    return text
