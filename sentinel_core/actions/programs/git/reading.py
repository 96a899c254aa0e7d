"""Git verbs, and forms of verbs, that only look."""

from collections.abc import Sequence
from functools import partial

from sentinel_core.actions import marks
from sentinel_core.actions.programs.git.subcommand import Subcommand, repository_root
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.actions.workspace.globs import is_glob
from sentinel_core.secrets.secret_files import is_secret_file
from sentinel_core.support.word_lists import word_list

READERS = frozenset(
    word_list(
        "status log diff show blame annotate grep ls-files ls-tree cat-file rev-parse rev-list describe"
        " shortlog merge-base name-rev for-each-ref show-ref show-branch count-objects check-ignore"
        " check-attr diff-tree diff-files diff-index whatchanged cherry range-diff verify-commit"
        " verify-tag var version help fsck"
    )
)
# For each verb, the first operands with which it only lists.
LISTING_FORMS = {
    "stash": ("list", "show"),
    "worktree": ("list",),
    "remote": ("", "get-url", "show"),
    "reflog": ("", "show"),
    "submodule": ("", "status"),
    "notes": ("", "list", "show"),
    "branch": ("",),
    "tag": ("",),
}
_SUMMARIES = word_list("--stat --name-only --name-status --numstat --shortstat --quiet -l -q -c")


def asks_for_help(call: Subcommand) -> bool:
    return list(call.args[:1]) == ["-h"] or Options(call.args, "-m -e -b --message").has("--help")


def only_lists(call: Subcommand) -> bool:
    if call.name not in LISTING_FORMS:
        return False
    options = Options(call.args, "--contains --merged --no-merged --sort --format --points-at -n")
    form = "" if options.has("-l", "--list") else "".join(options.operands[:1])
    return form in LISTING_FORMS[call.name] and not options.has("-u", "--unset-upstream")


def read(call: Subcommand) -> str:
    call.changes_nothing = not any(arg.startswith(("-O", "--open-files", "--ext-diff")) for arg in call.args)
    if call.name == "rev-parse" and "--show-toplevel" in call.args:
        return repository_root(call.scope) or marks.UNKNOWN
    options = Options(call.args, "-e -S -G --output --grep")
    call.scope.write(options.value("--output"))
    if call.name == "ls-files":
        return _listed_files(call.scope, options)
    if call.name == "diff" and options.has("--name-only") and (paths := _named_paths(call.scope, options)):
        return _files_under(call.scope, paths)
    shows_content = call.name in ("show", "cat-file", "blame") or options.has("--no-index", "-p")
    if shows_content and not options.has(*_SUMMARIES):
        return _shown_content(call.scope, options.operands)
    return marks.UNKNOWN


def _listed_files(scope: Scope, options: Options) -> str:
    if options.has("-d", "--deleted") and not options.has("-m", "-o", "-c"):
        return ""  # Files that are gone already.
    listed = _files_under(scope, options.operands or ["*"])
    has_tracked = options.has("-m", "--modified", "-c", "--cached", "-s", "--stage")
    if options.has("-o", "--others") and not has_tracked and (root := repository_root(scope)):
        sorts = ["untracked", "ignored"]
        if options.has("--exclude-standard") and not options.has("-i", "--ignored"):
            sorts = ["untracked"]
        workspace = Workspace(scope.trace.cwd, scope.home, deadline=scope.trace.deadline)
        for glob in filter(is_glob, listed.splitlines()):
            scope.select(glob, partial(_may_be_among, sorts, workspace, root))
    return listed


def _may_be_among(sorts: Sequence[str], workspace: Workspace, root: str, path: str) -> bool:
    unsaved = workspace.unsaved(root, disk.real_entry(path))
    return unsaved is None or any(sort in sorts for sort in unsaved.values())


def _named_paths(scope: Scope, options: Options) -> list[str]:
    """Without `--`, a word is a path only if it is one; otherwise it names a commit."""
    if options.dashes_at is None:
        return [word for word in options.operands if disk.exists(scope.path(word))]
    paths = options.operands[options.dashes_at :]
    return [] if any(path.startswith(":") for path in paths) else paths


def _files_under(scope: Scope, pathspecs: Sequence[str]) -> str:
    """Globs stand for the files that git would list."""

    def as_glob(spec: str) -> str:
        if "*" in spec:
            return f"./**/{spec}"
        return f"{spec.rstrip('/')}/**" if disk.is_folder(scope.path(spec)) else spec

    return "".join(f"{as_glob(spec)}\n" for spec in pathspecs)


def _shown_content(scope: Scope, objects: Sequence[str]) -> str:
    for name in objects:
        path = name.rpartition(":")[2]
        if is_secret_file(path) and ("." in path or "/" in path):
            return scope.secret(path)
    return marks.UNKNOWN
