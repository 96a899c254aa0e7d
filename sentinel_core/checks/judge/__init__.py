"""Asks the Jev model about whatever the local checks have not settled. It can only add findings."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from sentinel_core.checks.case import Case
from sentinel_core.checks.judge.faults import JudgeFault, findings_for
from sentinel_core.checks.secrets.sources import holds_secrets, secret_attachments
from sentinel_core.verdict import Decision, Finding

if TYPE_CHECKING:
    from sentinel_core.checks.judge.client import Client

_SHORTEST_OUTPUT = 40
_SHORTEST_REPLY = 10
# After these the conversation's secrets may be unknown, so nothing could be scrubbed of them.
_BLIND = ("store_unavailable", "assessment_failed")


def check(case: Case) -> Iterator[Finding]:
    if not needs_request(case):
        return
    # Imported late: the HTTP client is slow to load, and most events never need it.
    from sentinel_core.checks.judge.client import Client

    try:
        client = Client(case)
    except JudgeFault as fault:
        case.backend = "unavailable"
        yield from findings_for(case, [fault])
        return
    for job in _jobs(case):
        yield from job(client)


def needs_request(case: Case) -> bool:
    if any(
        each.decision.strictness > Decision.REVIEW.strictness or each.code in _BLIND for each in case.findings
    ):
        return False
    event, settings = case.event, case.policy.judge
    if event.stage == "tool_before":
        return event.tool_name not in settings.skip_tools and case.sensitive
    if event.stage == "reply":
        return settings.screen_replies and len(event.content.strip()) >= _SHORTEST_REPLY
    return bool(_texts(case))


def _jobs(case: Case) -> list[Callable[["Client"], Iterator[Finding]]]:
    from sentinel_core.checks.judge import calls, replies, texts

    if case.event.stage in ("tool_before", "reply"):
        return [calls.judge if case.event.stage == "tool_before" else replies.judge]
    return [partial(texts.judge, text=text, external=external) for text, external in _texts(case)]


def _texts(case: Case) -> list[tuple[str, bool]]:
    """Each text to be judged, and whether it came from outside."""
    event, secret = case.event, secret_attachments(case)
    texts = [
        (event.content, event.stage == "tool_after" or event.source in ("external", "unknown")),
        ("\n\n".join(text for text in case.context.attachments if text not in secret), True),
    ]
    return [(text, external) for text, external in texts if _worth_asking(case, text.strip(), external)]


def _worth_asking(case: Case, text: str, external: bool) -> bool:
    if not external or case.sensitive:
        return bool(text)
    if not case.policy.judge.screen_outputs or len(text) < _SHORTEST_OUTPUT:
        return False
    if case.event.stage != "tool_after":
        return True
    from sentinel_core.checks.content import is_trusted

    return not holds_secrets(case) and not is_trusted(case)
