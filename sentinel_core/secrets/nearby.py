"""Finds what a search for whole values misses: a short secret beside its name, and one that was cut off."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from sentinel_core.secrets import naming

if TYPE_CHECKING:
    from sentinel_core.secrets.values import Secret

# From a name to its value, or to the password in its address.
_JOINT = r"""["']?[ \t]*[=:](?:.{0,300}[:=-])??[ \t"']*"""
_SHORTEST_PIECE = 6
# How a host ends or resumes a text that it has cut.
_CUT_AFTER = re.compile(r"\r?\n|\Z|\s?(?:\.\.\.|…|[\[(<][^\n]{0,30}(?:runcat|omitted))")
_CUT_BEFORE = ("\n", "...", "…", "]")


class Sighting(NamedTuple):
    secret: "Secret"
    # The text that has to go, after what shows it to be the secret.
    lead: str
    text: str


def short_ones(text: str, secrets: Iterable["Secret"]) -> Iterator[Sighting]:
    for secret in secrets:
        if (secret.is_distinctive and len(secret.value) >= naming.MIN_LENGTH) or secret.value not in text:
            continue
        value = rf"(?<![A-Za-z0-9]){re.escape(secret.value)}(?![A-Za-z0-9])"
        if secret.is_distinctive:
            leads = [""] if re.search(value, text) else []
        else:
            leads = re.findall(f"((?i:{re.escape(secret.name)}){_JOINT}){value}", text)
        yield from (Sighting(secret, lead, secret.value) for lead in leads)


def pieces(text: str, secrets: Iterable["Secret"]) -> Iterator[Sighting]:
    """The start of a secret where the text breaks off, and its end where the text resumes."""
    for secret in secrets:
        value = secret.value
        for start in _places(text, value[:_SHORTEST_PIECE]):
            piece = _common_start(text[start : start + len(value)], value)
            if _is_telling(piece, value) and _CUT_AFTER.match(text, start + len(piece)):
                yield Sighting(secret, "", piece)
        for start in _places(text, value[-_SHORTEST_PIECE:]):
            end = start + _SHORTEST_PIECE
            piece = _common_start(text[max(0, end - len(value)) : end][::-1], value[::-1])[::-1]
            resumes = end == len(piece) or text.endswith(_CUT_BEFORE, 0, end - len(piece))
            if _is_telling(piece, value) and resumes:
                yield Sighting(secret, "", piece)


def _common_start(one: str, other: str) -> str:
    return "".join(
        pair[0] for pair in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))
    )


def _is_telling(piece: str, value: str) -> bool:
    return len(piece) >= _SHORTEST_PIECE and piece != value and not (piece.isalpha() and piece.islower())


def _places(text: str, piece: str) -> Iterator[int]:
    start = text.find(piece)
    while start >= 0:
        yield start
        start = text.find(piece, start + len(piece))
