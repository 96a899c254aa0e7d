"""Findings for what could not be checked. Each has a rule and a reason code of its own."""

from msgspec.structs import replace

from sentinel_core import rules
from sentinel_core.errors import DiskFull, InputTooLarge, InvalidInput, StoreError
from sentinel_core.event import Stage
from sentinel_core.verdict import Decision, Finding

_RULES = {
    "invalid_input": "failure.input",
    "invalid_native_envelope": "failure.envelope",
    "content_limit": "failure.limit",
    "assessment_failed": "failure.check",
    "worker_error_or_timeout": "failure.timeout",
    "policy_invalid": "failure.policy",
    "store_unavailable": "failure.store",
}


def failure(code: str, detail: str = "") -> Finding:
    return rules.finding(_RULES[code], code, detail)


def of_store(error: StoreError, *, holds: bool = False) -> Finding:
    """A full disk is no reason to hold a call, least of all the one that would make room."""
    found = failure("store_unavailable", str(error))
    if isinstance(error, DiskFull) and not holds:
        return replace(found, decision=Decision.DEFER, statement="", advice="")
    return found


def unreadable(error: InvalidInput) -> Finding:
    return failure("content_limit" if isinstance(error, InputTooLarge) else "invalid_input", str(error))


def unchecked(code: str, stage: Stage, detail: str = "") -> Finding:
    """A failure that left the text unscreened, which taints if it came from outside."""
    return replace(failure(code, detail), taints=stage in ("tool_after", "context"))
