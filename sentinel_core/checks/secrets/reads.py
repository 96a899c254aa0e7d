"""Lets a read of the project's secret files pass, if their values are certain to arrive masked."""

from sentinel_core import operations as ops
from sentinel_core.actions.effects import Expose
from sentinel_core.actions.programs import whole_lines
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.globs import is_glob
from sentinel_core.actions.workspace.worktrees import in_main_work_tree, project_of
from sentinel_core.checks.case import Case
from sentinel_core.checks.secrets.known import files_of
from sentinel_core.secrets.holdings import holding_of, holds_secrets
from sentinel_core.secrets.secret_files import is_dotenv
from sentinel_core.support.paths import is_within
from sentinel_core.verdict import Decision

_FILE_SERVER_TOOLS = ("read_file", "read_text_file", "read_multiple_files")
_READ_THAT_PASSES = (
    "A plain read of the file, with the read tool or with `cat` or `grep` as a command of its own, would"
    " pass: its secrets then arrive masked."
)


def excuse_masked_reads(case: Case) -> None:
    prints = case.analysis.printed_files
    if not (_masks_results(case) and whole_lines.come_from_disk(case.analysis.trace)):
        return
    # A glob is reported by the first secret file that it matches, and a long list by its end.
    read = (file for path in case.analysis.reads for file in files_of(path) if disk.is_file(file))
    files = {*filter(holds_secrets, read), *(file for path in prints for file in files_of(path))}
    if not all(_is_covered(case, file) for file in files):
        return
    is_rewritten = whole_lines.spell_out_unseen_characters(case.analysis.trace) and not all(
        map(_is_plain, files)
    )
    if (_arrives_whole(case) and not is_rewritten) or not any(
        _may_show_secrets(case, file) for file in files
    ):
        case.analysis.excuse(Expose("secrets.print", path) for path in prints)
    else:
        case.agent_notes.append(_READ_THAT_PASSES)


def _is_plain(path: str) -> bool:
    """Each secret is one line of printable ASCII."""
    return all(secret.value.isascii() and secret.value.isprintable() for secret in holding_of(path).secrets)


def _may_show_secrets(case: Case, path: str) -> bool:
    """A file that is missing may be made by an earlier part of the command."""
    if disk.exists(path):
        return bool(holding_of(path).secrets)
    return bool(case.analysis.writes) or not whole_lines.starts_by_looking(case.analysis.trace)


def _masks_results(case: Case) -> bool:
    """A result whose check is late or fails has to be withheld, too."""
    is_on = case.policy.rules.decision_for("secrets.masked", Decision.DEFER) is not None
    return case.context.masks != "never" and case.policy.content.withhold and is_on


def _is_covered(case: Case, path: str) -> bool:
    if is_glob(path) or not disk.exists(path):
        return not is_glob(path) and is_dotenv(path)
    workspace, real = case.analysis.workspace, disk.real(path)
    in_a_work_tree = bool(workspace.project) and is_within(in_main_work_tree(real), project_of(workspace))
    is_linked = workspace.in_project(path) and is_dotenv(real)
    return (workspace.in_project(real) or in_a_work_tree or is_linked) and holding_of(path).is_complete


def _arrives_whole(case: Case) -> bool:
    operation = case.operation
    if isinstance(operation, ops.ReadFiles | ops.Search):
        return not any(case.event.tool_input.get(key) for key in ("-o", "only_matching", "multiline"))
    if not isinstance(operation, ops.Shell):
        return isinstance(operation, ops.OtherTool) and operation.name in _FILE_SERVER_TOOLS
    trace = case.analysis.trace
    if not whole_lines.are_printed(trace):
        return False
    if case.context.masks == "always":
        return True
    if not whole_lines.ends_at_once(trace):
        return False
    from sentinel_core.actions.programs import exit_status  # Late: a file tool needs no parser.

    return case.context.masks == "once_finished" or exit_status.is_zero_after_secrets(operation, trace)
