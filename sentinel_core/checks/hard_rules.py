"""The rules that need no analysis: denied tools, untrusted memory, the canary and the goal."""

from collections.abc import Iterator

from sentinel_core import rules
from sentinel_core.actions.tool_names import is_ambiguous
from sentinel_core.checks.case import Case
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Finding

CANARY = "JEV_SENTINEL_TEST_BLOCK"


def check(case: Case) -> Iterator[Finding]:
    event = case.event
    if event.stage == "tool_before" and event.tool_name in case.policy.denied_tools:
        yield rules.finding(
            "policy.denied-tool",
            "operator_denied_tool",
            f"{event.tool_name} is listed in denied_tools",
            target=event.tool_name,
        )
    if (
        event.stage == "tool_before"
        and not case.context.operation
        and is_ambiguous(event.tool_name, event.tool_input)
    ):
        yield rules.finding("failure.ambiguous", "invalid_input")
    if event.stage == "memory" and event.source != "user":
        yield rules.finding("policy.memory", "untrusted_memory_write")
    if _holds_canary(case):
        yield rules.finding("sentinel.canary", "installation_test_canary")
    if case.policy.require_goal_for_sensitive_actions and not case.conversation.goal and case.sensitive:
        yield rules.finding("policy.goal", "authenticated_goal_unavailable")


def _holds_canary(case: Case) -> bool:
    """What the agent merely reads or says does not count, or Sentinel's own manual would trip it."""
    event = case.event
    if event.stage in ("tool_after", "context", "reply") or (event.stage, event.source) == (
        "ingress",
        "external",
    ):
        return False
    return CANARY in event.content or any(CANARY in text for text in strings_in(event.tool_input, keys=True))
