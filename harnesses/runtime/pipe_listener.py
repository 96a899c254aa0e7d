"""The resident evaluator's end of its named pipe on Windows, which only the same user can open.

Any user could create a pipe with a name that is known, so the name is random and stands only in the lock.
"""

# ruff: noqa: E402 (the assertion keeps the type checker out on other systems)
import sys

assert sys.platform == "win32"

import _winapi
import ctypes
import os
import time
from ctypes import wintypes
from io import BufferedRWPair, RawIOBase
from pathlib import Path
from typing import Any

from harnesses.runtime import client

_REJECT_REMOTE_CLIENTS = 8
_BUFFER_BYTES = 65536
_OWN_TOKEN = wintypes.HANDLE(-4)
_TOKEN_USER = 1


class Listener:
    def __init__(self, folder: Path, held_lock: int, wake_seconds: float) -> None:
        os.chdir(folder.anchor)  # Windows cannot delete a folder that a process works in.
        self._name = rf"\\.\pipe\sentinel-{os.urandom(16).hex()}"
        self._wake_seconds = wake_seconds
        self._security = _for_this_user_only()
        self._listen(_winapi.FILE_FLAG_FIRST_PIPE_INSTANCE)
        os.write(held_lock, f"{os.getpid()} {self._name}".encode())

    def _listen(self, flags: int = 0) -> None:
        self._pipe = _winapi.CreateNamedPipe(
            self._name,
            _winapi.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_OVERLAPPED | flags,
            _REJECT_REMOTE_CLIENTS,
            _winapi.PIPE_UNLIMITED_INSTANCES,
            _BUFFER_BYTES,
            _BUFFER_BYTES,
            0,
            ctypes.addressof(self._security),
        )
        try:
            self._connecting: Any = _winapi.ConnectNamedPipe(self._pipe, True)
        except BrokenPipeError:  # A client has come and gone already.
            self._connecting = None

    def accept(self) -> BufferedRWPair:
        """Raises `TimeoutError` when it is time to wake."""
        milliseconds = int(self._wake_seconds * 1000)
        if self._connecting:
            if _winapi.WaitForSingleObject(self._connecting.event, milliseconds) == _winapi.WAIT_TIMEOUT:
                raise TimeoutError
            self._connecting.GetOverlappedResult(True)
        connection = _Connection(self._pipe)
        self._listen()
        return BufferedRWPair(connection, connection)

    def is_reachable(self) -> bool:
        return True

    def close(self) -> None:
        _winapi.CloseHandle(self._pipe)


class _Connection(RawIOBase):
    def __init__(self, pipe: int) -> None:
        self._pipe = pipe

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = min(len(buffer), _BUFFER_BYTES)
        data = client.receive(self._pipe, size, time.monotonic() + client.PATIENCE_SECONDS)
        buffer[: len(data)] = data
        return len(data)

    def write(self, data: Any) -> int:
        writing = _winapi.WriteFile(self._pipe, bytes(data), True)[0]
        client.finish(writing, time.monotonic() + client.PATIENCE_SECONDS)
        return len(data)

    def close(self) -> None:
        if not self.closed:
            _winapi.CloseHandle(self._pipe)
        super().close()


class _SecurityAttributes(ctypes.Structure):
    _fields_ = (("length", wintypes.DWORD), ("descriptor", wintypes.LPVOID), ("inherit", wintypes.BOOL))


def _for_this_user_only() -> _SecurityAttributes:
    """By default everyone may open a pipe for reading."""
    advapi = ctypes.WinDLL("advapi32", use_last_error=True)
    user, size = (wintypes.LPVOID * 32)(), wintypes.DWORD()
    sid, descriptor = wintypes.LPWSTR(), wintypes.LPVOID()
    if not (
        advapi.GetTokenInformation(_OWN_TOKEN, _TOKEN_USER, user, ctypes.sizeof(user), ctypes.byref(size))
        and advapi.ConvertSidToStringSidW(wintypes.LPVOID(user[0]), ctypes.byref(sid))
        and advapi.ConvertStringSecurityDescriptorToSecurityDescriptorW(
            f"D:P(A;;GA;;;{sid.value})", 1, ctypes.byref(descriptor), None
        )
    ):
        raise ctypes.WinError(ctypes.get_last_error())
    return _SecurityAttributes(ctypes.sizeof(_SecurityAttributes), descriptor, False)
