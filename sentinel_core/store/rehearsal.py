"""Does to the database what a hook does, and leaves no trace."""

import time

from sentinel_core.store import audit
from sentinel_core.store.conversation import Conversation
from sentinel_core.store.database import Store

_NAME = "rehearsal"


def write_and_roll_back(store: Store) -> None:
    """Raises `StoreError` if a hook would fail."""
    conversation = Conversation(store, _NAME, _NAME)
    conversation.remember(_NAME, [_NAME])
    conversation.set_note(_NAME, _NAME)
    record = audit.Record(
        id=_NAME,
        harness=_NAME,
        session_ref=_NAME,
        stage="tool_before",
        decision="REVIEW",
        tool_name="",
        backend="",
        message="",
        details="",
        content_sha256="",
        action_sha256="",
        time=time.time(),
        enforced=False,
        reason_codes=(_NAME,),
        rules=(),
        probabilities={},
        duration_ms=0,
        taints=True,
        pending=False,
    )
    with store.transaction() as connection:
        conversation.save(connection)
        audit.insert(connection, record)
        audit.set_outcome(connection, record.id, "ran")
        audit.note_call(connection, _NAME)
        connection.rollback()
