"""The machine as a managed install and as a project's install see it."""

import os
import sys
from pathlib import Path

from msgspec.structs import replace

from harnesses.host import Host, Scopes, Site
from installers.sites import Machine
from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations


def declared(host: Host) -> Scopes:
    return getattr(host, "scopes", Scopes())


class System(Machine):
    """With a `stage`, the files are written below that folder, and name the places that they will have."""

    scope = "managed"

    def __init__(self, user: Machine, stage: Path | None = None) -> None:
        self.stage = stage and Path(os.path.realpath(stage))
        final = Locations.for_system(user.locations.home)
        staged = Locations(final.home, self.staged(final.policy), self.staged(final.state))
        super().__init__(staged, user.environment)

    def refusal(self, host: Host) -> str:
        if os.name == "nt":
            return "the owners of files cannot be checked on Windows"
        return declared(host).not_managed

    def sites(self, host: Host) -> list[Site]:
        return [] if self.refusal(host) else [self.site(self.staged(system_folders(host)[0]))]


class Project(Machine):
    """Its hooks use whichever launcher a machine has, and this user's manifest records what was written."""

    scope = "project"

    def __init__(self, user: Machine, inside: Path) -> None:
        super().__init__(user.locations, user.environment)
        below_home = [each for each in (inside, *inside.parents) if not self._holds_home(each)]
        self.folder = next((each for each in below_home if os.path.exists(each / ".git")), inside)

    def refusal(self, host: Host) -> str:
        if self._holds_home(self.folder):
            return f"{self.folder} is no project's folder"
        return "" if declared(host).project else "its plugin has to name one machine's paths"

    def sites(self, host: Host) -> list[Site]:
        if self.refusal(host):
            return []
        site = self.site(self.folder / declared(host).project)
        managed = Locations.for_system(site.home).launcher
        launcher = managed if os.path.exists(managed) and not os.path.exists(site.launcher) else site.launcher
        return [replace(site, launcher=launcher, windows=False)]

    def has(self, host: Host) -> bool:
        return bool(self.sites(host)) and Machine(self.locations, self.environment).has(host)

    def _holds_home(self, folder: Path) -> bool:
        return Path(os.path.realpath(self.locations.home)).is_relative_to(os.path.realpath(folder))


def every_scope(user: Machine, cwd: Path) -> list[Machine]:
    return [System(user), user, Project(user, cwd)]


def system_folders(host: Host) -> list[Path]:
    """One, or none."""
    folders = declared(host).system
    folder = folders.get(sys.platform) or folders.get("linux")
    return [Path(folder)] if folder else []


def misplacement(host: Host, root: Path, user: Machine, cwd: Path) -> SentinelError | None:
    """Why a user's hooks must not be in this folder: it is another scope's."""
    real = Path(os.path.realpath(root))
    if any(real == Path(os.path.realpath(site.root)) for site in user.sites(host)):
        return None
    if any(real.is_relative_to(os.path.realpath(folder)) for folder in system_folders(host)):
        cure = "" if declared(host).not_managed else " --managed"
        return SentinelError(
            f"{root} is the system's folder, where {host.title} never reads a user's hooks;"
            f" use `sentinel install {host.name}{cure}`"
        )
    in_project = real.parent == Path(os.path.realpath(cwd)) or os.path.exists(real.parent / ".git")
    if real.name == declared(host).project and in_project:
        return SentinelError(
            f"{root} is a project's folder, where hooks that name your home would fail in other clones;"
            f" use `sentinel install {host.name} --project`"
        )
    return None
