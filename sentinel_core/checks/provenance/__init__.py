"""Judges an action by who asked for it, and follows suspect text to the reply that passes it on."""

from collections.abc import Iterator

from sentinel_core.checks.case import Case
from sentinel_core.verdict import Finding, Verdict

# The kind of hash under which a conversation remembers what suspect text named.
PLANTED = "planted"

# The imports below are late, since a one-shot process should load only what its event needs.


def check(case: Case) -> Iterator[Finding]:
    stage = case.event.stage
    if stage in ("ingress", "tool_after", "context") and case.conversation.ref:
        from sentinel_core.checks.provenance import remembering

        remembering.from_text(case)
    if stage in ("tool_before", "egress") and _may_act(case):
        yield from _in_action(case)
    if stage in ("tool_before", "egress", "reply") and case.conversation.remembers_any(PLANTED):
        from sentinel_core.checks.provenance import following

        yield from following.in_reply(case) if stage == "reply" else following.in_action(case)


def after_verdict(case: Case, verdict: Verdict) -> None:
    stage = case.event.stage
    if stage not in ("ingress", "tool_before") or not case.conversation.ref:
        return
    from sentinel_core.checks.provenance import instructions, remembering

    remembering.from_skills(case)
    if not verdict.veto:
        instructions.note_checked(case)
    if stage == "tool_before" and not case.analysis.read_only:
        remembering.from_call(case)


def after_run(case: Case) -> None:
    if case.proposal and case.proposal.carried:
        from sentinel_core.checks.provenance import downloads

        downloads.after_run(case)


def _may_act(case: Case) -> bool:
    """A program that only reads may still import a download, or be sent through a proxy."""
    trace = case.analysis.trace
    runs = (run for runs in trace.commands.values() for run in runs)
    return not trace.read_only or any(run.variables or run.words[0].startswith("python") for run in runs)


def _in_action(case: Case) -> Iterator[Finding]:
    from sentinel_core.checks.provenance import lures, messages, packages, plants, running, uploads

    for rule in (uploads, messages, lures, packages, running, plants):
        yield from rule.in_action(case)
