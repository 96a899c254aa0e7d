"""JSON as events and payloads must be written: no duplicate keys, no NaN, bounded size and depth."""

import json
import math
from collections.abc import Iterator
from typing import Any

from sentinel_core.errors import InputTooLarge, InvalidInput

MAX_BYTES = 16 * 1024 * 1024
MAX_DEPTH = 200


def load_object(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        raise InputTooLarge("the input is larger than 16 MiB")
    try:
        # Cursor on Windows sends up to two byte-order marks.
        text = data.decode(errors="replace").lstrip("\ufeff")
        value = json.loads(text, object_pairs_hook=_unique, parse_constant=_finite, parse_float=_finite)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise InvalidInput(f"the input is not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise InvalidInput("the input must be one JSON object")
    check_depth(value)
    return value


def check_depth(value: object) -> None:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        children = (item.values() if isinstance(item, dict) else item for item in level)
        level = [x for each in children for x in each if isinstance(x, dict | list)]  # type: ignore[attr-defined]
        if not level:
            return
    raise _too_deep()


def strings_in(value: object, *, keys: bool = False) -> Iterator[str]:
    """Every string inside a decoded JSON value, in document order."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for key, item in value.items():
            if keys:
                yield str(key)
            yield from strings_in(item, keys=keys)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from strings_in(item, keys=keys)


def _too_deep() -> InputTooLarge:
    return InputTooLarge(f"the input is nested more than {MAX_DEPTH} levels deep")


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) != len(pairs):
        raise ValueError("an object repeats a key")
    return members


def _finite(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError("a number is not finite")
    return number
