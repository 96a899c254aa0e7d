"""The calls that can be undone."""

from msgspec import Struct

from sentinel_core.errors import SentinelError
from sentinel_core.policy.undo import UndoSettings
from sentinel_core.support.paths import is_within
from sentinel_core.unsaved import losses
from sentinel_core.unsaved.keeper import Keeper
from sentinel_core.unsaved.model import LOSSES, Call, Change

_SHORTEST_ID = 4


class Entry(Struct, frozen=True):
    call: Call
    # Of what was there before it, folders too.
    changes: list[Change]

    @property
    def files(self) -> list[Change]:
        return [change for change in self.changes if not change.is_of_folder]

    @property
    def lost(self) -> list[Change]:
        return losses.losses(self.call, self.changes)


def entries(keeper: Keeper, folder: str, settings: UndoSettings, deadline: float) -> list[Entry]:
    """Newest first, of the projects that hold the folder or lie in it. It need not exist."""
    if not keeper.index.exists():
        return []
    _complete(
        [call for call in keeper.index.live_calls() if _concerns(call, folder)], keeper, settings, deadline
    )
    calls = keeper.index.calls_with_changes()
    found = (_entry(keeper, call) for call in calls if _concerns(call, folder))
    return [entry for entry in found if entry.files]


def find(keeper: Keeper, id_prefix: str, settings: UndoSettings, deadline: float) -> Entry:
    if len(id_prefix) < _SHORTEST_ID:
        raise SentinelError(f"give at least {_SHORTEST_ID} characters of the id; `undo` alone lists them")
    id_prefix = id_prefix.lower().encode("ascii", "replace").decode()
    calls = _named(keeper, id_prefix) if keeper.index.exists() else []
    _complete([call for call in calls if call.state != "closed"], keeper, settings, deadline)
    found = [entry for call in calls if (entry := _entry(keeper, call)).files]
    if len(found) > 1:
        raise SentinelError(f"several ids start with {id_prefix}; give more of it")
    if not found:
        raise SentinelError(
            f"no call {id_prefix} has changed a kept file in the last {settings.days} days;"
            " `undo` alone lists those that have"
        )
    return found[0]


def _named(keeper: Keeper, id_prefix: str) -> list[Call]:
    if calls := keeper.index.calls_named(id_prefix):
        return calls
    return [call for call in keeper.index.calls_with_changes() if call.told_in.startswith(id_prefix)]


def _complete(calls: list[Call], keeper: Keeper, settings: UndoSettings, deadline: float) -> None:
    """A sweep that is under way elsewhere is not waited for but finished here, which any process can."""
    if settings.enabled:
        keeper.catch_up(calls, settings, deadline)


def _entry(keeper: Keeper, call: Call) -> Entry:
    changes = (change for change in keeper.index.changes(call.id) if change.can_be_undone)
    return Entry(call, [change for change in changes if call.shows_edits or change.fate in LOSSES])


def _concerns(call: Call, folder: str) -> bool:
    if is_within(call.root, folder) or (call.project and is_within(folder, call.project)):
        return True
    return call.reach.covers(folder)
