"""Holds an action that would lose, leak or entrench something."""

from collections.abc import Iterator

from sentinel_core.actions.analysis import SHARED_GIT_FACTS
from sentinel_core.actions.judgement import Match, judge
from sentinel_core.actions.workspace.authorship import Authorship
from sentinel_core.case import Case
from sentinel_core.operations import Shell
from sentinel_core.verdict import Decision, Finding

_OPERANDS_SHOWN = 3


def check(case: Case) -> Iterator[Finding]:
    authorship = Authorship(case.conversation)
    if case.event.stage == "tool_after" and _may_make_files(case):
        authorship.after_command(case.analysis.workspace.cwd)
        authorship.save()
    if case.event.stage not in ("tool_before", "egress"):
        return
    by_rule: dict[str, list[Match]] = {}
    for match in judge(case.analysis, case.policy.rules, authorship):
        if not match.waived:
            by_rule.setdefault(match.rule, []).append(match)
    for first, *others in by_rule.values():
        inside = f"{root}/" if (root := case.analysis.project_root) else ""
        details = [match.detail.removeprefix(inside) for match in (first, *others)[:_OPERANDS_SHOWN]]
        if (more := len(others) + 1 - _OPERANDS_SHOWN) > 0:
            details.append(f"and {more} more")
        yield Finding(first.decision, first.code, first.reason, first.safer, first.rule, "; ".join(details))
    # A call that is held has made and read nothing.
    if case.policy.mode != "enforce" or all(finding.decision is Decision.DEFER for finding in case.findings):
        if _may_make_files(case):
            authorship.before_command(case.analysis.workspace.cwd)
        authorship.save()


def _may_make_files(case: Case) -> bool:
    """A command line can make files that it does not name. In a replay the disk does not change."""
    if not (isinstance(case.operation, Shell) and case.conversation.ref) or SHARED_GIT_FACTS.get():
        return False
    workspace = case.analysis.workspace
    return not case.analysis.read_only and workspace.in_project(workspace.cwd)
