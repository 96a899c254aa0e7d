"""Shows audit rows, for `log` and `outbox`."""

import json
import posixpath
from collections.abc import Iterable
from typing import Annotated

import msgspec
import typer

from installers.cli import terminal
from installers.report.outcomes import causes, outcome
from sentinel_core.store import retention, stories
from sentinel_core.store.audit import Record
from sentinel_core.store.database import Store
from sentinel_core.store.stories import Story
from sentinel_core.verdict import Decision

LimitOption = Annotated[int, typer.Option(min=1, max=100, metavar="N", help="At most this many incidents.")]

_COLUMNS = {"ID": 8, "TIME": 19, "AGENT": 8, "DECISION": 10, "MODE": 7, "OUTCOME": 9, "TOOL": 12, "WHY": 0}
_WIDTHS = list(_COLUMNS.values())


def as_json(record: Record, **more: object) -> str:
    return json.dumps(msgspec.to_builtins(record) | {"route": Decision(record.decision).route} | more)


def told(story: Story | None) -> dict[str, object]:
    """A story as JSON members. Never for the outbox, whose rows leave the machine."""
    if not story:
        return {}
    findings = [
        {name: getattr(each, name) for name in ("rule", "program", "operand", "stake")}
        for each in story.findings
    ]
    return {"project": story.project, "source": story.source, "findings": findings}


def print_header() -> None:
    print(terminal.bold(terminal.row(list(_COLUMNS), _WIDTHS)))


def print_listing(records: Iterable[Record], json_lines: bool, store: Store | None = None) -> None:
    """With the store, each finding's story too."""
    for record in records:
        story = stories.of(store, record.id) if store and record.reason_codes else None
        if json_lines:
            print(as_json(record, **told(story)))
            continue
        values = (
            record.id[:8],
            terminal.moment(record.time),
            record.harness or "-",
            outcome(record.decision, record.reason_codes),
            "enforce" if record.enforced else "shadow",
            record.outcome or "-",
            record.tool_name or f"({record.stage})",
            ", ".join(causes(record.rules, record.reason_codes)),
        )
        print(terminal.row(values, _WIDTHS))
        if story:
            print(
                terminal.row(
                    ("", f"{posixpath.basename(story.project)}: {story.summary or record.tool_name}"), _WIDTHS
                )
            )
        if record.details:
            print(terminal.row(("", record.details.partition("\n")[0]), _WIDTHS))


def note_dropped(store: Store) -> None:
    if dropped := retention.dropped_incidents(store):
        terminal.note(
            f"{terminal.counted(dropped, 'incident')} expired undelivered."
            " retention.incident_days and retention.rows set how many are kept."
        )
