"""The resident evaluator. It gets the held lock as descriptor 1, and on Unix the listening socket as 0."""

import faulthandler
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from io import BufferedRWPair
from pathlib import Path
from typing import IO, cast

from harnesses.runtime import client, control, lock
from harnesses.runtime.freshness import Freshness
from harnesses.runtime.handler import Handler, read_message
from sentinel_core.unsaved.keeper import keeper_of

if sys.platform == "win32":
    from harnesses.runtime.pipe_listener import Listener
else:
    from harnesses.runtime.socket_listener import Listener

_WAKE_SECONDS = 1.0
_HUNG_SECONDS = 30
_BACKGROUND_SECONDS = 600
_CALL = "call"


def serve(handler: Handler, folder: Path, idle_seconds: float) -> None:
    held_lock = os.dup(1)
    listener = Listener(folder, held_lock, _WAKE_SECONDS)
    for descriptor in (0, 1):  # Copies are not inherited, so that no child keeps the socket or the lock.
        os.dup2(2, descriptor)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    sys.setswitchinterval(0.001)  # A long check gives way to short ones.
    control.clear_abandoned(handler.locations)
    try:
        _accept_until_idle_or_stale(
            listener, handler, Freshness(handler.locations, folder, held_lock), idle_seconds
        )
    finally:
        if lock.is_current(held_lock, str(folder)):
            with suppress(OSError):
                (folder / client.SOCKET).unlink()
            lock.revoke(str(folder))
            with suppress(OSError):
                folder.rmdir()
        listener.close()  # Clients that are still queued start a successor.
        _finish_work(handler)


def _accept_until_idle_or_stale(
    listener: Listener, handler: Handler, freshness: Freshness, idle_seconds: float
) -> None:
    last_call, last_sign_of_life = time.monotonic(), float("-inf")
    while (now := time.monotonic()) - last_call < idle_seconds:
        if now - last_sign_of_life > _HUNG_SECONDS / 4:
            _exit_in(_HUNG_SECONDS)
            last_sign_of_life = now
        try:
            stream = listener.accept()
        except TimeoutError:
            if freshness.installation_changed() or not listener.is_reachable():
                return
            continue
        if freshness.installation_changed() or freshness.code_changed():
            stream.close()
            return
        last_call = time.monotonic()
        threading.Thread(target=_answer, args=(stream, handler), name=_CALL).start()


def _answer(stream: BufferedRWPair, handler: Handler) -> None:
    with suppress(OSError, ValueError), stream:
        stream.write(handler.answer(read_message(cast(IO[bytes], stream))))


def _finish_work(handler: Handler) -> None:
    """Waits here: while the interpreter shuts down, a call could start no thread and would fail half done."""
    _exit_in(_HUNG_SECONDS)
    for thread in threading.enumerate():
        if thread.name == _CALL:
            thread.join()
    _exit_in(_BACKGROUND_SECONDS)
    keeper_of(handler.locations).finish()
    while others := [t for t in threading.enumerate() if not t.daemon and t is not threading.main_thread()]:
        others[0].join()


def _exit_in(seconds: float) -> None:
    """Nobody else ends a hung evaluator. This timer needs no interpreter lock, and replaces the last one."""
    faulthandler.dump_traceback_later(seconds, exit=True, file=2)
