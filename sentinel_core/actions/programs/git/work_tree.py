"""Git verbs that overwrite, move or remove files in the work tree."""

from collections.abc import Sequence

from msgspec.structs import replace

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Delete, Discard, Sort
from sentinel_core.actions.programs.file_utilities import transfers
from sentinel_core.actions.programs.git.branches import move_branch, move_present_branch
from sentinel_core.actions.programs.git.config import setting_of
from sentinel_core.actions.programs.git.losses import (
    ALL_EDITS,
    UNSTAGED,
    check_out,
    discard,
    drop,
    reverse_own_diff,
    throw_away,
)
from sentinel_core.actions.programs.git.subcommand import Subcommand, repository_root
from sentinel_core.actions.tracing.contents import STREAMS
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.patches import apply_patch
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.git_status import submodules
from sentinel_core.actions.workspace.globs import is_glob
from sentinel_core.actions.workspace.worktrees import branch_of
from sentinel_core.support.paths import is_within


def reset(call: Subcommand) -> None:
    options = Options(call.args, abbreviated=True)
    if not options.has("--hard"):
        return
    if options.operands and options.operands != ["HEAD"]:
        move_present_branch(call.scope, options.operands[0])
    _force(call, options, "".join(options.operands[:1]))


def _force(call: Subcommand, options: Options, commit: str) -> None:
    """Make the whole work tree that of a commit."""
    scope = call.scope
    discard(scope, ALL_EDITS)
    check_out(scope, commit, ("untracked", "ignored"))
    if options.has("--no-recurse-submodules") or not (places := _submodules(scope)):
        return
    setting = call.settings.get("submodule.recurse") or setting_of(scope, "submodule", "recurse")
    if options.has("--recurse-submodules") or setting.lower() in ("true", "yes", "on", "1"):
        for place in places:
            discard(place, ALL_EDITS)


def checkout(call: Subcommand) -> None:
    options = Options(call.args, "-b -B -c -C --orphan --conflict --pathspec-from-file", abbreviated=True)
    if options.has("-p", "--patch"):
        return
    paths = _checked_out_paths(call.scope, options)
    if options.has("--ours", "--theirs"):
        _take_one_side(call.scope, paths)
    elif options.has("--pathspec-from-file"):
        discard(call.scope, ALL_EDITS)
    elif not paths or options.has("-b", "-B", "--orphan"):
        _switch(call, options, options.value("-B"))
    elif len(options.operands) > len(paths):
        _restore_from(call.scope, options.operands[0], paths)
    else:
        discard(call.scope, UNSTAGED, paths)


def _take_one_side(scope: Scope, paths: Sequence[str]) -> None:
    throw_away(scope, Discard(scope.cwd, ("resolved",), tuple(paths), scope.machine, is_incidental=True))


def _restore_from(scope: Scope, commit: str, paths: Sequence[str]) -> None:
    discard(scope, ALL_EDITS, paths)
    check_out(scope, commit, ("untracked", "ignored"), paths)


def _switch(call: Subcommand, options: Options, reset_branch: str) -> None:
    commit = "".join(options.operands[:1])
    if options.has("-f", "--force", "--discard-changes"):
        _force(call, options, commit)
    elif not options.has("--no-overwrite-ignore"):
        check_out(call.scope, commit, ("ignored",))
    if reset_branch:
        move_branch(call.scope, reset_branch, commit or "HEAD")


def abort(call: Subcommand) -> None:
    """Giving up a merge or the like gives up the conflicts that are settled so far."""
    if "--abort" in call.args or "--skip" in call.args:
        _take_one_side(call.scope, ())


def _checked_out_paths(scope: Scope, options: Options) -> list[str]:
    if options.dashes_at is not None:
        return options.operands[options.dashes_at :]
    # Without `--`, a word is a path only if it is one; otherwise it names a branch.
    paths = [
        word
        for word in options.operands
        if is_glob(word) or word.startswith(":/") or disk.exists(scope.path(word))
    ]
    return paths or options.operands[1:]


def switch(call: Subcommand) -> None:
    options = Options(call.args, "-c -C --orphan --force-create")
    _switch(call, options, options.value("-C", "--force-create"))


def restore(call: Subcommand) -> None:
    options = Options(call.args, "-s --source --pathspec-from-file", abbreviated=True)
    touches_files = options.has("-W", "--worktree") or not options.has("-S", "--staged")
    if not touches_files or options.has("-p", "--patch", "--help"):
        return
    if options.has("--ours", "--theirs"):
        _take_one_side(call.scope, options.operands)
    elif options.has("-S", "--staged", "-s", "--source"):
        _restore_from(call.scope, options.value("-s", "--source"), options.operands)
    else:
        discard(call.scope, UNSTAGED, options.operands)


