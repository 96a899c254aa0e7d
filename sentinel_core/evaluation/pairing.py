"""Carries what was learned of a proposed call to the moment when it is known to have run."""

import sqlite3

from sentinel_core.checks.case import Case
from sentinel_core.evaluation import checking
from sentinel_core.operations import Operation
from sentinel_core.store import approvals, audit, grants, proposals
from sentinel_core.store.conversation import Digests
from sentinel_core.store.database import Store
from sentinel_core.store.proposals import Proposal
from sentinel_core.verdict import Verdict


def recall_proposal(case: Case) -> None:
    has_run = case.event.stage == "tool_after" and not case.context.maybe_refused
    if has_run and case.event.tool_name and case.conversation.ref:
        case.proposal = proposals.find(case.store, _key(case))
        if case.proposal:
            case.conversation.adopt(case.proposal.postponed)


def follow_verdict(case: Case, verdict: Verdict) -> Digests:
    """Run the checks' `after_verdict`. Returns what is to be remembered only if the held call runs."""
    if not case.readable:
        return {}
    if case.event.stage == "tool_before" and verdict.veto:
        with case.conversation.setting_aside() as postponed:
            checking.after_verdict(case, verdict)
        return postponed
    checking.after_verdict(case, verdict)
    return {}


def propose(connection: sqlite3.Connection, case: Case, proposal: Proposal) -> None:
    if case.conversation.ref and case.readable and (case.carried or case.findings):
        proposals.add(connection, _key(case), proposal)


def settle(connection: sqlite3.Connection, case: Case) -> None:
    """Note how the conversation's earlier calls ended, as far as this event shows it."""
    ref, event = case.conversation.ref, case.event
    if proposal := case.proposal:
        proposals.remove(connection, ref, proposal.event_id)
        audit.set_outcome(connection, proposal.event_id, "approved" if proposal.asked else "ran")
        if proposal.asked:
            approvals.forget(connection, ref, proposal.fingerprint)
            grants.add(connection, proposal.event_id, ref, proposal.lasting)
    elif event.stage == "reply" or (event.stage, event.source) == ("ingress", "user"):
        approvals.decline_unanswered(connection, ref)


def input_key(store: Store, tool_name: str, operation: Operation) -> bytes:
    """Without the folder, which the call itself may change."""
    return store.digest(f"{tool_name}\0{operation!r}")


def _key(case: Case) -> proposals.Key:
    call = case.store.digest(case.context.call_id) if case.context.call_id else b""
    return proposals.Key(
        case.conversation.ref, call, input_key(case.store, case.event.tool_name, case.operation)
    )
