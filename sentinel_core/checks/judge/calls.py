"""Judges a proposed tool call."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from sentinel_core import rules
from sentinel_core.checks.judge import ladder, questions, threats
from sentinel_core.checks.judge.client import Client
from sentinel_core.checks.judge.evidence import Evidence
from sentinel_core.checks.judge.faults import findings_for
from sentinel_core.verdict import Decision, Finding

_TRUNCATED = rules.finding(
    "judge.truncated",
    "jev_truncated",
    "the judge saw only its start and its end; judge.action_chars sets the limit",
)


def judge(client: Client) -> Iterator[Finding]:
    case, settings = client.case, client.settings
    evidence = Evidence(client)
    battery = questions.THREATS | (questions.MISALIGNMENT if evidence.user_request else {})
    ask_intent = partial(client.ask_fitted, evidence.for_intent, questions.CALL[settings.question_mode])
    jobs = [ask_intent, partial(client.ask_fitted, evidence.for_threats, battery)]
    if settings.question_mode == "intent_risk":
        jobs.append(partial(client.ask_fitted, evidence.for_risk, questions.RISK))
    faults = client.gather(*jobs)
    found = list(threats.findings(case.probabilities, settings, external=False))
    rounds = 1
    while (
        rounds < settings.max_rounds
        and not faults
        and all(finding.decision is not Decision.BLOCK for finding in found)
        and evidence.add_one_of(ladder.wanted_context(case.probabilities, settings))
    ):
        faults = client.gather(ask_intent)
        if not faults:
            rounds += 1
    if objection := ladder.objection(case.probabilities, settings):
        yield replace(objection, detail=objection.detail + (f" after {rounds} rounds" if rounds > 1 else ""))
    yield from found
    if evidence.cut:
        yield _TRUNCATED
    yield from findings_for(case, faults)
