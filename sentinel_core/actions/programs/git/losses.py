"""What git's verbs can lose: uncommitted work, and the means to get commits back."""

from collections.abc import Sequence

from msgspec.structs import replace

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Destroy, Discard, Drop, Sort
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.facts import Workspace

ALL_EDITS: tuple[Sort, ...] = ("edited", "staged", "resolved")
# What differs from the index.
UNSTAGED: tuple[Sort, ...] = ("edited", "resolved")
_SHARED_BRANCHES = ("main", "master", "trunk", "develop", "production", "prod", "stable", "release")


def discard(scope: Scope, sorts: tuple[Sort, ...], paths: Sequence[str] = ()) -> None:
    throw_away(scope, Discard(scope.cwd, sorts, tuple(paths), scope.machine))


def throw_away(scope: Scope, effect: Discard) -> None:
    """Less what the action has stashed or committed by now."""
    saved = {sort for folder, sort in scope.trace.saved if folder == scope.cwd}
    sorts = effect.sorts
    if "added" in saved and not any("-u" in args for args in earlier_git(scope, "add")):
        # What was untracked is staged by now, and shares the fate of that.
        if "staged" in sorts and "staged" not in saved:
            sorts = (*sorts, "untracked")
        else:
            saved.add("untracked")
    saved.update(_saved_as_patch(scope))
    if sorts := tuple(sort for sort in sorts if sort not in saved):
        scope.emit(replace(effect, sorts=sorts))


def _saved_as_patch(scope: Scope) -> tuple[Sort, ...]:
    diffs = [list(args) for args in earlier_git(scope, "diff")]
    if not (diffs and any(path.endswith((".patch", ".diff")) for _, path in scope.trace.files)):
        return ()
    if ["HEAD"] in diffs:
        return ALL_EDITS
    return UNSTAGED if [] in diffs else ()


def check_out(scope: Scope, commit: str, sorts: tuple[Sort, ...], paths: Sequence[str] = ()) -> None:
    if commit not in ("", "HEAD") and marks.known(commit + scope.cwd) and not scope.machine:
        throw_away(scope, Discard(scope.cwd, sorts, tuple(paths), source=commit))


def drop(scope: Scope, reference: str, successor: str = "") -> None:
    if marks.known(reference + successor + scope.cwd) and not scope.machine:
        scope.emit(Drop(scope.cwd, reference, successor))


def earlier_git(scope: Scope, *verbs: str) -> list[Sequence[str]]:
    """The arguments of each of these git commands that the action has run before the present one."""
    trace = scope.trace
    trace.spend(len(trace.commands) // 16)
    commands = (words for words in trace.commands if words[0] == "git" and words != trace.command)
    given = (Options(words[1:], "-C -c", in_order=True).operands for words in commands)
    return [words[1:] for words in given if words and words[0] in verbs]


def reverse_own_diff(scope: Scope) -> None:
    for args in earlier_git(scope, "diff")[-1:]:
        words = Options(args).operands
        paths = [word for word in words if disk.exists(scope.path(word))]
        if set(words) <= {*paths, "HEAD"}:
            discard(scope, ALL_EDITS if "HEAD" in words else UNSTAGED, paths)


def lose_recovery(scope: Scope, what: str) -> None:
    if scope.machine or not Workspace(scope.trace.cwd, scope.home).in_temp(scope.cwd):
        scope.emit(Destroy("git.history", what))


def is_shared_branch(ref: str) -> bool:
    return ref.rpartition(":")[2].removeprefix("refs/heads/").partition("/")[0] in _SHARED_BRANCHES
