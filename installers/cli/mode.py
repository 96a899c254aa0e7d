"""`sentinel mode`."""

from enum import StrEnum
from typing import Annotated

import typer

from installers.cli.common import current_policy, locations


class Mode(StrEnum):
    shadow = "shadow"
    enforce = "enforce"


def command(mode: Annotated[Mode | None, typer.Argument(case_sensitive=False)] = None) -> None:
    """Show the mode, or switch it. Running agents follow at once."""
    places = locations()
    if mode is None:
        print(current_policy(places).mode)
        return
    from sentinel_core.policy.edit import set_values

    set_values(places.policy, {"mode": mode.value})
    if mode is Mode.shadow:
        print("Shadow mode: Sentinel records and notifies, and stops nothing.")
    else:
        print("Enforce mode: Sentinel now stops what it flags.")
