"""Git verbs that start a repository, stage files and commit them."""

from sentinel_core.actions.effects import Expose
from sentinel_core.actions.programs.git.losses import ALL_EDITS
from sentinel_core.actions.programs.git.subcommand import Subcommand
from sentinel_core.actions.tracing.options import Options
from sentinel_core.secrets.secret_files import is_secret_file


def init(call: Subcommand) -> None:
    folder = "".join(Options(call.args, "-b --initial-branch").operands[:1]) or "."
    call.scope.creates(folder)
    call.scope.creates(f"{folder}/.git")


def add(call: Subcommand) -> None:
    options = Options(call.args)
    if options.operands == ["."] or (options.has("-A", "--all", "-u") and not options.operands):
        call.scope.trace.saved.add((call.scope.cwd, "added"))
    if not options.has("-f", "--force"):
        return
    for path in options.operands:
        if is_secret_file(path):
            call.scope.emit(Expose("secrets.copy", path, "would be added to the repository"))


def commit(call: Subcommand) -> None:
    scope = call.scope
    options = Options(call.args, "-m -F -C -c --message")
    if options.has("-a", "--all") or (scope.cwd, "added") in scope.trace.saved:
        scope.trace.saved.update((scope.cwd, sort) for sort in ALL_EDITS)
