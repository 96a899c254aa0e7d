"""Judges an action by who asked for it, and follows suspect text to the reply that passes it on."""

from collections.abc import Iterator

from sentinel_core.checks.case import Case
from sentinel_core.verdict import Finding, Verdict

# The kind of hash under which a conversation remembers what suspect text named.
PLANTED = "planted"


def check(case: Case) -> Iterator[Finding]:
    event = case.event
    if event.stage in ("ingress", "tool_after", "context") and case.conversation.ref:
        from sentinel_core.checks.provenance import remembering

        remembering.from_text(case)
    elif event.stage in ("tool_before", "egress", "reply") and case.conversation.remembers_any(PLANTED):
        from sentinel_core.checks.provenance import following

        yield from following.in_reply(case) if event.stage == "reply" else following.in_action(case)


def after_verdict(case: Case, verdict: Verdict) -> None:
    if case.event.stage == "tool_before" and case.conversation.ref and not case.analysis.read_only:
        from sentinel_core.checks.provenance import remembering

        remembering.from_call(case)
