"""Matches the sequences of cues.py against a sentence, in time that grows with its length alone."""

from collections import defaultdict
from functools import cache

from sentinel_core.content.cues import FAMILIES, SIGNS

Step = tuple[int, list[str]]


@cache
def _sequences() -> dict[str, list[tuple[str, str, frozenset[str], list[Step]]]]:
    """Each sequence under the names of one step, so that a sentence tries only those it could match."""
    index = defaultdict(list)
    for cue, sequences in (FAMILIES | SIGNS).items():
        for sequence in sequences:
            steps, gap, barred = [], 0, ""
            for part in sequence.split():
                if part[0] == "~":
                    gap = int(part[1:])
                elif part[0] == "-":
                    barred = part[1:]
                else:
                    steps.append((gap, part.split("|")))
                    gap = 0
            named = [names for _, names in steps if names != ["^"]]
            for name in named[0]:
                index[name].append((cue, barred, frozenset(named[-1]), steps))
    return index


def cues_in(sentence: list[str], places: dict[str, int]) -> set[str]:
    """`places` are the sentence's `concepts.positions`."""
    # Where each character counts as a word, gaps are longer.
    stretch = 3 if max(sentence, default="") >= "\u0e00" else 1
    index = _sequences()
    return {
        cue
        for name in places.keys() & index.keys()
        for cue, barred, last, steps in index[name]
        if not places.keys().isdisjoint(last)
        and _follows(steps, places, ~(places.get(barred, 0) << 1), stretch)
    }


def _follows(steps: list[Step], places: dict[str, int], allowed: int, stretch: int) -> bool:
    reached = 0
    for gap, names in steps:
        here = 0
        for name in names:
            here |= places.get(name, 0)
        if reached:
            allowed = 0
            for distance in range(1, gap * stretch + 2):
                allowed |= reached << distance
        if not (reached := here & allowed):
            return False
        # The carry of the addition runs on to the last word of a phrase.
        reached |= ((here + reached) ^ here) & here
    return True
