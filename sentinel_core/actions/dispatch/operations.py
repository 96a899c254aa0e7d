"""The effects of each kind of operation."""

import posixpath
from collections.abc import Sequence

from sentinel_core import operations as ops
from sentinel_core.actions import marks
from sentinel_core.actions.dispatch.dialects import run_cell, run_command_line
from sentinel_core.actions.tracing.patches import apply_patch
from sentinel_core.actions.tracing.scope import Scope


def perform(scope: Scope, operation: ops.Operation) -> str:
    """Returns what the tool would show the agent."""
    match operation:
        case ops.Shell():
            return _shell(scope, operation)
        case ops.Code(language, source):
            return run_cell(scope, language, marks.literal(source))
        case ops.ReadFiles(paths):
            return "".join(scope.read(_path(scope, word)) for word in paths)
        case ops.Search(paths, _, glob, shows_lines) if shows_lines:
            return _search(scope, paths, glob)
        case ops.Fetch(urls, query):
            return _fetch(scope, urls, query)
        case ops.OtherTool():
            from sentinel_core.actions.dispatch import other_tools  # Late, for the cold start.

            return other_tools.call(scope, operation) or ""
    _change(scope, operation)
    return ""


def _change(scope: Scope, operation: ops.Operation) -> None:
    """The operations that show the agent nothing."""
    match operation:
        case ops.WriteFile(word, content):
            scope.write(_path(scope, word), marks.literal(content))
        case ops.EditFile(word, old_text, new_text):
            scope.write(_path(scope, word), marks.literal(new_text), "edit", marks.literal(old_text))
        case ops.DeleteFile(word):
            scope.delete(_path(scope, word), recursive=True)
        case ops.Patch(text):
            apply_patch(scope, marks.literal(text))
        case ops.SendMessage(destination, text):
            scope.send(marks.literal(destination), marks.literal(text))
        case ops.Remember():
            scope.trace.read_only = False


def _shell(scope: Scope, shell: ops.Shell) -> str:
    scope = scope.child(_path(scope, shell.cwd))
    scope.trace.command_line = True
    scope.trace.open_input = marks.TYPED if shell.unwatched_input else ""
    command = marks.literal(shell.command)
    if shell.dialect == "posix":
        return run_command_line(scope, command)
    return scope.code(shell.dialect, command)


def _search(scope: Scope, paths: Sequence[str], glob: str) -> str:
    searched = [_path(scope, word) for word in paths or (".",)]
    if glob.strip("*/"):
        searched += [posixpath.join(folder, _path(scope, glob)) for folder in searched]
    return "".join(scope.read(path, recursive=True) for path in searched)


def _fetch(scope: Scope, urls: Sequence[str], query: str) -> str:
    local = [scope.read(_path(scope, url)) for url in urls if url.startswith("file://")]
    for url in urls or ("web search",):
        scope.send(marks.literal(url), marks.literal(query))
    return "".join(local)


def _path(scope: Scope, word: str) -> str:
    """Tools take the spellings of a path that a shell, a browser or a prompt would."""
    word = marks.literal(word).removeprefix("file://").removeprefix("@")
    for home in ("~", "$HOME", "${HOME}"):
        if f"{word}/".startswith(f"{home}/"):
            return scope.home + word[len(home) :]
    return word
