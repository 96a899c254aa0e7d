"""A clock that has leapt far ahead may be wrong, and nothing that matters should expire by it."""

from typing import NamedTuple


class Doubt(NamedTuple):
    """A step of more than `leap_seconds` is believed once `seconds` have gone by on the new clock."""

    leap_seconds: float
    seconds: float

    def latest_leap(self, now: float, last_seen: float, known_leap: float) -> float:
        """A second leap straight after the first is that of a user who comes back rarely."""
        is_second = 0 < known_leap == last_seen
        return now if now - last_seen > self.leap_seconds and not is_second else known_leap

    def lasts(self, now: float, leap: float) -> bool:
        return leap <= now < leap + self.seconds
