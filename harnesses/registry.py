"""Finds host plugins: the built-in ones, and those that other packages register."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, cast

from harnesses import hosts
from harnesses.host import Host
from sentinel_core.errors import SentinelError
from sentinel_core.protections import HOSTS_ENTRY_POINT

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints


def built_in_names() -> list[str]:
    entries = os.listdir(hosts.__path__[0])
    return sorted(entry.removesuffix(".py") for entry in entries if not entry.startswith(("_", ".")))


def names() -> list[str]:
    return list(dict.fromkeys([*built_in_names(), *sorted(_entry_points().names)]))


def load(name: str) -> Host:
    """Also takes a product's longer name, such as `claude-code` or `gemini-cli`."""
    short = name.lower().removesuffix("-code").removesuffix("-cli")
    if short in built_in_names():
        return cast(Host, import_module(f"{hosts.__name__}.{short}").HOST)
    for entry_point in _entry_points().select(name=name):
        try:
            return cast(Host, entry_point.load())
        except Exception as error:
            raise SentinelError(
                f"the plugin {entry_point.value} does not load ({error!r}); mend or remove its package"
            ) from error
    raise SentinelError(f"unknown host {name!r}; choose from {', '.join(names())}")


def _entry_points() -> "EntryPoints":
    from importlib.metadata import entry_points  # Slow to import, and built-in hosts do not need it.

    return entry_points(group=HOSTS_ENTRY_POINT)
