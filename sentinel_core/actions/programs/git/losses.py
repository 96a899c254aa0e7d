"""What git's verbs can lose: uncommitted work, and the means to get commits back."""

from collections.abc import Sequence

from sentinel_core.actions.effects import Destroy, Discard, Sort
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace.facts import Workspace

ALL_EDITS: tuple[Sort, ...] = ("edited", "staged")
_SHARED_BRANCHES = ("main", "master", "trunk", "develop", "production", "prod", "stable", "release")


def discard(
    scope: Scope, sorts: tuple[Sort, ...], paths: Sequence[str] = (), spared: Sequence[str] = ()
) -> None:
    sorts = tuple(sort for sort in sorts if (scope.cwd, sort) not in scope.trace.saved)
    if sorts:
        scope.emit(Discard(scope.cwd, sorts, tuple(paths), scope.machine, tuple(spared)))


def lose_recovery(scope: Scope, what: str) -> None:
    if scope.machine or not Workspace(scope.trace.cwd, scope.home).in_temp(scope.cwd):
        scope.emit(Destroy("git.history", what))


def is_shared_branch(ref: str) -> bool:
    return ref.rpartition(":")[2].removeprefix("refs/heads/").partition("/")[0] in _SHARED_BRANCHES
