"""Declares the launcher: the one stable path that every host's config names."""

import os
import shutil
import sys
from typing import Any

from harnesses import registry
from harnesses.call import Reply
from harnesses.host import Host, OwnFile
from harnesses.runtime import client, slow_path
from sentinel_core.locations import Locations
from sentinel_core.version import __version__

_CANNOT_RUN = (
    "Sentinel cannot run, most likely because its Python was removed, so nothing can be checked"
    " [bridge_failure]. The user can mend this: reinstall Sentinel and run `sentinel install`,"
    " or set the mode to shadow in the policy file."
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
        "socket": str(locations.socket),
        "policy": str(locations.policy),
        "version": __version__,
        "windows": locations.launcher.suffix == ".cmd",
        "resident_limit": client.RESIDENT_LIMIT,
        "deadline_seconds": client.DEADLINE_SECONDS,
    }


def files(locations: Locations) -> list[OwnFile]:
    entry = slow_path if variables(locations)["windows"] else client
    places = [str(locations.state), str(locations.policy), str(locations.home), _search_path()]
    answers = [answer for name in registry.names() for answer in _last_resorts(registry.load(name))]
    own = {"client_command": [sys.executable, "-I", "-S", entry.__file__, *places], "answers": answers}
    return [OwnFile(locations.launcher, f"launcher/{locations.launcher.name}.j2", own, executable=True)]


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
