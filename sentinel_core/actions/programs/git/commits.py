"""Git verbs that start a repository, stage files and commit them."""

import re

from sentinel_core.actions.effects import Commit, Expose, Stage
from sentinel_core.actions.programs.git.losses import ALL_EDITS
from sentinel_core.actions.programs.git.subcommand import Subcommand
from sentinel_core.actions.tracing.options import Options
from sentinel_core.secrets.secret_files import is_secret_file

_EVERYTHING = (":/",)
_COMMIT_VALUED = (
    "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer --cleanup --template"
    " --reuse-message --reedit-message"
)
_REVISION = re.compile(r"(?:HEAD|@|ORIG_HEAD|origin/\S+|[\da-f]{7,40})(?:[~^@].*)?")


def init(call: Subcommand) -> None:
    folder = "".join(Options(call.args, "-b --initial-branch").operands[:1]) or "."
    call.scope.creates(folder)
    call.scope.creates(f"{folder}/.git")


def add(call: Subcommand) -> None:
    options = Options(call.args)
    if options.has("-n", "--dry-run"):
        return
    is_all = options.has("-A", "--all", "-u", "--update") and not options.operands
    if is_all or options.operands == ["."]:
        call.scope.trace.saved.add((call.scope.cwd, "added"))
    paths = _EVERYTHING if is_all else tuple(options.operands)
    if not options.has("-f", "--force"):
        _tell(call, Stage(call.scope.cwd, paths, "tracked" if options.has("-u", "--update") else "unignored"))
        return
    _tell(call, Stage(call.scope.cwd, paths, "all"))
    for path in filter(is_secret_file, options.operands):
        call.scope.emit(Expose("secrets.copy", path, "would be added to the repository"))


def note_unstaging(call: Subcommand) -> None:
    """For `reset`, `restore` and `rm`, beside what they do to the work tree."""
    options = Options(call.args, "-s --source")
    if options.has("--soft") or (call.name == "restore" and not options.has("-S", "--staged")):
        return
    paths = tuple(word for word in options.operands if not _REVISION.fullmatch(word))
    _tell(call, Stage(call.scope.cwd, paths or _EVERYTHING, "none"))


def commit(call: Subcommand) -> None:
    scope = call.scope
    options = Options(call.args, _COMMIT_VALUED)
    if options.has("--dry-run"):
        return
    if options.has("-a", "--all") or (scope.cwd, "added") in scope.trace.saved:
        scope.trace.saved.update((scope.cwd, sort) for sort in ALL_EDITS)
    paths = _EVERYTHING if options.has("-a", "--all") else tuple(options.operands)
    if paths:
        _tell(call, Stage(scope.cwd, paths, "tracked"))
    only = () if options.has("-i", "--include") else tuple(options.operands)
    _tell(call, Commit(scope.cwd, _message(call, options), only, options.has("--amend")))


def tag(call: Subcommand) -> None:
    if message := _message(call, Options(call.args, "-m -F -u --message --file")):
        _tell(call, Commit(call.scope.cwd, message, is_tag=True))


def _message(call: Subcommand, options: Options) -> str:
    files = options.values("-F", "--file")
    texts = [call.stdin if file == "-" else call.scope.source_of(file) for file in files]
    return "\n".join(filter(None, (*options.values("-m", "--message"), *texts)))


def _tell(call: Subcommand, effect: Stage | Commit) -> None:
    """Only a repository on this machine can be looked into."""
    if not call.scope.machine:
        call.emit(effect)
