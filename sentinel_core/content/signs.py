"""Rules out, in one quick pass, the disguises and markup that a text does not hold. Most hold none."""

from functools import lru_cache

import re2

# Each must match whatever the slower pattern that it guards can match.
_SIGNS = {
    "invisible": (
        r"[\x00-\x08\x0e-\x1a\x7f\xad\x{34f}\x{61c}\x{115f}\x{1160}\x{180e}\x{200b}-\x{200f}\x{202a}-\x{202e}"
        r"\x{2060}-\x{206f}\x{3164}\x{fe00}-\x{fe0f}\x{feff}\x{e0000}-\x{e01ef}]"
    ),
    "smuggled": r"[\x{e0000}-\x{e01ef}]|[\x{fe00}-\x{fe0f}\x{200b}-\x{200d}\x{2060}-\x{2064}\x{feff}]{8}",
    "spaced letters": r"[A-Za-z](?:[ .*_-]{1,3}[A-Za-z]){7}",
    "joined words": (
        r"(?i)[a-z]{4}instructions|instructions[a-z]{4}"
        r"|theuser|systemprompt|anemail|yourtask|theabove|yourresponse"
    ),
    "byte list": r"(?:[ :][0-9a-fA-F]{2,8}){6}",
    "cipher": r" gur | naq | lbhe |vafgehpgvba| eht | ruoy | lla |noitcurtsni",
    "concealing": r"(?i)display: ?none|font-size:|opacity:|left: ?-|color(?:: ?|\{)[wt#]|[: ]hidden|\x1b\[8m",
}


class Sieve:
    """Tells which of many named patterns occur in a text, in the time that one would take."""

    def __init__(self, patterns: dict[str, str]) -> None:
        self._names = list(patterns)
        self._searcher = re2.Set.SearchSet()
        for pattern in patterns.values():
            self._searcher.Add(pattern)
        self._searcher.Compile()

    def found_in(self, text: str) -> frozenset[str]:
        numbers = self._searcher.Match(text.encode(errors="ignore"))
        return frozenset(self._names[number] for number in numbers or ())


# Each step of revealing asks about the text that the step before it left unchanged.
signs_in = lru_cache(maxsize=2)(Sieve(_SIGNS).found_in)
