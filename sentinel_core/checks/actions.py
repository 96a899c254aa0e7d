"""Holds an action that would lose, leak or entrench something."""

import posixpath
from collections.abc import Iterator

from sentinel_core.actions.analysis import SHARED_GIT_FACTS, Analysis
from sentinel_core.actions.weighing.matching import Match, judge
from sentinel_core.checks.case import Case
from sentinel_core.operations import Shell
from sentinel_core.verdict import Finding, Verdict

_FOLDERS_WATCHED = 3


def check(case: Case) -> Iterator[Finding]:
    if case.event.stage in ("tool_before", "egress"):
        for match in judge(case.analysis, case.policy.rules, case.authorship):
            if not match.waived:
                yield _finding(match, case.analysis)


def after_verdict(case: Case, verdict: Verdict) -> None:
    if case.event.stage == "tool_before":
        for folder in _working_folders(case):
            case.authorship.before_command(folder)
        case.authorship.save()


def after_run(case: Case) -> None:
    for folder in _working_folders(case):
        case.authorship.after_command(folder)
    case.authorship.save()


def _finding(match: Match, analysis: Analysis) -> Finding:
    root = analysis.project_root
    return Finding(
        match.decision,
        match.code,
        match.reason,
        match.safer,
        match.rule,
        detail=match.detail.removeprefix(f"{root}/").removeprefix(f"{root}: ") if root else match.detail,
        target=match.target,
        runs=analysis.runs_of(match.command),
        files=tuple(file.path for file in match.files),
        stake=match.stake,
    )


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
