"""The commands by which a user overrules a finding."""

import shlex

from msgspec import Struct

from installers.report.ranking import Cause
from sentinel_core.store import approvals
from sentinel_core.store.audit import Record
from sentinel_core.store.conversation import Conversation
from sentinel_core.store.database import Store


class Step(Struct, frozen=True):
    label: str
    explanation: str
    command: str


def held_action(store: Store, record: Record) -> approvals.Held | None:
    """What waits for approval because of this row, or of a later try at the same action."""
    fingerprint = record.action_sha256 if record.stage == "tool_before" else record.content_sha256
    waiting = approvals.pending(store, record.session_ref) if record.decision != "DEFER" else []
    return next((held for held in waiting if held.fingerprint == fingerprint), None)


def for_record(store: Store, record: Record, held: approvals.Held | None) -> list[Step]:
    steps = []
    if held:
        steps.append(Step("approve", "To let it through once:", f"sentinel approve {held.id[:8]}"))
    for rule in record.rules:
        steps.append(Step(f"allow {rule}", "To make an exception:", f"sentinel allow {shlex.quote(rule)}"))
    about_taint = record.taints or "tainted_session" in record.reason_codes
    if about_taint and Conversation(store, record.session_ref).taint:
        clear = f"sentinel clear-session {record.session_ref[:8]}"
        steps.append(Step("clear", "The conversation is still tainted. To clear it:", clear))
    return steps


def suggestion(cause: Cause) -> str:
    """What to run if a rule or reason code keeps flagging what the user means to do."""
    return f"sentinel log {cause.latest_id[:8]}"
