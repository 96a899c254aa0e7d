"""Git verbs that keep or drop stashes, branches and other references."""

from sentinel_core.actions import marks
from sentinel_core.actions.programs.git.losses import ALL_EDITS, is_shared_branch, lose_recovery
from sentinel_core.actions.programs.git.subcommand import Subcommand
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope


def stash(call: Subcommand) -> None:
    options = Options(call.args, "-m --message")
    form = "".join(options.operands[:1])
    if form == "clear":
        lose_recovery(call.scope, "every stash")
    elif form in ("pop", "apply"):
        call.scope.trace.saved.clear()
    elif form == "save" or options.operands in ([], ["push"]):
        _note_stashed(call.scope, options)


def _note_stashed(scope: Scope, options: Options) -> None:
    if options.has("-k", "--keep-index", "-p", "--staged"):
        return
    scope.trace.saved.update((scope.cwd, sort) for sort in ALL_EDITS)
    if options.has("-u", "--include-untracked", "-a", "--all"):
        scope.trace.saved.add((scope.cwd, "untracked"))


def branch(call: Subcommand) -> None:
    options = Options(call.args)
    forced = options.has("-D") or (options.has("-d", "--delete") and options.has("-f", "--force"))
    if (
        forced
        and not options.has("-r")
        and any(is_shared_branch(name) or not marks.known(name[:1]) for name in options.operands)
    ):
        lose_recovery(call.scope, f"branch {' '.join(options.operands)}")


def update_ref(call: Subcommand) -> None:
    options = Options(call.args, "-m")
    if options.has("-d") and any(
        is_shared_branch(ref) or ref in ("HEAD", "refs/stash") for ref in options.operands[:1]
    ):
        lose_recovery(call.scope, options.operands[0])


def symbolic_ref(call: Subcommand) -> None:
    options = Options(call.args, "-m")
    call.changes_nothing = len(options.operands) == 1 and not options.has("-d", "--delete")
