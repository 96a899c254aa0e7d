"""Closes the record of a call: what it did, whose work that is, and what the user has to be told."""

import time

from msgspec.structs import replace

from sentinel_core.unsaved import ownership
from sentinel_core.unsaved.attribution import LINGER_SECONDS, OPEN_SECONDS, aftermath_id, attribute
from sentinel_core.unsaved.copies import Copies
from sentinel_core.unsaved.index import Index
from sentinel_core.unsaved.losses import losses
from sentinel_core.unsaved.model import LOSSES, Call, Change, Worth

_MOST_LIVE = 24


def close(copies: Copies, call: Call) -> None:
    """Once a complete sweep has followed the call's end."""
    index = copies.index
    with index.transaction():
        live = index.live_calls()
        if not any(other.id == call.id and other.state != "lingering" for other in live):
            return  # Another sweep has closed it.
        others = [other for other in live if other.id != call.id and other.state == "open"]
        changes = _own_changes(index, call, others)
        ownership.settle(copies, call, changes)
        lost = losses(call, changes)
        kept = _keep_what_can_be_undone(index, call, changes, lost)
        lingers = call.reach.detaches or not call.reported
        if kept or lingers:
            # Without a yes, a call that was asked about never ran.
            is_news = bool(lost) and (call.reported or not call.asked)
            index.put_call(_retired(call, lingers=lingers), untold=is_news)
        else:
            index.remove_call(call.id)


def reopen(index: Index, call: Call) -> Call:
    """It was given up on, and now reports back. What has changed meanwhile may not be its own."""
    call = replace(call, state="open", partial=True)
    with index.transaction():
        index.put_call(call)
        for change in index.changes(aftermath_id(call)):
            index.remove_change(aftermath_id(call), change.path)
            attribute(index, [call], change, None)
    return call


def retire_stale(index: Index) -> None:
    """Or every later change would be put down to calls whose host has gone."""
    now = time.time()
    for rank, call in enumerate(sorted(index.live_calls(), key=lambda call: -call.started)):
        limit = LINGER_SECONDS if call.state == "lingering" else OPEN_SECONDS
        if rank >= _MOST_LIVE or now - (call.ended or call.started) > limit:
            if index.changes(call.id):
                index.put_call(_retired(call, lingers=False))
            else:
                index.remove_call(call.id)


def _keep_what_can_be_undone(index: Index, call: Call, changes: list[Change], lost: list[Change]) -> bool:
    """Whether there is any. Undo deletes nothing, so a new file is not among it."""
    lost_paths = {change.path for change in lost}
    for change in changes:
        if not change.can_be_undone:
            index.remove_change(call.id, change.path)
        elif change.is_users_loss and change.path not in lost_paths and "/.git/" not in change.path:
            index.put_change(call.id, replace(change, lives_on=True), Worth.OVERWRITTEN)
    return any(change.can_be_undone for change in changes)


def _own_changes(index: Index, call: Call, others: list[Call]) -> list[Change]:
    """Of parallel calls, a change goes to a file tool that names it, or else to the first to end."""
    own = []
    siblings = [other for other in others if other.conversation == call.conversation]
    for change in index.changes(call.id):
        sharing = [other for other in siblings if index.change(other.id, change.path) == change]
        is_edit = change.fate not in LOSSES and bool(call.reach.projects)
        if is_edit and any(not other.reach.projects for other in sharing):
            index.remove_change(call.id, change.path)
            continue
        own.append(change)
        for other in sharing if call.reported else ():
            index.remove_change(other.id, change.path)
    return own


def _retired(call: Call, *, lingers: bool) -> Call:
    if lingers:
        return replace(call, state="lingering", ended=call.ended or time.time())
    return replace(call, state="closed", reach=replace(call.reach, sources=(), refs=(), staged=()))
