"""Findings for what could not be checked. Each is a `REVIEW` with a reason code of its own."""

from sentinel_core.event import Stage
from sentinel_core.verdict import Decision, Finding

_DOCTOR = "Ask the user to run `sentinel doctor`."
_WORDING = {
    "invalid_input": ("The input could not be read.", _DOCTOR),
    "invalid_native_envelope": ("The host's message did not have the expected shape.", _DOCTOR),
    "content_limit": ("It is too large or too deeply nested to check.", "Work in smaller pieces."),
    "assessment_failed": ("A check failed with an internal error.", _DOCTOR),
    "worker_error_or_timeout": (
        "The check did not finish in time.",
        "Try again, in smaller pieces if it is large.",
    ),
    "policy_invalid": (
        "The policy file is missing or wrong.",
        "Ask the user to run `sentinel config validate`, which says how to mend it.",
    ),
    "store_unavailable": ("The audit database cannot be used.", _DOCTOR),
}


def failure(code: str, detail: str = "") -> Finding:
    return Finding(Decision.REVIEW, code, *_WORDING[code], detail=detail)


def unchecked(code: str, stage: Stage, detail: str = "") -> Finding:
    """A failure that left the text unscreened, which taints if it came from outside."""
    return Finding(
        Decision.REVIEW, code, *_WORDING[code], detail=detail, taints=stage in ("tool_after", "context")
    )
