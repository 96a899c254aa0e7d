"""Keeps real hosts away from the network and from any agent that this machine has."""

import ctypes
import fcntl
import os
import socket
import struct
from pathlib import Path

from harnesses import registry

_NEW_USER, _NEW_NETWORK = 0x10000000, 0x40000000
_SET_FLAGS, _UP_LOOPBACK_RUNNING = 0x8914, 0x49


def leave_the_network():
    """Move this process, for good, into a namespace that has only loopback."""
    user, group = os.geteuid(), os.getegid()
    if ctypes.CDLL(None, use_errno=True).unshare(_NEW_NETWORK | (_NEW_USER if user else 0)):
        raise OSError(
            ctypes.get_errno(), "the real-host tests need a network namespace, and none can be made"
        )
    if user:
        maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
        for name, text in maps.items():
            Path("/proc/self", name).write_text(text)
    with socket.socket() as control:
        fcntl.ioctl(control, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP_LOOPBACK_RUNNING))


def link_system_tools(folder):
    """Everything in /usr/bin and /bin but coding agents, Node and Sentinel."""
    left_out = (
        "sentinel",
        "node",
        "npm",
        "npx",
        *(registry.load(name).executable for name in registry.names()),
    )
    tools = {path.name: path for place in ("/bin", "/usr/bin") for path in Path(place).iterdir()}
    for name, path in tools.items():
        if name not in left_out:
            (folder / name).symlink_to(path)
