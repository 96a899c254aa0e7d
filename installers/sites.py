"""Finds the hosts on this machine, their config folders, and what Sentinel has left in them."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from harnesses import registry
from harnesses.host import Host, OwnFile, ScopeName, SharedFile, Site
from harnesses.probe.process import find
from installers import disk
from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations

_LAUNCHER_PATH = re.compile(rb"[/\\]'*sentinel-hook(?![\w-])")


class Machine:
    """The user's home and variables, as the hosts started from this shell would see them."""

    scope: ScopeName = "user"
    stage: Path | None = None

    def __init__(self, locations: Locations, environment: Mapping[str, str]) -> None:
        self.locations = locations
        self.environment = dict(environment)

    @property
    def named(self) -> Locations:
        """The locations as the installed texts name them."""
        places = self.locations
        return Locations(places.home, self.unstaged(places.policy), self.unstaged(places.state))

    def site(self, root: Path | str) -> Site:
        folder, places = Path(os.path.abspath(root)), self.named
        return Site(folder, places.home, places.launcher, self.environment, os.name == "nt", self.scope)

    def staged(self, path: Path | str) -> Path:
        return self.stage / Path(path).relative_to("/") if self.stage else Path(path)

    def unstaged(self, path: Path | str) -> Path:
        return "/" / Path(path).relative_to(self.stage) if self.stage else Path(path)

    def refusal(self, host: Host) -> str:
        """Why this scope is not for the host. Empty if it is."""
        return ""

    def sites(self, host: Host) -> list[Site]:
        return [self.site(root) for root in dict.fromkeys(host.roots(self.locations.home, self.environment))]

    def has(self, host: Host) -> bool:
        return any(site.root.is_dir() or find(host.executable, site) for site in self.sites(host))

    def traced(self, hosts: Iterable[Host]) -> list[tuple[Host, Site]]:
        """The sites that name a launcher, whatever the manifest says."""
        found = []
        for host in hosts:
            # A plugin that refuses this environment has installed nothing under it.
            with suppress(SentinelError):
                found += [(host, site) for site in self.sites(host) if has_traces(host, site)]
        return found


def load_hosts(names: Iterable[str]) -> list[Host]:
    return list({host.name: host for host in map(registry.load, names)}.values())


def all_hosts() -> list[Host]:
    return load_hosts(registry.names())


def has_traces(host: Host, site: Site) -> bool:
    return any(map(_calls_launcher, host.files(site)))


def _calls_launcher(file: OwnFile | SharedFile) -> bool:
    data = None
    with suppress(SentinelError):
        data = disk.read(file.path)
        if data and names_launcher(data) and isinstance(file, SharedFile):
            # The parsers are slow to import, and `status` seldom needs them.
            from installers import shared_files
            from installers.entries import hooks_in

            # The launcher may also be named in a permission rule or a comment.
            return any(hooks_in(shared_files.value_of(file, data)))
    return names_launcher(data)


def names_launcher(data: bytes | None) -> bool:
    return bool(data and _LAUNCHER_PATH.search(data))
