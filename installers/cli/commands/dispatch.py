"""`sentinel dispatch`."""

import os
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from installers.cli import terminal
from installers.cli.common import JsonOption, locations, open_store
from installers.cli.records import LimitOption, note_dropped
from sentinel_core.delivery import webhook
from sentinel_core.errors import SentinelError
from sentinel_core.store import outbox


def command(
    url: Annotated[str, typer.Option("--url", metavar="URL", help="Your HTTPS endpoint.")],
    allow_network: Annotated[
        bool, typer.Option("--allow-network", help="Agree that incident metadata leaves this machine.")
    ] = False,
    limit: LimitOption = 20,
    ca_file: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Trust only the certificates in this PEM file."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Post each incident in the outbox to your endpoint: metadata only, at least once.

    Requests are signed if JEV_SENTINEL_WEBHOOK_KEY is set. The exit status is 1 if an incident was refused.
    """
    key = os.fsencode(os.environ.get("JEV_SENTINEL_WEBHOOK_KEY", ""))
    endpoint = webhook.Endpoint(url, key, ca_file)
    if not allow_network:
        raise SentinelError(f"this sends incident metadata to {endpoint.url.host}; add --allow-network")
    store = open_store(locations())
    delivered = refused = 0
    for attempt in webhook.deliver(store, endpoint, limit):
        delivered += attempt.delivered
        if not attempt.delivered:
            refused += 1
        if as_json:
            print(msgspec.json.encode(attempt).decode())
        else:
            print(f"{attempt.id[:8]}  {'delivered' if attempt.delivered else 'refused'} ({attempt.status})")
    if not as_json:
        unsigned = ", unsigned (JEV_SENTINEL_WEBHOOK_KEY is not set)" if delivered and not key else ""
        print(f"Delivered {terminal.counted(delivered, 'incident')}{unsigned}; {outbox.size(store):,} left.")
        if refused:
            terminal.note("What was refused is tried again next time, or: sentinel outbox dismiss ID")
        note_dropped(store)
    if refused:
        raise typer.Exit(1)
