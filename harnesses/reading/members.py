"""Picks values out of a host's event."""

from typing import Any, TypeVar

from sentinel_core.errors import InvalidInput

T = TypeVar("T")


def required(value: Any, path: str, kind: type[T]) -> T:
    """The member at a dotted path. A guard that guessed at a changed format would check nothing."""
    found = optional(value, path, kind)
    if found is None:
        raise InvalidInput(f"the host's event has no `{path}` of the expected type")
    return found


def optional(value: Any, path: str, kind: type[T]) -> T | None:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, kind) else None


def text(value: Any, path: str) -> str:
    return optional(value, path, str) or ""


def objects(value: Any, path: str) -> list[dict[str, Any]]:
    return [item for item in optional(value, path, list) or () if isinstance(item, dict)]


def only(arguments: dict[str, Any], keys: str) -> dict[str, Any]:
    """A decoy argument that the host ignores, such as a second path, must not be the one that is judged."""
    return {key: arguments[key] for key in keys.split() if key in arguments}
