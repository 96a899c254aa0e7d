"""Finds a logged call again, in the host's own transcript. Sentinel itself stores no whole command."""

import os
from contextlib import suppress
from pathlib import Path

from harnesses import registry
from sentinel_core.checks.case import Case
from sentinel_core.errors import SentinelError
from sentinel_core.evaluation.pairing import input_key
from sentinel_core.event import MAX_NAME_LENGTH, Context, Event, Turn
from sentinel_core.locations import Locations
from sentinel_core.operations import Shell
from sentinel_core.policy.schema import Policy
from sentinel_core.protections import Protections
from sentinel_core.store.audit import Record
from sentinel_core.store.database import Store
from sentinel_core.store.stories import Story
from sentinel_core.support.paths import to_disk


class Recalled:
    """One row of the log, with the means to read and scrub its call as the hook did."""

    def __init__(self, record: Record, story: Story, store: Store, locations: Locations) -> None:
        self.record = record
        self.story = story
        self._store = store
        self._locations = locations

    def from_transcript(self) -> Case | None:
        if not self.story.transcript or self.record.stage not in ("tool_before", "tool_after"):
            return None
        with suppress(OSError, SentinelError):
            for path in _with_subagents(self.story.transcript):
                with path.open("rb") as lines:
                    for turn in registry.load(self.record.harness).turns(lines):
                        if self._is_the_call(turn):
                            return self._case(turn)
        return None

    def as_command(self, command: str) -> Case:
        return self._case(Turn("tool_call", "", "shell", {}, Shell(command)))

    def _is_the_call(self, turn: Turn) -> bool:
        if turn.role != "tool_call" or turn.operation is None:
            return False
        return input_key(self._store, turn.tool_name, turn.operation).hex() == self.story.input_key

    def _case(self, turn: Turn) -> Case:
        record = self.record
        name = turn.tool_name[:MAX_NAME_LENGTH]
        event = Event("tool_before", "agent", record.harness, "", record.session_id, name, turn.tool_input)
        context = Context(to_disk(self.story.cwd), os.environ, turn.operation)
        return Case(event, context, Policy(), self._store, self._locations, Protections())


def _with_subagents(transcript: str) -> list[Path]:
    """A subagent's calls may be in a folder named after the conversation's file."""
    main = Path(transcript)
    return [path for path in (main, *main.with_suffix("").glob("*/*.jsonl")) if path.is_file()]
