"""Opens a file on Windows so that its owner can still delete or rename it, which Python's `open` forbids."""

import ctypes
import msvcrt
import os
import sys
from ctypes import wintypes
from pathlib import Path

assert sys.platform == "win32"

_READ, _SHARE_ALL, _EXISTING, _THE_LINK_ITSELF = 0x80000000, 7, 3, 0x00200000
_FAILED = wintypes.HANDLE(-1).value

# Before Python 3.13, `_winapi.CreateFile` misreads a name that is not ASCII.
_create_file = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
_create_file.restype = wintypes.HANDLE
_create_file.argtypes = (
    wintypes.LPCWSTR,
    wintypes.DWORD,
    wintypes.DWORD,
    wintypes.LPVOID,
    wintypes.DWORD,
    wintypes.DWORD,
    wintypes.HANDLE,
)


def open_shared(path: str | Path, follow_links: bool) -> int:
    # A cloud folder's placeholder is a reparse point too, and has to be followed.
    flags = _THE_LINK_ITSELF if not follow_links and os.path.islink(path) else 0
    handle = _create_file(os.fspath(path), _READ, _SHARE_ALL, None, _EXISTING, flags, None)
    if handle == _FAILED:
        raise ctypes.WinError(ctypes.get_last_error())
    return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)
