"""Files each change under the calls during which it was made."""

import hashlib
import stat
import time

from msgspec.structs import replace

from sentinel_core.support.paths import is_within
from sentinel_core.unsaved.index import Index
from sentinel_core.unsaved.model import LOSSES, NOBODY, Call, Change, Fate, Reach, Version, Worth, is_same

# The file system's clock lags behind the precise one by up to a tick.
_TICK_SECONDS = 0.02
# So long may a call be at work after its end, and so long without one.
LINGER_SECONDS, OPEN_SECONDS = 3600, 6 * 3600
_MOST_SHARING = 3
_STOOD_SECONDS = 2


def fate_of(before: Version | None, after: Version | None) -> Fate:
    if before is None or (before.is_folder and after and not after.is_folder):
        return "created"
    if after is None or stat.S_IFMT(after.mode) != stat.S_IFMT(before.mode):
        return "removed"
    if before.size and not after.size:
        return "emptied"
    return "reverted" if after.blob and not before.blob else "changed"


def attribute(index: Index, calls: list[Call], change: Change, moment: float | None) -> None:
    """`moment` is when the file was last written, if it is still there."""
    covering = [call for call in calls if call.reach.covers(change.path)]
    covering.sort(key=lambda call: -call.started)
    running = [call for call in covering if _was_running(call, moment)][:_MOST_SHARING]
    for call in running or _aftermaths(index, covering, change):
        predates = moment is not None and moment < call.started - _TICK_SECONDS
        is_first_sight = call.partial and predates and change.before is None
        if not is_first_sight:
            _add(index, call, replace(change, predates=predates), moment or time.time())


def worth_of(change: Change, reach: Reach) -> Worth:
    before, after = change.before, change.after
    if before is None or before.is_folder:
        return Worth.UNUSED
    if change.is_users_loss:
        return Worth.LOST
    if after is None and before.blob and before.owner != NOBODY and _goes_with_history(change.path, reach):
        return Worth.LOST
    is_edit = not reach.projects and after is not None and after.size >= before.size / 2
    return Worth.OVERWRITTEN if before.is_users_work and not is_edit else Worth.EARLIER_EDIT


def _goes_with_history(path: str, reach: Reach) -> bool:
    return any(place.whole and is_within(path, place.path) for place in reach.named)


def _was_running(call: Call, moment: float | None) -> bool:
    if call.state == "open":
        return moment is None or moment - call.started < OPEN_SECONDS
    return call.state == "ended" and (moment is None or moment <= call.ended)


def aftermath_id(call: Call) -> str:
    return _derived_id("after", call)


def _derived_id(kind: str, call: Call) -> str:
    return hashlib.sha256(f"{kind} {call.id}".encode()).hexdigest()[:32]


def _aftermaths(index: Index, covering: list[Call], change: Change) -> list[Call]:
    """An entry for what happens while a call may still be at work. It may as well be the user's doing."""
    if change.before is None or not change.before.size or change.before.blob:
        return []
    for call in covering:
        if call.state == "lingering" and time.time() - call.ended < LINGER_SECONDS:
            what, reach = f"after {call.what}, perhaps by you", Reach(call.reach.projects)
            entry = Call(
                aftermath_id(call), call.root, call.conversation, call.agent, what, call.ended, reach
            )
            entry = replace(entry, state="closed", project=call.project, shows_edits=call.reach.detaches)
            index.put_call(replace(entry, reported=True))
            return [entry]
    return []


def _add(index: Index, call: Call, step: Change, moment: float) -> None:
    """A call has one change for each path, from what was there before it to what is there now."""
    before = step.before
    if earlier := index.change(call.id, step.path):
        before = _first_and_between(index, call, earlier, step, moment)
    if is_same(before, step.after):
        index.remove_change(call.id, step.path)
        return
    change = replace(step, before=before, fate=fate_of(before, step.after))
    index.put_change(call.id, change, worth_of(change, call.reach))


def _first_and_between(
    index: Index, call: Call, earlier: Change, step: Change, moment: float
) -> Version | None:
    """The version that counts as before the call. A second one worth keeping goes into an entry of its own.

    No host says when a call that waited in a dialog starts, and the user may have saved the file meanwhile.
    """
    between = step.before
    if between is None or not between.size or between.blob:
        return earlier.before
    is_foreseen = step.fate in LOSSES or call.reach.names(step.path)
    if call.flagged and is_foreseen:
        _set_aside(index, call, earlier.before, step, replacing=False)
        return between
    if is_foreseen and moment - call.started > _STOOD_SECONDS:
        _set_aside(index, call, between, step, replacing=True)
    return earlier.before


def _set_aside(index: Index, call: Call, version: Version | None, step: Change, *, replacing: bool) -> None:
    entry_id = _derived_id("during", call)
    if version is None or version.blob or (not replacing and index.change(entry_id, step.path)):
        return
    what = f"{call.what} ({'as saved while it ran' if replacing else 'an earlier save'})"
    index.put_call(replace(call, id=entry_id, what=what, state="closed", reported=True, reach=Reach()))
    change = Change(step.path, version, step.after, fate_of(version, step.after))
    index.put_change(entry_id, change, Worth.OVERWRITTEN)
