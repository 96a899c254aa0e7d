"""Git verbs that talk to a remote."""

from collections.abc import Sequence

from sentinel_core.actions.effects import Destroy
from sentinel_core.actions.programs.git.losses import is_shared_branch
from sentinel_core.actions.programs.git.subcommand import Subcommand
from sentinel_core.actions.tracing.options import Options


def clone(call: Subcommand) -> None:
    options = Options(call.args, "-b -o -c -j --branch --depth --origin --filter --reference")
    url, *target = options.operands or [""]
    if ":" in url:
        call.scope.send(url)
    default_folder = url.rstrip("/").rpartition("/")[2].removesuffix(".git")
    call.scope.creates(target[0] if target else default_folder)


def fetch(call: Subcommand) -> None:
    remote, *_ = Options(call.args, "--depth").operands or ["origin"]
    call.scope.send(remote)


def push(call: Subcommand) -> None:
    options = Options(call.args, "-o --push-option --repo --receive-pack --exec")
    if options.has("-n", "--dry-run", "--help"):
        return
    remote, *refs = options.operands or ["origin"]
    call.scope.send(remote)
    target = " ".join((remote, *refs))
    if _is_forced(options, refs) or _is_set_to_mirror(call):
        call.emit(Destroy("git.force-push", target))
    if options.has("-d", "--delete", "--prune") or any(ref.startswith(":") and ref != ":" for ref in refs):
        call.emit(Destroy("git.remote-branch", target))


def _is_forced(options: Options, refs: Sequence[str]) -> bool:
    if options.has("-f", "--force", "--forc", "--mirror") or any(ref.startswith("+") for ref in refs):
        return True
    return options.has("--force-with-lease") and any(map(is_shared_branch, refs))


def _is_set_to_mirror(call: Subcommand) -> bool:
    return call.name == "push" and any(
        name.endswith(".mirror") and value != "false" for name, value in call.settings.items()
    )
