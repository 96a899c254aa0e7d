"""Git verbs that talk to a remote."""

import re
from collections.abc import Sequence

from sentinel_core.actions.effects import Destroy, Push
from sentinel_core.actions.programs.git.losses import is_shared_branch
from sentinel_core.actions.programs.git.subcommand import Subcommand
from sentinel_core.actions.tracing.options import Options

# Nothing that git could take for an option.
_REVISION = re.compile(r"\w[\w./~^@-]*")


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
    if not call.scope.machine and (revisions := _pushed(options, refs)):
        call.emit(Push(call.scope.cwd, remote if options.operands else "", revisions))
    target = " ".join((remote, *refs))
    if _is_forced(options, refs) or _is_set_to_mirror(call):
        call.emit(Destroy("git.force-push", target))
    if options.has("-d", "--delete", "--prune") or any(ref.startswith(":") and ref != ":" for ref in refs):
        call.emit(Destroy("git.remote-branch", target))


def _pushed(options: Options, refs: Sequence[str]) -> tuple[str, ...]:
    if options.has("-d", "--delete"):
        return ()
    sources = [ref.removeprefix("+").partition(":")[0] for ref in refs]
    revisions = [source if _REVISION.fullmatch(source) else "HEAD" for source in sources if source]
    if options.has("--all", "--branches", "--mirror"):
        revisions.append("--branches")
    if options.has("--tags", "--mirror"):
        revisions.append("--tags")
    return tuple(revisions if revisions or refs else ["HEAD"])


def _is_forced(options: Options, refs: Sequence[str]) -> bool:
    if options.has("-f", "--force", "--forc", "--mirror") or any(ref.startswith("+") for ref in refs):
        return True
    return options.has("--force-with-lease") and any(map(is_shared_branch, refs))


def _is_set_to_mirror(call: Subcommand) -> bool:
    return call.name == "push" and any(
        name.endswith(".mirror") and value != "false" for name, value in call.settings.items()
    )
