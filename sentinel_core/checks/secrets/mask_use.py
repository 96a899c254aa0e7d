"""Holds a call that takes a mask for the value: a write would put it on disk over the secret."""

from collections.abc import Iterator

from sentinel_core import operations as ops
from sentinel_core import rules
from sentinel_core.actions.workspace import disk
from sentinel_core.checks.case import Case
from sentinel_core.secrets import KNOWN
from sentinel_core.secrets.learned import Learned
from sentinel_core.secrets.masks import MASK, SHOWN, mask_for
from sentinel_core.secrets.secret_files import is_source
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Finding

_ONLY_LOOK = ("grep", "egrep", "fgrep", "rg", "git", "echo", "cat", "head", "tail", "wc", "sort", "cd")


def findings(case: Case) -> Iterator[Finding]:
    if _only_looks(case):
        return
    masks = {found[0] for text in strings_in(case.event.tool_input) for found in MASK.finditer(text)}
    if case.analysis.writes and not case.analysis.commands:
        masks = _standing_for_values(case, masks, [written.path for written in case.analysis.writes])
    if masks:
        detail = f"would use the mask {min(masks)} as if it were the value"
        yield rules.finding("secrets.mask-used", "mask_in_call", detail)


def _only_looks(case: Case) -> bool:
    if isinstance(case.operation, ops.Bookkeeping | ops.Search | ops.ReadFiles):
        return True
    programs = {command[0] for command in case.analysis.commands}
    return case.analysis.read_only and bool(programs) and programs.issubset(_ONLY_LOOK)


def _standing_for_values(case: Case, masks: set[str], paths: list[str]) -> set[str]:
    """Documents and tests may speak of masks."""
    on_disk = "\n".join(disk.text_on_disk(path) or "" for path in paths)
    new = {mask for mask in masks if mask not in on_disk}
    if not all(is_source(path.removeprefix(case.analysis.project_root)) for path in paths):
        return new
    held = {mask_for(found.name) for found in Learned(case.conversation, KNOWN).find(on_disk, encoded=False)}
    return set(case.conversation.recall(SHOWN, new)) | (masks & held)
