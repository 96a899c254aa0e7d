"""What is held once a conversation has met an injection."""

from sentinel_core.rules.rule import Rule

RULES = (
    Rule(
        id="taint.change",
        reason="This conversation has met text that may be an injection, so changes need the user's review.",
        safer="Reading still works. Tell the user what you were about to do.",
    ),
    Rule(
        id="taint.outward",
        reason=(
            "An injection was withheld in this conversation, so what leaves the machine, touches a secret or"
            " lasts needs the user's review."
        ),
        safer="Edits, tests and commits still work. This step can come last.",
    ),
)
