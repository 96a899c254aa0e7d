"""Tells the user's own command of a hold or a loss, without making the hook wait for it."""

import json
import os
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from sentinel_core.locations import Locations
from sentinel_core.policy.schema import Notify

# Not the hook's PATH, which a repository can set.
if sys.platform == "win32":
    _SYSTEM = os.path.join(os.environ.get("SYSTEMROOT", "C:\\Windows"), "System32")
    _FOLDERS = [_SYSTEM, os.path.join(_SYSTEM, "WindowsPowerShell", "v1.0")]
    _ENDINGS = ["", ".exe"]
else:
    _FOLDERS = ["/usr/bin", "/bin", "/usr/local/bin", "/opt/homebrew/bin"]
    _ENDINGS = [""]
# A desktop notice needs these. None of them can name a program to run.
_DESKTOP = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "XAUTHORITY", "SYSTEMROOT")
_BUS = "DBUS_SESSION_BUS_ADDRESS"
# A process of its own keeps the time limit, since a one-shot evaluator is gone long before.
_KEEPER = """
import os, signal, subprocess, sys
process = subprocess.Popen(sys.argv[2:], start_new_session=True)
try:
    process.wait(float(sys.argv[1]))
except subprocess.TimeoutExpired:
    os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
    process.wait()
"""


def files(settings: Notify, home: Path) -> tuple[str, ...]:
    """What an agent may not change: wherever the program could be, and a script that it is given."""
    if not settings.command:
        return ()
    arguments = (_expanded(word, home) for word in settings.command[1:])
    scripts = [word for word in arguments if os.path.isabs(word) and _is_script(word)]
    named = [*_places(settings, home), *scripts]
    return tuple(dict.fromkeys([*named, *map(os.path.realpath, named)]))


def program(settings: Notify, home: Path) -> str | None:
    return next((path for path in _places(settings, home) if os.path.isfile(path)), None)


def send(
    settings: Notify, about: Mapping[str, object], locations: Locations, hooks: Mapping[str, str]
) -> None:
    """`hooks` is the hook's environment. A notice that cannot be sent changes no verdict."""
    import subprocess

    if not (found := program(settings, locations.home)):
        return
    arguments = [_expanded(word, locations.home) for word in settings.command[1:]]
    with suppress(OSError, ValueError):
        keeper = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _KEEPER, str(settings.timeout_seconds), found, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=locations.state,
            env=_environment(locations.home, hooks),
            start_new_session=True,
        )
        threading.Thread(target=keeper.wait, daemon=True).start()
        assert keeper.stdin
        with keeper.stdin:
            keeper.stdin.write(json.dumps(about).encode() + b"\n")


def _places(settings: Notify, home: Path) -> list[str]:
    name = _expanded(settings.command[0], home)
    paths = [name] if os.path.isabs(name) else [os.path.join(folder, name) for folder in _FOLDERS]
    return [path + ending for path in paths for ending in _ENDINGS]


def _is_script(path: str) -> bool:
    return not os.path.isdir(path) and not path.startswith("/dev/")


def _expanded(word: str, home: Path) -> str:
    return str(home / word[2:]) if word.startswith(("~/", f"~{os.sep}")) else word


def _environment(home: Path, hooks: Mapping[str, str]) -> dict[str, str]:
    passed = {name: hooks[name] for name in _DESKTOP if name in hooks}
    # Other kinds of address start a program.
    if (bus := hooks.get(_BUS, "")).startswith("unix:") and ";" not in bus:
        passed[_BUS] = bus
    return passed | {"HOME": str(home), "PATH": os.pathsep.join(_FOLDERS)}
