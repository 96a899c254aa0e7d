"""`sentinel outbox`."""

from typing import Annotated

import typer

from installers.cli import records, terminal
from installers.cli.common import JsonOption, locations, open_store
from installers.cli.records import LimitOption, note_dropped
from sentinel_core.errors import SentinelError
from sentinel_core.store import outbox

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def show(context: typer.Context, limit: LimitOption = 20, as_json: JsonOption = False) -> None:
    """List the incidents that have not been delivered, oldest first. Only `sentinel dispatch` sends them."""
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
