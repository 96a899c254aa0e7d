"""Git: finds the subcommand, and reads those that touch the work tree or the configuration."""

import shlex
from collections.abc import Callable, Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Delete, Discard, Expose, Sort
from sentinel_core.actions.programs import git_config, git_history
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.patches import apply_patch
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.git_status import repository_of, submodules
from sentinel_core.actions.workspace.globs import is_glob
from sentinel_core.secrets.secret_files import is_secret_file
from sentinel_core.support.word_lists import word_list

_ALL_EDITS: tuple[Sort, ...] = ("edited", "staged")
_GLOBAL_VALUED = "-C -c --git-dir --work-tree --namespace --config-env --super-prefix"
_READERS = frozenset(
    word_list(
        "status log diff show blame annotate grep ls-files ls-tree cat-file rev-parse rev-list describe"
        " shortlog merge-base name-rev for-each-ref show-ref show-branch count-objects check-ignore"
        " check-attr diff-tree diff-files diff-index whatchanged cherry range-diff verify-commit"
        " verify-tag var version help fsck"
    )
)
_LISTING_FORMS = {
    "stash": ("list", "show"),
    "worktree": ("list",),
    "remote": ("", "get-url", "show"),
    "reflog": ("", "show"),
    "submodule": ("", "status"),
    "notes": ("", "list", "show"),
    "branch": ("",),
    "tag": ("",),
}
_OTHER_VERBS = frozenset((*git_history.SUBCOMMANDS, "config", "merge", "cherry-pick", "revert", "am"))
_SUMMARIES = word_list("--stat --name-only --name-status --numstat --shortstat --quiet -l -q -c")
_COMMAND_VARIABLES = (
    "GIT_SSH_COMMAND",
    "GIT_PAGER",
    "GIT_EDITOR",
    "GIT_SEQUENCE_EDITOR",
    "GIT_EXTERNAL_DIFF",
)


def git(call: Invocation) -> str:
    options = Options(call.args, _GLOBAL_VALUED, in_order=True)
    scope = call.scope
    for folder in (*options.values("-C"), options.value("--work-tree") or scope.assigned("GIT_WORK_TREE")):
        scope = scope.child(folder) if folder else scope
    settings = {
        name.lower(): value for name, _, value in (pair.partition("=") for pair in options.values("-c"))
    }
    for name, value in settings.items():
        if git_config.RUNS_A_COMMAND.fullmatch(name) and value not in ("", "cat", "true", "false"):
            scope.shell(value)
    for variable in _COMMAND_VARIABLES:
        if command := scope.assigned(variable):
            scope.child(variables={variable: ""}).shell(command)
    verb, *args = options.operands or ["help"]
    alias = settings.get(f"alias.{verb.lower()}")
    if not (alias or any(verb in known for known in (_READERS, _LISTING_FORMS, _SUBCOMMANDS, _OTHER_VERBS))):
        alias = git_config.alias_of(scope, verb)
    if alias:
        call.changes_nothing = not settings
        return scope.shell(f"{alias[1:] if alias[0] == '!' else 'git ' + alias} {shlex.join(args)}")
    if verb in _READERS or args[:1] == ["-h"] or Options(args, "-m -e -b --message").has("--help"):
        call.changes_nothing = not any(arg.startswith(("-O", "--open-files", "--ext-diff")) for arg in args)
        return _read(scope, verb, args)
    if verb in _LISTING_FORMS:
        listing = Options(args, "--contains --merged --no-merged --sort --format --points-at -n")
        form = "" if listing.has("-l", "--list") else "".join(listing.operands[:1])
        call.changes_nothing = form in _LISTING_FORMS[verb] and not listing.has("-u", "--unset-upstream")
    if verb in ("symbolic-ref", "apply"):
        given = Options(args, "-m")
        only_asks = len(given.operands) == 1 if verb == "symbolic-ref" else given.has("--check", "--stat")
        call.changes_nothing = only_asks and not given.has("-d", "--delete", "--apply")
    if verb == "config":
        return git_config.configure(call, scope, args)
    if verb == "clean" and settings.get("clean.requireforce", "true").lower() != "true":
        args = ["-f", *args]
    if verb == "push" and any(
        name.endswith(".mirror") and value != "false" for name, value in settings.items()
    ):
        args = ["--mirror", *args]
    if verb == "gc" and "gc.pruneexpire" in settings:
        args = [f"--prune={settings['gc.pruneexpire']}", *args]
    if verb.startswith("credential") and args[-1:] in (["fill"], ["get"]):
        return scope.secret(call.line)
    if verb == "apply" and call.stdin is not None and ("git", "diff") in scope.trace.commands:
        undoing = Options(args)
        if undoing.has("-R", "--reverse") and not undoing.has("--check", "--cached"):
            _discard(scope, ("edited",))
    if subcommand := _SUBCOMMANDS.get(verb) or git_history.SUBCOMMANDS.get(verb):
        subcommand(scope, args)
    return marks.UNKNOWN


