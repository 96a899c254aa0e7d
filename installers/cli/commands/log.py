"""`sentinel log`."""

import time
from contextlib import suppress
from enum import StrEnum
from itertools import chain
from typing import Annotated

import typer

from installers.cli import records, terminal
from installers.cli.common import JsonOption, ago, locations, open_store
from installers.cli.filters import HostOption, SinceOption, start_time
from installers.report import remedies
from installers.report.outcomes import outcome
from sentinel_core.errors import StoreError
from sentinel_core.locations import Locations
from sentinel_core.store import queries
from sentinel_core.store.audit import Record
from sentinel_core.store.database import Store

_POLL_SECONDS = 0.25


class DecisionName(StrEnum):
    defer = "defer"
    review = "review"
    quarantine = "quarantine"
    block = "block"


def command(
    id_prefix: Annotated[
        str | None, typer.Argument(metavar="ID", help="Show this record in full. Its start is enough.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Also list what passed with no finding.")] = False,
    limit: Annotated[
        int, typer.Option("--limit", "-n", min=0, max=10**9, metavar="N", help="The most rows to list.")
    ] = 50,
    host: HostOption = "",
    decision: Annotated[
        DecisionName | None, typer.Option(case_sensitive=False, help="Only this decision.")
    ] = None,
    rule: Annotated[
        str, typer.Option("--rule", metavar="RULE", help="Only this rule or reason code; * is any text.")
    ] = "",
    conversation: Annotated[
        str, typer.Option(metavar="REF", help="Only this conversation. The start of its reference is enough.")
    ] = "",
    since: SinceOption = "",
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Go on listing rows as they come.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List what Sentinel found, newest last, or show one record and what you can do about it."""
    places = locations()
    store = open_store(places)
    if id_prefix is not None:
        _show(store, queries.by_id(store, id_prefix), as_json)
        return
    wanted = queries.Filter(
        routine=everything,
        host=host.lower(),
        decision=(decision or "").upper(),
        rule=rule,
        conversation=conversation,
        since=start_time(since),
    )
    end = queries.last_position(store)
    start = queries.position_before_newest(store, wanted, limit)
    found = queries.records(store, wanted, start, end)
    first = next(found, None)
    if not as_json and (first or follow):
        records.print_header()
    if first:
        records.print_listing(chain([first], found), as_json)
    if follow:
        _follow(places, store, wanted, end, as_json)
    elif not as_json:
        terminal.note(_footnote(wanted, listed=first is not None, more=start > 0, recorded=end > 0))


def _footnote(wanted: queries.Filter, *, listed: bool, more: bool, recorded: bool) -> str:
    if listed or more:
        older = " There are older rows: raise --limit." if more else ""
        return f"`sentinel log ID` explains a row and says how to overrule it.{older}"
    if not recorded:
        return "Nothing is recorded yet. `sentinel status` shows whether an agent is guarded."
    if wanted == queries.Filter(routine=False):
        return "Nothing was flagged. `sentinel log --all` lists what passed."
    return "No row matches."


def _follow(places: Locations, store: Store, wanted: queries.Filter, position: int, as_json: bool) -> None:
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(_POLL_SECONDS)
            if store.path is None:  # No hook had run when this started.
                store = open_store(places)
            with suppress(StoreError):  # Locked for now: the rows are listed on a later round.
                store.make_sure()
                end = queries.last_position(store)
                after = position if position <= end else 0  # The database was started afresh.
                records.print_listing(list(queries.records(store, wanted, after, end)), as_json)
                position = end


def _show(store: Store, record: Record, as_json: bool) -> None:
    states = queries.judge_states(store, record.id)
    held = remedies.held_action(store, record)
    steps = remedies.for_record(store, record, held)
    if as_json:
        print(records.as_json(record, judge_states=states, commands={s.label: s.command for s in steps}))
        return
    action, _, reason = (f"{held.action}\n{held.reason}" if held else record.details).partition("\n")
    if record.reason_codes and not action:
        action = "not stored; `sentinel config set log_details true` stores it, redacted, from now on"
    fields = {
        "Id": [record.id],
        "When": [f"{terminal.moment(record.time)} ({ago(record.time)})"],
        "Decision": [f"{outcome(record.decision, record.reason_codes)}: {_consequence(record)}"],
        "Agent": [", ".join(filter(None, (record.harness, record.stage, record.tool_name)))],
        "Conversation": [record.session_ref[:8]],
        "Action": [action],
        "Reason": [reason, record.message],
        "Rules": [", ".join(record.rules)],
        "Reason codes": [", ".join(record.reason_codes)],
        "Judge": [", ".join(f"{name} {value:.2f}" for name, value in record.probabilities.items())],
        "Sent to Jev": states,
        "Took": [f"{record.duration_ms:.1f} ms"],
    }
    terminal.print_fields(fields)
    for step in steps:
        print(f"\n{terminal.cell(step.explanation)}")
        if step.command:
            print(f"  {terminal.bold(terminal.cell(step.command))}")


def _consequence(record: Record) -> str:
    if outcome(record.decision, record.reason_codes) == "RELEASED":
        return "you approved it"
    if record.decision == "DEFER":
        return "let through with a warning" if record.reason_codes else "nothing was found"
    if record.stage == "reply":
        return "a reply is reported to you, never stopped"
    return "enforced" if record.enforced else "shadow mode, so nothing was stopped"
