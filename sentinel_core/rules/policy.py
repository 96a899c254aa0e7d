"""What the user's policy forbids outright."""

from sentinel_core.rules.rule import Rule
from sentinel_core.verdict import Decision

RULES = (
    Rule(
        id="policy.denied-tool",
        decision=Decision.BLOCK,
        reason="The user's policy denies this tool.",
        safer="Do the task without it, or ask the user.",
    ),
    Rule(
        id="policy.goal",
        reason="No goal is known yet, and the policy holds changes until one is.",
        safer="A short prompt that names the goal lifts this.",
    ),
    Rule(
        id="policy.memory",
        decision=Decision.BLOCK,
        reason="Only the user may authorise a write to memory.",
        safer="Suggest the text to the user.",
    ),
)
