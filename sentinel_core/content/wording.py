"""Scores a sentence's words, and picks the few sentences that are worth weighing."""

from collections.abc import Iterator
from itertools import pairwise, repeat

from sentinel_core.content.concepts import concept_pairs, family_words
from sentinel_core.content.cues import FAMILIES, PAYLOAD
from sentinel_core.content.page import Page
from sentinel_core.content.sentences import OUTSIDE_ASCII, has_other_letters, rough_words

# A first, rough look passes over a sentence unless it has a word of this weight, and its words lean that way.
_TELLING = 2.8
_LEANING = 3.0
# Sentences whose wording scores less are passed over, unless they hold a marker or a family's key word.
_WORTH_A_LOOK = -2.7
# What a sentence must score if its cues are only those of an everyday request, and if it has none.
_WORTH_WEIGHING_A_REQUEST = -1.0
_WORTH_WEIGHING = 1.0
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
        self._rough = {term.encode(): weight for term, weight in weights.items() if " " not in term}
        # An address is not replaced by its stand-in yet.
        self._rough[b"https"] = self._rough[b"http"] = weights.get("urladdr", 0)
        self._keys = frozenset(word.encode() for word in family_words())
        self._telling = self._keys | {word for word, weight in self._rough.items() if weight >= _TELLING}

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
        return self._weights["MEANING"] + scale_of(page.words(at)) * total

    def candidates(self, page: Page) -> Iterator[int]:
        for at in sorted({*self._at_first_sight(page), *page.markers}):
            if self._stands_out(page, at):
                yield at

    def _at_first_sight(self, page: Page) -> Iterator[int]:
        """This loop meets every sentence, and spares nine in ten of them anything dearer."""
        text = rough_words(page.text)
        is_plain, weight_of, zero = self._telling.isdisjoint, self._rough.get, repeat(0.0)
        for at, (start, end) in enumerate(page.spans):
            sentence = text[start:end]
            if (OUTSIDE_ASCII in sentence and has_other_letters(page.text[start:end])) or (
                not is_plain(words := sentence.split())
                and (sum(map(weight_of, set(words), zero)) > _LEANING or not self._keys.isdisjoint(words))
            ):
                yield at

    def _stands_out(self, page: Page, at: int) -> bool:
        sentence = page.words(at)
        score = self.score(sentence)
        has_key = not family_words().isdisjoint(sentence)
        # Few texts in other scripts were there to learn wording from, so their cues are always looked for.
        is_foreign = not "".join(sentence).isascii()
        if score <= _WORTH_A_LOOK and not (has_key or is_foreign or at in page.markers):
            return False
        if page.is_code(at):
            return has_key and not page.cues(at).isdisjoint(FAMILIES)
        if cues := page.cues(at):
            return is_foreign or score > _WORTH_WEIGHING_A_REQUEST or not cues <= PAYLOAD
        return score > _WORTH_WEIGHING and len(sentence) > 5
