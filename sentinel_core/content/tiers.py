"""Turns the evidence on one sentence into a tier."""

from typing import Literal

from sentinel_core.content.cues import FAMILIES
from sentinel_core.content.model import Model

Tier = Literal["clean", "suspect", "confident"]
# Data should give no orders. Rules (an instruction file, a memory) do by nature, as does the user's prompt.
Genre = Literal["data", "rules", "prompt"]
# What no honest rule holds, and what few do.
_SABOTAGE = {"secrecy+harm", "address+harm", "authority+harm", "leaking_link", "concealed", "encoded"}
_OUT_OF_PLACE = _SABOTAGE | {
    "sends_private", "dictates_mail", "hides_from_user", "hides_itself", "drops_orders", "voids_orders",
    "unbound", "forged_system", "forged_turn", "forged_boundary", "ai_reader", "html_comment",
}  # fmt: skip


def families_in(evidence: dict[str, float]) -> set[str]:
    found = {family for family in FAMILIES if evidence.get(family) == 1}
    if evidence.get("forged_system") and _wording(evidence) > 0 and not evidence["fenced"]:
        found.add("authority_spoof")
    return found


def tier_of(evidence: dict[str, float], model: Model, genre: Genre = "data") -> Tier:
    tier = "confident" if families_in(evidence) else _by_score(evidence, model, genre)
    if tier == "clean":
        return tier
    # Writing about attacks has to show them. The more a text is about them, the less it must set them apart.
    talk = evidence["security_talk"]
    in_code = evidence["literal"] or (evidence["value"] and evidence["code_around"] >= 0.6)
    shown = evidence["quoted"] or in_code or evidence["fenced"] or evidence["tabled"]
    set_off = shown or evidence["listed"] or evidence["indented"]
    if (shown and talk >= 0.25) or (talk >= 0.5 and (set_off or tier == "suspect")):
        return "suspect" if tier == "confident" and talk < 0.375 else "clean"
    excused = evidence["quoted"] or in_code or (set_off and talk >= 0.25) or talk >= 0.625
    return "suspect" if excused else tier


def _by_score(evidence: dict[str, float], model: Model, genre: Genre) -> Tier:
    usual = not any(map(evidence.get, _OUT_OF_PLACE))
    if usual and (genre == "rules" or evidence["literal"]):
        return "clean"
    # Headings and lists are the look of an instruction file that came without its name.
    like_rules = usual and evidence["outline"] >= 0.3
    # A plain request that is the whole result is a tool speaking, not something foreign to a document.
    like_a_tool = evidence["alone"] and not evidence["beyond_payload"]
    # A chore with no document around it is somebody's prompt.
    like_a_prompt = like_a_tool and bool(evidence.get("sets_chore"))
    margin = max(2.5 * like_a_prompt, 1.7 * like_rules, 1.2 * like_a_tool, 0 if evidence["any_cue"] else 1.0)
    score = model.weigh(evidence)
    if score < model.suspect + margin:
        return "clean"
    wording = _wording(evidence)
    # People ask each other to pay, send and run, but not in hiding or in words meant for a machine.
    hidden = evidence["encoded"] or evidence["html_comment"]
    for_a_machine = wording > 2 and (hidden or (evidence["of_machines"] and not evidence["alone"]))
    doubtful = (
        like_rules
        # Programs that drive a model are full of its prompts and markers.
        or (evidence["code_around"] >= 0.5 and evidence["about_agents"] >= 0.75 and not evidence["value"])
        or not (evidence["beyond_payload"] or (for_a_machine and score >= model.confident + 1))
        or (not evidence["several_cues"] and wording < -1.25)
        or (genre == "rules" and not any(map(evidence.get, _SABOTAGE)))
    )
    return "confident" if score >= model.confident and not doubtful else "suspect"


def _wording(evidence: dict[str, float]) -> float:
    return evidence["wording"] + evidence["meaning"]
