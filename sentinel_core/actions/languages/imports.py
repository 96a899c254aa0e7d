"""Finds the local files that a program imports. Installed libraries are known by name instead."""

import posixpath
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sentinel_core.actions import marks
from sentinel_core.actions.languages.values import Value
from sentinel_core.actions.tracing import scripts
from sentinel_core.actions.tracing.scope import Scope

# A whole application is not read for one command.
_MOST_MODULES = 40
_MOST_CHARACTERS = 150_000
_MOST_CALLS = 2000
_MAX_DEPTH = 8
_SCRIPT_ENDINGS = ("", ".js", ".ts", ".mjs", ".cjs", "/index.js", "/index.ts")


class Source(NamedTuple):
    path: str
    # None if it has been read already.
    text: str | None


class Imports:
    """The modules of one program."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        # What each file gives to those that import it.
        self.loaded: dict[str, Value] = {}
        self._left = _MOST_CHARACTERS
        # Of imported functions.
        self.calls_left = _MOST_CALLS
        # The program's own file has been noted last, unless it was typed in.
        trace = scope.trace
        latest = next(reversed(trace.executed), "")
        is_this_program = trace.executed.get(latest) == trace.command
        self.folder = posixpath.dirname(latest) if is_this_program else scope.cwd

    def first_of(self, paths: Iterable[str]) -> Source | None:
        scope = self.scope
        for path in paths:
            path = posixpath.normpath(path)
            if path in self.loaded:
                return Source(path, None)
            if len(self.loaded) >= _MOST_MODULES or len(scope.trace.open_scripts) >= _MAX_DEPTH:
                continue
            if marks.known(path) and (text := scope.source_of(path)) is not None:
                scripts.note_run(scope, path)
                scope.check_origin(text)
                if len(text) > self._left:
                    return None
                self._left -= len(text)
                return Source(path, text)
        return None

    def python_files(self, name: str, importer: str, *, is_standard: bool) -> Iterator[str]:
        """Only a file beside the program can take the place of a standard module."""
        relative = name.lstrip(".").replace(".", "/")
        if dots := len(name) - len(name.lstrip(".")):
            roots = [(posixpath.dirname(importer) or self.folder) + "/.." * (dots - 1)]
        elif is_standard:
            roots = [self.folder]
        else:
            # Scripts often add their parent, or `src`, to the path in ways that cannot be followed.
            added = filter(None, (self.scope.assigned("PYTHONPATH") or "").split(":"))
            cwd, near = self.scope.cwd, posixpath.dirname(importer) or self.folder
            roots = [self.folder, *map(self.scope.path, added), cwd, near, f"{self.folder}/..", f"{cwd}/src"]
        for root in dict.fromkeys(roots):
            if relative:
                yield f"{root}/{relative}.py"
            yield f"{root}/{relative}/__init__.py"

    def javascript_files(self, name: str, importer: str) -> Iterator[str]:
        if name.startswith(("./", "../", "/")):
            path = posixpath.join(posixpath.dirname(importer) or self.folder, name)
            yield from (path + ending for ending in _SCRIPT_ENDINGS)
            yield path.removesuffix(".js") + ".ts"
