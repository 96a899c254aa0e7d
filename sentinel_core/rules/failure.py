"""What could not be checked."""

from sentinel_core.rules.rule import Rule

_DOCTOR = "Ask the user to run `sentinel doctor`."

RULES = (
    Rule(
        id="failure.input",
        reason="The input could not be read.",
        safer=_DOCTOR,
    ),
    Rule(
        id="failure.ambiguous",
        reason="Its arguments contradict each other, so it is unclear what would run.",
        safer="Pass only the tool's own arguments.",
    ),
    Rule(
        id="failure.envelope",
        reason="The host's message did not have the expected shape.",
        safer=_DOCTOR,
    ),
    Rule(
        id="failure.limit",
        reason="It is too large or too deeply nested to check.",
        safer="Work in smaller pieces.",
    ),
    Rule(
        id="failure.check",
        reason="A check failed with an internal error.",
        safer=_DOCTOR,
    ),
    Rule(
        id="failure.timeout",
        reason="The check did not finish in time.",
        safer="Try again, in smaller pieces if it is large.",
    ),
    Rule(
        id="failure.policy",
        reason="The policy file is missing or wrong.",
        safer="Ask the user to run `sentinel config validate`, which says how to mend it.",
    ),
    Rule(
        id="failure.store",
        reason="The audit database cannot be used.",
        safer=_DOCTOR,
    ),
)
