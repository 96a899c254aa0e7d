"""Small steps that handlers take on a command's words."""

from collections.abc import Sequence


def without_leading(words: Sequence[str], *optional: str) -> list[str]:
    """Drops the first word if it is one of these, such as a `--` before a command."""
    if words and words[0] in optional:
        return list(words[1:])
    return list(words)
