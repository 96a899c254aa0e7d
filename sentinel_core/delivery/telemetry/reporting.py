"""The evaluator's part: it queues, and sees to it that a sender runs. It never touches the network."""

import os
import sqlite3
import sys
import threading
import time
from contextlib import suppress

from sentinel_core.checks.case import Case
from sentinel_core.errors import StoreError
from sentinel_core.locations import Locations
from sentinel_core.protections import CODE_ROOT
from sentinel_core.store import telemetry
from sentinel_core.store.database import Store
from sentinel_core.support.display import printable

HEARTBEAT_SECONDS = 3600
_HEARTBEAT = "heartbeat"
# `-I` leaves out the folder that `pip install --user` uses.
_BOOT = (
    "import sys; root = sys.argv.pop(1); root in sys.path or sys.path.insert(0, root);"
    " from sentinel_core.delivery.telemetry.sender import main; main()"
)


def add_heartbeat(connection: sqlite3.Connection, case: Case) -> None:
    """At a conversation's first event, when its mode changes, and hourly. Call it before `save`."""
    conversation, mode = case.conversation, case.policy.mode
    if not (case.channel and conversation.ref):
        return
    now = time.time()
    last, last_mode = conversation.note(_HEARTBEAT) or (0, "")
    if abs(now - last) > HEARTBEAT_SECONDS or mode != last_mode:
        conversation.set_note(_HEARTBEAT, (now, mode))
        facts = telemetry.Facts(
            conversation.harness,
            printable(case.event.session_id),
            conversation.ref,
            enforced=mode == "enforce",
        )
        telemetry.add(connection, case.channel, "heartbeat", now, facts)


def start_sender(store: Store, channel: str, locations: Locations) -> None:
    """If anything is due and none is running. What cannot be sent now stays queued for the next call."""
    if channel and store.path:
        with suppress(StoreError, OSError):
            if telemetry.take_lease(store, channel):
                _spawn(str(store.path), channel, locations)


def _spawn(database: str, channel: str, locations: Locations) -> None:
    """A process of its own outlives a one-shot evaluator, a resident one and a program that uses the SDK."""
    import subprocess

    places = (locations.home, locations.policy, locations.state)
    # No variable is inherited, so none can name a proxy or a certificate.
    environment = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    sender = subprocess.Popen(
        [sys.executable, "-I", "-X", "utf8", "-c", _BOOT, CODE_ROOT, database, channel, *places],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=locations.state.anchor,
        env=environment,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    threading.Thread(target=sender.wait, daemon=True).start()
