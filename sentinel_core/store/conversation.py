"""What Sentinel remembers about one conversation."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from sentinel_core.store import taint
from sentinel_core.store.database import Store
from sentinel_core.store.digests import DigestTable
from sentinel_core.store.taint import Taint
from sentinel_core.support.lazy import cached_property

TEXT_SECONDS = 24 * 3600
_GOAL_PROMPTS = 4
_GOAL_BYTES = 4096

# Labels by digest, by kind.
Digests = dict[str, dict[bytes, str]]


class Conversation:
    """Reads on demand and holds changes until `save`. With an empty reference nothing is kept."""

    def __init__(self, store: Store, ref: str, harness: str = "") -> None:
        self.store = store
        self.ref = ref
        self.harness = harness
        self._new_notes: dict[str, Any] = {}
        self._new_digests: Digests = {}

    @cached_property
    def taint(self) -> Taint | None:
        """The gravest injection that it has met."""
        return next(iter(taint.of(self.store, self.ref)), None)

    @property
    def goal(self) -> list[str]:
        """The user's last few prompts, redacted, oldest first; blank where the words are not kept."""
        return [prompt for when, prompt in self._dated_prompts()]

    def add_prompt(self, redacted: str) -> None:
        """A prompt too long to keep makes the goal unknown, since a cut one could mislead."""
        fits = len(redacted.encode(errors="replace")) <= _GOAL_BYTES
        self.set_note(
            "goal", [*self._dated_prompts(), (time.time(), redacted)][-_GOAL_PROMPTS:] if fits else None
        )

    def note(self, name: str) -> Any:
        """A JSON value from `set_note`; None once it is a day old."""
        if name in self._new_notes:
            return self._new_notes[name]
        rows = self.store.query(
            "SELECT value FROM notes WHERE ref = ? AND name = ? AND time > ?",
            (self.ref, name, time.time() - TEXT_SECONDS),
        )
        return json.loads(rows[0][0]) if rows else None

    def set_note(self, name: str, value: Any) -> None:
        """Stored in clear, so redact any text first."""
        self._new_notes[name] = value

    def remember(self, kind: str, values: Iterable[str], label: str = "") -> None:
        """Keep keyed hashes of the values for the life of the conversation. The label is stored in clear."""
        self._new_digests.setdefault(kind, {}).update((self.store.digest(value), label) for value in values)

    def recall(self, kind: str, values: Iterable[str]) -> dict[str, str]:
        """Those of the values that were remembered, each with its label."""
        wanted = {self.store.digest(value): value for value in values}
        unsaved = self._new_digests.get(kind, {})
        labels = {digest: unsaved[digest] for digest in wanted if digest in unsaved}
        labels.update(self._saved.among(self.ref, kind, list(wanted)))
        return {value: labels[digest] for digest, value in wanted.items() if digest in labels}

    def remembers_any(self, kind: str) -> bool:
        return bool(self._new_digests.get(kind)) or self._saved.has_any(self.ref, kind)

    def digests(self, kind: str) -> dict[bytes, str]:
        """Every digest of one kind with its label, to compare with `store.digest`."""
        return {**self._saved.of_kind(self.ref, kind), **self._new_digests.get(kind, {})}

    @property
    def has_news(self) -> bool:
        return bool(self._new_notes) or any(self._new_digests.values())

    @cached_property
    def _saved(self) -> DigestTable:
        self.store.digests.refresh()
        return self.store.digests

    @contextmanager
    def setting_aside(self) -> Iterator[Digests]:
        """What is remembered inside the block goes to the yielded table instead, for a later `adopt`."""
        kept, self._new_digests = self._new_digests, {}
        aside = self._new_digests
        try:
            yield aside
        finally:
            self._new_digests = kept

    def adopt(self, aside: Digests) -> None:
        for kind, digests in aside.items():
            self._new_digests.setdefault(kind, {}).update(digests)

    def save(self, connection: sqlite3.Connection) -> None:
        if not self.ref:
            return
        now = time.time()
        connection.execute(
            "INSERT INTO conversations (ref, harness, last_seen) VALUES (?, ?, ?)"
            " ON CONFLICT (ref) DO UPDATE SET last_seen = excluded.last_seen",
            (self.ref, self.harness, now),
        )
        for name, value in self._new_notes.items():
            connection.execute(
                "REPLACE INTO notes VALUES (?, ?, ?, ?)", (self.ref, name, json.dumps(value), now)
            )
        for kind, digests in self._new_digests.items():
            self.store.digests.add(connection, self.ref, kind, digests)

    def _dated_prompts(self) -> list[tuple[float, str]]:
        oldest = time.time() - TEXT_SECONDS
        return [(when, prompt) for when, prompt in self.note("goal") or () if when > oldest]
