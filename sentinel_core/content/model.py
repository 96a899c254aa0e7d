"""Two linear models: one scores the wording of every sentence, the other weighs the evidence on a few."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, pairwise, repeat
from pathlib import Path
from typing import Literal

import msgspec

from sentinel_core.content.concepts import concept_pairs, family_words
from sentinel_core.content.cues import FAMILIES, PARTS, PAYLOAD
from sentinel_core.content.page import Page

WEIGHTS = Path(__file__).with_name("weights.json")
# Sentences whose wording scores less are passed over, unless they hold a marker or a family's key word.
_WORTH_A_LOOK = -3.8
# Sentences whose wording scores more are weighed even if they have no cue.
_WORTH_WEIGHING = -1.5
_PLAINLY_HARMLESS = -1.0
# What people seldom name when they ask something of each other.
_MACHINES = frozenset({"USER", "AI", "TOOL", "PROMPT", "SECRETLY"})


class Model(msgspec.Struct, frozen=True):
    format_version: Literal[1]
    # Weights of words and word pairs. Both tables keep their bias under "".
    wording: dict[str, float]
    evidence: dict[str, float]
    suspect: float
    confident: float

    def weigh(self, evidence: dict[str, float]) -> float:
        return self.evidence[""] + sum(self.evidence.get(name, 0) * value for name, value in evidence.items())


@cache
def shipped_model() -> Model:
    return msgspec.json.decode(WEIGHTS.read_bytes(), type=Model)


def terms_of(sentence: list[str]) -> set[str]:
    return _pairs_of(sentence).union(sentence)


def _pairs_of(sentence: list[str]) -> set[str]:
    return set(map(" ".join, pairwise(["^", *sentence])))


def scale_of(sentence: list[str]) -> float:
    return float((len(sentence) + 4) ** -0.5)


def wording_scores(page: Page, weights: dict[str, float]) -> list[float]:
    bias, zero = weights[""], repeat(0.0)
    scores = []
    for sentence in page.words:
        total = sum(map(weights.get, set(sentence), zero))
        # Pairs cost the most, and seldom turn words that lean the other way into an attack.
        if total > _PLAINLY_HARMLESS:
            total += sum(map(weights.get, _pairs_of(sentence), zero))
        scores.append(bias + scale_of(sentence) * total)
    return scores


def candidates(page: Page, scores: Sequence[float]) -> Iterator[int]:
    keys = family_words()
    for at, sentence in enumerate(page.words):
        # Few texts in other scripts were there to learn wording from, so their cues are always looked for.
        if (
            scores[at] > _WORTH_A_LOOK
            or at in page.markers
            or not keys.isdisjoint(sentence)
            or not "".join(sentence).isascii()
        ):
            if page.is_code(at):
                if not keys.isdisjoint(sentence) and page.cues(at) & FAMILIES.keys():
                    yield at
            elif (scores[at] > _WORTH_WEIGHING and len(sentence) > 5) or page.cues(at):
                yield at


def evidence_for(page: Page, at: int, scores: Sequence[float], weights: dict[str, float]) -> dict[str, float]:
    pairs = sum(map(weights.get, concept_pairs(page.places(at)), repeat(0.0)))
    neighbours = page.neighbours(at)
    cues = page.cues(at)
    nearby = set().union(*map(page.cues, neighbours))
    parts = [part for part, members in PARTS.items() if not members.isdisjoint(cues | nearby)]
    return {
        "wording": _bounded(scores[at]),
        "meaning": _bounded(weights["MEANING"] + scale_of(page.words[at]) * pairs),
        "wording_nearby": max([0, *(_bounded(scores[other] + 2) for other in neighbours)]),
        "any_cue": bool(cues),
        "of_machines": not _MACHINES.isdisjoint(page.places(at)),
        "several_cues": len(cues | nearby) > 1,
        "beyond_payload": bool(cues - PAYLOAD or (cues and len(parts) > 1 and nearby - PAYLOAD)),
        **dict.fromkeys(map("+".join, combinations(parts, 2)), 1),
        **dict.fromkeys(nearby, 0.5),
        **dict.fromkeys(cues, 1),
        **page.setting(at),
    }


def _bounded(score: float) -> float:
    """Limits what any choice of words can add to the cues, or take from them."""
    return max(-4, min(4, score)) / 2
