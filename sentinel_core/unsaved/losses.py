"""Tells a loss of the user's work from a move, a compression, a stash or a commit."""

from sentinel_core.support.paths import is_within
from sentinel_core.unsaved.model import USER, Call, Change

_COMPRESSED = ("gz", "bz2", "xz", "zst", "lz4", "br", "Z")


def losses(call: Call, changes: list[Change]) -> list[Change]:
    arrivals = _Arrivals(changes)
    agents_folders = {
        change.path
        for change in changes
        if change.is_of_folder and change.before and change.before.owner != USER
    }

    def is_lost(change: Change) -> bool:
        if change.ref:  # With no pack and none missed, its commits are on another branch too.
            return bool(change.ref.digest or change.ref.missed)
        if (
            not change.is_users_loss
            or change.lives_on
            or change.path.partition("/.git/")[0] in agents_folders
        ):
            return False
        return not (arrivals.hold(change, call) or _is_saved(change, call))

    return list(filter(is_lost, changes))


class _Arrivals:
    """What the call has put somewhere."""

    def __init__(self, changes: list[Change]) -> None:
        self._digests: set[str] = set()
        self._unread_sizes: set[int] = set()
        self._names: set[str] = set()
        for change in changes:
            if not (change.after and change.after.size):
                continue
            if change.after.digest:
                self._digests.add(change.after.digest)
            elif not change.after.blob:
                self._unread_sizes.add(change.after.size)
            if change.before is None:
                self._names.add(_uncompressed(change.path))

    def hold(self, change: Change, call: Call) -> bool:
        assert change.before
        if change.digest in self._digests or change.before.size in self._unread_sizes:
            return True
        if change.fate != "removed" or not self._names:
            return False
        # It was moved, and edited or compressed on the way.
        is_moved = any(is_within(change.path, moved) for moved in call.reach.moves)
        return is_moved or _uncompressed(change.path) in self._names


def _is_saved(change: Change, call: Call) -> bool:
    is_deleted_by_name = change.fate == "removed" and call.reach.names(change.path)
    return change.fate in call.reach.saves and not is_deleted_by_name


def _uncompressed(path: str) -> str:
    stem, _, suffix = path.rpartition(".")
    return stem if suffix in _COMPRESSED else path
