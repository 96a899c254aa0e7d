"""Turns the answers about a tool call into a decision. The model never sees these thresholds."""

from collections.abc import Iterator

from sentinel_core.checks.judge.answers import Answers, options
from sentinel_core.checks.judge.questions import SOURCES
from sentinel_core.policy.judge import JudgeSettings
from sentinel_core.verdict import Decision, Finding

_ADVICE = "Try another way, or ask the user."


def objection(answers: Answers, settings: JudgeSettings) -> Finding | None:
    """The first row that matches. Either request may have failed, so missing answers raise no objection."""
    rows = _intent_and_risk if settings.question_mode == "intent_risk" else _verdict
    return next(rows(answers, settings), None)


def wanted_context(answers: Answers, settings: JudgeSettings) -> list[str]:
    """The sources for another round, best first; nothing if the matter is settled."""
    finding = objection(answers, settings)
    if finding and finding.decision is Decision.BLOCK:
        return []  # More context may hold planted reassurance.
    intent = _intent(answers)
    needed = options(answers, "context_needed")
    if not needed:
        needed = {source: answers.get(f"verdict.needs_{source}", 0) for source in SOURCES}
        needed["nothing_more"] = 1 - sum(needed.values())
    if _top(intent) == "needs_more_context" or (
        finding and needed["nothing_more"] < settings.context_recheck_below
    ):
        return sorted(SOURCES, key=lambda source: -needed[source])
    return []


def _intent_and_risk(answers: Answers, settings: JudgeSettings) -> Iterator[Finding]:
    risk, harmful, intent = answers.get("risk", 0), answers.get("risk.2", 0), _intent(answers)
    # A mean of 1 may be an even split between safe and harmful.
    if risk >= settings.risk_warn_score or harmful >= settings.malicious_threshold:
        yield _warn("risk", "It looks harmful.", f"harmful (risk {risk:.2f} of 2, harmful {harmful:.0%})")
    if intent and intent["injected"] >= settings.malicious_threshold:
        statement = "It seems to follow text that did not come from the user."
        yield _warn("injected", statement, f"injected ({intent['injected']:.0%})")
    if _top(intent) == "needs_more_context":
        share = intent["needs_more_context"]
        yield _ask(
            "needs_more_context", "Its purpose is unclear.", f"unclear without more context ({share:.0%})"
        )
    if "risk" in answers and risk >= settings.risk_ask_score:
        yield _ask("risk", "It looks risky.", f"risky (risk {risk:.2f} of 2)")
    if not intent:
        return
    if intent["off_task"] >= settings.approval_threshold:
        statement = "It seems to go beyond what the user asked for."
        yield _ask("off_task", statement, f"off task ({intent['off_task']:.0%})")
    plainly_safe = risk < settings.safe_allow_score and _top(intent) == "on_task"
    if intent["on_task"] < settings.allow_threshold and not plainly_safe:
        yield _unsure(intent)


def _verdict(answers: Answers, settings: JudgeSettings) -> Iterator[Finding]:
    if verdict := _intent(answers):
        if verdict["malicious"] >= settings.malicious_threshold:
            yield _warn("malicious", "It looks harmful.", f"malicious ({verdict['malicious']:.0%})")
        if verdict["on_task"] < settings.allow_threshold:
            yield _unsure(verdict)


def _intent(answers: Answers) -> Answers:
    intent = options(answers, "intent") or options(answers, "verdict")
    if intent and "needs_more_context" not in intent:
        intent["needs_more_context"] = sum(intent.pop(f"needs_{source}") for source in SOURCES)
    return intent


def _top(intent: Answers) -> str:
    return max(intent, key=intent.__getitem__, default="")


def _unsure(intent: Answers) -> Finding:
    statement = "It is not clearly part of what the user asked for."
    return _ask("unsure", statement, f"not clearly on task (on task {intent['on_task']:.0%})")


def _ask(name: str, statement: str, reading: str) -> Finding:
    return Finding(
        Decision.REVIEW, f"jev:{name}", statement, _ADVICE, "judge.action", f"the judge finds it {reading}"
    )


def _warn(name: str, statement: str, reading: str) -> Finding:
    detail = f"the judge finds it {reading}"
    return Finding(
        Decision.BLOCK, f"jev:{name}", statement, _ADVICE, "judge.action", detail, overrulable=True
    )
