"""`sentinel log`."""

import os
import time
from contextlib import suppress
from enum import StrEnum
from itertools import chain
from typing import Annotated

import typer

from installers.cli import records, terminal
from installers.cli.common import JsonOption, locations, open_store
from installers.cli.filters import HostOption, SinceOption, start_time
from sentinel_core.errors import StoreError
from sentinel_core.locations import Locations
from sentinel_core.store import queries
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
    here: Annotated[bool, typer.Option("--here", help="Only this project, with its work trees.")] = False,
    exit_code: Annotated[
        bool, typer.Option("--exit-code", help="Exit with 1 if a matching row is a hold, or would have been.")
    ] = False,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Go on listing rows as they come.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List what Sentinel found, newest last, or show one record and what you can do about it."""
    places = locations()
    store = open_store(places)
    if id_prefix is not None:
        from installers.report import one_record

        one_record.show(queries.by_id(store, id_prefix), store, places, as_json)
        return
    wanted = queries.Filter(
        routine=everything,
        host=host.lower(),
        decision=(decision or "").upper(),
        rule=rule,
        conversation=conversation,
        since=start_time(since),
        project=_this_project(places) if here else "",
    )
    end = queries.last_position(store)
    start = queries.position_before_newest(store, wanted, limit)
    found = queries.records(store, wanted, start, end)
    first = next(found, None)
    if not as_json and (first or follow):
        records.print_header()
    if first:
        records.print_listing(chain([first], found), as_json, store)
    if follow:
        _follow(places, store, wanted, end, as_json)
    elif not as_json:
        terminal.note(_footnote(wanted, listed=first is not None, more=start > 0, recorded=end > 0))
    if exit_code and queries.has_objection(store, wanted):
        raise typer.Exit(1)


def _this_project(places: Locations) -> str:
    from sentinel_core.actions.analysis import analyse
    from sentinel_core.actions.workspace.worktrees import project_of
    from sentinel_core.operations import Bookkeeping

    return project_of(analyse(Bookkeeping(), os.getcwd(), str(places.home)).workspace)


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
                records.print_listing(list(queries.records(store, wanted, after, end)), as_json, store)
                position = end
