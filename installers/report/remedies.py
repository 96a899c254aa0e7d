"""The commands by which a user overrules a finding."""

from msgspec import Struct

from installers.report.ranking import Cause
from sentinel_core.policy.rules import NOT_ALLOWABLE
from sentinel_core.store import approvals
from sentinel_core.store.audit import Record
from sentinel_core.store.conversation import Conversation
from sentinel_core.store.database import Store
from sentinel_core.store.stories import Story

_BY_CODE = {
    "operator_denied_tool": ("To take the tool off denied_tools:", "sentinel config edit"),
    "authenticated_goal_unavailable": (
        "To stop requiring a prompt first:",
        "sentinel config set require_goal_for_sensitive_actions false",
    ),
    "policy_invalid": ("To see how to mend the policy:", "sentinel config validate"),
    **dict.fromkeys(
        ("assessment_failed", "invalid_native_envelope", "store_unavailable", "worker_error_or_timeout"),
        ("To find the fault:", "sentinel doctor"),
    ),
}


class Step(Struct, frozen=True):
    label: str
    explanation: str
    command: str


def held_action(store: Store, record: Record) -> approvals.Held | None:
    """What waits for approval because of this row, or of a later try at the same action."""
    fingerprint = record.action_sha256 if record.stage == "tool_before" else record.content_sha256
    waiting = approvals.pending(store, record.session_ref) if record.decision != "DEFER" else []
    return next((held for held in waiting if held.fingerprint == fingerprint), None)


def for_record(store: Store, record: Record, held: approvals.Held | None, story: Story | None) -> list[Step]:
    steps = []
    if held:
        steps.append(Step("approve", "To let it through:", f"sentinel approve {held.id[:8]}"))
    if (
        story
        and record.rules
        and not any(rule.startswith((*NOT_ALLOWABLE, "undo.")) for rule in record.rules)
    ):
        steps.append(
            Step(
                "allow", "To let just this pass in this project, for good:", f"sentinel allow {record.id[:8]}"
            )
        )
    steps += [Step(code, *_BY_CODE[code]) for code in record.reason_codes if code in _BY_CODE]
    about_taint = record.taints or "tainted_session" in record.reason_codes
    if about_taint and Conversation(store, record.session_ref).taint:
        clear = f"sentinel clear-session {record.session_ref[:8]}"
        steps.append(Step("clear", "The conversation is still tainted. To clear it:", clear))
    return steps


def suggestion(cause: Cause) -> str:
    """What to run about a noisy rule. What was blocked deserves a look before any exception."""
    if cause.name.startswith("taint."):
        return "sentinel clear-session"
    if cause.decisions["BLOCK"] or cause.name.startswith(NOT_ALLOWABLE) or not cause.is_rule:
        return f"sentinel log {cause.latest_id[:8]}"
    return f"sentinel allow {cause.latest_id[:8]}"
