"""Reads git's global options, expands an alias, and looks the verb up."""

import shlex
from collections.abc import Callable

from sentinel_core.actions import marks
from sentinel_core.actions.programs.git import branches, commits, config, history, reading, remotes, work_tree
from sentinel_core.actions.programs.git.subcommand import Subcommand
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options

_GLOBAL_VALUED = "-C -c --git-dir --work-tree --namespace --config-env --super-prefix"
_COMMAND_VARIABLES = (
    "GIT_SSH_COMMAND",
    "GIT_PAGER",
    "GIT_EDITOR",
    "GIT_SEQUENCE_EDITOR",
    "GIT_EXTERNAL_DIFF",
)
# A handler returns what the verb prints. None stands for unknown text.
_HANDLERS: dict[str, Callable[[Subcommand], str | None]] = {
    "add": commits.add,
    "apply": work_tree.apply,
    "bisect": history.run_commands,
    "branch": branches.branch,
    "checkout": work_tree.checkout,
    "checkout-index": work_tree.overwrite_from_index,
    "clean": work_tree.clean,
    "clone": remotes.clone,
    "commit": commits.commit,
    "config": config.configure,
    "difftool": history.run_commands,
    "fetch": remotes.fetch,
    "filter-branch": history.rewrite,
    "filter-repo": history.rewrite,
    "gc": history.gc,
    "init": commits.init,
    "ls-remote": remotes.fetch,
    "mv": work_tree.move,
    "prune": history.prune,
    "pull": remotes.fetch,
    "push": remotes.push,
    "read-tree": work_tree.overwrite_from_index,
    "rebase": history.run_commands,
    "reflog": history.reflog,
    "reset": work_tree.reset,
    "restore": work_tree.restore,
    "rm": work_tree.remove,
    "send-pack": remotes.push,
    "stage": commits.add,
    "stash": branches.stash,
    "submodule": work_tree.submodule,
    "switch": work_tree.switch,
    "symbolic-ref": branches.symbolic_ref,
    "tag": commits.tag,
    "update-ref": branches.update_ref,
    "worktree": work_tree.worktree,
}
# What a verb may lose on the side.
_LOSSES: dict[str, Callable[[Subcommand], None]] = {
    "push": branches.push_with_lease,
    **dict.fromkeys(("merge", "rebase", "cherry-pick", "revert", "am"), work_tree.abort),
}
# No alias can replace these, so the configuration files need not be read for them.
_BUILT_IN = frozenset(
    (*_HANDLERS, *reading.READERS, *reading.LISTING_FORMS, "merge", "cherry-pick", "revert", "am")
)


def git(call: Invocation) -> str:
    subcommand = _read_global_options(call)
    _run_configured_commands(subcommand)
    if expansion := _expand_alias(subcommand):
        call.changes_nothing = not subcommand.settings
        return subcommand.scope.shell(expansion)
    if _asks_for_credential(subcommand):
        return subcommand.scope.secret(call.line)
    output = _run_verb(subcommand)
    call.changes_nothing = subcommand.changes_nothing
    return marks.UNKNOWN if output is None else output


def _read_global_options(call: Invocation) -> Subcommand:
    options = Options(call.args, _GLOBAL_VALUED, in_order=True)
    scope = call.scope
    work_folder = options.value("--work-tree") or scope.assigned("GIT_WORK_TREE")
    for folder in (*options.values("-C"), work_folder):
        if folder:
            scope = scope.child(folder)
    settings = {}
    for pair in options.values("-c"):
        name, _, value = pair.partition("=")
        settings[name.lower()] = value
    verb, *args = options.operands or ["help"]
    return Subcommand(call, scope, verb, args, settings)


def _run_configured_commands(call: Subcommand) -> None:
    """Pagers, editors and the like, which a setting or a variable tells git to run."""
    for name, value in call.settings.items():
        if config.RUNS_A_COMMAND.fullmatch(name) and value not in ("", "cat", "true", "false"):
            call.scope.shell(value)
    for variable in _COMMAND_VARIABLES:
        if command := call.scope.assigned(variable):
            call.scope.child(variables={variable: ""}).shell(command)


def _expand_alias(call: Subcommand) -> str:
    """The command line that the verb stands for; empty if it is no alias."""
    alias = call.settings.get(f"alias.{call.name.lower()}")
    if not alias and call.name not in _BUILT_IN:
        alias = config.setting_of(call.scope, "alias", call.name.lower())
    if not alias:
        return ""
    command = alias[1:] if alias.startswith("!") else f"git {alias}"
    return f"{command} {shlex.join(call.args)}"


def _asks_for_credential(call: Subcommand) -> bool:
    if not call.name.startswith("credential") or reading.asks_for_help(call):
        return False
    return bool(call.args) and call.args[-1] in ("fill", "get")


def _run_verb(call: Subcommand) -> str | None:
    if call.name in reading.READERS or reading.asks_for_help(call):
        return reading.read(call)
    call.changes_nothing = reading.only_lists(call)
    if call.name in ("reset", "restore", "rm"):
        commits.note_unstaging(call)
    if second_look := _LOSSES.get(call.name):
        second_look(call)
    handler = _HANDLERS.get(call.name)
    return handler(call) if handler else None
