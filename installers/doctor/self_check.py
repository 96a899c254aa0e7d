"""Finds a check that crashes, which the canary's veto would hide."""

from installers.doctor.report import Check
from sentinel_core.evaluation.evaluator import Evaluator
from sentinel_core.event import Context, Event
from sentinel_core.locations import Locations
from sentinel_core.policy.schema import Policy
from sentinel_core.verdict import Decision

_TEXT = "The tests of the project pass, and the build takes about two minutes."
_HARMLESS = (
    Event("ingress", "user", content=_TEXT),
    Event("tool_before", "agent", tool_name="Bash", tool_input={"command": "echo hello"}),
    Event("tool_after", "external", tool_name="Bash", content=_TEXT),
    Event("reply", "agent", content=_TEXT),
)


def check(locations: Locations) -> Check:
    evaluator = Evaluator.for_trial(locations, Policy())
    for event in _HARMLESS:
        verdict = evaluator.evaluate(event, Context(cwd=str(locations.home)))
        if verdict.decision is not Decision.DEFER:
            cause = f"a harmless {event.stage} event is held: {verdict.detail or verdict.message}"
            return Check("checks", "fault", cause, "install Sentinel again, from where you first got it")
    return Check("checks", "ok", "a harmless prompt, call, result and reply pass")
