"""Puts findings into words: fixed text for the agent, particulars for the user."""

import json
from collections.abc import Callable, Sequence

from sentinel_core import operations as ops
from sentinel_core.checks.case import Case
from sentinel_core.event import Stage
from sentinel_core.support.display import head_and_tail, printable
from sentinel_core.verdict import Decision, Finding

_MOST_FINDINGS_TOLD = 3
_MOST_OPERANDS_TOLD = 3
_SUBJECTS = {
    "ingress": "this prompt",
    "tool_before": "this call",
    "tool_after": "this result",
    "context": "this text",
    "memory": "this memory write",
    "egress": "this output",
    "reply": "this reply",
}


def subject(stage: Stage) -> str:
    return _SUBJECTS[stage]


def verb(decision: Decision, stage: Stage) -> str:
    if decision is Decision.DEFER or stage in ("tool_after", "context", "reply"):
        return "flagged"
    return "held" if decision is Decision.REVIEW else "blocked"


def for_agent(findings: Sequence[Finding], stage: Stage) -> str:
    """The findings come strictest first. One without a statement is for the user alone."""
    if not (findings := [finding for finding in findings if finding.statement]):
        return ""
    decision = findings[0].decision
    strictest = {finding.statement: finding for finding in findings if finding.decision is decision}
    told = list(strictest.values())[:_MOST_FINDINGS_TOLD]
    sentences = dict.fromkeys(
        [*(finding.statement for finding in told), *(finding.advice for finding in told)]
    )
    return " ".join([f"Sentinel {verb(decision, stage)} {subject(stage)}.", *filter(None, sentences)])


def for_user(findings: Sequence[Finding], scrub: Callable[[str], str]) -> str:
    by_rule: dict[str, list[Finding]] = {}
    details = set()
    for finding in findings:
        if (detail := finding.detail or finding.statement) not in details:
            details.add(detail)
            by_rule.setdefault(finding.rule, []).append(finding)
    told = [
        printable(f"{head_and_tail(scrub(_details(alike))).rstrip('.')} [{rule}]")
        for rule, alike in by_rule.items()
    ]
    return _first_few(told, _MOST_FINDINGS_TOLD)


def _details(findings: Sequence[Finding]) -> str:
    return _first_few([finding.detail or finding.statement for finding in findings], _MOST_OPERANDS_TOLD)


def _first_few(items: Sequence[str], most: int) -> str:
    if len(items) <= most:
        return "; ".join(items)
    return "; ".join([*items[:most], f"and {len(items) - most} more"])


def action_text(tool_name: str, tool_input: dict[str, object], operation: ops.Operation) -> str:
    """A call as a person would recognise it. Not yet scrubbed."""
    match operation:
        case ops.Shell(command=text) | ops.Code(source=text) | ops.Patch(text=text):
            return text
        case _:
            return f"{tool_name} {json.dumps(tool_input, ensure_ascii=False)}"


def shown_action(case: Case) -> str:
    """What was held, scrubbed and cut to its two ends."""
    event = case.event
    text = event.content
    if event.stage in ("tool_before", "tool_after"):
        is_text = isinstance(case.operation, ops.Shell | ops.Code | ops.Patch)
        arguments = {} if is_text else case.scrubber.value(event.tool_input)
        text = action_text(event.tool_name, arguments, case.operation)
        text = f"the result of: {text}" if event.stage == "tool_after" else text
    elif any(finding.rule.startswith("content.") for finding in case.findings):
        # An agent may read the log, so planted text is described in the finding and never repeated.
        return f"{subject(event.stage)}, of {len(text):,} characters"
    return printable(case.scrubber.ends(text))
