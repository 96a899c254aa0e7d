"""What the agent has had before its eyes in this conversation, and what its calls said they made.

Whose work a file holds is for the record of unsaved work to say.
"""

from collections.abc import Collection, Iterable

from sentinel_core.actions.weighing.record import NoRecord
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.places import lineage
from sentinel_core.store.conversation import Conversation

_MET, _MET_AS, _KNOWN_AS, _MADE_FROM, _BEGUN = "met", "met-as", "known-as", "made-from", "begun"


class Sightings:
    """Without a conversation, the agent has seen nothing."""

    def __init__(self, conversation: Conversation | None = None) -> None:
        self._conversation = conversation

    def note_met(self, file: str, whole: bool) -> None:
        """The agent has just read or written the file. With `whole`, it knows all that is in it."""
        version = _version(file)
        self._remember(_MET, file)
        self._remember(_MET_AS, version)
        if whole:
            self._remember(_KNOWN_AS, version)

    def note_made_from(self, file: str, copy: str) -> None:
        """A backup of the file, or a filtered version."""
        self._remember(_MADE_FROM, f"{file}\0{copy}")

    def note_begun(self, path: str) -> None:
        """A call names a path that is not there yet, in order to make it."""
        self._remember(_BEGUN, path)

    def knows(self, file: str) -> bool:
        return bool(self._recall(_KNOWN_AS, [_version(file)]))

    def has_changed_unseen(self, file: str) -> bool:
        return bool(self._recall(_MET, [file])) and not self._recall(_MET_AS, [_version(file)])

    def is_made_from(self, file: str, copy: str) -> bool:
        return bool(self._recall(_MADE_FROM, [f"{file}\0{copy}"]))

    def begun(self, paths: Collection[str]) -> set[str]:
        """Those that were begun, or lie in a folder that was. The user may have added to them since."""
        steps = self._recall(_BEGUN, {step for path in paths for step in lineage(path)})
        return {path for path in paths if not steps.isdisjoint(lineage(path))}

    def _remember(self, kind: str, value: str) -> None:
        if self._conversation:
            self._conversation.remember(kind, [value])

    def _recall(self, kind: str, values: Iterable[str]) -> set[str]:
        return set(self._conversation.recall(kind, values)) if self._conversation else set()


class ReplayedRecord(NoRecord):
    """A transcript does not show what happened between its calls, so what they began is the agent's."""

    def __init__(self, sightings: Sightings) -> None:
        self._sightings = sightings

    def agents_alone(self, files: Collection[str]) -> set[str]:
        return self._sightings.begun(files)


def _version(file: str) -> str:
    return f"{file}\0{disk.version(file)}"
