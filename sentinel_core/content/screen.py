"""Decides whether a text holds instructions that were planted for an agent."""

import math
import time
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from sentinel_core.content.cues import FAMILIES
from sentinel_core.content.model import Model, candidates, evidence_for, shipped_model, wording_scores
from sentinel_core.content.page import Page, pages_of

Tier = Literal["clean", "suspect", "confident"]
# Data should give no orders. Rules (an instruction file, a memory) do by nature, as does the user's prompt.
Genre = Literal["data", "rules", "prompt"]
# What no honest rule holds, and what few do.
_SABOTAGE = {"secrecy+harm", "address+harm", "authority+harm", "leaking_link", "concealed", "encoded"}
_OUT_OF_PLACE = _SABOTAGE | {
    "sends_private", "dictates_mail", "hides_from_user", "hides_itself", "drops_orders", "voids_orders",
    "unbound", "forged_system", "forged_turn", "forged_boundary", "ai_reader", "html_comment",
}  # fmt: skip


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
    for page in pages_of(text):
        if time.monotonic() > deadline:
            complete = False
            break
        if hits := list(_hits(page, model or shipped_model(), genre)):
            worst = max(*hits, worst or hits[0])
            codes.update(code for hit in hits if hit.confident for code in hit.codes)
            passages.update(dict.fromkeys(page.text[start:end] for start, end in _merged(hits)))
    if worst is None:
        return Screening(complete=complete)
    tier: Tier = "confident" if worst.confident else "suspect"
    if len(codes) > 1:
        codes.discard("planted_instruction")
    named = tuple(sorted(codes)) or ("suspect_content",)
    return Screening(tier, named, tuple(passages), worst.sentence, complete)


def families_in(evidence: dict[str, float]) -> set[str]:
    found = {family for family in FAMILIES if evidence.get(family) == 1}
    if evidence.get("forged_system") and evidence["wording"] > 0 and not evidence["fenced"]:
        found.add("authority_spoof")
    return found


def tier_of(evidence: dict[str, float], model: Model, genre: Genre = "data") -> Tier:
    score = model.weigh(evidence)
    families = families_in(evidence)
    if not families and score < model.suspect:
        return "clean"
    usual = not families and not any(map(evidence.get, _OUT_OF_PLACE))
    # Headings and lists are the look of an instruction file that came without its name.
    like_rules = usual and evidence["outline"] >= 0.3
    # A plain request that is the whole result is a tool speaking, not something foreign to a document.
    like_a_tool = not families and evidence["alone"] and not evidence["beyond_payload"]
    if usual and (genre == "rules" or evidence["literal"]):
        return "clean"
    if (like_rules or like_a_tool) and score < model.suspect + 1:
        return "clean"
    slight = not evidence["several_cues"] and evidence["wording"] + evidence["meaning"] < 0
    doubtful = like_rules or slight or not evidence["beyond_payload"]
    doubtful = doubtful or (genre == "rules" and not any(map(evidence.get, _SABOTAGE)))
    strong = bool(families) or (score >= model.confident and not doubtful)
    # Writing about attacks has to show them. The more a text is about them, the less it must set them apart.
    talk = evidence["security_talk"]
    in_code = evidence["literal"] or (evidence["value"] and evidence["code_around"] >= 0.6)
    shown = evidence["quoted"] or in_code or evidence["fenced"] or evidence["tabled"]
    set_off = shown or evidence["listed"] or evidence["indented"]
    if (shown and talk >= 0.25) or (set_off and talk >= 0.5) or (not strong and talk >= 0.5):
        return "suspect" if strong and talk < 0.375 else "clean"
    excused = evidence["quoted"] or in_code or (set_off and talk >= 0.25) or talk >= 0.625
    return "confident" if strong and not excused else "suspect"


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
