"""Which files the agent has made or looked at in this conversation."""

import posixpath
from collections.abc import Iterable, Sequence

from sentinel_core.store.conversation import Conversation

_MADE, _SEEN, _HOLDS_USERS = "made", "seen", "holds-user-files"


class Authorship:
    """Without a conversation, only the present action counts."""

    def __init__(self, conversation: Conversation | None = None) -> None:
        self._conversation = conversation
        self._now: dict[str, set[str]] = {_MADE: set(), _SEEN: set(), _HOLDS_USERS: set()}

    def note_made(self, path: str) -> None:
        self._now[_MADE].add(path)

    def note_seen(self, path: str) -> None:
        self._now[_SEEN].add(path)

    def note_moved_in(self, path: str) -> None:
        """The user's file is now here, so neither it nor a folder above it is the agent's alone."""
        self._now[_HOLDS_USERS].update(_lineage(path))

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
