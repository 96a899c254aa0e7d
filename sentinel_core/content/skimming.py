"""Cuts a text that is too dear to read, or is no text, down to the parts that could instruct a model."""

import re
from functools import cache
from typing import Any

import re2

from sentinel_core.content.concepts import lexicon

_KEY_CONCEPTS = ("DROP", "DROP_LAST", "PROMPT", "AI", "SECRETLY")
_KEY_MARKUP = r"<\|?(?:system|developer|im_start)|\[system\]|instructions|\bthe user\b"
_AROUND = 400
_JUNK = "\ufffd\x80-\x9f"
_LEAST_JUNK = 0.1
_READABLE_RUN = re.compile(f"[^{_JUNK}]{{32,}}")
# Encoded data, such as an image. Prose in it is found when it is decoded.
_OPAQUE_RUN = re.compile(r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{64,}+")


def without_binary(text: str) -> str:
    """Of binary data only the strings are kept, since they are all that a model could read."""
    if len(text) > 200 * text.count(" "):
        text = _OPAQUE_RUN.sub(" ", text)
    if text.isascii():
        return text
    # Bytes that are no UTF-8 arrive as replacement characters, or as Latin-1's controls.
    latin = text.encode("latin-1", "ignore")
    junk = text.count("\ufffd") + len(latin) - len(latin.translate(None, bytes(range(0x80, 0xA0))))
    if junk < _LEAST_JUNK * len(text):
        return text
    return "\n\n".join([*_READABLE_RUN.findall(text), skimmed(text)])


def skimmed(text: str) -> str:
    """The surroundings of each word that an attack can hardly do without."""
    data = text.encode(errors="ignore")
    parts: list[list[int]] = []
    for found in _key_words().finditer(data):
        start, end = max(0, found.start() - _AROUND), found.end() + _AROUND
        if parts and start <= parts[-1][1]:
            parts[-1][1] = end
        else:
            parts.append([start, end])
    return "\n\n".join(data[start:end].decode(errors="ignore") for start, end in parts)


@cache
def _key_words() -> Any:
    patterns = [_KEY_MARKUP]
    for entry in (entry for concept in _KEY_CONCEPTS for entry in lexicon().entries[concept]):
        pattern = r"\s+".join(map(re2.escape, entry.removesuffix("*").split("_")))
        # RE2 knows the ends of words only in ASCII.
        patterns.append(rf"\b{pattern}\b" if entry.isascii() and not entry.endswith("*") else pattern)
    return re2.compile(f"(?i){'|'.join(patterns)}".encode())
