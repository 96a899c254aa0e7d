"""`sentinel clear-session`."""

from typing import Annotated

import typer

from installers.cli.common import locations, open_store, policies
from sentinel_core.errors import SentinelError
from sentinel_core.store import taint


def command(
    reference: Annotated[
        str | None, typer.Argument(help="The conversation's reference, or its start.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Clear every tainted conversation.")] = False,
) -> None:
    """Clear a conversation's taint and goal. Its incidents stay in the log.

    With no reference, clear the tainted conversation if there is only one.
    """
    places = locations()
    policies(places).resolve().policy.users.check_clearing()
    store = open_store(places)
    refs = (
        [taint.resolve(store, reference)]
        if reference
        else [item.session_ref for item in taint.tainted(store)]
    )
    if len(refs) > 1 and not everything:
        choices = ", ".join(ref[:8] for ref in refs)
        raise SentinelError(f"{len(refs)} conversations are tainted; name one ({choices}) or pass --all")
    for ref in refs:
        taint.clear(store, ref)
        print(f"Cleared conversation {ref[:8]}.")
    if not refs:
        print("No conversation is tainted.")
