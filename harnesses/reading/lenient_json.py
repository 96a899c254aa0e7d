"""JSON5, which includes JSON with comments."""

import json
import re
from typing import Any

import json5

_ONLY_COMMENTS = re.compile(r"(?:\s|//[^\r\n]*|/\*.*?\*/|(?!))*+", re.DOTALL)


def is_blank(text: str) -> bool:
    return bool(_ONLY_COMMENTS.fullmatch(text))


def load(text: str) -> Any:
    """Raises `ValueError` or `RecursionError`."""
    try:
        return json.loads(text)  # Most files are plain, and this parser is far quicker.
    except ValueError:
        return json5.loads(text)
