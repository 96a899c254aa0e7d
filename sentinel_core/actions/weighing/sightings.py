"""What the agent has had before its eyes in this conversation, and what its calls said they made.

Whose work a file holds is for the record of unsaved work to say.
"""

import re
from collections.abc import Collection, Iterable
from functools import reduce
from operator import and_

from sentinel_core.actions.weighing.record import NoRecord
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.places import lineage
from sentinel_core.store.conversation import Conversation

_MET, _MET_AS, _KNOWN_AS, _MADE_FROM, _BEGUN = "met", "met-as", "known-as", "made-from", "begun"
# What reading tools, `cat -n` and `grep -n` put before a line.
_LINE_NUMBER = re.compile(r"^(?:[^\s:]{1,300}:)? *\d+(?:[\t→|:]|\. )", re.MULTILINE)
# A part that is smaller than this share of its file is a glance, and is not worth reading the file for.
_SMALLEST_SHARE = 1 / 20
_MOST_LINES = 10_000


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

    def note_shown(self, file: str, shown: str) -> None:
        """The agent has just read a part of the file. The parts of one version add up."""
        if not self._conversation or len(shown) < disk.size(file) * _SMALLEST_SHARE:
            return
        lines = list(filter(None, _stripped_lines(disk.text_on_disk(file) or "")))
        if not 0 < len(lines) <= _MOST_LINES:
            return
        seen = {*_stripped_lines(shown), *_stripped_lines(_LINE_NUMBER.sub("", shown))}
        # A bit for each line that it left out. Each part has a row of its own, since reads run in parallel.
        left_out = hex(int("".join(["0" if line in seen else "1" for line in lines]), 2))
        self._conversation.remember(_parts_of(file, self._conversation), [left_out], label=left_out)

    def note_made_from(self, file: str, copy: str) -> None:
        """A backup of the file, or a filtered version."""
        self._remember(_MADE_FROM, f"{file}\0{copy}")

    def note_begun(self, path: str) -> None:
        """A call names a path that is not there yet, in order to make it."""
        self._remember(_BEGUN, path)

    def knows(self, file: str) -> bool:
        return bool(self._recall(_KNOWN_AS, [_version(file)])) or self._parts_add_up(file)

    def has_changed_unseen(self, file: str) -> bool:
        return bool(self._recall(_MET, [file])) and not self._recall(_MET_AS, [_version(file)])

    def is_made_from(self, file: str, copy: str) -> bool:
        return bool(self._recall(_MADE_FROM, [f"{file}\0{copy}"]))

    def begun(self, paths: Collection[str]) -> set[str]:
        """Those that were begun, or lie in a folder that was. The user may have added to them since."""
        steps = self._recall(_BEGUN, {step for path in paths for step in lineage(path)})
        return {path for path in paths if not steps.isdisjoint(lineage(path))}

    def _parts_add_up(self, file: str) -> bool:
        if not self._conversation:
            return False
        parts = self._conversation.digests(_parts_of(file, self._conversation)).values()
        return bool(parts) and not reduce(and_, (int(left_out, 16) for left_out in parts))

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


def _parts_of(file: str, conversation: Conversation) -> str:
    """A kind is stored in clear, so it does not name the file."""
    return f"parts of {conversation.store.digest(_version(file))[:12].hex()}"


def _stripped_lines(text: str) -> Iterable[str]:
    return map(str.strip, text.splitlines())


def _version(file: str) -> str:
    return f"{file}\0{disk.version(file)}"
