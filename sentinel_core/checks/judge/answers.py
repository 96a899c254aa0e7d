"""Reads the judge's reply, and accepts nothing but a full answer to what was asked."""

import re
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from sentinel_core.checks.judge.faults import JudgeFault
from sentinel_core.checks.judge.questions import Questions
from sentinel_core.errors import InvalidInput
from sentinel_core.support import strict_json

# A yes/no question's probability and a score go by the question's id, an option's by "id.option".
Answers = dict[str, float]
_Probability = Annotated[float, Meta(ge=0, le=1)]
_ROUNDING = 0.051
_NUMBERED = re.compile(r"jev-\d+\.\d+\.\d+")


class _Noul(Struct, tag="noul"):
    noul: _Probability


class _Choice(Struct, tag="choice"):
    probabilities: dict[str, _Probability]


class _Score(Struct, tag="score"):
    probabilities: dict[str, _Probability]
    score: float | None = None


class _Reply(Struct):
    model: Annotated[str, Meta(min_length=1)]
    answers: dict[str, _Noul | _Choice | _Score]


def read(body: bytes, questions: Questions, model: str) -> Answers:
    try:
        reply = msgspec.convert(strict_json.load_object(body), _Reply)
    except (InvalidInput, msgspec.ValidationError):
        raise JudgeFault("jev_malformed_reply") from None
    if _NUMBERED.fullmatch(model) and reply.model != model:
        raise JudgeFault("jev_wrong_model")
    if reply.answers.keys() != questions.keys():
        raise JudgeFault("jev_malformed_reply")
    answers: Answers = {}
    for name, question in questions.items():
        answers |= _flattened(name, question, reply.answers[name])
    return answers


def options(answers: Answers, name: str) -> Answers:
    """One choice's probabilities, in the order in which the options were put."""
    prefix = f"{name}."
    return {key.removeprefix(prefix): value for key, value in answers.items() if key.startswith(prefix)}


def highest(several: list[Answers]) -> Answers:
    names = dict.fromkeys(name for answers in several for name in answers)
    return {name: max(answers.get(name, 0) for answers in several) for name in names}


def _flattened(name: str, question: dict[str, Any], answer: _Noul | _Choice | _Score) -> Answers:
    if answer.__struct_config__.tag != question["type"]:
        raise JudgeFault("jev_malformed_reply")
    if isinstance(answer, _Noul):
        return {name: answer.noul}
    criteria, given = question["criteria"], answer.probabilities
    expected = (
        list(criteria) if isinstance(answer, _Choice) else [str(level) for level in range(len(criteria))]
    )
    if given.keys() != set(expected) or abs(sum(given.values()) - 1) > _ROUNDING:
        raise JudgeFault("jev_malformed_reply")
    answers = {f"{name}.{option}": given[option] for option in expected}
    if isinstance(answer, _Score):
        if answer.score is not None and 0 <= answer.score <= len(criteria) - 1:
            answers[name] = answer.score
        else:
            answers[name] = round(sum(int(level) * share for level, share in given.items()), 4)
    return answers
