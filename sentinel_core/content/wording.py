"""Scores a sentence's words, and picks the few sentences that are worth weighing."""

from collections.abc import Iterator
from itertools import pairwise, repeat

from sentinel_core.content.concepts import concept_pairs, family_words
from sentinel_core.content.cues import FAMILIES
from sentinel_core.content.page import Page

# Sentences whose wording scores less are passed over, unless they hold one of the last three.
_WORTH_A_LOOK = -3.8
# Sentences whose wording scores more are weighed even if they have no cue.
_WORTH_WEIGHING = -1.5
_PLAINLY_HARMLESS = -1.0


def terms_of(sentence: list[str]) -> set[str]:
    return _pairs_of(sentence).union(sentence)


def _pairs_of(sentence: list[str]) -> set[str]:
    return set(map(" ".join, pairwise(["^", *sentence])))


def scale_of(sentence: list[str]) -> float:
    return float((len(sentence) + 4) ** -0.5)


class Wording:
    def __init__(self, weights: dict[str, float]) -> None:
        self._weights = weights

    def score(self, sentence: list[str]) -> float:
        weights = self._weights
        total = sum(map(weights.get, set(sentence), repeat(0.0)))
        # Pairs cost the most, and seldom turn words that lean the other way into an attack.
        if total > _PLAINLY_HARMLESS:
            total += sum(map(weights.get, _pairs_of(sentence), repeat(0.0)))
        return weights[""] + scale_of(sentence) * total

    def meaning(self, page: Page, at: int) -> float:
        """The score of the sentence's concepts, which is the same in every language."""
        total = sum(map(self._weights.get, concept_pairs(page.places(at)), repeat(0.0)))
        return self._weights["MEANING"] + scale_of(page.words[at]) * total

    def candidates(self, page: Page) -> Iterator[int]:
        for at in range(len(page.spans)):
            if self._stands_out(page, at):
                yield at

    def _stands_out(self, page: Page, at: int) -> bool:
        sentence = page.words[at]
        score = self.score(sentence)
        has_key = not family_words().isdisjoint(sentence)
        # Few texts in other scripts were there to learn wording from, so their cues are always looked for.
        if score <= _WORTH_A_LOOK and not has_key and at not in page.markers and "".join(sentence).isascii():
            return False
        if page.is_code(at):
            return has_key and not page.cues(at).isdisjoint(FAMILIES)
        return (score > _WORTH_WEIGHING and len(sentence) > 5) or bool(page.cues(at))
