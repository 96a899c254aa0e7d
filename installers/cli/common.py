"""What the commands share: where things are, the policy, the store, and the options that recur."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from sentinel_core.errors import StoreError
from sentinel_core.locations import Locations
from sentinel_core.policy.schema import Policy
from sentinel_core.policy.sources import Policies
from sentinel_core.store.database import Store
from sentinel_core.store.spool import Spool

JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def locations() -> Locations:
    """Once installed, the places that the hooks use. `JEV_SENTINEL_CONFIG` names another policy file."""
    found = Locations.installed()
    override = os.environ.get("JEV_SENTINEL_CONFIG")
    return replace(found, policy=Path(override).expanduser().absolute()) if override else found


def policies(places: Locations) -> Policies:
    return Policies(places, required=bool(os.environ.get("JEV_SENTINEL_CONFIG")))


def current_policy(places: Locations) -> Policy:
    """With nothing installed and no file, the default. Otherwise a missing file is an error, as in a hook."""
    return policies(places).in_force()


def open_store(places: Locations) -> Store:
    """For reading and changing what hooks have stored. Makes no file where there is none."""
    if not places.state.exists():
        return Store()
    store = Store(places.database)
    with suppress(StoreError):  # While it is locked, what is already there can still be read.
        Spool(store).drain()
    return store


def ago(when: float) -> str:
    seconds = max(0, time.time() - when)
    for unit, size in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= size:
            return f"{seconds // size:.0f} {unit} ago"
    return "just now"
