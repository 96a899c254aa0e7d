"""Gathers what an agent may not change: Sentinel's own files, and the switches of every host."""

import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from sentinel_core.locations import SYSTEM_POLICY, Locations
from sentinel_core.protections import CODE_ROOT, HOSTS_ENTRY_POINT, PACKAGES, Protections


class Plugin(Protocol):
    """The little that the core needs of a host."""

    def roots(self, home: Path, environment: Mapping[str, str]) -> list[Path]: ...

    def protections(self, root: Path) -> Protections: ...


def gather(
    locations: Locations, environment: Mapping[str, str], plugins: Mapping[str, Plugin]
) -> Protections:
    """Covers hosts that Sentinel is not installed in too, since an agent could start one."""
    own = [locations.state, locations.policy, locations.policy.resolve(), locations.mode_record]
    own += [locations.standby, SYSTEM_POLICY.parent]
    # Any file in a host's system folder can switch its managed hooks off.
    own += [root for _, root in Locations.for_system(locations.home).sites()]
    own += [CODE_ROOT / package for package in PACKAGES]
    if "sentinel" in os.path.basename(sys.prefix):  # An environment that uv or pipx made for Sentinel alone.
        own.append(Path(sys.prefix))
    total = Protections(tuple(dict.fromkeys(map(str, own))), private_paths=(str(locations.copies),))
    usual = [
        (name, root) for name, plugin in plugins.items() for root in plugin.roots(locations.home, environment)
    ]
    for name, root in dict.fromkeys(usual + locations.sites()):
        if name in plugins:
            total += plugins[name].protections(root)
    return total


def registered_plugins() -> dict[str, Plugin]:
    from importlib.metadata import entry_points  # Slow to import, so hooks find their plugins by name.

    plugins = {}
    for entry_point in entry_points(group=HOSTS_ENTRY_POINT):
        with suppress(Exception):  # Another package's broken plugin is `sentinel doctor`'s to report.
            plugins[entry_point.name] = entry_point.load()
    return plugins
