"""The protections of the built-in hosts, and of any other that is installed."""

from collections.abc import Mapping
from contextlib import suppress

from harnesses import registry
from sentinel_core.errors import SentinelError
from sentinel_core.evaluation import protected
from sentinel_core.locations import Locations
from sentinel_core.protections import Protections


def protections(locations: Locations, environment: Mapping[str, str] | None = None) -> Protections:
    plugins = {}
    for name in (*registry.built_in_names(), *(name for name, _ in locations.sites())):
        with suppress(SentinelError):  # An outside plugin that has been removed.
            plugins[name] = registry.load(name)
    return protected.gather(locations, environment or {}, plugins)
