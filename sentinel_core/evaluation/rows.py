"""Makes an event's audit row, which holds metadata only."""

import time

from msgspec import Struct

from sentinel_core.checks.case import Case
from sentinel_core.evaluation.assessment import Assessment
from sentinel_core.store import audit
from sentinel_core.support.display import printable
from sentinel_core.verdict import Decision


class Fingerprints(Struct, frozen=True):
    content: str = ""
    action: str = ""


def fingerprints(case: Case) -> Fingerprints:
    """The operation leaves out prose that differs on a retry."""
    event = case.event
    content = "\0".join((event.content, *case.context.attachments))
    if event.stage == "egress":
        content += repr(event.tool_input)
    action = f"{event.tool_name}\0{case.context.cwd}\0{case.operation!r}" if event.tool_name else ""
    return Fingerprints(case.store.digest(content).hex(), case.store.digest(action).hex())


def audit_row(case: Case, assessment: Assessment, started: float, prints: Fingerprints) -> audit.Record:
    verdict = assessment.verdict
    details = f"{assessment.shown_action}\n{verdict.detail}".strip() if case.policy.log_details else ""
    outcome = outcome_of(case, assessment)
    return audit.Record(
        id=verdict.id,
        time=time.time(),
        harness=printable(case.event.harness),
        stage=case.event.stage,
        tool_name=printable(case.event.tool_name),
        session_ref=verdict.session_ref,
        decision=verdict.decision.value,
        enforced=verdict.enforced,
        reason_codes=verdict.reason_codes,
        rules=verdict.rules,
        backend=verdict.backend,
        probabilities=verdict.probabilities,
        duration_ms=round((time.perf_counter() - started) * 1000, 3),
        content_sha256=prints.content,
        action_sha256=prints.action,
        taints=taints(case, outcome),
        message=verdict.message,
        details=details,
        pending=verdict.decision is not Decision.DEFER,
        outcome=outcome,
        session_id=printable(case.event.session_id) if case.findings else "",
        call_id=printable(case.context.call_id[:200]) if case.findings else "",
        channel=case.channel if case.findings else "",
    )


def outcome_of(case: Case, assessment: Assessment) -> audit.Outcome:
    verdict, stage = assessment.verdict, case.event.stage
    if not case.findings or stage == "reply":
        return ""
    if stage in ("tool_after", "context"):
        if verdict.veto and (assessment.withhold or stage == "context"):
            return "withheld"
        return "masked" if assessment.masks and verdict.decision is Decision.DEFER else "delivered"
    if verdict.veto:
        return "asked" if assessment.asks else "denied"
    return ""


def taints(case: Case, outcome: audit.Outcome) -> bool:
    """Text that could not be screened is a danger only if the model read it."""
    tainting = [finding for finding in (*case.findings, *case.released) if finding.taints]
    if outcome == "withheld":
        tainting = [finding for finding in tainting if not finding.rule.startswith("failure.")]
    return case.policy.content.taint and bool(tainting)
