"""Shows audit rows, for `log` and `outbox`."""

import json
from collections.abc import Iterable

import msgspec

from installers.cli import terminal
from installers.report.outcomes import causes, outcome
from sentinel_core.store.audit import Record
from sentinel_core.verdict import Decision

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
