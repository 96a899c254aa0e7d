"""Holds a call that takes a mask for the value: a write would put it on disk over the secret."""

from collections.abc import Iterator

from sentinel_core import operations as ops
from sentinel_core import rules
from sentinel_core.actions.workspace import disk
from sentinel_core.checks.case import Case
from sentinel_core.secrets import CREDENTIAL
from sentinel_core.secrets.learned import Learned
from sentinel_core.secrets.masks import MASK, SHOWN, mask_for
from sentinel_core.secrets.secret_files import is_source
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Finding

_ONLY_LOOK = ("grep", "egrep", "fgrep", "rg", "git", "echo", "cat", "head", "tail", "wc", "sort", "cd")


def findings(case: Case) -> Iterator[Finding]:
    if isinstance(case.operation, ops.Bookkeeping | ops.Search | ops.ReadFiles):
        return
    analysis = case.analysis
    programs = {command[0] for command in analysis.commands}
    if analysis.read_only and programs and programs.issubset(_ONLY_LOOK):
        return
    masks = {found[0] for text in strings_in(case.event.tool_input) for found in MASK.finditer(text)}
    paths = [written.path for written in analysis.writes]
    if paths and not analysis.commands:
        # Documents and tests may speak of masks.
        masks -= {mask for path in paths for mask in masks if mask in (disk.text_on_disk(path) or "")}
        if all(is_source(path.removeprefix(analysis.project_root)) for path in paths):
            masks = set(case.conversation.recall(SHOWN, masks)) | _of_known_values(case, masks, paths)
    if masks:
        detail = f"would use the mask {min(masks)} as if it were the value"
        yield rules.finding("secrets.mask-used", "mask_in_call", detail)


def _of_known_values(case: Case, masks: set[str], paths: list[str]) -> set[str]:
    """Those that stand for a value which these files hold now."""
    learned = Learned(case.conversation, CREDENTIAL)
    finds = (found for path in paths for found in learned.find(disk.text_on_disk(path) or "", encoded=False))
    return masks & {mask_for(found.name) for found in finds}
