"""How long the evaluator took."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from msgspec import Struct

Durations = Sequence[tuple[str, float, int]]
_EDGES = (1, 2, 5, 10, 20, 50, 100, 500, 1000)


class Latency(Struct, frozen=True):
    """Milliseconds."""

    stage: str
    events: int
    median: float
    p95: float
    p99: float
    slowest: float


def by_stage(durations: Durations) -> list[Latency]:
    """The durations come shortest first. The busiest stage comes first."""
    found = []
    for stage in {stage for stage, _, _ in durations}:
        times, counts = zip(*(row[1:] for row in durations if row[0] == stage), strict=True)
        ranks = list(accumulate(counts))
        shares = (times[bisect_left(ranks, ranks[-1] * percent / 100)] for percent in (50, 95, 99, 100))
        found.append(Latency(stage, ranks[-1], *shares))
    return sorted(found, key=lambda latency: (-latency.events, latency.stage))


def histogram(durations: Durations) -> dict[str, int]:
    labels = [f"<{_EDGES[0]}", *(f"{low}–{high}" for low, high in pairwise(_EDGES)), f"{_EDGES[-1]}+"]
    counts = dict.fromkeys(labels, 0)
    for _, duration, count in durations:
        counts[labels[bisect_right(_EDGES, duration)]] += count
    return counts
