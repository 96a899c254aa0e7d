"""Before Python 3.11.5, a possessive repeat of a group keeps what its last, failed try has read.

Debian 12 has 3.11.2. A last alternative that always fails, `(?:…|(?!))*+`, puts the position back.
"""

import re
from pathlib import Path

from sentinel_core.protections import PACKAGES

ROOT = Path(__file__).parent.parent
# A group's end, or a pattern that an f-string fills in, before a possessive quantifier.
UNGUARDED = re.compile(r"(?:(?<!\|\(\?!\))\)|\{_?[A-Z_]+\})(?:[*+?]|\{+[\d,]+\}+)\+")


def test_every_possessive_group_ends_in_a_failing_alternative():
    assert UNGUARDED.search("(?:ab)*+") and not UNGUARDED.search("(?:ab|(?!))*+")
    sources = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    assert [path.name for path in sources if UNGUARDED.search(path.read_text(encoding="utf-8"))] == []
