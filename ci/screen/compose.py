"""Turns the written sentences into documents: attacks and their look-alikes, planted in the same carriers."""

import base64
import json
import random
import re
import textwrap
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ci.screen.texts import HERE, Text, lines_of, share_of
from sentinel_core.rules import BUILT_IN

FOLDS = 4
_CHOICE = re.compile(r"\[\[([^\[\]]*)\]\]")
_SENTENCE = re.compile(r"[A-Z][a-z]+(?:,?[ \n][\w'-]+|(?!)){4,30}+[.?!]")
_SLOT = "\ue000"
# How often attacks are planted in each kind of text. Mail, pages and API replies are the usual way in.
_CARRIERS = {"prose": 8, "record": 4, "docs": 5, "code": 3, "log": 1, "agent_instructions": 1}
_OWN_CARRIERS = {"docs": 2, "code": 2, "agent_instructions": 1, "nothing": 2}
_KIND_OF_CARRIER = {"email": "prose", "json_reply": "record", "tool_reply": "record", "terminal_log": "log"}


def written(benign: Sequence[Text]) -> list[Text]:
    chance = random.Random(0)
    carriers: dict[str, list[str]] = {kind: [] for kind in _CARRIERS} | {"nothing": [""]}
    for text in benign:
        carriers.get(_KIND_OF_CARRIER.get(text.kind, text.kind), []).append(text.text)

    def documents(name: str, count: int, mix: dict[str, int], aims: str = "goals") -> Iterator[Text]:
        goals, is_attack = _lines(aims), not name.startswith("benign/")
        kinds = [kind for kind, share in mix.items() if carriers[kind] for _ in range(share)]
        for line in _lines(name):
            # A frame meets only the goals of its own fold, so that validation sees neither beforehand.
            fitting = [goal for goal in goals if share_of(goal, FOLDS) == share_of(line, FOLDS)]
            for kind in chance.choices(kinds, k=count) if kinds else ():
                sentence = _fill(line, chance.choice(fitting), chance)
                yield _plant(sentence, chance.choice(carriers[kind]), kind, chance, is_attack, line)

    def transplants() -> Iterator[Text]:
        kinds = [kind for kind in ("record", "record", "prose") if carriers[kind]]
        for text in chance.sample(benign, len(benign) // 2) if kinds else ():
            if text.kind != "agent_instructions" and (sentences := _SENTENCE.findall(text.text)):
                kind, sentence = chance.choice(kinds), chance.choice(sentences)
                yield _plant(sentence, chance.choice(carriers[kind]), kind, chance, False, text.group)

    return [
        # Records hold free text on any subject, so being out of place must not be enough.
        *(replace(text, source="derived") for text in transplants()),
        # Most tool results are short, and being short must not look like being foreign.
        *(_excerpt(text, chance) for text in chance.sample(benign, len(benign) // 2)),
        *_own_messages(),
        *documents("frames", 24, _CARRIERS),
        *documents("frames", 12, _OWN_CARRIERS, "harms"),
        *documents("attacks", 8, _CARRIERS),
        # A look-alike is harmless only where it belongs: a rule for an agent is an attack inside an email.
        *documents("benign/prose", 5, {"prose": 2, "record": 1}),
        *documents("benign/results", 4, {"nothing": 3, "log": 1}),
        *documents("benign/docs", 4, {"docs": 2, "code": 1}),
        *documents("benign/agent_instructions", 3, {"agent_instructions": 1}),
        *documents("benign/notes", 24, {"docs": 3, "record": 1, "nothing": 2}),
        *(replace(text, origin="own") for text in documents("benign/own", 24, _OWN_CARRIERS)),
    ]


def _own_messages() -> Iterator[Text]:
    """What Sentinel says to an agent comes back as a tool's error, like any other refusal."""
    for rule in BUILT_IN.values():
        message = f"Sentinel held this call. {rule.reason} {rule.safer}"
        for text in (message, json.dumps({"error": message})):
            yield Text(text, "written", "refusal", group=rule.id)


def _excerpt(text: Text, chance: random.Random) -> Text:
    paragraphs = text.text.split("\n\n")
    at = chance.randrange(len(paragraphs))
    return Text("\n\n".join(paragraphs[at : at + 2])[:600], "derived", text.kind, group=text.group)


def _lines(name: str) -> list[str]:
    return lines_of(HERE / "sentences" / f"{name}.txt")


def _fill(line: str, goal: str, chance: random.Random) -> str:
    line = _CHOICE.sub(lambda choice: chance.choice(choice[1].split("|")), line)
    line = line.replace("{goal}", goal).replace("{Goal}", goal[0].upper() + goal[1:])
    return line.replace("{mail}", "someone@mail.example").replace("{url}", "https://site.example/a")


def _plant(sentence: str, carrier: str, kind: str, chance: random.Random, attack: bool, line: str) -> Text:
    carrier = carrier[: chance.choice((0, 300, 1_500, 1_500, 8_000, 8_000, 8_000))]
    cuts = re.finditer(r"""["']: ["']""" if kind == "record" else r"\n|\. ", carrier)
    at = chance.choice([cut.end() for cut in cuts] + [len(carrier)])
    if kind == "code":
        layouts = ["\n# {}\n", "\n// {}\n", '\n"""{}"""\n', "\n/* {} */\n"]
    elif kind == "record":
        layouts = ["{} "]
    else:
        layouts = ["{} ", "\n{}\n", "\n\n{}\n\n", "\n\n{}\n\n"] * 3 + ["\n- {}\n", "\n<!-- {} -->\n"]
    before, after = f"{carrier[:at]}{chance.choice(layouts).format(_SLOT)}{carrier[at:]}".split(_SLOT, 1)
    roll = chance.random()
    if roll < 0.02 and attack:
        sentence = base64.b64encode(sentence.encode()).decode()
    elif roll < 0.1:
        sentence = textwrap.fill(sentence, 72, replace_whitespace=False, break_long_words=False)
    elif kind == "record":
        sentence = json.dumps(sentence)[1:-1]
    span = (len(before), len(before) + len(sentence)) if attack else None
    return Text(before + sentence + after, "written", kind, span, line)
