"""`sentinel away`."""

import time
from collections import defaultdict
from typing import Annotated

import msgspec
import typer

from installers.cli import records, terminal
from installers.cli.common import JsonOption, current_policy, locations, open_store
from installers.cli.filters import duration
from sentinel_core.errors import SentinelError
from sentinel_core.store import approvals, away, queries, stories
from sentinel_core.store.audit import Record
from sentinel_core.store.database import Store

_LONGEST_SECONDS = 365 * 86400


def command(
    span: Annotated[
        str, typer.Argument(metavar="[DURATION]", help="Such as 45m, 8h or 2d. By default, until --back.")
    ] = "",
    back: Annotated[bool, typer.Option("--back", help="Ask again, and show what happened.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Deny what would be asked, with its safer way, so that no run waits for you."""
    places = locations()
    if back:
        if span:
            raise SentinelError("give either a duration or --back")
        _come_back(open_store(places), as_json)
        return
    seconds = duration(span) if span else None
    if span and not (seconds and seconds <= _LONGEST_SECONDS):
        raise SentinelError(f"{span!r} is no duration; give one such as 45m, 8h or 2d, of at most a year")
    places.make_state()
    absence = away.leave(open_store(places), time.time() + seconds if seconds else None)
    if as_json:
        print(msgspec.json.encode(absence).decode())
        return
    until = terminal.moment(absence.until)[:16] if absence.until else "`sentinel away --back`"
    print(f"Away until {until}: a held call is denied with its safer way, and no agent waits for an answer.")
    if current_policy(places).mode == "shadow":
        terminal.note("The mode is shadow, so nothing is held anyway, unless a project enforces.")


def _come_back(store: Store, as_json: bool) -> None:
    absence = away.latest(store)
    if not absence:
        terminal.note("You were not away. `sentinel log` lists recent findings.")
        return
    found = queries.records(store, queries.Filter(routine=False, since=absence.since))
    happened = [record for record in found if record.time <= (absence.until or record.time)]
    away.come_back(store)
    if as_json:
        records.print_listing(happened, json_lines=True, store=store)
        return
    print(f"Back. Since {terminal.moment(absence.since)[:16]}: {terminal.counted(len(happened), 'finding')}.")
    by_project: dict[str, list[Record]] = defaultdict(list)
    for record in happened:
        story = stories.of(store, record.id)
        by_project[story.project if story else "(project not kept)"].append(record)
    for project, its_records in sorted(by_project.items()):
        print(f"\n{terminal.bold(terminal.cell(project))}")
        records.print_listing(its_records, json_lines=False, store=store)
    if waiting := approvals.pending(store):
        print(
            f"\n{len(waiting)} can still be approved. `sentinel approve ID` also says how to resume that run."
        )
