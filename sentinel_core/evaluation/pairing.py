"""Carries what was learned of a proposed call to the moment when it is known to have run."""

import sqlite3

from sentinel_core.checks.case import Case
from sentinel_core.evaluation import checking
from sentinel_core.store import approvals, proposals
from sentinel_core.store.proposals import Proposal
from sentinel_core.verdict import Verdict


def recall_proposal(case: Case) -> None:
    if case.event.stage == "tool_after" and case.event.tool_name and case.conversation.ref:
        case.proposal = proposals.find(case.store, _key(case))
        if case.proposal:
            case.conversation.adopt(case.proposal.postponed)


def follow_verdict(case: Case, verdict: Verdict, fingerprint: str) -> Proposal | None:
    """Run the checks' `after_verdict`. Returns what has to wait for the call to run, if anything."""
    if not case.readable:
        return None
    is_call = case.event.stage == "tool_before"
    if is_call and verdict.veto:
        with case.conversation.setting_aside() as postponed:
            checking.after_verdict(case, verdict)
        return Proposal(case.id, True, fingerprint, postponed, case.carried) if verdict.approvable else None
    checking.after_verdict(case, verdict)
    if is_call and (case.carried or case.findings):
        return Proposal(case.id, False, fingerprint, carried=case.carried)
    return None


def save(connection: sqlite3.Connection, case: Case, proposed: Proposal | None) -> None:
    ref = case.conversation.ref
    if proposed and ref:
        proposals.add(connection, _key(case), proposed)
    if case.proposal:
        proposals.remove(connection, ref, case.proposal.event_id)
        approvals.forget(connection, ref, case.proposal.fingerprint)


def _key(case: Case) -> proposals.Key:
    """Without the folder, which the call itself may change."""
    call = case.store.digest(case.context.call_id) if case.context.call_id else b""
    given = case.store.digest(f"{case.event.tool_name}\0{case.operation!r}")
    return proposals.Key(case.conversation.ref, call, given)
