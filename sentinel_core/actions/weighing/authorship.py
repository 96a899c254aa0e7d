"""Which files the agent has made or looked at in this conversation."""

import itertools
import posixpath
from collections.abc import Iterable, Sequence

from sentinel_core.actions.workspace.disk import entries
from sentinel_core.store.conversation import Conversation

_MADE, _SEEN, _PRESENT, _HOLDS_USERS = "made", "seen", "present", "holds-user-files"
_MOST_LISTED = 300


class Authorship:
    """Without a conversation, only the present action counts."""

    def __init__(self, conversation: Conversation | None = None) -> None:
        self._conversation = conversation
        self._now: dict[str, set[str]] = {kind: set() for kind in (_MADE, _SEEN, _PRESENT, _HOLDS_USERS)}

    def note_made(self, path: str) -> None:
        self._now[_MADE].add(path)

    def note_seen(self, path: str) -> None:
        self._now[_SEEN].add(path)

    def note_moved_in(self, path: str) -> None:
        """The user's file is now here, so neither it nor a folder above it is the agent's alone."""
        self._now[_HOLDS_USERS].update(_lineage(path))

    def before_command(self, folder: str) -> None:
        """Note what the folder holds, so that `after_command` can tell what a program put there."""
        if present := _listing(folder):
            self._now[_PRESENT] |= present - self._recall(_PRESENT, present)

    def after_command(self, folder: str) -> None:
        present = _listing(folder)
        if folder in (known := self._recall(_PRESENT, present)):
            self._now[_MADE] |= present - known

    def made(self, paths: Sequence[str]) -> set[str]:
        """Those that the agent made, or that lie in a folder which it made."""
        lineages = {path: _lineage(path) for path in paths}
        made = self._recall(_MADE, {step for lineage in lineages.values() for step in lineage})
        if made:
            made -= self._recall(_HOLDS_USERS, made)
        return {path for path, lineage in lineages.items() if not made.isdisjoint(lineage)}

    def has_seen(self, path: str) -> bool:
        return bool(self._recall(_SEEN, {path}))

    def save(self) -> None:
        for kind, paths in self._now.items():
            if self._conversation and paths:
                self._conversation.remember(kind, paths)

    def _recall(self, kind: str, paths: Iterable[str]) -> set[str]:
        wanted = set(paths)
        earlier = self._conversation.recall(kind, wanted) if self._conversation and wanted else {}
        return (self._now[kind] & wanted) | set(earlier)


def _lineage(path: str) -> list[str]:
    steps = []
    while len(path) > 1:
        steps.append(path)
        path = posixpath.dirname(path)
    return steps


def _listing(folder: str) -> set[str]:
    """The folder and its entries; nothing if there are too many to keep."""
    found = {entry.path for entry in itertools.islice(entries(folder), _MOST_LISTED)}
    return {folder, *found} if len(found) < _MOST_LISTED else set()
