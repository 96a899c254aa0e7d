"""`sentinel approve`."""

import json
from typing import Annotated

import typer

from installers.cli.common import JsonOption, ago, locations, open_store
from sentinel_core.store import approvals


def command(
    id_prefix: Annotated[str | None, typer.Argument(metavar="ID", help="The id, or its start.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Release one held action or withheld result: once, in its conversation, within 15 minutes.

    With no id, list what waits.
    """
    store = open_store(locations())
    listed = approvals.pending(store) if id_prefix is None else [approvals.approve(store, id_prefix)]
    if as_json:
        for held in listed:
            fields = {
                name: getattr(held, name) for name in ("id", "time", "harness", "stage", "action", "reason")
            }
            print(json.dumps(fields | {"session_ref": held.ref, "approved": id_prefix is not None}))
        return
    for held in listed:
        print(
            f"{held.id[:8]}  {held.harness}, {ago(held.time)}\n  {held.action}\n  Held because: {held.reason}"
        )
    if id_prefix is not None:
        print(f"Approved once. {listed[0].next_step}")
    else:
        print("To release one: sentinel approve ID" if listed else "Nothing waits for approval.")
