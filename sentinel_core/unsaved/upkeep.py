"""Counts, expires and removes the copies. Every command calls this, so it imports little."""

import time
from contextlib import closing, suppress
from typing import NamedTuple

from sentinel_core.errors import StoreError
from sentinel_core.locations import Locations
from sentinel_core.policy.undo import UndoSettings
from sentinel_core.support.clock import Doubt
from sentinel_core.unsaved.copies import MB, Copies
from sentinel_core.unsaved.model import Worth

TIDY_SECONDS = 600
# Less patient than the log, since copies hold secrets and have to expire after a long holiday too.
_DOUBT = Doubt(leap_seconds=90 * 86400, seconds=86400)


class Summary(NamedTuple):
    # The calls in the period that lost work of the user's, and how many of those files have a copy.
    calls: int = 0
    files: int = 0
    bytes_kept: int = 0


def summary(locations: Locations, since: float = 0.0) -> Summary:
    copies = Copies(locations.copies)
    with closing(copies.index) as index, suppress(StoreError):
        if index.exists():
            return Summary(*index.count_saved(since), index.bytes_used())
    return Summary()


def expire(locations: Locations, settings: UndoSettings) -> None:
    """Makes no file where there is none, and never raises."""
    copies = Copies(locations.copies)
    with closing(copies.index), suppress(StoreError, OSError):
        if copies.index.exists():
            tidy_if_due(copies, settings)


def tidy_if_due(copies: Copies, settings: UndoSettings) -> None:
    index, limit = copies.index, settings.max_total_mb * MB
    now, (tidied, leap) = time.time(), index.last_tidied()
    leap = _DOUBT.latest_leap(now, tidied, leap)
    oldest = 0 if _DOUBT.lasts(now, leap) else now - settings.days * 86400
    if not (abs(now - tidied) > TIDY_SECONDS or index.holds_older_than(oldest) or index.bytes_used() > limit):
        return
    with index.transaction():
        index.drop_older_than(oldest)
        index.note_tidied(now, leap)
    index.shrink()
    with index.transaction():
        needed = copies.needed_by_calls()
        for copy in index.copies():
            if (copy.worth == Worth.UNUSED and copy.digest not in needed) or index.bytes_used() > limit:
                copies.remove(copy.digest)
    copies.remove_strays()


def forget(locations: Locations) -> None:
    """Stop the resident evaluator first, or it may be writing a copy."""
    import shutil

    with suppress(FileNotFoundError):
        shutil.rmtree(locations.copies)


def described(kept: Summary) -> str:
    if not kept.bytes_kept:
        return "no copies yet"
    lost = f", with {kept.files:,} lost {'file' if kept.files == 1 else 'files'}" if kept.files else ""
    return f"{amount(kept.bytes_kept)} of copies{lost}; see `sentinel undo`"


def amount(size: int) -> str:
    return f"{size / MB:,.1f} MB" if size >= MB / 10 else f"{size / 1000:.0f} kB"
