"""Sentinel's evaluator and SDK. It knows no host.

from sentinel_core import Guard

guard = Guard(mode="enforce")
guard.before_tool("bash", {"command": "pytest -q"})
"""

# Every hook imports this package, so it loads nothing, not even `typing`, until a name is used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from sentinel_core.async_guard import AsyncGuard
    from sentinel_core.event import Turn
    from sentinel_core.guard import Guard, SecurityReviewRequired
    from sentinel_core.verdict import Decision, Verdict
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


__all__ = ["AsyncGuard", "Decision", "Guard", "SecurityReviewRequired", "Turn", "Verdict"]
_MODULES = {
    "AsyncGuard": "async_guard",
    "Decision": "verdict",
    "Guard": "guard",
    "SecurityReviewRequired": "guard",
    "Turn": "event",
    "Verdict": "verdict",
}
