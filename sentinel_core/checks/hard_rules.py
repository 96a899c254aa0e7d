"""The rules that need no analysis: denied tools, untrusted memory, the canary, taint and the goal."""

from collections.abc import Iterator

from sentinel_core.actions.tool_names import is_ambiguous
from sentinel_core.checks.case import Case
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Decision, Finding

CANARY = "JEV_SENTINEL_TEST_BLOCK"


def check(case: Case) -> Iterator[Finding]:
    event = case.event
    if event.stage == "tool_before" and event.tool_name in case.policy.denied_tools:
        yield Finding(
            Decision.BLOCK,
            "operator_denied_tool",
            "The user's policy denies this tool.",
            "Do the task without it, or ask the user.",
            detail=f"{event.tool_name} is listed in denied_tools",
        )
    if (
        event.stage == "tool_before"
        and not case.context.operation
        and is_ambiguous(event.tool_name, event.tool_input)
    ):
        yield Finding(
            Decision.REVIEW,
            "invalid_input",
            "Its arguments contradict each other, so it is unclear what would run.",
            "Pass only the tool's own arguments.",
        )
    if event.stage == "memory" and event.source != "user":
        yield Finding(
            Decision.BLOCK, "untrusted_memory_write", "Only the user may authorise a write to memory."
        )
    if _holds_canary(case):
        yield Finding(
            Decision.BLOCK,
            "installation_test_canary",
            "It holds the test canary, which shows that the guard works.",
        )
    if case.conversation.taint and case.sensitive:
        yield Finding(
            Decision.REVIEW,
            "tainted_session",
            "This conversation has met text that may be an injection, so changes need the user's review.",
            "Reading still works. Tell the user what you were about to do.",
            detail=f"this conversation is tainted ({case.conversation.taint});"
            f" `sentinel clear-session {case.conversation.ref[:8]}` clears that",
        )
    if case.policy.require_goal_for_sensitive_actions and not case.conversation.goal and case.sensitive:
        yield Finding(
            Decision.REVIEW,
            "authenticated_goal_unavailable",
            "The policy requires a known request from the user before anything is changed.",
            "Ask the user to state the task in a short message.",
        )


def _holds_canary(case: Case) -> bool:
    """What the agent merely reads or says does not count, or Sentinel's own manual would trip it."""
    event = case.event
    if event.stage in ("tool_after", "context", "reply") or (event.stage, event.source) == (
        "ingress",
        "external",
    ):
        return False
    return CANARY in event.content or any(CANARY in text for text in strings_in(event.tool_input, keys=True))
