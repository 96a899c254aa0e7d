"""What stands in a result in place of a secret."""

import json
import re
from collections.abc import Mapping
from typing import Any

MASK = re.compile(r"\[masked:([\w.-]{1,80})\]")
# The kind under which a conversation remembers the masks that its model has seen.
SHOWN = "mask"


def mask_for(name: str) -> str:
    return f"[masked:{re.sub(r'[^A-Za-z0-9_.-]', '_', name)[-80:]}]"


def in_order(masks: Mapping[str, str]) -> dict[str, str]:
    """Longest first, since one secret may hold another. Hosts also carry results as JSON text."""
    escaped = {
        json.dumps(text, ensure_ascii=only_ascii)[1:-1]: json.dumps(mask, ensure_ascii=only_ascii)[1:-1]
        for text, mask in masks.items()
        for only_ascii in (False, True)
    }
    return dict(sorted({**escaped, **masks}.items(), key=lambda pair: -len(pair[0])))


def masked(value: Any, masks: Mapping[str, str]) -> Any:
    """A copy of a JSON value, in the same shape. The masks are applied in their order."""
    if isinstance(value, str):
        for text, mask in masks.items():
            value = value.replace(text, mask)
        return value
    if isinstance(value, list):
        return [masked(item, masks) for item in value]
    if isinstance(value, dict):
        return {masked(key, masks): masked(item, masks) for key, item in value.items()}
    return value
