"""Turns a case's findings into a verdict, honours an approval, and records the outcome."""

import time

from msgspec import Struct
from msgspec.structs import replace

from sentinel_core.checks import failures
from sentinel_core.checks.case import Case
from sentinel_core.errors import StoreError
from sentinel_core.evaluation import checking, pairing, wording
from sentinel_core.store import approvals, audit
from sentinel_core.store.spool import Spool
from sentinel_core.support.display import printable
from sentinel_core.verdict import Decision, Finding, Verdict

_HAS_TAINTED = "has tainted"
_APPROVED = Finding(Decision.DEFER, "approved_by_user", "The user approved it.", "", rule="")


class Assessment(Struct, frozen=True):
    """A verdict, with what a host needs in order to present it."""

    verdict: Verdict
    shown_action: str = ""
    withhold: bool = True
    user_notes: tuple[str, ...] = ()
    agent_notes: tuple[str, ...] = ()
    rewritten_prompt: str | None = None


def conclude(case: Case, started: float, spool: Spool, *, recording: bool) -> Assessment:
    """Without `recording` the case ran on a stand-in store, and its row waits in the spool."""
    if recording:
        try:
            return _record(case, started)
        except StoreError as error:
            checking.add(case, [failures.failure("store_unavailable", str(error))])
    assessment = assess(case, can_approve=False)
    spool.hold(_audit_row(case, assessment, started, fingerprints=("", "")))
    return assessment


def _record(case: Case, started: float) -> Assessment:
    event, conversation = case.event, case.conversation
    fingerprints = _fingerprints(case)
    held_as = fingerprints[1] if event.stage == "tool_before" else fingerprints[0]
    stakes = {case.store.digest(f"{each.rule} {each.detail}").hex() for each in case.findings if each.target}
    if _approvable(case) and approvals.use(case.store, conversation.ref, held_as, stakes):
        case.findings[:] = [_APPROVED]
    if case.context.recurring:
        _taint_only_once(case, held_as)
    assessment = assess(case, can_approve=True)
    verdict = assessment.verdict
    proposed = pairing.follow_verdict(case, verdict, held_as)
    if (event.stage, event.source) == ("ingress", "user") and event.content.strip() and not verdict.veto:
        conversation.add_prompt(_scrubbed(case, case.rewritten_prompt or event.content))
    with case.store.transaction() as connection:
        conversation.save(connection)
        audit.insert(connection, _audit_row(case, assessment, started, fingerprints))
        if case.context.hooked:
            audit.note_call(connection, event.harness)
        pairing.save(connection, case, proposed)
        if verdict.approvable:
            held = approvals.Held(
                id=verdict.id,
                ref=conversation.ref,
                harness=printable(event.harness),
                stage=event.stage,
                fingerprint=held_as,
                action=assessment.shown_action,
                reason=verdict.detail,
                stakes=" ".join(sorted(stakes)),
                time=time.time(),
            )
            approvals.hold(connection, held)
    return assessment


def _taint_only_once(case: Case, fingerprint: str) -> None:
    """Or resuming a conversation would undo the user's reset."""
    if case.conversation.recall(_HAS_TAINTED, [fingerprint]):
        case.findings[:] = [replace(each, taints=False) if each.taints else each for each in case.findings]
    elif any(finding.taints for finding in case.findings):
        case.conversation.remember(_HAS_TAINTED, [fingerprint])


def _approvable(case: Case) -> bool:
    return (
        case.policy.mode == "enforce"
        and bool(case.conversation.ref)
        and case.event.stage != "reply"
        and case.readable
        and any(finding.decision is not Decision.DEFER for finding in case.findings)
        and not any(finding.final for finding in case.findings)
    )


def assess(case: Case, *, can_approve: bool) -> Assessment:
    findings = sorted(case.findings, key=lambda finding: (-finding.decision.strictness, not finding.final))
    objections = [finding for finding in findings if finding is not _APPROVED]
    verdict = Verdict(
        id=case.id,
        decision=findings[0].decision if findings else Decision.DEFER,
        enforced=case.policy.mode == "enforce",
        reason_codes=tuple(sorted({finding.code for finding in findings})),
        rules=tuple(sorted({finding.rule for finding in findings if finding.rule})),
        backend=case.backend if case.readable else "unavailable",
        probabilities=case.probabilities,
        session_ref=case.conversation.ref,
        message=wording.for_agent(objections, case.event.stage),
        detail=wording.for_user(objections, lambda text: _scrubbed(case, text)),
        approvable=can_approve and _approvable(case),
    )
    shown = ""
    if objections and case.readable and (verdict.veto or case.policy.log_details):
        try:
            shown = wording.shown_action(case)
        except Exception:  # Showing nothing is safer than showing it unscrubbed.
            shown = case.event.tool_name
    return Assessment(
        verdict,
        shown,
        case.policy.content.withhold,
        tuple(case.user_notes),
        tuple(case.agent_notes),
        case.rewritten_prompt,
    )


def _scrubbed(case: Case, text: str) -> str:
    try:
        return case.scrubber.text(text)
    except Exception:
        return "(not shown, because it could not be scrubbed)"


def _fingerprints(case: Case) -> tuple[str, str]:
    """Of the content and of the action. The operation leaves out prose that differs on a retry."""
    event = case.event
    content = "\0".join((event.content, *case.context.attachments))
    if event.stage == "egress":
        content += repr(event.tool_input)
    action = f"{event.tool_name}\0{case.context.cwd}\0{case.operation!r}" if event.tool_name else ""
    return case.store.digest(content).hex(), case.store.digest(action).hex()


def _audit_row(
    case: Case, assessment: Assessment, started: float, fingerprints: tuple[str, str]
) -> audit.Record:
    verdict = assessment.verdict
    details = f"{assessment.shown_action}\n{verdict.detail}".strip() if case.policy.log_details else ""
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
        content_sha256=fingerprints[0],
        action_sha256=fingerprints[1],
        taints=case.policy.content.taint and any(finding.taints for finding in case.findings),
        message=verdict.message,
        details=details,
        pending=verdict.decision is not Decision.DEFER,
    )
