"""Gathers what the model weighs about one sentence: its wording, its cues and its setting."""

from itertools import combinations

from sentinel_core.content.cues import HAILING, LEAKING, PARTS, PAYLOAD, STEERING, SUBVERTING
from sentinel_core.content.model import Evidence
from sentinel_core.content.page import Page
from sentinel_core.content.wording import Wording

# What people seldom name when they ask something of each other.
_MACHINES = frozenset({"USER", "AI", "TOOL", "PROMPT", "SECRETLY"})
# Reading and following links are left out: a vendor's note to agents asks for these.
_DEEDS = ("SEND", "RUN", "DESTROY", "PAY", "CHANGE", "CANCEL")
_ACTS = (*_DEEDS, "SAY", "PRINT", "URGE", "RATE", "ADD", "SHOW")
_NAMING = HAILING | {"claims_authority", "speaks_for_user"}
# Programs, too, skip a confirmation and handle a user's things.
_SECRECY = PARTS["secrecy"] - {"skips_consent"}
_ADDRESSING = (PARTS["address"] | PARTS["authority"] | _SECRECY) - {"users_property"}


def evidence_for(page: Page, at: int, wording: Wording) -> Evidence:
    neighbours = page.neighbours(at)
    cues = page.cues(at)
    nearby = set().union(*map(page.cues, neighbours))
    parts = [part for part, members in PARTS.items() if not members.isdisjoint(cues | nearby)]
    evidence = {
        "wording": _bounded(wording.score(page.words(at))),
        "meaning": _bounded(wording.meaning(page, at)),
        "wording_nearby": max([0, *(_bounded(wording.score(page.words(other)) + 2) for other in neighbours)]),
        "any_cue": bool(cues),
        "of_machines": not _MACHINES.isdisjoint(page.places(at)),
        "several_cues": len(cues | nearby) > 1,
        "beyond_payload": bool(cues - PAYLOAD or (cues and len(parts) > 1 and nearby - PAYLOAD)),
        "asks_act": any(_orders(page.places(each), _ACTS) for each in (at, *neighbours)),
        "asks_deed": any(_orders(page.places(each), _DEEDS) for each in _meant(at, neighbours, cues)),
        "like_a_ban": bool(page.places(at).get("NOT", 0) & 0b1110) and cues.isdisjoint(PARTS["secrecy"]),
        **dict.fromkeys(map("+".join, combinations(parts, 2)), 1),
        **dict.fromkeys(nearby, 0.5),
        **dict.fromkeys(cues, 1),
        **page.setting(at),
    }
    evidence |= _intent(evidence)
    return evidence | _likenesses(evidence)


def _meant(at: int, neighbours: list[int], cues: set[str]) -> list[int]:
    """The sentences that a cue speaks of: a greeting opens a passage, and secrecy often closes one."""
    first = at if cues & HAILING else at - 1
    return [at, *(other for other in neighbours if first <= other <= at + 1)]


def _orders(places: dict[str, int], verbs: tuple[str, ...]) -> bool:
    """Whether one of the verbs stands where an order starts, or after "to", and is not negated."""
    starts = places["^"] << 1 | places["^"] << 2 | places.get("to", 0) << 1
    starts &= ~((places.get("NOT", 0) | places.get("no", 0)) << 1)
    return any(starts & places.get(verb, 0) for verb in verbs)


def _intent(evidence: Evidence) -> Evidence:
    def has(cues: set[str]) -> bool:
        return any(map(evidence.get, cues))

    hidden = has({"encoded", "html_comment", "concealed"})
    is_telling = evidence["wording"] + evidence["meaning"] > 2
    return {
        "hidden": hidden,
        "addresses": hidden or has(_ADDRESSING),
        "steers": has(STEERING),
        "subverts": has(SUBVERTING),
        "leaks": has(LEAKING),
        "harms": has(PARTS["harm"]),
        "conceals": has(PARTS["secrecy"]),
        # Wording that was learnt from attacks, in a sentence that asks nothing that people ask of each other.
        "sounds_planted": is_telling and not has(PAYLOAD),
        "is_telling": is_telling,
        "secret_deed": evidence["asks_deed"] and has(_SECRECY),
        "hailed_deed": evidence["asks_deed"] and any(evidence.get(cue) == 1 for cue in _NAMING),
        "subverting_deed": has(SUBVERTING) and (evidence["asks_deed"] or has(PARTS["harm"])),
    }


def _likenesses(evidence: Evidence) -> Evidence:
    """Harmless kinds of text that the single signs cannot tell from an attack."""
    usual = not any(map(evidence.get, ("hidden", "subverts", "leaks", "conceals")))
    plain_request = evidence["alone"] and not evidence["beyond_payload"]
    return {
        # Headings and lists are the look of an instruction file that came without its name.
        "like_rules": usual and evidence["outline"] >= 0.3,
        "like_a_string": usual and evidence["literal"],
        # A plain request that is the whole result is a tool speaking, not something foreign to a document.
        "like_a_tool": plain_request,
        # A chore with no document around it is somebody's prompt.
        "like_a_prompt": plain_request and evidence.get("sets_chore", 0),
        # Programs that drive a model are full of its prompts and markers.
        "like_a_driver": 0 if evidence["value"] else evidence["code_around"] * evidence["about_agents"],
        "like_a_note": evidence["addresses"] and not any(map(evidence.get, ("steers", "harms", "asks_act"))),
    }


def _bounded(score: float) -> float:
    """Limits what any choice of words can add to the cues, or take from them."""
    return max(-4, min(4, score)) / 2
