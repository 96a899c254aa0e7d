"""Backslash escapes, as `$'...'`, `printf` and `echo -e` read them."""

import re

from sentinel_core.actions import marks

_ESCAPE = re.compile(
    r"\\(?:x([0-9a-fA-F]{1,2})|u([0-9a-fA-F]{1,4})|U000([0-9a-fA-F]{5})|(0?[0-7]{1,3})|(.))", re.S
)
_NAMED = dict(zip("abefnrtv\\'\"", "\a\b\x1b\f\n\r\t\v\\'\"", strict=True))


def unescape(text: str) -> str:
    return _ESCAPE.sub(_character, text)


def _character(match: re.Match[str]) -> str:
    if match[5]:
        return _NAMED.get(match[5], match[0])
    return marks.literal(chr(int(match[4], 8) if match[4] else int(match[1] or match[2] or match[3], 16)))
