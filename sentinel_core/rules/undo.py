"""What is seen only after a call has run."""

from sentinel_core.rules.rule import Rule
from sentinel_core.verdict import Decision

RULES = (
    Rule(
        id="undo.loss",
        decision=Decision.DEFER,
        reason="A call removed, emptied or reverted work of the user's that git cannot restore.",
        safer="The user can bring it back with `sentinel undo`.",
    ),
)
