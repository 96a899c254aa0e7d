"""`sentinel outbox`."""

from typing import Annotated

import typer

from installers.cli import records, terminal
from installers.cli.common import JsonOption, locations, open_store
from sentinel_core.errors import SentinelError
from sentinel_core.store import outbox, retention
from sentinel_core.store.database import Store

app = typer.Typer(rich_markup_mode=None)
LimitOption = Annotated[int, typer.Option(min=1, max=100, metavar="N", help="At most this many incidents.")]


@app.callback(invoke_without_command=True)
def show(context: typer.Context, limit: LimitOption = 20, as_json: JsonOption = False) -> None:
    """List the incidents that have not been delivered, oldest first. Nothing is ever sent by itself."""
    if context.invoked_subcommand:
        return
    store = open_store(locations())
    listed = outbox.oldest(store, limit)
    if listed and not as_json:
        records.print_header()
    records.print_listing(listed, as_json)
    if not as_json:
        waiting = f"{len(listed)} of {terminal.counted(outbox.size(store), 'incident')}"
        advice = "`sentinel dispatch` delivers them; `sentinel outbox dismiss ID` takes one out."
        terminal.note(f"{waiting}. {advice}" if listed else "The outbox is empty.")
    note_dropped(store)


@app.command()
def dismiss(
    id_prefixes: Annotated[
        list[str] | None, typer.Argument(metavar="ID...", help="The ids, or their starts.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Dismiss every incident.")] = False,
) -> None:
    """Take incidents out of the outbox unsent. They stay in the log."""
    if bool(id_prefixes) == everything:
        raise SentinelError("give either the ids to dismiss or --all")
    store = open_store(locations())
    count = outbox.dismiss(store, id_prefixes) if id_prefixes else outbox.dismiss_all(store)
    print(f"Dismissed {terminal.counted(count, 'incident')}.")


def note_dropped(store: Store) -> None:
    if dropped := retention.dropped_incidents(store):
        terminal.note(
            f"{terminal.counted(dropped, 'incident')} expired undelivered."
            " retention.incident_days and retention.rows set how many are kept."
        )
