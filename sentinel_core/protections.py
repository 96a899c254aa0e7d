"""What keeps Sentinel running, and so what an agent may not change. Host plugins supply most of it."""

from pathlib import Path

from msgspec import Struct

CODE_ROOT = Path(__file__).parent.parent
PACKAGES = ("sentinel_core", "harnesses", "installers", "templates")
HOSTS_ENTRY_POINT = "sentinel.hosts"
# A pattern for those of `/sentinel`'s commands that the agent may not get typed in the user's place.
LOOSENING_COMMANDS = r"(?:approve|allow|undo|reset|clear-task|pin-symbol)\b"


class HostConfig(Struct, frozen=True):
    """A host's settings file through which hooks can be switched off."""

    # Absolute for a user's file. Relative, such as `.tool/settings.json`, for that file in any project.
    path: str
    # Regular expressions for text that switches hooks off when it is written there.
    off_switches: tuple[str, ...] = ()
    # Sentinel's own entries live here, so deleting or replacing the file switches it off too.
    # For a project's file, that counts only where it names the launcher.
    holds_hooks: bool = False


class HostProgram(Struct, frozen=True):
    """A host's executable, which an agent could start unguarded or use to speak as the user."""

    name: str
    # Regular expressions for the space-joined `NAME=value` assignments and arguments.
    unguarded: tuple[str, ...] = ()
    # Subcommands that only print something and start no agent, so that they need no hooks.
    reports: tuple[str, ...] = ()


class Protections(Struct, frozen=True):
    # Absolute files and folders that are Sentinel's alone.
    own_paths: tuple[str, ...] = ()
    configs: tuple[HostConfig, ...] = ()
    programs: tuple[HostProgram, ...] = ()
    # Absolute folders that may not even be read: undo's copies hold secrets.
    private_paths: tuple[str, ...] = ()

    def __add__(self, other: "Protections") -> "Protections":
        return Protections(
            self.own_paths + other.own_paths,
            self.configs + other.configs,
            self.programs + other.programs,
            self.private_paths + other.private_paths,
        )
