"""Git verbs that keep or drop stashes, branches and other references."""

from collections.abc import Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Destroy, Discard, Sort
from sentinel_core.actions.programs.git.config import setting_of
from sentinel_core.actions.programs.git.losses import (
    ALL_EDITS,
    drop,
    earlier_git,
    is_shared_branch,
    lose_recovery,
)
from sentinel_core.actions.programs.git.subcommand import Subcommand, repository_root
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.worktrees import branch_of, in_main_work_tree

# Given a branch, these put its work somewhere else too.
_PASSING_ON = ("merge", "rebase", "cherry-pick", "push", "tag", "branch", "bundle", "format-patch")
# Each takes several questions to git.
_MOST_STASHES = 10


def stash(call: Subcommand) -> None:
    scope, options = call.scope, Options(call.args, "-m --message")
    form, *operands = ["push", *options.operands] if options.dashes_at == 0 else options.operands or ["push"]
    if form == "clear":
        _clear_stashes(scope)
    elif form in ("push", "save"):
        _push_stash(scope, options, operands if form == "push" else [])
    elif form in ("pop", "apply", "drop"):
        _take_stash(scope, form, "".join(operands[:1]))


def _clear_stashes(scope: Scope) -> None:
    root = repository_root(scope)
    listed = disk.text_on_disk(f"{in_main_work_tree(root)}/.git/logs/refs/stash") if root else None
    older = (listed or "").count("\n")
    if not 0 < older <= _MOST_STASHES:  # Not every repository keeps the list in that file.
        lose_recovery(scope, "every stash")
        return
    for _ in range(len(scope.trace.stashes) + older - len(scope.trace.stashes_taken)):
        _take_stash(scope, "drop", "0")


def _push_stash(scope: Scope, options: Options, paths: Sequence[str]) -> None:
    sorts: tuple[Sort, ...] = ALL_EDITS
    if options.has("-a", "--all"):
        sorts += ("untracked", "ignored")
    elif options.has("-u", "--include-untracked"):
        sorts += ("untracked",)
    if options.has("-k", "--keep-index"):
        sorts = tuple(sort for sort in sorts if sort != "staged")
    scope.trace.stashes.append(Discard(scope.cwd, sorts, tuple(paths), scope.machine))
    if not (paths or options.has("-p", "--patch", "--staged")):
        scope.trace.saved.update((scope.cwd, sort) for sort in sorts)


def _take_stash(scope: Scope, form: str, name: str) -> None:
    """The action's own stashes lie on top of those that are there now."""
    number = _stash_number(name)
    own = scope.trace.stashes
    if form != "drop":
        scope.trace.saved.clear()
    if not number.isdecimal():
        if form == "drop" and not marks.known(name):
            lose_recovery(scope, "a stash that cannot be told beforehand")
        return
    position = int(number[:6])
    if position >= len(own):
        _take_older_stash(scope, form, position - len(own))
    elif form == "apply":
        own[-1 - position] = None
    elif (stashed := own.pop(-1 - position)) and form == "drop":
        scope.emit(stashed)


def _take_older_stash(scope: Scope, form: str, position: int) -> None:
    taken = scope.trace.stashes_taken
    scope.trace.spend(len(taken))
    for earlier in sorted(taken):
        if earlier <= position:
            position += 1
    if form != "apply":
        taken.append(position)
    is_applied = any(_applies(args, position) for args in earlier_git(scope, "stash"))
    is_undone = any(isinstance(effect, Discard) and not effect.source for effect, _ in scope.trace.effects)
    if form == "drop" and (is_undone or not is_applied):
        drop(scope, f"stash@{{{position}}}")


def _applies(args: Sequence[str], position: int) -> bool:
    form, *names = Options(args).operands or [""]
    return form == "apply" and _stash_number("".join(names[:1])) == str(position)


def _stash_number(name: str) -> str:
    return name.removeprefix("stash@{").removesuffix("}") or "0"


