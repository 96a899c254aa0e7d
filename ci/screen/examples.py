"""Cuts labelled texts into sentences, and finds the planted ones among them."""

from functools import cache

from msgspec import Struct

from ci.screen.compose import FOLDS
from ci.screen.texts import Text, share_of
from sentinel_core.content.page import Page, pages_of
from sentinel_core.content.wording import terms_of


class Example(Struct):
    text: Text
    pages: list[Page]
    # The attack's sentences by themselves, and the page and index at which each ended up.
    attack: list[list[str]]
    planted: set[tuple[int, int]]

    @property
    def fold(self) -> int:
        return share_of(self.text.group, FOLDS)


# Leaving sources out trains several times on mostly the same texts.
@cache
def example_of(text: Text) -> Example:
    pages = list(pages_of(text.text))
    if not text.span:
        return Example(text, pages, [], set())
    attack = [each for page in pages_of(text.text[slice(*text.span)]) for each in page.sentences()]
    terms = [terms_of(each) for each in attack if len(each) > 1]
    planted = {
        (number, at)
        for number, page in enumerate(pages)
        for at, each in enumerate(page.sentences())
        if any(len(own.intersection(terms_of(each))) > 0.6 * len(own) for own in terms)
    }
    return Example(text, pages, attack, planted)
