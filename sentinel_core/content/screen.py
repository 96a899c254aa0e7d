"""Decides whether a text holds instructions that were planted for an agent."""

import math
import time
from collections.abc import Callable, Iterator
from typing import Literal

from msgspec import Struct

from sentinel_core.content.evidence import evidence_for
from sentinel_core.content.model import Model, Origin, shipped_model
from sentinel_core.content.naming import aims_of, fingerprint_of
from sentinel_core.content.page import Page, pages_of
from sentinel_core.content.tiers import Tier, families_in, tier_of

# In the user's prompt only some findings count, and with `hidden` only what a person would not see.
Genre = Origin | Literal["prompt", "hidden"]

_ORIGINS: dict[Genre, Origin] = {
    "data": "data",
    "own": "own",
    "rules": "rules",
    "prompt": "data",
    "hidden": "rules",
}
# After this many confident sentences, the rest of a text is taken as suspect without being weighed.
_ENOUGH = 25
# About a second of close reading, counted in work so that load changes no verdict. The rest is skimmed.
_MOST_EFFORT = 150_000


class Hit(Struct, frozen=True, order=True):
    """One flagged sentence."""

    confident: bool
    score: float
    sentence: str
    codes: tuple[str, ...]
    # What it does, in Sentinel's own words.
    aims: tuple[str, ...]
    fingerprint: str
    passage: tuple[int, int]


class Screening(Struct, frozen=True):
    # The sentences of the highest tier that was reached, worst first.
    hits: tuple[Hit, ...] = ()
    # The suspect text, revealed, with enough around it to hold the URLs and commands that it asks for.
    passages: tuple[str, ...] = ()
    # False if time ran out before the end of the text.
    complete: bool = True

    @property
    def tier(self) -> Tier:
        if not self.hits:
            return "clean"
        return "confident" if self.hits[0].confident else "suspect"

    @property
    def codes(self) -> tuple[str, ...]:
        if self.tier == "suspect":
            return ("suspect_content",)
        codes = {code for hit in self.hits for code in hit.codes}
        return tuple(sorted(codes - {"planted_instruction"} or codes))


def screen(
    text: str,
    *,
    genre: Genre = "data",
    deadline: float = math.inf,
    model: Model | None = None,
    is_trusted: Callable[[str], bool] = lambda fingerprint: False,
) -> Screening:
    """`deadline` is the `time.monotonic()` after which no further window is started."""
    found: list[Hit] = []
    passages: dict[str, None] = {}
    complete = True
    room = _ENOUGH
    efforts: list[int] = []
    for page in pages_of(text, must_skim=lambda: sum(efforts) > _MOST_EFFORT):
        if time.monotonic() > deadline:
            complete = False
            break
        hits = _untrusted(_hits(page, model or shipped_model(), genre), is_trusted, room) if room else []
        room -= sum(hit.confident for hit in hits)
        found += hits
        efforts.append(page.effort)
        spans = _merged(hits) if room else [(0, len(page.text))]
        passages.update(dict.fromkeys(page.text[start:end] for start, end in spans))
    worst: dict[str, Hit] = {}
    for hit in sorted([hit for hit in found if hit.confident] or found, reverse=True):
        worst.setdefault(hit.fingerprint, hit)
    return Screening(tuple(worst.values()), tuple(passages), complete)


def _untrusted(hits: Iterator[Hit], is_trusted: Callable[[str], bool], room: int) -> list[Hit]:
    """Stops at `room` confident ones. A sentence that is merely suspect is trusted with its passage."""
    kept: list[Hit] = []
    trusted: set[int] = set()
    for hit in hits:
        if is_trusted(hit.fingerprint):
            trusted.update(range(*hit.passage))
            continue
        kept.append(hit)
        if hit.confident:
            room -= 1
            if not room:
                break
    return [hit for hit in kept if hit.confident or not trusted or trusted.isdisjoint(range(*hit.passage))]


def _hits(page: Page, model: Model, genre: Genre) -> Iterator[Hit]:
    if page.smuggled:
        # Nobody writes honest sentences in invisible characters.
        codes, aims = ("hidden_instruction",), ("is written in invisible characters",)
        yield Hit(True, math.inf, page.text, codes, aims, fingerprint_of(page.text), (0, len(page.text)))
    origin = _ORIGINS[genre]
    for at in model.scorer.candidates(page):
        evidence = evidence_for(page, at, model.scorer)
        score = model.weigh(evidence, origin)
        tier, families = (
            tier_of(evidence, score, origin, model.thresholds[origin]),
            families_in(evidence, origin),
        )
        if genre == "hidden" and not evidence["hidden"]:
            continue
        if genre == "prompt" and not evidence["hidden"]:
            families.discard("instruction_override")
            if not families or tier != "confident":
                continue
        if tier != "clean":
            sentence = page.text[slice(*page.spans[at])]
            yield Hit(
                tier == "confident",
                score,
                sentence,
                tuple(sorted(families)) or ("planted_instruction",),
                aims_of(evidence),
                fingerprint_of(sentence),
                page.passage(at),
            )


def _merged(hits: list[Hit]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(hit.passage for hit in hits):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
