"""The resident evaluator's end of its Unix socket, which only the owner of the 0700 folder can reach."""

import os
import socket
from io import BufferedRWPair
from pathlib import Path

from harnesses.runtime import client


class Listener:
    def __init__(self, folder: Path, held_lock: int, wake_seconds: float) -> None:
        self._path = folder / client.SOCKET
        self._socket = socket.socket(fileno=os.dup(0))
        self._socket.settimeout(wake_seconds)
        os.pwrite(held_lock, b"%d\n" % os.getpid(), 0)  # The line's end says that it has loaded.

    def accept(self) -> BufferedRWPair:
        """Raises `TimeoutError` when it is time to wake."""
        with self._socket.accept()[0] as connection:  # It stays open until the stream is closed.
            connection.settimeout(client.PATIENCE_SECONDS)
            return connection.makefile("rwb")

    def is_reachable(self) -> bool:
        return os.path.exists(self._path)

    def close(self) -> None:
        self._socket.close()
