"""Follows secrets out: into commits, pushes, uploads, requests and their headers.

Imports are late: most calls send nothing.
"""

from collections.abc import Iterator

from sentinel_core.actions.effects import Commit, Push, Send, Write
from sentinel_core.checks.case import Case
from sentinel_core.checks.leaks.typed import learn_typed
from sentinel_core.operations import OtherTool
from sentinel_core.verdict import Finding


def check(case: Case) -> Iterator[Finding]:
    if case.event.stage in ("tool_before", "egress"):
        yield from _in_action(case)
    elif (case.event.stage, case.event.source) == ("ingress", "user"):
        learn_typed(case)


def _in_action(case: Case) -> Iterator[Finding]:
    trace = case.analysis.trace
    kinds = {type(effect) for effect, _ in trace.effects}
    if Send in kinds:
        from sentinel_core.checks.leaks import transfers

        yield from transfers.findings(case)
    if not trace.read_only or isinstance(case.operation, OtherTool):
        from sentinel_core.checks.leaks import operands

        yield from operands.findings(case)
    if Write in kinds:
        from sentinel_core.checks.leaks import serving

        yield from serving.findings(case)
    if Commit in kinds or Push in kinds:
        from sentinel_core.checks.leaks import publishing

        yield from publishing.findings(case)
    if trace.assigned:
        from sentinel_core.checks.leaks import variables

        variables.remember(case)
