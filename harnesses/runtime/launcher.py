"""Declares the launcher: the one stable path that every host's config names."""

import os
import shutil
import sys
from pathlib import Path
from typing import Any

from harnesses import registry
from harnesses.call import Reply
from harnesses.host import Host, OwnFile
from harnesses.runtime import client
from sentinel_core.locations import Locations
from sentinel_core.version import __version__

_CANNOT_RUN = (
    "Sentinel cannot run, most likely because its Python or its state folder was removed, so nothing can be"
    " checked [bridge_failure]. The user can mend this: run `sentinel install`, after reinstalling Sentinel"
    " if need be, or set the mode to shadow in the policy file."
)
_LAST_RESORTS = {
    "tool_after": Reply("withhold", _CANNOT_RUN, _CANNOT_RUN),
    "reply": Reply(),
}


def variables(locations: Locations) -> dict[str, Any]:
    """What every template gets."""
    return {
        "launcher": str(locations.launcher),
        "state": str(locations.state),
        # For other packages' shims. Nothing listens there, which sends them through the launcher.
        "socket": str(locations.state / client.SOCKET),
        "standby": str(locations.standby) if _can_have_standby(locations) else None,
        "policy": str(locations.policy),
        "mode_record": str(locations.mode_record),
        "home": str(locations.home),
        "version": __version__,
        "windows": locations.launcher.suffix == ".cmd",
        "resident_limit": client.RESIDENT_LIMIT,
        "deadline_seconds": client.PATIENCE_SECONDS,
        "view_modulus": client.VIEW_MODULUS,
    }


def files(locations: Locations) -> list[OwnFile]:
    """The launcher, and its standby: the same script without Python, outside the state folder."""
    places = [str(locations.state), str(locations.policy), str(locations.home), _search_path()]
    entry = str(Path(client.__file__).with_name("hook.py"))
    launcher = _script(locations, locations.launcher, [*_python(), "-I", "-S", entry, *places])
    return [launcher, _script(locations, locations.standby)] if _can_have_standby(locations) else [launcher]


def farewell(locations: Locations) -> OwnFile:
    """Stays in the launcher's place for running sessions whose hooks cannot do without one."""
    return _script(locations, locations.launcher, uninstalled=True)


def _script(
    locations: Locations, path: Path, command: list[str] | None = None, *, uninstalled: bool = False
) -> OwnFile:
    answers = [answer for name in registry.names() for answer in _last_resorts(registry.load(name))]
    own = {"path": str(path), "client_command": command, "answers": answers, "uninstalled": uninstalled}
    return OwnFile(path, f"launcher/{locations.launcher.name}.j2", own, executable=True)


def _can_have_standby(locations: Locations) -> bool:
    """Not beside a policy in someone else's folder. Without one, a lost launcher is the host's to handle."""
    nearest = next(path for path in (locations.standby, *locations.standby.parents) if os.path.exists(path))
    return nearest == locations.standby or os.access(nearest, os.W_OK)


def _python() -> list[str]:
    if sys.platform == "win32" and sys.prefix != sys.base_prefix:
        # An environment's python.exe only starts the real one, and the client needs none of its packages.
        return [getattr(sys, "_base_executable", sys.executable), "-X", f"evaluator={sys.executable}"]
    return [sys.executable]


def _last_resorts(host: Host) -> list[dict[str, str]]:
    """What the launcher says by itself when Python gives no answer."""
    return [
        {
            "hook": f"{host.name} {event_name}",
            "shadow": host.encode(event_name, Reply(), None).strip(),
            "enforce": host.encode(
                event_name, _LAST_RESORTS.get(stage, Reply("deny", _CANNOT_RUN, _CANNOT_RUN)), None
            ).strip(),
        }
        for event_name, stage in host.events.items()
    ]


def _search_path() -> str:
    """Fixed now, because the evaluator runs git and a repository can set the hook's PATH."""
    git = shutil.which("git")
    folders = [os.path.dirname(os.path.realpath(git))] if git else []
    return os.pathsep.join(
        dict.fromkeys(folders + [f for f in os.defpath.split(os.pathsep) if os.path.isabs(f)])
    )
