"""Git verbs that walk, rewrite or expire history."""

from sentinel_core.actions import marks
from sentinel_core.actions.programs.git.losses import lose_recovery
from sentinel_core.actions.programs.git.subcommand import Subcommand
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options

_AT_ONCE = ("now", "all", "0")


def reflog(call: Subcommand) -> None:
    options = Options(call.args)
    if options.operands[:1] in (["expire"], ["delete"], ["drop"]) and not options.has("-n", "--dry-run"):
        lose_recovery(call.scope, "the reflog")


def gc(call: Subcommand) -> None:
    given = Options(call.args, abbreviated=True).values("--prune")
    expiry = given[-1] if given else call.settings.get("gc.pruneexpire")
    if expiry in _AT_ONCE:
        lose_recovery(call.scope, "unreachable commits")


def prune(call: Subcommand) -> None:
    if not Options(call.args).has("-n", "--dry-run"):
        lose_recovery(call.scope, "unreachable commits")


def rewrite(call: Invocation) -> None:
    if not Options(call.args).has("--analyze", "--dry-run", "--help"):
        lose_recovery(call.scope, "the whole history")


def filter_repo(call: Invocation) -> str:
    """The rewriters that are programs of their own."""
    rewrite(call)
    return marks.UNKNOWN


def run_commands(call: Subcommand) -> None:
    if list(call.args[:1]) == ["run"]:
        call.scope.run(call.args[1:])
    for command in Options(call.args, "-x --exec").values("-x", "--exec"):
        call.scope.shell(command)
