"""Honours the user's approvals, settles the verdict, and records it."""

import time
from contextlib import suppress

from msgspec.structs import replace

from sentinel_core.checks import failures
from sentinel_core.checks.case import Case
from sentinel_core.delivery.telemetry import reporting
from sentinel_core.errors import StoreError
from sentinel_core.evaluation import checking, consent, pairing, rows
from sentinel_core.evaluation.assessment import APPROVED, Assessment, assess, is_approvable, scrubbed
from sentinel_core.policy.rules import NOT_ALLOWABLE
from sentinel_core.store import approvals, audit, away, grants, stories
from sentinel_core.store.proposals import Proposal
from sentinel_core.store.spool import Spool
from sentinel_core.support.display import printable
from sentinel_core.verdict import Decision, Finding

_HAS_TAINTED = "has tainted"
_NOTICED = "noticed"


def conclude(case: Case, started: float, spool: Spool, *, recording: bool) -> Assessment:
    """Without `recording` the case ran on a stand-in store, and its row waits in the spool."""
    if recording:
        try:
            return _record(case, started)
        except StoreError as error:
            checking.add(case, [failures.of_store(error)])
    assessment = assess(case, can_approve=False)
    if not recording:  # Copies for undo have a store of their own.
        case.asks = assessment.asks
        pairing.follow_verdict(case, assessment.verdict)
    spool.hold(rows.audit_row(case, assessment, started, rows.Fingerprints()))
    return assessment


def _record(case: Case, started: float) -> Assessment:
    fingerprints = rows.fingerprints(case)
    held_as = fingerprints.action if case.event.stage == "tool_before" else fingerprints.content
    if is_approvable(case):
        _honour_approvals(case, held_as)
    if case.context.recurring:
        _taint_only_once(case, held_as)
    story = _story(case)
    assessment = _assessed(case, has_story=story is not None)
    case.asks = assessment.asks
    postponed = pairing.follow_verdict(case, assessment.verdict)
    assessment = replace(
        assessment, user_notes=tuple(dict.fromkeys((*assessment.user_notes, *case.user_notes)))
    )
    _keep_prompt(case, assessment)
    held = _held(case, assessment, held_as) if assessment.verdict.approvable else None
    lasting = tuple(_lasting_stakes(case, held_as)) if assessment.asks else ()
    with case.store.transaction() as connection:
        if case.context.event_id and audit.is_recent(connection, case.id):
            return assessment  # Another try of this very call was quicker.
        reporting.add_heartbeat(connection, case)
        case.conversation.save(connection)
        # Before the row, whose taint would end a yes that this same event reports.
        pairing.settle(connection, case)
        audit.insert(connection, rows.audit_row(case, assessment, started, fingerprints))
        if case.context.hooked:
            audit.note_call(connection, case.event.harness)
        if story:
            stories.add(connection, case.id, story)
        if held:
            approvals.hold(connection, held)
        if case.event.stage == "tool_before" and (assessment.asks or not assessment.verdict.veto):
            proposal = Proposal(case.id, assessment.asks, held_as, postponed, lasting, case.carried)
            pairing.propose(connection, case, proposal)
    return assessment


def _holding(case: Case) -> list[Finding]:
    """The findings that keep something back. A mask does so without a veto."""
    vetoes = [finding for finding in case.findings if finding.decision is not Decision.DEFER]
    return vetoes or case.findings


def _honour_approvals(case: Case, fingerprint: str) -> None:
    ref, holding = case.conversation.ref, _holding(case)
    granted = grants.stakes(case.store, ref)
    open_findings = [
        each for each in holding if not (granted and consent.is_covered(case, each, fingerprint, granted))
    ]
    if open_findings:
        spent = approvals.use(case.store, ref, fingerprint, consent.stakes(case, open_findings, fingerprint))
        if not spent:
            case.findings[:] = [
                each for each in case.findings if each in open_findings or each not in holding
            ]
            return
        with case.store.transaction() as connection:
            grants.add(connection, spent.id, ref, _lasting_stakes(case, fingerprint))
    case.released = list(case.findings)
    case.findings[:] = [APPROVED]
    case.masks.clear()


def _lasting_stakes(case: Case, fingerprint: str) -> set[str]:
    return consent.stakes(case, (each for each in _holding(case) if consent.lasts(case, each)), fingerprint)


def _taint_only_once(case: Case, fingerprint: str) -> None:
    """Or resuming a conversation would undo the user's reset."""
    if case.conversation.recall(_HAS_TAINTED, [fingerprint]):
        for findings in (case.findings, case.released):
            findings[:] = [replace(each, taints=False) if each.taints else each for each in findings]
    elif any(finding.taints for finding in (*case.findings, *case.released)):
        case.conversation.remember(_HAS_TAINTED, [fingerprint])


def _story(case: Case) -> stories.Story | None:
    if case.findings and case.readable and case.policy.log_operands:
        from sentinel_core.evaluation import story  # Late: most events have no finding.

        with suppress(Exception):  # A call that broke the analysis or the scrubber is logged without one.
            return story.of(case)
    return None


def _assessed(case: Case, *, has_story: bool) -> Assessment:
    unattended = bool(case.findings) and away.is_away(case.store)
    assessment = assess(case, can_approve=True, unattended=unattended)
    verdict = assessment.verdict
    if verdict.rules and not verdict.enforced:
        causes = {f"{each.rule} {each.target or each.detail}" for each in case.findings}
        repeated = len(case.conversation.recall(_NOTICED, causes)) == len(causes)
        case.conversation.remember(_NOTICED, causes)
        return replace(assessment, repeated=repeated)
    if verdict.approvable:
        holding = _holding(case)
        return replace(
            assessment,
            yes_lasts=all(consent.lasts(case, each) for each in holding),
            allowable=has_story and all(_is_allowable(each, case) for each in holding),
        )
    return assessment


def _is_allowable(finding: Finding, case: Case) -> bool:
    if case.has_floor and not case.policy.users.can_except(finding.rule):
        return False
    has_operand = finding.target or finding.runs or finding.rule.startswith("taint.")
    return bool(has_operand) and not finding.rule.startswith(NOT_ALLOWABLE)


def _keep_prompt(case: Case, assessment: Assessment) -> None:
    event, policy = case.event, case.policy
    if (
        (event.stage, event.source) != ("ingress", "user")
        or not event.content.strip()
        or assessment.verdict.veto
    ):
        return
    # Only the judge and pinning read the words. A required goal needs no more than that there was one.
    words_are_read = policy.judge.backend == "jev" or policy.pinning.enabled
    case.conversation.add_prompt(
        scrubbed(case, case.rewritten_prompt or event.content) if words_are_read else ""
    )


def _held(case: Case, assessment: Assessment, fingerprint: str) -> approvals.Held:
    holding = _holding(case)
    return approvals.Held(
        id=case.id,
        ref=case.conversation.ref,
        harness=printable(case.event.harness),
        stage=case.event.stage,
        fingerprint=fingerprint,
        action=assessment.shown_action,
        reason=assessment.verdict.detail,
        stakes=" ".join(sorted(consent.stakes(case, holding, fingerprint))),
        time=time.time(),
        machines=" ".join(sorted(consent.machines(case, holding))),
        asked=assessment.asks,
    )
