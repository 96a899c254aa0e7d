"""The resident evaluator. It gets the listening socket as descriptor 0 and the held lock as descriptor 1."""

import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress

from harnesses.runtime.client import DEADLINE_SECONDS
from harnesses.runtime.freshness import Freshness
from harnesses.runtime.handler import Handler, read_message

IDLE_SECONDS = 30 * 60
_WAKE_SECONDS = 1.0


def serve(handler: Handler) -> None:
    listener = socket.socket(fileno=os.dup(0))
    held_lock = os.dup(1)
    for descriptor in (0, 1):  # Copies are not inherited, so that no child keeps the socket or the lock.
        os.dup2(2, descriptor)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    sys.setswitchinterval(0.001)  # A long check gives way to short ones.
    freshness = Freshness(handler.locations)
    try:
        _accept_until_idle_or_stale(listener, handler, freshness)
    finally:
        if not freshness.changed(handler.locations.socket):
            with suppress(OSError):
                handler.locations.socket.unlink()
        # Clients that are still queued start a successor. Calls under way finish before the process exits.
        listener.close()
        os.close(held_lock)


def _accept_until_idle_or_stale(listener: socket.socket, handler: Handler, freshness: Freshness) -> None:
    listener.settimeout(_WAKE_SECONDS)
    last_call = time.monotonic()
    while time.monotonic() - last_call < IDLE_SECONDS:
        try:
            connection, _ = listener.accept()
        except TimeoutError:
            if freshness.installation_changed():
                return
            continue
        if freshness.installation_changed() or freshness.code_changed():
            connection.close()
            return
        last_call = time.monotonic()
        threading.Thread(target=_answer, args=(connection, handler)).start()


def _answer(connection: socket.socket, handler: Handler) -> None:
    connection.settimeout(DEADLINE_SECONDS)
    with connection, connection.makefile("rb") as stream, suppress(OSError, ValueError):
        connection.sendall(handler.answer(read_message(stream)))
