"""What `doctor` finds."""

from typing import Literal

from msgspec import Struct


class Check(Struct, frozen=True):
    name: str
    # Only "fault" means that a guard is not working.
    state: Literal["ok", "note", "fault"]
    detail: str
    cure: str = ""


class Report(Struct, frozen=True):
    """On one config folder of one host, or, with no host, on what all of them share."""

    host: str | None
    title: str
    root: str
    checks: list[Check]
    # In seconds since the epoch.
    last_call: float | None = None
    scope: str = "user"

    @property
    def installed(self) -> bool:
        return any(check.name == "launcher" for check in self.checks)

    @property
    def failed(self) -> bool:
        return any(check.state == "fault" for check in self.checks)
