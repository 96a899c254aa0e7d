"""Holds an action that would lose, leak or entrench something."""

import posixpath
from collections.abc import Iterator

from sentinel_core.actions.analysis import SHARED_GIT_FACTS
from sentinel_core.actions.weighing.authorship import Authorship
from sentinel_core.actions.weighing.matching import Match, judge
from sentinel_core.checks.case import Case
from sentinel_core.operations import Shell
from sentinel_core.verdict import Decision, Finding

_OPERANDS_SHOWN = 3
_FOLDERS_WATCHED = 3


def check(case: Case) -> Iterator[Finding]:
    authorship = Authorship(case.conversation)
    if case.event.stage == "tool_after":
        for folder in _working_folders(case):
            authorship.after_command(folder)
        authorship.save()
    if case.event.stage not in ("tool_before", "egress"):
        return
    by_rule: dict[str, list[Match]] = {}
    for match in judge(case.analysis, case.policy.rules, authorship):
        if not match.waived:
            by_rule.setdefault(match.rule, []).append(match)
    for first, *others in by_rule.values():
        inside = f"{root}/" if (root := case.analysis.project_root) else ""
        details = [
            match.detail.removeprefix(inside).removeprefix(f"{root}: ")
            for match in (first, *others)[:_OPERANDS_SHOWN]
        ]
        if (more := len(others) + 1 - _OPERANDS_SHOWN) > 0:
            details.append(f"and {more} more")
        yield Finding(first.decision, first.code, first.reason, first.safer, first.rule, "; ".join(details))
    # A call that is held has made and read nothing.
    if case.policy.mode != "enforce" or all(finding.decision is Decision.DEFER for finding in case.findings):
        for folder in _working_folders(case):
            authorship.before_command(folder)
        authorship.save()


def _working_folders(case: Case) -> list[str]:
    """Where a command line may make files that it does not name. In a replay the disk does not change."""
    if not (isinstance(case.operation, Shell) and case.conversation.ref) or SHARED_GIT_FACTS.get():
        return []
    analysis = case.analysis
    if analysis.read_only:
        return []
    written = (posixpath.dirname(write.path) for write in analysis.writes)
    folders = dict.fromkeys((analysis.workspace.cwd, *analysis.trace.entered, *written))
    return [folder for folder in folders if analysis.workspace.in_project(folder)][:_FOLDERS_WATCHED]
