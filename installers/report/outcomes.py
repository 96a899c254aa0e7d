"""The terms in which `log`, `report` and `replay` speak of verdicts."""

OUTCOMES = ("BLOCK", "QUARANTINE", "REVIEW", "WARNING", "RELEASED", "DEFER")


def outcome(decision: str, reason_codes: tuple[str, ...]) -> str:
    """The decision, except that a `DEFER` with a finding is a `WARNING` or was `RELEASED` by the user."""
    if decision != "DEFER" or not reason_codes:
        return decision
    return "RELEASED" if "approved_by_user" in reason_codes else "WARNING"


def causes(rules: tuple[str, ...], reason_codes: tuple[str, ...]) -> tuple[str, ...]:
    """The most exact names that a verdict has for what was found."""
    return rules or tuple(code for code in reason_codes if code != "jev_unavailable_or_invalid")


def interrupts(decision: str, stage: str) -> bool:
    """Whether enforce mode stops it. A reply is only reported."""
    return decision != "DEFER" and stage != "reply"


def per_thousand(interruptions: int, actions: int) -> float | None:
    return round(1000 * interruptions / actions, 1) if actions else None
