"""What `approve` says, in a terminal and inside an agent."""

import shlex
from contextlib import suppress

from harnesses import registry
from sentinel_core.errors import SentinelError
from sentinel_core.store import approvals, grants, queries, stories
from sentinel_core.store.approvals import Held
from sentinel_core.store.database import Store
from sentinel_core.support.paths import WINDOWS, to_disk


def confirmation(held: Held, *, lasting: bool) -> str:
    if not lasting:
        return f"Approved. {held.next_step} within {approvals.VALID_SECONDS // 60} minutes."
    elsewhere = ", and so are further changes on that machine" if held.machines else ""
    return f"Approved for the rest of the conversation{elsewhere}. {held.next_step}."


def standing(store: Store, ref: str | None = None) -> list[dict[str, str]]:
    """The approvals that could still release something."""
    once = [_entry(held.id, held.ref, "once", held.action) for held in approvals.unspent(store, ref)]
    lasting = [
        _entry(grant.event_id, grant.ref, "conversation", _subject(store, grant.event_id))
        for grant in grants.standing(store, ref)
    ]
    return once + lasting


def resume_command(store: Store, held: Held) -> str:
    """Empty if the host has none, or the conversation's id was not kept."""
    with suppress(SentinelError):
        session_id = queries.by_id(store, held.id).session_id
        if session_id and (form := registry.load(held.harness).abilities.resume):
            story = stories.of(store, held.id)
            enter = _entering(to_disk(story.cwd)) if story else ""
            return enter + form.format(shlex.quote(session_id))
    return ""


def _entering(folder: str) -> str:
    if WINDOWS:  # Windows PowerShell has no `&&`.
        return "cd '{}'; ".format(folder.replace("'", "''"))
    return f"cd {shlex.quote(folder)} && "


def _entry(event_id: str, ref: str, lasts: str, action: str) -> dict[str, str]:
    return {"id": event_id, "session_ref": ref, "lasts": lasts, "action": action}


def _subject(store: Store, event_id: str) -> str:
    story = stories.of(store, event_id)
    return story.summary if story else f"see `sentinel log {event_id[:8]}`"
