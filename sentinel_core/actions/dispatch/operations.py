"""The effects of each kind of operation."""

import posixpath

from sentinel_core import operations as ops
from sentinel_core.actions import marks
from sentinel_core.actions.dispatch.dialects import run_cell, run_command_line
from sentinel_core.actions.tracing.patches import apply_patch
from sentinel_core.actions.tracing.scope import Scope


def perform(scope: Scope, operation: ops.Operation) -> str:
    """Returns what the tool would show the agent."""

    def path(word: str) -> str:
        word = marks.literal(word).removeprefix("file://").removeprefix("@")
        for home in ("~", "$HOME", "${HOME}"):
            if f"{word}/".startswith(f"{home}/"):
                return scope.home + word[len(home) :]
        return word

    match operation:
        case ops.Shell(command, dialect, cwd):
            scope = scope.child(path(cwd))
            scope.trace.command_line = True
            scope.trace.open_input = marks.TYPED * operation.unwatched_input
            command = marks.literal(command)
            return run_command_line(scope, command) if dialect == "posix" else scope.code(dialect, command)
        case ops.Code(language, source):
            return run_cell(scope, language, marks.literal(source))
        case ops.ReadFiles(paths):
            return "".join(scope.read(path(word)) for word in paths)
        case ops.Search(paths, _, glob, shows_lines) if shows_lines:
            folders = [path(word) for word in paths or (".",)]
            named = [posixpath.join(folder, path(glob)) for folder in folders if glob.strip("*/")]
            return "".join(scope.read(word, recursive=True) for word in (*folders, *named))
        case ops.WriteFile(word, content):
            scope.write(path(word), marks.literal(content))
        case ops.EditFile(word, old_text, new_text):
            scope.write(path(word), marks.literal(new_text), "edit", marks.literal(old_text))
        case ops.DeleteFile(word):
            scope.delete(path(word), recursive=True)
        case ops.Patch(text):
            apply_patch(scope, marks.literal(text))
        case ops.Fetch(urls, query):
            local = [scope.read(path(url)) for url in urls if url.startswith("file://")]
            for url in urls or ("web search",):
                scope.send(marks.literal(url), marks.literal(query))
            return "".join(local)
        case ops.SendMessage(destination, text):
            scope.send(marks.literal(destination), marks.literal(text))
        case ops.Remember():
            scope.trace.read_only = False
        case ops.OtherTool():
            from sentinel_core.actions.dispatch import other_tools  # Late, for the cold start.

            return other_tools.call(scope, operation) or ""
    return ""
