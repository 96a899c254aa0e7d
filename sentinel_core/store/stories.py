"""What a finding was about: enough to decide on it later, without the whole command."""

import sqlite3
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from sentinel_core.store.database import Store


class Told(Struct, frozen=True, omit_defaults=True):
    """One finding. All text is scrubbed."""

    rule: str
    # With its subcommand: `git reset`.
    program: str = ""
    operand: str = ""
    stake: str = ""
    # Of the command that the user saw, scrubbed, by which it is recognised if it is found again.
    command_hash: str = ""
    # That command has no secret and no unknown word, so the hash can stand for it.
    is_exact: bool = False
    taints: bool = False


class Story(Struct, frozen=True, omit_defaults=True):
    # The main work tree, or else the working folder.
    project: str
    cwd: str
    findings: tuple[Told, ...]
    # Of a text: the file, page or program that it came from.
    source: str = ""
    transcript: str = ""
    # A keyed hash of the tool and its input, by which the call is found in the transcript.
    input_key: str = ""

    @property
    def summary(self) -> str:
        """Such as "git reset: would discard uncommitted edits in 1 file (a.py)"."""
        if losses := [told.stake for told in self.findings if told.rule == "undo.loss"]:
            return f"files of yours: {losses[0]}"
        return self.source or "; ".join(dict.fromkeys(self._line(told) for told in self.findings[:3]))

    def _line(self, told: Told) -> str:
        operand = "" if told.operand == self.project else told.operand.removeprefix(f"{self.project}/")
        program = "" if operand.startswith(told.program) else told.program
        return ": ".join(filter(None, (program, operand, told.stake)))


def add(connection: sqlite3.Connection, event_id: str, story: Story) -> None:
    row = (event_id, story.project, msgspec.json.encode(story).decode())
    connection.execute("INSERT INTO stories VALUES (?, ?, ?)", row)


def of(store: Store, event_id: str) -> Story | None:
    rows = store.query("SELECT body FROM stories WHERE event_id = ?", (event_id,))
    return msgspec.json.decode(rows[0][0], type=Story) if rows else None


def of_yeses(store: Store, since: float, host: str = "") -> Iterator[tuple[str, Story]]:
    """Each hold that the user approved, by id, oldest first."""
    rows = store.query(
        "SELECT id, body FROM events JOIN stories ON event_id = id"
        " WHERE outcome = 'approved' AND time >= ? AND ? IN ('', harness) ORDER BY seq",
        (since, host),
    )
    return ((event_id, msgspec.json.decode(body, type=Story)) for event_id, body in rows)
