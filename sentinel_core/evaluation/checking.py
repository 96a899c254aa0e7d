"""Runs the checks, and applies the user's rule settings to whatever they find."""

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from types import ModuleType

from msgspec.structs import replace

from sentinel_core.checks import failures
from sentinel_core.checks.case import Case
from sentinel_core.errors import StoreError
from sentinel_core.event import Context, Event
from sentinel_core.policy.rules import Exemption
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Decision, Finding, Verdict

# Secrets come first, so that what a result teaches is scrubbed from everything said about it.
_LOCAL_CHECKS = ("secrets", "hard_rules", "taint", "actions", "leaks", "content", "provenance", "unsaved")


def examine(case: Case) -> None:
    """Add each check's findings to the case. Nothing is recorded."""
    if case.event.stage == "tool_after":
        _step("after_run", case)
    names = _names(case)
    if _size(case.event, case.context) > case.policy.max_content_bytes:
        limit = f"more than max_content_bytes ({case.policy.max_content_bytes})"
        add(case, [failures.unchecked("content_limit", case.event.stage, limit)])
        names = ["hard_rules", "taint", "unsaved"]
    for name in names:
        try:
            add(case, _module(name).check(case))
        except Exception as error:
            _fail_closed(case, name, error)


def after_verdict(case: Case, verdict: Verdict) -> None:
    _step("after_verdict", case, verdict)


def add(case: Case, findings: Iterable[Finding]) -> None:
    """Leaves out what the user has switched off or excepted."""
    settings = case.policy.rules
    for finding in findings:
        decision = settings.decision_for(finding.rule, finding.decision)
        if decision is None or any(_exempts(exception, finding, case) for exception in settings.exceptions):
            continue
        if decision is not finding.decision:
            finding = replace(
                finding, decision=decision, taints=finding.taints and decision is not Decision.DEFER
            )
        if not case.policy.users.can_approve(finding.rule) and (decision is not Decision.DEFER or case.masks):
            finding = replace(finding, locked=True)
        case.findings.append(finding)


def _exempts(exception: Exemption, finding: Finding, case: Case) -> bool:
    if exception.rule != finding.rule:
        return False
    from sentinel_core.actions.weighing.exceptions import exempts

    runs = finding.runs or case.analysis.outermost_runs
    return exempts(exception, finding.target, runs, case.analysis.workspace)


def _names(case: Case) -> list[str]:
    names = list(_LOCAL_CHECKS)
    if case.policy.pinning.enabled:
        names.append("pinning")
    if case.policy.judge.backend == "jev":
        names.append("judge")
    return names


@cache
def _module(name: str) -> ModuleType:
    return import_module(f"sentinel_core.checks.{name}")


@cache
def _having(step: str) -> list[tuple[str, Callable[..., None]]]:
    return [(name, getattr(_module(name), step)) for name in _LOCAL_CHECKS if hasattr(_module(name), step)]


def _step(step: str, case: Case, *arguments: object) -> None:
    for name, function in _having(step):
        try:
            function(case, *arguments)
        except Exception as error:
            _fail_closed(case, name, error)


def _fail_closed(case: Case, name: str, error: Exception) -> None:
    # Only the type: an error's text may quote the input.
    detail = f"the {name} check raised {type(error).__name__}"
    if isinstance(error, StoreError):
        add(case, [failures.of_store(error)])
    elif name == "content":
        add(case, [failures.unchecked("assessment_failed", case.event.stage, detail)])
    else:
        add(case, [failures.failure("assessment_failed", detail)])


def _size(event: Event, context: Context) -> int:
    texts = (event.content, *context.attachments, *strings_in(event.tool_input, keys=True))
    return sum(len(text) if text.isascii() else len(text.encode(errors="replace")) for text in texts)
