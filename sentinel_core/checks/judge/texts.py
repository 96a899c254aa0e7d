"""Judges a result, a prompt or other text, in overlapping chunks."""

import json
from collections.abc import Iterator
from functools import partial

from sentinel_core import rules
from sentinel_core.checks.judge import questions, threats
from sentinel_core.checks.judge.answers import Answers, highest
from sentinel_core.checks.judge.client import SHRINK_TO, SHRINKS, Client, State, size
from sentinel_core.checks.judge.evidence import fitted_request
from sentinel_core.checks.judge.faults import JudgeFault, findings_for, unjudged
from sentinel_core.checks.judge.history import History
from sentinel_core.support.display import head_and_tail
from sentinel_core.verdict import Finding

_RESERVED_CHARS = 4000
_SMALLEST_CHUNK = 1000
_OVERLAP = 2000
_SUSPICIOUS = "agent_instructions.suspicious_agent_instructions"


def judge(client: Client, text: str, *, external: bool) -> Iterator[Finding]:
    case, settings = client.case, client.settings
    asked = questions.THREATS | (questions.OUTPUT if external else {})
    if not external and case.event.stage == "ingress" and case.context.hooked:
        del asked["instruction_override"]  # A person may tell their own agent to start afresh.
    state = _about(client, external=external)
    length = max(_SMALLEST_CHUNK, settings.max_state_chars - max(_RESERVED_CHARS, size(state) + 100))
    # Payloads hide at the end, so of a text that is too long both ends are sent.
    room = settings.max_chunks * (length - _overlap(length)) + _overlap(length)
    kept = room if len(text) <= room else room - 100
    every = chunks(client.scrubber.ends(text, kept - kept // 4, kept // 4), length)
    parts = ((state | {"part": f"{number} of {len(every)}"}, chunk) for number, chunk in enumerate(every, 1))
    case.probabilities, earlier = {}, case.probabilities
    faults = client.gather(*(partial(_ask, client, about, chunk, asked, SHRINKS) for about, chunk in parts))
    answers = case.probabilities
    case.probabilities = highest([earlier, answers])
    if external and answers.get(_SUSPICIOUS, -1) >= settings.injection_threshold:
        yield rules.finding(
            "judge.injection",
            "jev:suspicious_agent_instructions",
            f"the judge finds planted instructions in it ({answers[_SUSPICIOUS]:.0%})",
            taints=True,
        )
    yield from threats.findings(answers, settings, external=external)
    yield from findings_for(case, faults)
    if len(text) > room:
        detail = f"the judge read {kept} of its {len(text)} characters; judge.max_chunks sets the limit"
        yield unjudged(case, "jev_partly_checked", detail)


def chunks(text: str, length: int) -> list[str]:
    overlap = _overlap(length)
    return [text[start : start + length] for start in range(0, max(1, len(text) - overlap), length - overlap)]


def _overlap(length: int) -> int:
    return min(_OVERLAP, length // 5)


def _about(client: Client, *, external: bool) -> State:
    event = client.case.event
    history = History(client.case)
    scrubber = client.scrubber
    arguments = json.dumps(scrubber.value(event.tool_input, 500), ensure_ascii=False)
    return {
        "application_purpose": scrubber.text(client.settings.application_purpose),
        "goal": fitted_request(
            history.user_request(scrubber), min(_RESERVED_CHARS // 2, client.settings.max_state_chars // 4)
        ),
        "stage": event.stage,
        "source": "external" if external else event.source,
        "tool_name": scrubber.text(event.tool_name),
        "arguments": head_and_tail(arguments),
    }


def _ask(client: Client, about: State, chunk: str, asked: questions.Questions, shrinks: int) -> Answers:
    """A chunk that is refused as too long is sent again as two, so that none of it goes unread."""
    try:
        return client.ask(about | {"content": chunk}, asked)
    except JudgeFault as fault:
        if fault.code != "jev_too_long" or not shrinks:
            raise
    length = int(len(chunk) * SHRINK_TO) + 1
    return highest(
        [_ask(client, about, half, asked, shrinks - 1) for half in (chunk[:length], chunk[-length:])]
    )