def _read(scope: Scope, verb: str, args: Sequence[str]) -> str:
    if verb == "rev-parse" and "--show-toplevel" in args and not scope.machine and marks.known(scope.cwd):
        return repository_of(scope.cwd) or marks.UNKNOWN
    options = Options(args, "-e -S -G --output --grep")
    scope.write(options.value("--output"))
    if verb == "ls-files" and options.has("-d", "--deleted") and not options.has("-m", "-o", "-c"):
        return ""  # Files that are gone already.
    if verb == "ls-files":
        return "".join(
            f"./**/{pattern}\n" if "*" in pattern else f"{pattern}\n" for pattern in options.operands or ["*"]
        )
    shows = verb in ("show", "cat-file", "blame") or options.has("--no-index", "-p")
    if shows and not options.has(*_SUMMARIES):
        for path in (operand.rpartition(":")[2] for operand in options.operands):
            if is_secret_file(path) and ("." in path or "/" in path):
                return scope.secret(path)
    return marks.UNKNOWN


def _discard(
    scope: Scope, sorts: tuple[Sort, ...], paths: Sequence[str] = (), spared: Sequence[str] = ()
) -> None:
    sorts = tuple(sort for sort in sorts if (scope.cwd, sort) not in scope.trace.saved)
    if sorts:
        scope.emit(Discard(scope.cwd, sorts, tuple(paths), scope.machine, tuple(spared)))


def _reset(scope: Scope, args: Sequence[str]) -> None:
    options = Options(args, abbreviated=True)
    if options.has("--hard"):
        for place in (scope, *(_submodules(scope) if options.has("--recurse-submodules") else ())):
            _discard(place, _ALL_EDITS)


def _submodules(scope: Scope) -> list[Scope]:
    root = repository_of(scope.cwd) if marks.known(scope.cwd) and not scope.machine else ""
    return [scope.child(folder) for folder in submodules(root, root)]


def _checkout(scope: Scope, args: Sequence[str]) -> None:
    options = Options(args, "-b -B -c -C --orphan --conflict --pathspec-from-file", abbreviated=True)
    if options.has("-p", "--patch", "--ours", "--theirs"):
        return
    if options.dashes_at is not None:
        paths = options.operands[options.dashes_at :]
    else:
        # Without `--`, a word is a path only if it is one; otherwise it names a branch.
        paths = [
            word
            for word in options.operands
            if is_glob(word) or word[:2] == ":/" or disk.exists(scope.path(word))
        ]
        paths = paths or options.operands[1:]
    if options.has("--pathspec-from-file") or (options.has("-f", "--force") and not paths):
        _discard(scope, _ALL_EDITS)
    elif paths and not options.has("-b", "-B", "--orphan"):
        _discard(scope, _ALL_EDITS if len(options.operands) > len(paths) else ("edited",), paths)


def _switch(scope: Scope, args: Sequence[str]) -> None:
    if Options(args, "-c -C --orphan").has("-f", "--force", "--discard-changes"):
        _discard(scope, _ALL_EDITS)


def _restore(scope: Scope, args: Sequence[str]) -> None:
    options = Options(args, "-s --source --pathspec-from-file", abbreviated=True)
    touches_files = options.has("-W", "--worktree") or not options.has("-S", "--staged")
    if touches_files and not options.has("-p", "--patch", "--ours", "--theirs", "--help"):
        from_index = not options.has("-S", "--staged", "-s", "--source")
        _discard(scope, ("edited",) if from_index else _ALL_EDITS, options.operands)


def _clean(scope: Scope, args: Sequence[str]) -> None:
    options = Options(args, "-e --exclude", abbreviated=True)
    if options.has("-f", "--force") and not options.has("-n", "--dry-run", "-i", "--interactive"):
        sorts: tuple[Sort, ...] = ("untracked", "ignored") if options.has("-x") else ("untracked",)
        _discard(
            scope,
            ("ignored",) if options.has("-X") else sorts,
            options.operands or ["."],
            options.values("-e", "--exclude"),
        )


def _rm(scope: Scope, args: Sequence[str]) -> None:
    options = Options(args, abbreviated=True)
    if options.has("-f", "--force") and not options.has("--cached", "-n", "--dry-run"):
        _discard(scope, _ALL_EDITS, options.operands)


