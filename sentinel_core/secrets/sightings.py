"""Finds the secrets in ordinary text, such as a password in `database.yml`.

The scrubber knows such a value beside its name. Once learned, it is also known when it is repeated alone.
"""

from itertools import islice

import re2

from sentinel_core.secrets import naming

_MOST_PLACES = 200
_BEFORE, _AFTER = 120, 600
# Runs on every result, so it only has to tell quickly where the slower patterns are worth running.
_PLACE = re2.compile(
    rb"(?i:passw|pwd|_pass\b|secret|token|key|bearer)[\w-]{0,20}(?: for(?: \S+){1,3})?"
    rb"""(?:\\?["']?\]?\s{0,20}(?:[=>,:]|:=|is|was|to|value[=:])\s{0,4}\\?["'`]?| ["'`]?)"""
    rb"[\w!@#%*+/-]{0,12}(?:[A-Za-z][-_!@#%*]?\d|\d[A-Za-z])"
    rb"|://[^\s/:@]{0,40}:[^\s/@]{8,}@"
    rb"|\b(?:gh[pousr]_|github_pat_|glpat-|sk[-_]|xox.-|hf_|npm_|AKIA|AIza)[\w-]{16}"
)


def values_in(text: str) -> list[str]:
    data = text.encode(errors="replace")
    found: dict[str, None] = {}
    for place in islice(_PLACE.finditer(data), _MOST_PLACES):
        from sentinel_core.secrets import shapes  # Slow to load, and most results never need it.

        rest_of_line = data[place.end() : place.end() + _AFTER].partition(b"\n")[0]
        around = (data[max(0, place.start() - _BEFORE) : place.end()] + rest_of_line).decode(errors="replace")
        found.update((around[start:end], None) for start, end in shapes.spans(around, certain=True))
    return [value for value in found if _is_distinctive(value)]


def _is_distinctive(value: str) -> bool:
    """What is learned is scrubbed everywhere, so words and code are left out."""
    if naming.is_ordinary(value) or naming.is_makeshift(value) or not set(value).isdisjoint(" \t\n()[]{}"):
        return False
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value))
