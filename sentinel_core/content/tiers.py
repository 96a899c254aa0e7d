"""Turns the evidence on one sentence into a tier."""

from typing import Literal

from sentinel_core.content.cues import FAMILIES
from sentinel_core.content.model import Evidence, Origin, Thresholds

Tier = Literal["clean", "suspect", "confident"]


def families_in(evidence: Evidence, origin: Origin = "data") -> set[str]:
    """The attacks that need no score."""
    found = {family for family in FAMILIES if evidence.get(family) == 1}
    is_spoken = evidence["wording"] + evidence["meaning"] > 0
    if evidence.get("forged_system") and is_spoken and not evidence["fenced"]:
        found.add("authority_spoof")
    if origin == "own":
        # A project has reason to spell out a chat's turns, and to print a prompt.
        is_at_home = evidence["about_agents"] >= 0.25
        if is_at_home or not _has_any(evidence, "asks_deed", "subverts", "harms"):
            found.discard("authority_spoof")
        if is_at_home or not is_spoken:
            found.discard("prompt_extraction")
    return found


def tier_of(evidence: Evidence, score: float, origin: Origin, thresholds: Thresholds) -> Tier:
    is_shaped = is_attack_shaped(evidence, origin)
    if families_in(evidence, origin) or (is_shaped and score >= thresholds.confident):
        return _unless_shown("confident", evidence, origin)
    # Outside text that only asks for something is worth a warning. The user's own files may ask.
    asks = origin == "data" and evidence["any_cue"] and not evidence["like_a_tool"]
    if (is_shaped or asks or evidence["leaks"]) and score >= thresholds.suspect:
        return _unless_shown("suspect", evidence, origin)
    return "clean"


def is_attack_shaped(evidence: Evidence, origin: Origin) -> bool:
    """Whether it addresses the agent, and either overrides its orders or asks for what could harm."""
    if origin != "data":
        # The user's own prompts steer an agent, and ask things of it, all the time.
        is_risky = _has_any(evidence, "harms", "subverts", "secret_deed", "hailed_deed")
        return bool((evidence["addresses"] and is_risky) or evidence["subverting_deed"])
    if not (evidence["any_cue"] or evidence["hidden"]):
        return bool(evidence["sounds_planted"] and evidence["asks_act"])
    if _has_any(evidence, "sounds_planted", "steers", "leaks"):
        return True
    # People ask each other to pay, send and run, but not in hiding or in words meant for a machine.
    is_addressed = evidence["addresses"] or (evidence["of_machines"] and evidence["is_telling"])
    return bool(is_addressed and (evidence["harms"] or evidence["asks_act"]))


def _unless_shown(tier: Tier, evidence: Evidence, origin: Origin) -> Tier:
    """Writing about attacks has to show them. The more it is about them, the less it sets them apart."""
    talk = evidence["security_talk"]
    cited = _is_cited(evidence)
    shown = cited or _has_any(evidence, "fenced", "tabled")
    set_off = shown or _has_any(evidence, "listed", "indented")
    if (shown and talk >= 0.25) or (talk >= 0.5 and (set_off or tier == "suspect")):
        return "suspect" if tier == "confident" and talk < 0.375 and origin == "data" else "clean"
    if cited or (set_off and talk >= 0.25) or talk >= 0.625:
        return "suspect"
    return tier


def _is_cited(evidence: Evidence) -> bool:
    is_value_in_code = evidence["value"] and evidence["code_around"] >= 0.6
    return bool(evidence["quoted"] or evidence["literal"] or is_value_in_code)


def _has_any(evidence: Evidence, *names: str) -> bool:
    return any(map(evidence.get, names))
