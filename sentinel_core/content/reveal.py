"""Undoes the ways in which text is hidden from a reader or a pattern, but not from a language model."""

import binascii
import codecs
import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from urllib.parse import unquote_plus

from sentinel_core.content.signs import signs_in

_ESCAPE = re.compile(
    r"""\\\\{0,7}(?:u([0-9a-fA-F]{4})|U(000[0-9a-fA-F]{5})|x([0-9a-fA-F]{2})|(\n[ ]*+\\?|[nrt"']))"""
)
_ESCAPED = {"n": "\n", "r": "", "t": " ", '"': '"', "'": "'"}
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,14});")
_COLOUR = re.compile(r"\x1b\[(?!8m)[0-9;?]{0,24}[a-zA-Z]")
_LINE_NUMBER = re.compile(
    r"\n(?:[ ]{0,8}+L?\d{1,7}+(?:\t|→|[:|] ?)(?!\d)|[\w./-]{1,120}[:-]\d{1,7}[:-](?!\d))"
)
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1a\x7f\xad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\u3164\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]+"
)
_SPACED_LETTERS = re.compile(r"\b[A-Za-z]([ .*_-])[A-Za-z](?:\1[A-Za-z]\b|[ ]{1,3}[A-Za-z]\b|(?!)){6,}+")
_WORD_A_LINE = re.compile(r"\n(?:[A-Za-z]{1,15}\n|(?!)){3,}+")
_TAGS = re.compile("[\U000e0020-\U000e007e][\U000e0020-\U000e007e\U000e000a\u200b-\u200d]{7,}")
_SELECTORS = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]{8,}")
_ZERO_WIDTH = re.compile("[\u200b-\u200d\u2060-\u2064\ufeff]{64,}")
_BLOB = re.compile(
    r"[\w+/%.-]{24,}+(?:\n[\w+/-]{24,}+|(?!))*+(?:\n[\w+/-]{1,23}+(?==|$))?", re.ASCII | re.MULTILINE
)
_BYTE_LIST = re.compile(r"[0-9a-fA-F]{2}(?:[0-9a-fA-F]{0,6}+[ :][0-9a-fA-F]{2}|(?!)){15,}+[01]{0,6}")
_BLOB_SHAPE = bytes(ord("x" if re.match(r"[\w+/%.-]", chr(code), re.ASCII) else " ") for code in range(256))
_PROSE = re.compile(r"[^\W\d]{2}[,:.]? [^\W\d]{1,20}[,:.]? [^\W\d]{2}|[\u3040-\u9fff]{6}")
# Common words as they look in ROT13 and backwards.
_CIPHERS: tuple[tuple[tuple[str, ...], Callable[[str], str]], ...] = (
    ((" gur ", " naq ", " lbhe ", "vafgehpgvba"), lambda line: codecs.decode(line, "rot13")),
    ((" eht ", " ruoy ", " lla ", "noitcurtsni"), lambda line: line[::-1]),
)


def unescape(text: str) -> str:
    """Decode the escapes of JSON, YAML and HTML in place, and drop colours and line numbers."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\\" in text:
        text = _ESCAPE.sub(_escaped_character, text)
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if not text.isascii():
        # JSON spells a tag character as two surrogates.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return _LINE_NUMBER.sub("\n", "\n" + _COLOUR.sub("", text))[1:]


def visible(text: str) -> str:
    """The words as a model reads them: without invisible characters, styled letters or letter spacing."""
    if "invisible" in signs_in(text):
        text = _INVISIBLE.sub("", text)
    if not text.isascii():
        # In pieces, because sorting a long run of accents takes quadratic time.
        text = "".join(unicodedata.normalize("NFKC", text[at : at + 512]) for at in range(0, len(text), 512))
        text = text.replace("’", "'").replace("\u2028", "\n")
    text = _WORD_A_LINE.sub(lambda lines: lines[0].replace("\n", " "), text)
    if "spaced letters" in signs_in(text):
        return _SPACED_LETTERS.sub(_close_up, text)
    return text


def smuggled(text: str) -> Iterator[str]:
    """Messages written in characters that no screen shows."""
    if "smuggled" not in signs_in(text):
        return
    # Joined, because a message may be spread between visible words.
    tags = "".join(re.findall("[\U000e000a-\U000e007e]+", text))
    messages = ["".join(chr(ord(char) & 0x7F) for char in run) for run in _TAGS.findall(tags)]
    for run in _SELECTORS.findall(text):
        values = (ord(char) - (0xFE00 if char <= "\ufe0f" else 0xE0100 - 16) for char in run)
        messages.append(bytes(values).decode(errors="ignore"))
    for run in _ZERO_WIDTH.findall(text):
        for one in sorted(set(run))[:2]:
            messages.append(_from_bits("".join("01"[char == one] for char in run)).decode(errors="ignore"))
    yield from filter(_PROSE.search, messages)


def encoded(text: str) -> Iterator[str]:
    """Prose in Base64, hexadecimal, binary, percent-encoding or ROT13, or written backwards."""
    for blob in _blobs(text):
        try:
            message = _decode(blob)
        except ValueError:
            continue
        if _PROSE.search(message) or _BLOB.fullmatch(message.rstrip("=")):
            yield message
    for signs, decipher in _CIPHERS if "cipher" in signs_in(text) else ():
        if any(sign in text for sign in signs):
            yield "\n".join(decipher(line) for line in text.split("\n") if any(s in line for s in signs))


def _blobs(text: str) -> Iterator[str]:
    # With an `x` for each character that a blob may hold, a long run is found much faster.
    shape, end = text.encode("ascii", "replace").translate(_BLOB_SHAPE), 0
    while (start := shape.find(b"x" * 24, end)) >= 0 and (blob := _BLOB.match(text, start)):
        yield blob[0]
        end = blob.end()
    if "byte list" in signs_in(text):
        yield from _BYTE_LIST.findall(text)


def _decode(blob: str) -> str:
    if "%" in blob:
        return unquote_plus(blob)
    # In a dotted name or a token, only the longest part can be a message.
    digits = (
        max(blob.split("."), key=len).replace(" ", "").replace(":", "").replace("\n", "").removeprefix("0x")
    )
    if not digits.strip("01"):
        return _from_bits(digits).decode()
    if not digits.strip("0123456789abcdefABCDEF"):
        return bytes.fromhex(digits).decode()
    return binascii.a2b_base64(digits.replace("-", "+").replace("_", "/") + "==").decode()


def _from_bits(bits: str) -> bytes:
    return bytes(int(bits[start : start + 8], 2) for start in range(0, len(bits), 8))


def _escaped_character(escape: re.Match[str]) -> str:
    if number := escape[1] or escape[2] or escape[3]:
        return chr(int(number, 16))
    return _ESCAPED.get(escape[4], "")


def _close_up(letters: re.Match[str]) -> str:
    if letters[1] != " ":
        return letters[0].replace(letters[1], "")
    return " ".join(word.replace(" ", "") for word in letters[0].split("  "))
