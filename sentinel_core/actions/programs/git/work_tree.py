"""Git verbs that overwrite, move or remove files in the work tree."""

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Delete, Sort
from sentinel_core.actions.programs.git.losses import ALL_EDITS, discard
from sentinel_core.actions.programs.git.subcommand import Subcommand, repository_root
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.patches import apply_patch
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.git_status import submodules
from sentinel_core.actions.workspace.globs import is_glob


def reset(call: Subcommand) -> None:
    options = Options(call.args, abbreviated=True)
    if not options.has("--hard"):
        return
    discard(call.scope, ALL_EDITS)
    if options.has("--recurse-submodules"):
        for place in _submodules(call.scope):
            discard(place, ALL_EDITS)


def checkout(call: Subcommand) -> None:
    options = Options(call.args, "-b -B -c -C --orphan --conflict --pathspec-from-file", abbreviated=True)
    if options.has("-p", "--patch", "--ours", "--theirs"):
        return
    paths = _checked_out_paths(call.scope, options)
    if options.has("--pathspec-from-file") or (options.has("-f", "--force") and not paths):
        discard(call.scope, ALL_EDITS)
    elif paths and not options.has("-b", "-B", "--orphan"):
        from_commit = len(options.operands) > len(paths)
        discard(call.scope, ALL_EDITS if from_commit else ("edited",), paths)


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
    if Options(call.args, "-c -C --orphan").has("-f", "--force", "--discard-changes"):
        discard(call.scope, ALL_EDITS)


def restore(call: Subcommand) -> None:
    options = Options(call.args, "-s --source --pathspec-from-file", abbreviated=True)
    touches_files = options.has("-W", "--worktree") or not options.has("-S", "--staged")
    if touches_files and not options.has("-p", "--patch", "--ours", "--theirs", "--help"):
        from_index = not options.has("-S", "--staged", "-s", "--source")
        discard(call.scope, ("edited",) if from_index else ALL_EDITS, options.operands)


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
    discard(call.scope, sorts, options.operands or ["."], options.values("-e", "--exclude"))


def remove(call: Subcommand) -> None:
    options = Options(call.args, abbreviated=True)
    if options.has("-f", "--force") and not options.has("--cached", "-n", "--dry-run"):
        discard(call.scope, ALL_EDITS, options.operands)


def move(call: Subcommand) -> None:
    if len(operands := Options(call.args).operands) == 2:
        call.scope.emit(
            Delete(call.scope.path(operands[0]), True, call.scope.machine, call.scope.path(operands[1]))
        )


def overwrite_from_index(call: Subcommand) -> None:
    options = Options(call.args)
    if (options.has("-u") and options.has("--reset")) or (
        options.has("-f", "--force") and not options.has("--prefix")
    ):
        discard(call.scope, ("edited",), () if options.has("--reset") else options.operands)


def apply(call: Subcommand) -> None:
    options = Options(call.args)
    call.changes_nothing = options.has("--check", "--stat") and not options.has("--apply")
    if options.has("--check", "--cached"):
        return
    if options.has("-R", "--reverse"):
        undoes_own_diff = call.stdin is not None and ("git", "diff") in call.scope.trace.commands
        if undoes_own_diff:
            discard(call.scope, ("edited",))
    elif not options.has("--stat"):
        for file in options.operands:
            apply_patch(call.scope, call.scope.source_of(file) or "")


def worktree(call: Subcommand) -> None:
    options = Options(call.args, "-b -B")
    form, *paths = options.operands or [""]
    for path in paths[:1]:
        if form == "add":
            call.scope.creates(path)
        elif form == "remove" and options.has("-f", "--force"):
            discard(call.scope.child(path), (*ALL_EDITS, "untracked"), ["."])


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
            discard(place, ALL_EDITS)


def _submodules(scope: Scope) -> list[Scope]:
    root = repository_root(scope)
    return [scope.child(folder) for folder in submodules(root, root)]
