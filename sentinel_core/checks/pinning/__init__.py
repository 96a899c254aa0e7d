"""A prompt that starts with the pin symbol becomes the task."""

from collections.abc import Iterator

from sentinel_core.checks.case import Case
from sentinel_core.checks.pinning import pins
from sentinel_core.verdict import Decision, Finding


def check(case: Case) -> Iterator[Finding]:
    """Objects to nothing."""
    typed = (case.event.stage, case.event.source) == ("ingress", "user")
    if typed and case.conversation.ref and all(each.decision is Decision.DEFER for each in case.findings):
        _pin_or_restate(case)
    yield from ()


def _pin_or_restate(case: Case) -> None:
    conversation, settings = case.conversation, case.policy.pinning
    task = pins.task_in(case.event.content, pins.symbol(conversation, settings))
    if len(task) > pins.MAX_TASK_CHARS:
        case.user_notes.append(f"Sentinel pinned nothing: a task may have {pins.MAX_TASK_CHARS} characters.")
    elif task:
        pins.pin(conversation, case.scrubber.text(task))
        case.rewritten_prompt = task
        case.user_notes.append(f"Sentinel pinned the task: {pins.shown(pins.task(conversation))}")
    elif settings.restate and (pinned := pins.task(conversation)):
        case.agent_notes.append(f"The user pinned this task, and it still stands: {pinned}")
