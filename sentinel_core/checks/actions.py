"""Holds an action that would lose, leak or entrench something."""

from collections.abc import Iterator

from sentinel_core.actions.judgement import Match, judge
from sentinel_core.actions.workspace.authorship import Authorship
from sentinel_core.case import Case
from sentinel_core.verdict import Decision, Finding

_OPERANDS_SHOWN = 3


def check(case: Case) -> Iterator[Finding]:
    if case.event.stage not in ("tool_before", "egress"):
        return
    authorship = Authorship(case.conversation)
    by_rule: dict[str, list[Match]] = {}
    for match in judge(case.analysis, case.policy.rules, authorship):
        if not match.waived:
            by_rule.setdefault(match.rule, []).append(match)
    for first, *others in by_rule.values():
        details = [match.detail for match in (first, *others)[:_OPERANDS_SHOWN]]
        if (more := len(others) + 1 - _OPERANDS_SHOWN) > 0:
            details.append(f"and {more} more")
        yield Finding(first.decision, first.code, first.reason, first.safer, first.rule, "; ".join(details))
    # A call that is held has made and read nothing.
    if case.policy.mode != "enforce" or all(finding.decision is Decision.DEFER for finding in case.findings):
        authorship.save()
