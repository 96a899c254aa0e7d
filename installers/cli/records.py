"""Shows audit rows, for `log` and `outbox`."""

import json
from collections.abc import Iterable
from typing import Annotated

import msgspec
import typer

from installers.cli import terminal
from installers.report.outcomes import causes, outcome
from sentinel_core.store import retention
from sentinel_core.store.audit import Record
from sentinel_core.store.database import Store
from sentinel_core.verdict import Decision

LimitOption = Annotated[int, typer.Option(min=1, max=100, metavar="N", help="At most this many incidents.")]

_COLUMNS = {"ID": 8, "TIME": 19, "AGENT": 8, "DECISION": 10, "MODE": 7, "TOOL": 12, "WHY": 0}
_WIDTHS = list(_COLUMNS.values())


def as_json(record: Record, **more: object) -> str:
    return json.dumps(msgspec.to_builtins(record) | {"route": Decision(record.decision).route} | more)


def print_header() -> None:
    print(terminal.bold(terminal.row(list(_COLUMNS), _WIDTHS)))


def print_listing(records: Iterable[Record], json_lines: bool) -> None:
    for record in records:
        if json_lines:
            print(as_json(record))
            continue
        values = (
            record.id[:8],
            terminal.moment(record.time),
            record.harness or "-",
            outcome(record.decision, record.reason_codes),
            "enforce" if record.enforced else "shadow",
            record.tool_name or f"({record.stage})",
            ", ".join(causes(record.rules, record.reason_codes)),
        )
        print(terminal.row(values, _WIDTHS))
        if record.details:
            print(terminal.row(("", record.details.partition("\n")[0]), _WIDTHS))


def note_dropped(store: Store) -> None:
    if dropped := retention.dropped_incidents(store):
        terminal.note(
            f"{terminal.counted(dropped, 'incident')} expired undelivered."
            " retention.incident_days and retention.rows set how many are kept."
        )
