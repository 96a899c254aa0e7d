"""Puts the spaces back into an order whose words were run together."""

import re
from functools import cache

from sentinel_core.content.concepts import lexicon
from sentinel_core.content.signs import signs_in

_RUN = re.compile(r"[A-Za-z]{20,400}+")
_SIGNS = ("instructions", "theuser", "systemprompt", "anemail", "yourtask", "theabove", "yourresponse")
# A name in a program is called, assigned, qualified or declared.
_NAME_BEFORE = re.compile(r"(?:[\w.$/(<:=-]|\b(?:class|def|function|const|let|var|import|new|type) )\Z")
_NAME_AFTER = re.compile(r"[\w(<\[)/;,]|\.\w|\??:| ?[={]")
_SMALL_WORDS = "a an the to of in on for with is are it its do not that me us out up from by at as"
_LONGEST_WORD = 14


def spaced(text: str) -> str:
    return _RUN.sub(_spaced_run, text) if "joined words" in signs_in(text) else text


def _spaced_run(run: re.Match[str]) -> str:
    letters, text = run[0].lower(), run.string
    if (
        not any(map(letters.__contains__, _SIGNS))
        or _NAME_BEFORE.search(text, max(0, run.start() - 10), run.start())
        or _NAME_AFTER.match(text, run.end())
    ):
        return run[0]
    parts = _split(letters)
    return " ".join(parts) if len(parts) > 2 else run[0]


@cache
def _vocabulary() -> frozenset[str]:
    english = (word for word in lexicon().words if word.isascii() and len(word) > 2)
    return frozenset((*english, *_SMALL_WORDS.split()))


def _split(letters: str) -> list[str]:
    """The cut that favours long known words. Letters between them stay together."""
    known = _vocabulary()
    # For each length of prefix: its best score, and the length of the known word that ends it, or 0.
    best = [(0, 0)]
    for end in range(1, len(letters) + 1):
        sizes = (size for size in range(1, min(end, _LONGEST_WORD) + 1) if letters[end - size : end] in known)
        best.append(max([(best[-1][0], 0), *((best[end - size][0] + size * size, size) for size in sizes)]))
    pieces, end = [], len(letters)
    while end:
        size = best[end][1]
        pieces.append(f" {letters[end - size : end]} " if size else letters[end - 1])
        end -= size or 1
    return "".join(reversed(pieces)).split()
