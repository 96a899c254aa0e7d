"""`sentinel mode`."""

import time
from typing import Annotated

import typer

from installers.cli import terminal
from installers.cli.common import current_policy, locations, open_store
from installers.report import ranking
from installers.report.outcomes import interrupts
from sentinel_core.errors import StoreError
from sentinel_core.policy.schema import Mode
from sentinel_core.store import taint, tallies
from sentinel_core.store.database import Store

_WEEK_SECONDS = 7 * 86400
_MOST_RULES = 5


def command(
    mode: Annotated[
        Mode | None, typer.Argument(case_sensitive=False, metavar="MODE", help="The mode to switch to.")
    ] = None,
) -> None:
    """Show the mode, or switch it. Running agents follow at once."""
    places = locations()
    if mode is None:
        print(current_policy(places).mode)
        return
    from sentinel_core.policy.edit import set_values

    set_values(places.policy, {"mode": mode})
    if mode == "shadow":
        print("Shadow mode: Sentinel records and notifies, and stops nothing.")
        return
    print("Enforce mode: Sentinel now stops what it flags.")
    try:
        _print_last_week(open_store(places))
    except StoreError as error:  # The mode has changed all the same.
        terminal.note(f"What shadow mode found cannot be shown: {error}")


def _print_last_week(store: Store) -> None:
    rows = [row for row in tallies.alike(store, time.time() - _WEEK_SECONDS) if not row.enforced]
    events = terminal.counted(sum(row.count for row in rows), "event")
    stopped = sum(row.count for row in rows if interrupts(row.decision, row.stage))
    if not rows:
        print("Nothing was recorded in shadow last week. `sentinel replay` shows what to expect.")
    elif not stopped:
        print(f"In the last week in shadow, it would have stopped none of {events}.")
    else:
        print(f"In the last week in shadow, it would have stopped {stopped:,} of {events}:\n")
        terminal.print_table(
            ("WHY", "TIMES", "THE LATEST"),
            [
                (cause.name, cause.count, f"sentinel log {cause.latest_id[:8]}")
                for cause in ranking.ranked(rows)[:_MOST_RULES]
            ],
        )
        print("\n`sentinel report` suggests exceptions, and `sentinel mode shadow` goes back.")
    if tainted := taint.tainted(store):
        print(
            f"Changes are now held in {terminal.counted(len(tainted), 'tainted conversation')};"
            " `sentinel status` says how to clear a taint."
        )