def branch(call: Subcommand) -> None:
    scope, options = call.scope, Options(call.args)
    names, is_forced = options.operands, options.has("-f", "--force")
    if options.has("-r", "--remotes") or not names:
        return
    if options.has("-D") or (is_forced and options.has("-d", "--delete")):
        _delete_branches(scope, names)
    elif options.has("-M", "-C") or (is_forced and options.has("-m", "-c")):
        move_branch(scope, names[-1], names[0] if len(names) > 1 else "HEAD")
    elif is_forced:
        move_branch(scope, names[0], "".join(names[1:2]) or "HEAD")


def _delete_branches(scope: Scope, names: Sequence[str]) -> None:
    are_merged = any("--merged" in args for args in earlier_git(scope, "branch"))
    if any(is_shared_branch(name) or not (marks.known(name[:1]) or are_merged) for name in names):
        lose_recovery(scope, f"branch {' '.join(names)}")
        return
    merges = any(words[:3] == ("gh", "pr", "merge") for words in scope.trace.commands)
    pulls = merges or bool(earlier_git(scope, "pull"))
    for name in names:
        # A pull may well bring back, merged, a branch that was pushed.
        may_come_back = pulls and setting_of(scope, f'branch "{name.lower()}"', "remote")
        if not (may_come_back or _is_passed_on(scope, name)):
            drop(scope, f"refs/heads/{name}")


def move_branch(scope: Scope, name: str, successor: str) -> None:
    is_branched_off = _makes_reference(scope) and name == branch_of(repository_root(scope))
    if not (is_branched_off or _is_passed_on(scope, name)):
        drop(scope, f"refs/heads/{name}", successor)


def _makes_reference(scope: Scope) -> bool:
    if any(Options(args).has("-b", "-c") for args in earlier_git(scope, "checkout", "switch")):
        return True
    made = (Options(args) for args in earlier_git(scope, "branch", "tag"))
    return any(each.operands and not each.has("-d", "-D", "--delete", "--contains") for each in made)


def move_present_branch(scope: Scope, successor: str) -> None:
    switches = [Options(args) for args in earlier_git(scope, "checkout", "switch") if "--" not in args]
    if _makes_reference(scope) or earlier_git(scope, "push"):
        return
    if switches:
        for name in switches[-1].operands[:1]:
            move_branch(scope, name, successor.replace("HEAD", name))
        return
    if commits := earlier_git(scope, "commit"):
        scope.trace.saved.clear()  # What it has just committed goes too.
    if not (commits and successor.startswith("HEAD")):
        drop(scope, "HEAD", successor)


def _is_passed_on(scope: Scope, name: str) -> bool:
    earlier = (
        args for args in earlier_git(scope, *_PASSING_ON) if "-d" not in args and "--delete" not in args
    )
    return any(name in args and "--contains" not in args for args in earlier)


def push_with_lease(call: Subcommand) -> None:
    """On a branch of one's own it only replaces what that branch has had itself."""
    scope, options = call.scope, Options(call.args, "-o --push-option --repo")
    if not options.has("--force-with-lease") or options.has("-n", "--dry-run"):
        return
    remote, *given = options.operands or ["origin"]
    present = branch_of(repository_root(scope))
    for refspec in given or ["HEAD"]:
        ours, _, theirs = refspec.replace("HEAD", present).partition(":")
        if refspec == "HEAD" and is_shared_branch(ours) and not earlier_git(scope, "checkout", "switch"):
            call.emit(Destroy("git.force-push", f"{remote} {ours}"))
        elif ours and not (options.has("--force-if-includes") or earlier_git(scope, "pull")):
            drop(scope, f"refs/remotes/{remote}/{theirs or ours}", ours)


def update_ref(call: Subcommand) -> None:
    options = Options(call.args, "-m")
    reference, *values = options.operands or [""]
    if options.has("-d") and (is_shared_branch(reference) or reference in ("HEAD", "refs/stash")):
        lose_recovery(call.scope, reference)
    elif reference.startswith("refs/heads/"):
        drop(call.scope, reference, "" if options.has("-d") else "".join(values[:1]))


def symbolic_ref(call: Subcommand) -> None:
    options = Options(call.args, "-m")
    call.changes_nothing = len(options.operands) == 1 and not options.has("-d", "--delete")
