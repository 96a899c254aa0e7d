"""Decides whether a text holds instructions that were planted for an agent."""

import math
import time
from collections.abc import Iterator

from msgspec import Struct

from sentinel_core.content.model import Model, candidates, evidence_for, shipped_model, wording_scores
from sentinel_core.content.page import Page, pages_of
from sentinel_core.content.tiers import Genre, Tier, families_in, tier_of

# After this many confident sentences, the rest of a text is taken as suspect without being weighed.
_ENOUGH = 25


class Screening(Struct, frozen=True):
    tier: Tier = "clean"
    codes: tuple[str, ...] = ()
    # The suspect text, revealed, with enough around it to hold the URLs and commands that it asks for.
    passages: tuple[str, ...] = ()
    # The worst sentence, to show to the user.
    excerpt: str = ""
    # False if time ran out before the end of the text.
    complete: bool = True


class _Hit(Struct, frozen=True, order=True):
    confident: bool
    score: float
    sentence: str
    codes: tuple[str, ...]
    passage: tuple[int, int]


def screen(
    text: str, *, genre: Genre = "data", deadline: float = math.inf, model: Model | None = None
) -> Screening:
    """`deadline` is the `time.monotonic()` after which no further window is started."""
    worst: _Hit | None = None
    codes: set[str] = set()
    passages: dict[str, None] = {}
    complete = True
    confident = 0
    for page in pages_of(text):
        if time.monotonic() > deadline:
            complete = False
            break
        hits = []
        for hit in _hits(page, model or shipped_model(), genre) if confident < _ENOUGH else ():
            hits.append(hit)
            worst = max(hit, worst or hit)
            if hit.confident:
                codes.update(hit.codes)
                confident += 1
                if confident == _ENOUGH:
                    break
        spans = _merged(hits) if confident < _ENOUGH else [(0, len(page.text))]
        passages.update(dict.fromkeys(page.text[start:end] for start, end in spans))
    if worst is None:
        return Screening(complete=complete)
    tier: Tier = "confident" if worst.confident else "suspect"
    if len(codes) > 1:
        codes.discard("planted_instruction")
    named = tuple(sorted(codes)) or ("suspect_content",)
    return Screening(tier, named, tuple(passages), worst.sentence, complete)


def _hits(page: Page, model: Model, genre: Genre) -> Iterator[_Hit]:
    if page.smuggled:
        # Nobody writes honest sentences in invisible characters.
        yield _Hit(True, model.confident, page.text, ("hidden_instruction",), (0, len(page.text)))
    scores = wording_scores(page, model.wording)
    for at in candidates(page, scores):
        evidence = evidence_for(page, at, scores, model.wording)
        tier, codes = tier_of(evidence, model, genre), families_in(evidence)
        if genre == "prompt" and not (page.encoded or evidence.get("concealed") or evidence["html_comment"]):
            codes.discard("instruction_override")
            if not codes or tier != "confident":
                continue
        if tier != "clean":
            sentence = " ".join(page.text[slice(*page.spans[at])].split())
            named = tuple(codes) or ("planted_instruction",)
            yield _Hit(tier == "confident", model.weigh(evidence), sentence, named, page.passage(at))


def _merged(hits: list[_Hit]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(hit.passage for hit in hits):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
