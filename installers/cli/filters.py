"""The options by which `log`, `report` and `replay` narrow what they cover."""

import re
import time
from datetime import datetime
from typing import Annotated

import typer

from sentinel_core.errors import SentinelError

SinceOption = Annotated[
    str, typer.Option(metavar="WHEN", help="Only since then: 30m, 12h, 7d, 2w, or a date such as 2026-12-24.")
]
HostOption = Annotated[str, typer.Option("--host", metavar="HOST", help="Only this agent.")]

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


def duration(text: str) -> int | None:
    """The seconds in `30m`, `12h` and the like."""
    span = re.fullmatch(r"(\d{1,9}) ?(s|m|min|h|d|w)", text.strip().lower())
    return int(span[1]) * _SECONDS[span[2][0]] if span else None


def start_time(since: str) -> float:
    """0 for no limit. A date with no offset is local time."""
    if not since:
        return 0.0
    if (seconds := duration(since)) is not None:
        return max(0.0, time.time() - seconds)
    try:
        return datetime.fromisoformat(since).timestamp()
    except (ValueError, OverflowError):
        raise SentinelError(
            f"--since does not understand {since!r}; give 30m, 12h, 7d, 2w or a date such as 2026-12-24"
        ) from None
