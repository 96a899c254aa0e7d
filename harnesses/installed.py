"""What is installed, read from the installer's manifest, and so what has to be protected."""

import json
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from harnesses import registry
from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations
from sentinel_core.protections import Protections

CODE_ROOT = Path(__file__).parent.parent
PACKAGES = ("sentinel_core", "harnesses", "installers", "templates")


def sites(locations: Locations) -> list[tuple[str, Path]]:
    """Each installed host's name and config folder. The installer is what reports a damaged manifest."""
    try:
        return [
            (site["host"], Path(site["root"]))
            for site in json.loads(locations.manifest.read_bytes())["sites"]
        ]
    except (OSError, ValueError, LookupError, TypeError):
        return []


def protections(locations: Locations, environment: Mapping[str, str] | None = None) -> Protections:
    """Sentinel's own files, and the switches of every host, installed or not."""
    own = [locations.state, locations.policy, locations.policy.resolve()]
    own += [CODE_ROOT / package for package in PACKAGES]
    if "sentinel" in os.path.basename(sys.prefix):  # An environment that uv or pipx made for Sentinel alone.
        own.append(Path(sys.prefix))
    total = Protections(tuple(dict.fromkeys(map(str, own))))
    usual = [
        (name, root)
        for name in registry.built_in_names()
        for root in registry.load(name).roots(locations.home, environment or {})
    ]
    for name, root in dict.fromkeys(usual + sites(locations)):
        with suppress(SentinelError):  # An outside plugin that has been removed.
            total += registry.load(name).protections(root)
    return total