def _overwrites_from_index(scope: Scope, args: Sequence[str]) -> None:
    options = Options(args)
    if (options.has("-u") and options.has("--reset")) or (
        options.has("-f", "--force") and not options.has("--prefix")
    ):
        _discard(scope, ("edited",), () if options.has("--reset") else options.operands)


def _stash(scope: Scope, args: Sequence[str]) -> None:
    options = Options(args, "-m --message")
    form = "".join(options.operands[:1])
    if form == "clear":
        git_history.lose_recovery(scope, "every stash")
    elif form in ("pop", "apply"):
        scope.trace.saved.clear()
    elif (options.operands in ([], ["push"]) or form == "save") and not options.has(
        "-k", "--keep-index", "-p", "--staged"
    ):
        scope.trace.saved.update((scope.cwd, sort) for sort in _ALL_EDITS)
        if options.has("-u", "--include-untracked", "-a", "--all"):
            scope.trace.saved.add((scope.cwd, "untracked"))


def _add(scope: Scope, args: Sequence[str]) -> None:
    options = Options(args)
    if options.operands == ["."] or (options.has("-A", "--all", "-u") and not options.operands):
        scope.trace.saved.add((scope.cwd, "added"))
    for path in options.operands if options.has("-f", "--force") else ():
        if is_secret_file(path):
            scope.emit(Expose("secrets.copy", path, "would be added to the repository"))


def _commit(scope: Scope, args: Sequence[str]) -> None:
    if Options(args, "-m -F -C -c --message").has("-a", "--all") or (scope.cwd, "added") in scope.trace.saved:
        scope.trace.saved.update((scope.cwd, sort) for sort in _ALL_EDITS)


def _worktree(scope: Scope, args: Sequence[str]) -> None:
    options = Options(args, "-b -B")
    form, *paths = options.operands or [""]
    for path in paths[:1]:
        if form == "add":
            scope.creates(path)
        elif form == "remove" and options.has("-f", "--force"):
            _discard(scope.child(path), (*_ALL_EDITS, "untracked"), ["."])


def _submodule(scope: Scope, args: Sequence[str]) -> None:
    form, *rest = Options(args, in_order=True).operands or [""]
    forced = Options(rest).has("-f", "--force")
    if form != "foreach" and not (forced and form in ("deinit", "update")):
        return
    places = _submodules(scope)
    nested = "--recursive" in rest and any(map(_submodules, places))
    if nested or (not places and form != "update"):
        places.append(scope.child(marks.UNKNOWN))
    for place in places:
        if form == "foreach":
            place.shell(" ".join(Options(rest, in_order=True).operands))
        else:
            _discard(place, _ALL_EDITS)


def _clone(scope: Scope, args: Sequence[str]) -> None:
    url, *target = Options(args, "-b -o -c -j --branch --depth --origin --filter --reference").operands or [
        ""
    ]
    if ":" in url:
        scope.send(url)
    scope.creates(target[0] if target else url.rstrip("/").rpartition("/")[2].removesuffix(".git"))


def _init(scope: Scope, args: Sequence[str]) -> None:
    folder = "".join(Options(args, "-b --initial-branch").operands[:1]) or "."
    scope.creates(folder)
    scope.creates(f"{folder}/.git")


def _move(scope: Scope, args: Sequence[str]) -> None:
    if len(operands := Options(args).operands) == 2:
        scope.emit(Delete(scope.path(operands[0]), True, scope.machine, scope.path(operands[1])))


def _apply(scope: Scope, args: Sequence[str]) -> None:
    options = Options(args)
    if not options.has("--check", "--cached", "--stat", "-R", "--reverse"):
        for file in options.operands:
            apply_patch(scope, scope.source_of(file) or "")


def _runs_commands(scope: Scope, args: Sequence[str]) -> None:
    if args[:1] == ["run"]:
        scope.run(args[1:])
    for command in Options(args, "-x --exec").values("-x", "--exec"):
        scope.shell(command)


_SUBCOMMANDS: dict[str, Callable[[Scope, Sequence[str]], None]] = {
    "add": _add,
    "apply": _apply,
    "bisect": _runs_commands,
    "checkout": _checkout,
    "checkout-index": _overwrites_from_index,
    "clean": _clean,
    "clone": _clone,
    "commit": _commit,
    "difftool": _runs_commands,
    "init": _init,
    "mv": _move,
    "read-tree": _overwrites_from_index,
    "rebase": _runs_commands,
    "reset": _reset,
    "restore": _restore,
    "rm": _rm,
    "stash": _stash,
    "submodule": _submodule,
    "switch": _switch,
    "worktree": _worktree,
}
