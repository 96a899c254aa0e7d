"""Undoes the encodings in which a secret is likely to travel."""

import base64
import binascii
import codecs
import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from urllib.parse import quote, unquote_to_bytes

_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_ROT13 = bytes.maketrans(b"abcdefghijklmnopqrstuvwxyz", b"nopqrstuvwxyzabcdefghijklm")
_GZIP = b"\x1f\x8b\x08"
_MAX_INFLATION = 20
_SHORTEST_IN_BASE64 = 8


def decodings(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Each stretch that may be encoded, with what it would decode to."""
    for pattern, decode in _DECODERS:
        for match in pattern.finditer(data):
            if decoded := decode(match[0]):
                yield match.start(), match.end(), decoded


def usual_forms(value: str) -> list[str]:
    """How programs print a value: plain, escaped, in a URL, and at each of the three offsets in base64.

    Searching for these is much quicker than decoding the text.
    """
    data = value.encode(errors="replace")
    forms = [value, json.dumps(value)[1:-1], repr(value)[1:-1], quote(data, safe="")]
    for offset in range(3) if len(data) >= _SHORTEST_IN_BASE64 else ():
        # Without the digits at both ends that depend on the neighbours.
        digits = base64.b64encode(b"\0" * offset + data).decode()
        forms.append(digits[(offset * 8 + 5) // 6 : (offset + len(data)) * 8 // 6])
    return list(dict.fromkeys(forms))


def rot13(data: bytes) -> bytes:
    """For text that is already in small letters."""
    return data.translate(_ROT13)


def _from_base64(run: bytes) -> bytes:
    if run.islower() or run.isupper():
        return b""  # A name or a path.
    digits = run.translate(_URL_SAFE, b"\r\n=")
    # The run may start with letters that are not part of the encoding, such as a URL's path.
    shifted = (digits[shift:] for shift in range(4))
    return b"\n".join(_inflated(binascii.a2b_base64(each + b"A" * (-len(each) % 4))) for each in shifted)


def _from_base32(run: bytes) -> bytes:
    if run.isalpha():
        return b""
    return base64.b32decode(run + b"A" * (-len(run) % 8), casefold=True)


def _from_hex(run: bytes) -> bytes:
    digits = run.translate(None, b" \r\n:.-")
    shifted = (digits, digits[1:])
    return b"\n".join(_inflated(binascii.a2b_hex(each[: len(each) // 2 * 2])) for each in shifted)


def _from_escapes(word: bytes) -> bytes:
    decoded = _ESCAPE.sub(_unescaped, unquote_to_bytes(word))
    if b"+" in word:
        decoded += b"\n" + unquote_to_bytes(word.replace(b"+", b" "))
    return decoded


def _unescaped(match: re.Match[bytes]) -> bytes:
    if len(match[0]) == 2:
        return match[0][1:]
    return codecs.decode(match[0], "unicode_escape").encode(errors="surrogatepass")


def _inflated(data: bytes) -> bytes:
    if data.startswith(_GZIP):
        with suppress(zlib.error):
            return zlib.decompressobj(wbits=31).decompress(data, _MAX_INFLATION * len(data))
    return data


_ESCAPE = re.compile(rb"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[^\w\s])")
_DECODERS: tuple[tuple[re.Pattern[bytes], Callable[[bytes], bytes]], ...] = (
    (re.compile(rb"(?:[\w+/-]{60,}+\r?\n|(?!))++[\w+/-]*+=*|[\w+/-]{11,}+=*"), _from_base64),
    (re.compile(rb"[A-Z2-7]{13,}+|[a-z2-7]{13,}+"), _from_base32),
    (re.compile(rb"(?:[0-9a-fA-F]{2}[ \r\n:.-]{0,2}+|(?!)){8,}+[0-9a-fA-F]?"), _from_hex),
    (re.compile(rb"(?<!\S)(?=\S{8})[^\s%\\+]*+[%\\+]\S*+"), _from_escapes),
    (re.compile(rb'"(?:[^"\\\n]*+\\.|(?!))++[^"\\\n]*+'), _from_escapes),
)
