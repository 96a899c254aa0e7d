"""Closes the record of a call: what it did, whose work that is, and what the user has to be told."""

import time

from msgspec.structs import replace

from sentinel_core.support.paths import is_within
from sentinel_core.unsaved import ownership
from sentinel_core.unsaved.attribution import (
    LINGER_SECONDS,
    OPEN_SECONDS,
    aftermath_id,
    attribute,
    is_users_loss,
)
from sentinel_core.unsaved.copies import Copies
from sentinel_core.unsaved.index import Index
from sentinel_core.unsaved.model import LOSSES, USER, Call, Change, Worth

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
        lost_paths = {change.path for change in lost}
        kept = 0
        for change in changes:
            if change.before is None and change.ref is None:
                index.remove_change(call.id, change.path)
                continue
            kept += 1
            if is_users_loss(change) and change.path not in lost_paths and "/.git/" not in change.path:
                index.put_change(call.id, replace(change, lives_on=True), Worth.OVERWRITTEN)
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


def losses(call: Call, changes: list[Change]) -> list[Change]:
    """The user's work that the call took away, and did not merely move, stash or commit."""
    arrived = [change.after for change in changes if change.after and change.after.size]
    digests = {version.digest for version in arrived if version.digest}
    unread_sizes = {version.size for version in arrived if not version.digest}
    agents_folders = {
        change.path
        for change in changes
        if change.before and change.before.is_folder and change.before.owner != USER
    }
    made = (change.path for change in changes if change.before is None and change.after)
    packed = set(map(_unpacked_name, made))
    lost = []
    for change in changes:
        if change.ref and (change.ref.digest or change.ref.missed):
            lost.append(change)
        elif change.before and is_users_loss(change) and not change.lives_on:
            is_moved = change.before.digest in digests or change.before.size in unread_sizes
            is_history_of_own = change.path.partition("/.git/")[0] in agents_folders
            if not (is_moved or is_history_of_own or _is_put_away(call, change, packed)):
                lost.append(change)
    return lost


def _is_put_away(call: Call, change: Change, packed: set[str]) -> bool:
    if change.fate != "removed":
        return change.fate in call.reach.saves
    if "removed" in call.reach.saves and not call.reach.names(change.path):
        return True
    if _unpacked_name(change.path) in packed:
        return True
    return any(is_within(change.path, moved) for moved in call.reach.moves)


def _unpacked_name(path: str) -> str:
    stem, _, suffix = path.rpartition(".")
    return stem if suffix in ("gz", "bz2", "xz", "zst", "lz4", "br", "Z") else path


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
