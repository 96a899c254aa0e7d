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
    if not call.scope.machine and (revisions := _pushed(call, options, refs)):
        call.emit(Push(call.scope.cwd, remote if options.operands else "", revisions))
    target = " ".join((remote, *refs))
    if _is_forced(options, refs) or _is_set_to_mirror(call):
        call.emit(Destroy("git.force-push", target))
    if options.has("-d", "--delete", "--prune") or any(ref.startswith(":") and ref != ":" for ref in refs):
        call.emit(Destroy("git.remote-branch", target))


def _pushed(call: Subcommand, options: Options, refs: Sequence[str]) -> tuple[str, ...]:
    if options.has("-d", "--delete"):
        return ()
    sources = [ref.removeprefix("+").partition(":")[0] for ref in refs]
    revisions = [source if _REVISION.fullmatch(source) else "HEAD" for source in sources if source]
    if options.has("--all", "--branches", "--mirror"):
        revisions.append("--branches")
    if options.has("--tags", "--mirror"):
        revisions.append("--tags")
    if not (revisions or refs):
        revisions.append("HEAD")
    return _after_moving_head(call, revisions) if revisions else ()


def _after_moving_head(call: Subcommand, revisions: Sequence[str]) -> tuple[str, ...]:
    """Where the same command line first switches to a branch, or merges one in."""
    head, merged = "HEAD", []
    for program, *words in call.scope.trace.commands:
        options = Options(words[1:], "-m -s -X")
        names = list(filter(_REVISION.fullmatch, options.operands))
        if program != "git" or not names:
            continue
        if words[0] in ("checkout", "switch") and not options.given and options.dashes_at is None:
            head = names[0]
        elif words[0] == "merge" and not options.has("--squash"):
            merged += names
    return (*(head if revision == "HEAD" else revision for revision in revisions), *merged)


def _is_forced(options: Options, refs: Sequence[str]) -> bool:
    if options.has("-f", "--force", "--forc", "--mirror") or any(ref.startswith("+") for ref in refs):
        return True
    return options.has("--force-with-lease") and any(map(is_shared_branch, refs))


def _is_set_to_mirror(call: Subcommand) -> bool:
    return call.name == "push" and any(
        name.endswith(".mirror") and value != "false" for name, value in call.settings.items()
    )
