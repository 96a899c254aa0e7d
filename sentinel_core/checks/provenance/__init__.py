"""Follows suspect text to the action that obeys it, and to the reply that passes it on."""

from collections.abc import Iterator

from sentinel_core.checks.case import Case
from sentinel_core.verdict import Finding

# The kind of hash under which a conversation remembers what suspect text named.
PLANTED = "planted"


def check(case: Case) -> Iterator[Finding]:
    event = case.event
    if (event.stage, event.source) == ("ingress", "user") and case.conversation.ref:
        from sentinel_core.checks.provenance.leads import remember_given

        remember_given(case)
    elif event.stage in ("tool_before", "egress", "reply") and case.conversation.remembers_any(PLANTED):
        from sentinel_core.checks.provenance import following

        yield from following.in_reply(case) if event.stage == "reply" else following.in_action(case)
