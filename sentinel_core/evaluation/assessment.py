"""Turns a case's findings into a verdict, and into what a host needs in order to present it."""

from collections.abc import Mapping

from msgspec import Struct

from sentinel_core.checks.case import Case
from sentinel_core.evaluation import wording
from sentinel_core.event import TERMINAL_FORM
from sentinel_core.verdict import Decision, Finding, Verdict

APPROVED = Finding(Decision.DEFER, "approved_by_user", "The user approved it.", "", rule="")
_LOCKED = "Your administrator's policy lets no user release it."


class Assessment(Struct, frozen=True):
    verdict: Verdict
    shown_action: str = ""
    # A vetoed result is kept from the model. Otherwise it is delivered under a warning.
    withhold: bool = True
    user_notes: tuple[str, ...] = ()
    agent_notes: tuple[str, ...] = ()
    rewritten_prompt: str | None = None
    masks: Mapping[str, str] = {}
    command_form: str = TERMINAL_FORM
    # The veto is put to the user in the host's own dialog.
    asks: bool = False
    # A yes will cover the same effect for the rest of the conversation.
    yes_lasts: bool = False
    # `sentinel allow` can derive an exception from it.
    allowable: bool = False
    # The user has said that they are away.
    unattended: bool = False
    # The user has had a notice of each of its causes in this conversation.
    repeated: bool = False


def is_approvable(case: Case) -> bool:
    holds_back = case.masks or any(finding.decision is not Decision.DEFER for finding in case.findings)
    return (
        case.policy.mode == "enforce"
        and bool(case.conversation.ref)
        and case.event.stage != "reply"
        and case.readable
        and bool(holds_back)
        and not any(finding.final for finding in case.findings)
    )


def assess(case: Case, *, can_approve: bool, unattended: bool = False) -> Assessment:
    findings = sorted(case.findings, key=lambda finding: (-finding.decision.strictness, not finding.final))
    objections = [finding for finding in findings if finding is not APPROVED]
    verdict = Verdict(
        id=case.id,
        decision=findings[0].decision if findings else Decision.DEFER,
        enforced=case.policy.mode == "enforce",
        reason_codes=tuple(sorted({finding.code for finding in findings})),
        rules=tuple(sorted({finding.rule for finding in objections})),
        backend=case.backend if case.readable else "unavailable",
        probabilities=case.probabilities,
        session_ref=case.conversation.ref,
        message=wording.for_agent(objections, case.event.stage),
        detail=wording.for_user(objections, lambda text: scrubbed(case, text)),
        approvable=can_approve and is_approvable(case),
    )
    is_shown = verdict.veto or verdict.approvable or case.policy.log_details
    return Assessment(
        verdict,
        _shown_action(case) if objections and case.readable and is_shown else "",
        case.policy.content.withhold and not case.context.delivered,
        (*case.user_notes, _LOCKED)
        if verdict.veto and any(each.locked for each in findings)
        else tuple(case.user_notes),
        tuple(case.agent_notes),
        case.rewritten_prompt,
        case.masks if verdict.enforced else {},
        TERMINAL_FORM if unattended else case.context.command_form,
        asks=not unattended and _may_ask(case, verdict),
        unattended=unattended,
    )


def scrubbed(case: Case, text: str) -> str:
    try:
        return case.scrubber.text(text)
    except Exception:
        return "(not shown, because it could not be scrubbed)"


def _shown_action(case: Case) -> str:
    try:
        return wording.shown_action(case)
    except Exception:  # Showing nothing is safer than showing it unscrubbed.
        return case.event.tool_name


def _may_ask(case: Case, verdict: Verdict) -> bool:
    context = case.context
    if not verdict.veto or case.event.stage != "tool_before" or any(each.locked for each in case.findings):
        return False
    if verdict.decision is Decision.REVIEW:
        return context.can_ask or context.can_ask_safely
    return verdict.approvable and context.can_ask_safely
