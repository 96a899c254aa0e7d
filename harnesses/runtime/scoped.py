"""The launcher of a managed install, and the hook commands of the scopes other than the user's."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from harnesses import quoting
from harnesses.call import Reply
from harnesses.host import Host, OwnFile, ScopeName
from harnesses.runtime import hook_command, launcher
from harnesses.runtime.copies import SCOPE_VARIABLE
from sentinel_core.locations import Locations

# A user's launcher, then a managed one, on Linux and macOS.
_ANY_LAUNCHER = (
    '"$XDG_STATE_HOME"/sentinel/sentinel-hook',
    "~/.local/state/sentinel/sentinel-hook",
    "~/Library/'Application Support'/sentinel/sentinel-hook",
    "/etc/sentinel/managed/sentinel-hook",
    "/Library/'Application Support'/Sentinel/managed/sentinel-hook",
)


def managed_files(system: Locations) -> list[OwnFile]:
    """The launcher and its standby."""
    usual = launcher.files(system)[0]
    *client, _, _, _, search_path = usual.variables["client_command"]
    below_home = Locations.in_home(Path())
    places = [str(below_home.state), str(below_home.policy), "", search_path]
    commands = {system.launcher: [*client, *places], system.standby: None}
    return [
        replace(usual, path=path, variables={**usual.variables, "client_command": command})
        for path, command in commands.items()
    ]


def command(
    host: Host, scope: ScopeName, variables: Mapping[str, Any], event_name: str, *, any_shell: bool = False
) -> str:
    if scope in ("user", "managed"):
        return hook_command.hook_command(host, variables, event_name, any_shell=any_shell)
    if variables["windows"]:
        usual = hook_command.hook_command(host, variables, event_name, any_shell=any_shell)
        return usual if any_shell else f"$env:{SCOPE_VARIABLE} = '{scope}'; {usual}"
    if scope == "project":
        steps = _portable(host, event_name)
    else:
        steps = hook_command.hook_command(host, variables, event_name)
    script = f"{{ export {SCOPE_VARIABLE}={scope}; {steps}; }}"
    return quoting.posix(["/bin/sh", "-c", script]) if any_shell else script


def _portable(host: Host, event_name: str) -> str:
    """Names nothing of this machine, and has no opinion where there is no launcher."""
    no_opinion = quoting.posix(host.encode(event_name, Reply(), None).strip())
    return (
        f"set -- {quoting.posix([host.name, event_name])}; for sentinel in {' '.join(_ANY_LAUNCHER)};"
        ' do if [ -x "$sentinel" ]; then . "$sentinel"; exit; fi; done;'
        f" command -p cat >/dev/null; echo {no_opinion}"
    )
