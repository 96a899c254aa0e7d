"""`sentinel dispatch`."""

import os
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from installers.cli import terminal
from installers.cli.common import JsonOption, current_policy, locations, open_store, policies
from installers.cli.records import LimitOption, note_dropped
from sentinel_core.delivery import webhook
from sentinel_core.delivery.telemetry import exporter
from sentinel_core.errors import SentinelError
from sentinel_core.policy import credentials
from sentinel_core.store import outbox


def command(
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help="Your HTTPS endpoint.")] = None,
    allow_network: Annotated[
        bool, typer.Option("--allow-network", help="Agree that incident metadata leaves this machine.")
    ] = False,
    limit: LimitOption = 20,
    ca_file: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Trust only the certificates in this PEM file."),
    ] = None,
    flushes: Annotated[
        bool, typer.Option("--telemetry", help="Instead, send what waits for telemetry.endpoint, and wait.")
    ] = False,
    timeout: Annotated[
        float, typer.Option(min=1, max=3600, metavar="SECONDS", help="With --telemetry: how long to try.")
    ] = 30,
    as_json: JsonOption = False,
) -> None:
    """Post each incident in the outbox to your endpoint: metadata only, at least once.

    Requests are signed if JEV_SENTINEL_WEBHOOK_KEY is set. The exit status is 1 if an incident was refused,
    or, with --telemetry, if a record was not delivered.
    """
    if flushes and not (url or ca_file):
        _flush_telemetry(timeout, as_json)
    elif url is not None and not flushes:
        _post_incidents(url, ca_file, limit, agreed=allow_network, as_json=as_json)
    else:
        raise SentinelError("give either --url for the outbox, or --telemetry without --url and --ca-file")


def _flush_telemetry(seconds: float, as_json: bool) -> None:
    places = locations()
    resolved = policies(places).resolve()
    if not resolved.policy.telemetry.endpoint:
        resolved.sound()
        raise SentinelError("telemetry is off; run `sentinel config set telemetry.endpoint URL`")
    done = exporter.flush(open_store(places), resolved, places, seconds)
    if as_json:
        print(msgspec.json.encode(done).decode())
    else:
        print(f"Sent {terminal.counted(done.sent, 'record')}; {done.left:,} left.")
        if done.problem:
            terminal.note(done.problem)
    if not done.is_complete:
        raise typer.Exit(1)


def _post_incidents(url: str, ca_file: Path | None, limit: int, *, agreed: bool, as_json: bool) -> None:
    key = os.fsencode(os.environ.get("JEV_SENTINEL_WEBHOOK_KEY", ""))
    endpoint = webhook.Endpoint(url, key, ca_file)
    if not agreed:
        raise SentinelError(f"this sends incident metadata to {endpoint.url.host}; add --allow-network")
    places = locations()
    proxy = credentials.proxy_for(url, current_policy(places).network, places)
    store = open_store(places)
    delivered = refused = 0
    for attempt in webhook.deliver(store, endpoint, limit, proxy):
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
