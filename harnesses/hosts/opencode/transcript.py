"""Reads what `opencode export` prints. OpenCode itself keeps its conversations in a database."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from harnesses.command_hooks.transcripts import Classifier, Row, documents
from harnesses.hosts.opencode import v1
from harnesses.reading.members import objects, optional, text
from sentinel_core.event import Turn

# How the errors of calls that never ran begin.
_NOT_RUN = ("The user rejected permission", "The user has specified a rule", "The user dismissed")


def turns(lines: Iterable[bytes], classify: Classifier) -> Iterator[Turn]:
    for export in documents(lines):
        for message in objects(export, "messages"):
            milliseconds = optional(message, "info.time.created", int)
            for turn in _turns_of(message):
                yield replace(
                    turn,
                    operation=classify(turn.tool_name, turn.tool_input) if turn.tool_name else None,
                    time=milliseconds / 1000 if milliseconds else None,
                    cwd=text(message, "info.path.cwd") or text(export, "info.directory"),
                    session_id=text(export, "info.id"),
                )


def _turns_of(message: Row) -> Iterator[Turn]:
    errors = (text(part, "state.error") for part in objects(message, "parts"))
    refusals = {error.strip("\n") for error in errors if error.removeprefix("Error: ").startswith(_NOT_RUN)}
    return (turn for turn in v1.turns_of(message) if turn.role != "tool_output" or turn.text not in refusals)