def clean(call: Subcommand) -> None:
    options = Options(call.args, "-e --exclude", abbreviated=True)
    needs_force = call.settings.get("clean.requireforce", "true").lower() == "true"
    if needs_force and not options.has("-f", "--force"):
        return
    if options.has("-n", "--dry-run", "-i", "--interactive"):
        return
    sorts: tuple[Sort, ...] = ("untracked",)
    if options.has("-X"):
        sorts = ("ignored",)
    elif options.has("-x"):
        sorts = ("untracked", "ignored")
    scope, spared = call.scope, tuple(options.values("-e", "--exclude"))
    effect = Discard(scope.cwd, sorts, tuple(options.operands or ["."]), scope.machine, spared)
    if not (options.has("-d", "-X") or options.operands):
        effect = replace(effect, reach="files")
    elif "".join(arg for arg in call.args if arg.startswith("-")).count("f") > 1:
        effect = replace(effect, reach="repositories")
    throw_away(scope, effect)


def remove(call: Subcommand) -> None:
    options = Options(call.args, abbreviated=True)
    if options.has("-f", "--force") and not options.has("--cached", "-n", "--dry-run"):
        scope = call.scope
        discard(scope, ALL_EDITS, options.operands)
        for place in _submodules(scope):
            if any(is_within(place.cwd, scope.path(path)) for path in options.operands):
                discard(place, (*ALL_EDITS, "untracked"))


def move(call: Subcommand) -> None:
    scope, options = call.scope, Options(call.args)
    if options.has("-n", "--dry-run"):
        return
    for source, target in transfers(scope, options):
        if options.has("-f", "--force"):
            scope.write(target, sources=[source])
        scope.emit(Delete(scope.path(source), True, scope.machine, scope.path(target)))


def overwrite_from_index(call: Subcommand) -> None:
    options = Options(call.args)
    if (options.has("-u") and options.has("--reset")) or (
        options.has("-f", "--force") and not options.has("--prefix")
    ):
        discard(call.scope, UNSTAGED, () if options.has("--reset") else options.operands)


def apply(call: Subcommand) -> None:
    options = Options(call.args)
    call.changes_nothing = options.has("--check", "--stat") and not options.has("--apply")
    if options.has("--check", "--cached"):
        return
    if options.has("-R", "--reverse"):
        if call.stdin is not None or any(file.startswith(STREAMS) for file in options.operands):
            reverse_own_diff(call.scope)
    elif not options.has("--stat"):
        for file in options.operands:
            apply_patch(call.scope, call.scope.source_of(file) or "")


def worktree(call: Subcommand) -> None:
    options = Options(call.args, "-b -B")
    form, *paths = options.operands or [""]
    for path in paths[:1]:
        if form == "add":
            call.scope.creates(path)
        elif form == "remove":
            _remove_work_tree(call.scope.child(path), options.has("-f", "--force"))


def _remove_work_tree(scope: Scope, is_forced: bool) -> None:
    """Git refuses to remove one with edits or untracked files, but takes ignored files without a word."""
    effect = Discard(scope.cwd, ("ignored",), (".",), scope.machine, reach="repositories", is_incidental=True)
    if is_forced:
        sorts: tuple[Sort, ...] = (*ALL_EDITS, "hidden", "untracked", "ignored")
        effect = replace(effect, sorts=sorts, is_incidental=False)
    throw_away(scope, effect)
    if (root := repository_root(scope)) == scope.cwd and not branch_of(root):
        drop(scope, "HEAD")


def submodule(call: Subcommand) -> None:
    form, *rest = Options(call.args, in_order=True).operands or [""]
    forced = Options(rest).has("-f", "--force")
    if form != "foreach" and not (forced and form in ("deinit", "update")):
        return
    places = _submodules(call.scope)
    nested = "--recursive" in rest and any(map(_submodules, places))
    if nested or (not places and form != "update"):
        places.append(call.scope.child(marks.UNKNOWN))
    for place in places:
        if form == "foreach":
            place.shell(" ".join(Options(rest, in_order=True).operands))
        else:
            discard(place, (*ALL_EDITS, "untracked") if form == "deinit" else ALL_EDITS)


def _submodules(scope: Scope) -> list[Scope]:
    root = repository_root(scope)
    return [scope.child(folder) for folder in submodules(root, root)]
