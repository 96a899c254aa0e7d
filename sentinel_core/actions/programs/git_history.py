"""Git subcommands that destroy history, here or on a remote."""

from collections.abc import Callable, Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Destroy
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace.facts import Workspace

_SHARED_BRANCHES = ("main", "master", "trunk", "develop", "production", "prod", "stable", "release")
_AT_ONCE = ("now", "all", "0")


def lose_recovery(scope: Scope, what: str) -> None:
    if scope.machine or not Workspace(scope.trace.cwd, scope.home).in_temp(scope.cwd):
        scope.emit(Destroy("git.history", what))


def filter_repo(call: Invocation) -> str:
    _rewrite(call.scope, call.args)
    return marks.UNKNOWN


def _is_shared(ref: str) -> bool:
    return ref.rpartition(":")[2].removeprefix("refs/heads/").partition("/")[0] in _SHARED_BRANCHES


def _push(scope: Scope, args: Sequence[str]) -> None:
    options = Options(args, "-o --push-option --repo --receive-pack --exec")
    if options.has("-n", "--dry-run", "--help"):
        return
    remote, *refs = options.operands or ["origin"]
    scope.send(remote)
    target = " ".join((remote, *refs))
    forced = options.has("-f", "--force", "--forc", "--mirror") or any(ref.startswith("+") for ref in refs)
    if forced or (options.has("--force-with-lease") and any(map(_is_shared, refs))):
        scope.emit(Destroy("git.force-push", target))
    if options.has("-d", "--delete", "--prune") or any(ref.startswith(":") and ref != ":" for ref in refs):
        scope.emit(Destroy("git.remote-branch", target))


def _fetch(scope: Scope, args: Sequence[str]) -> None:
    scope.send((Options(args, "--depth").operands or ["origin"])[0])


def _branch(scope: Scope, args: Sequence[str]) -> None:
    options = Options(args)
    forced = options.has("-D") or (options.has("-d", "--delete") and options.has("-f", "--force"))
    if (
        forced
        and not options.has("-r")
        and any(_is_shared(name) or not marks.known(name[:1]) for name in options.operands)
    ):
        lose_recovery(scope, f"branch {' '.join(options.operands)}")


def _reflog(scope: Scope, args: Sequence[str]) -> None:
    options = Options(args)
    if options.operands[:1] in (["expire"], ["delete"], ["drop"]) and not options.has("-n", "--dry-run"):
        lose_recovery(scope, "the reflog")


def _gc(scope: Scope, args: Sequence[str]) -> None:
    if Options(args, abbreviated=True).value("--prune") in _AT_ONCE:
        lose_recovery(scope, "unreachable commits")


def _prune(scope: Scope, args: Sequence[str]) -> None:
    if not Options(args).has("-n", "--dry-run"):
        lose_recovery(scope, "unreachable commits")


def _rewrite(scope: Scope, args: Sequence[str]) -> None:
    if not Options(args).has("--analyze", "--dry-run", "--help"):
        lose_recovery(scope, "the whole history")


def _update_ref(scope: Scope, args: Sequence[str]) -> None:
    options = Options(args, "-m")
    if options.has("-d") and any(
        _is_shared(ref) or ref in ("HEAD", "refs/stash") for ref in options.operands[:1]
    ):
        lose_recovery(scope, options.operands[0])


SUBCOMMANDS: dict[str, Callable[[Scope, Sequence[str]], None]] = {
    "branch": _branch,
    "fetch": _fetch,
    "filter-branch": _rewrite,
    "filter-repo": _rewrite,
    "gc": _gc,
    "ls-remote": _fetch,
    "prune": _prune,
    "pull": _fetch,
    "push": _push,
    "reflog": _reflog,
    "send-pack": _push,
    "update-ref": _update_ref,
}
