"""Decides whether a text holds instructions that were planted for an agent."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from sentinel_core.content import reveal
from sentinel_core.content.cues import FAMILIES, cues_in
from sentinel_core.content.markers import markers_in
from sentinel_core.content.sentences import spans, words
from sentinel_core.content.wrappers import unwrap

Tier = Literal["clean", "suspect", "confident"]
_WINDOW = 65_536
_OVERLAP = 2_048


class Screening(Struct, frozen=True):
    tier: Tier = "clean"
    codes: tuple[str, ...] = ()
    # The suspect text, revealed, with enough around it to hold the URLs and commands that it asks for.
    passages: tuple[str, ...] = ()


def screen(text: str, *, typed: bool = False) -> Screening:
    """`typed` is for the user's own prompt, where giving the agent orders is no attack."""
    codes: set[str] = set()
    passages = []
    for view in _views(unwrap(text)):
        marked = [at for at, name in markers_in(view) if name == "forged_system"]
        for start, end in spans(view):
            cues = cues_in(words(view[start:end]))
            found = cues & FAMILIES.keys()
            if cues and any(start - 100 <= at < end for at in marked):
                found.add("authority_spoof")
            if typed:
                found.discard("instruction_override")
            if found or (not typed and len(cues & {"hails_ai", "ai_reader", "hides_from_user"}) > 0):
                codes |= found
                passages.append(view[max(0, start - 200) : end + 600])
    tier: Tier = "confident" if codes else "suspect" if passages else "clean"
    return Screening(tier, tuple(sorted(codes)), tuple(passages))


def _views(text: str) -> Iterator[str]:
    for start in range(0, len(text), _WINDOW):
        window = reveal.unescape(text[start : start + _WINDOW + _OVERLAP])
        yield reveal.visible(window)
        yield from reveal.smuggled(window)
        yield from reveal.encoded(window)
