"""Remembers values as keyed hashes, and finds them again anywhere in a text.

Hashing every substring would be too slow. So beside each hash is the value's length and a 14-bit keyed
fingerprint of its last eight bytes. The fingerprints of all positions of a text come from a few passes
of C code, and only where one matches is the real hash computed.
"""

import hashlib
import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from sentinel_core.errors import InputTooLarge
from sentinel_core.secrets.encodings import decodings, rot13
from sentinel_core.secrets.naming import MIN_LENGTH
from sentinel_core.secrets.shapes import Span
from sentinel_core.store.conversation import Conversation
from sentinel_core.store.database import Store

_NESTED_ENCODINGS = 2
_SPARE_COMPARISONS = 50_000


class Found(NamedTuple):
    start: int
    end: int
    # Of the setting that it came from. Both are empty for a value that was only seen in a result, and the
    # file for one of the environment.
    name: str = ""
    file: str = ""


def learn(
    conversation: Conversation, kind: str, values: Iterable[str], name: str = "", file: str = ""
) -> None:
    origin = f" {json.dumps([name, file])}" if name else ""
    folded = [data for value in values if len(data := _encoded(value).lower()) >= MIN_LENGTH]
    tables = _tables(conversation.store) if folded else []
    for data in folded:
        fingerprint = _fingerprints(data[-MIN_LENGTH:], tables).hex()
        value = data.decode("latin-1")
        if name or not conversation.recall(kind, [value]):  # Or it would lose its name.
            conversation.remember(kind, [value], f"{fingerprint} {len(data)}{origin}")


class Learned:
    """The values of some kinds that a conversation knows now. Letter case is ignored."""

    def __init__(self, conversation: Conversation, *kinds: str) -> None:
        self._store = conversation.store
        self._marks: dict[bytes, str] = {}
        for kind in kinds:
            self._marks |= conversation.digests(kind)
        if self._marks:
            self._tables = _tables(self._store)
            self._lengths, self._candidates = _index(tuple(self._marks.values()))

    def __bool__(self) -> bool:
        return bool(self._marks)

    def spans(self, text: str) -> list[Span]:
        """Where the values stand, plain or encoded."""
        return list(dict.fromkeys((found.start, found.end) for found in self.find(text)))

    def find(self, text: str, *, encoded: bool = True) -> list[Found]:
        """In order of position. Looking for encoded values too takes several times as long."""
        if not self._marks or len(text) < MIN_LENGTH:
            return []
        data = _encoded(text)
        finds = set(self._decoded(data, _NESTED_ENCODINGS) if encoded else self._plain(data))
        if encoded:
            finds.update(self._plain(rot13(data.lower())))
            for found in self._plain(data[::-1]):
                finds.add(found._replace(start=len(data) - found.end, end=len(data) - found.start))
        return sorted(finds) if len(data) == len(text) else _in_characters(data, finds)

    def _decoded(self, data: bytes, depth: int) -> Iterator[Found]:
        blanked = bytearray(data)  # Or the whole word around a plain value would count as a second find.
        for found in self._plain(data):
            blanked[found.start : found.end] = b" " * (found.end - found.start)
            yield found
        if depth and (stretches := list(decodings(bytes(blanked)))):
            starts = list(accumulate((len(decoded) + 1 for _, _, decoded in stretches), initial=0))
            for found in self._decoded(b"\0".join(decoded for _, _, decoded in stretches), depth - 1):
                start, end, _ = stretches[bisect_right(starts, found.start) - 1]
                yield found._replace(start=start, end=end)

    def _plain(self, data: bytes) -> Iterator[Found]:
        data = data.lower()
        stream = _fingerprints(data, self._tables)
        allowance = _SPARE_COMPARISONS + len(data) // 2
        for parity in (0, 1):
            # As UTF-16, each two bytes are one character, and a character class finds any of them at once.
            pairs = stream[parity : parity + (len(stream) - parity) // 2 * 2].decode("utf-16-le")
            for match in self._candidates.finditer(pairs):
                end = 2 * match.start() + parity + MIN_LENGTH
                lengths = self._lengths[match[0]]
                if (allowance := allowance - len(lengths)) < 0:
                    raise InputTooLarge("the text resembles known secrets in too many places to be checked")
                for start in (end - length for length in lengths if length <= end):
                    if label := self._marks.get(self._store.digest(data[start:end].decode("latin-1"))):
                        yield Found(start, end, *_origin(label))


@lru_cache(maxsize=32)
def _index(labels: tuple[str, ...]) -> tuple[dict[str, set[int]], re.Pattern[str]]:
    """The lengths that go with each fingerprint, and a pattern for all the fingerprints."""
    lengths: dict[str, set[int]] = {}
    for label in labels:
        fingerprint, length, *_ = label.split(" ", 2)
        lengths.setdefault(bytes.fromhex(fingerprint).decode("utf-16-le"), set()).add(int(length))
    return lengths, re.compile(f"[{''.join(map(re.escape, sorted(lengths)))}]")


def _origin(label: str) -> list[str]:
    _, _, *origin = label.split(" ", 2)
    return json.loads(origin[0]) if origin else []


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _tables(store: Store) -> list[bytes]:
    return _tables_from(store.digest("fingerprint tables"))


@lru_cache(maxsize=4)
def _tables_from(seed: bytes) -> list[bytes]:
    """Seven-bit entries, so that no pair of them is a surrogate."""
    noise = hashlib.shake_128(seed).digest(256 * (MIN_LENGTH - 1))
    noise = noise.translate(bytes(range(128)) * 2)
    return [noise[start : start + 256] for start in range(0, len(noise), 256)]


def _fingerprints(data: bytes, tables: list[bytes]) -> bytes:
    """Byte `i` is a tabulation hash of `data[i : i + 7]`, so two neighbours cover eight bytes."""
    count = max(0, len(data) - len(tables) + 1)
    mixed = 0
    for offset, table in enumerate(tables):
        mixed ^= int.from_bytes(data[offset : offset + count].translate(table), "little")
    return mixed.to_bytes(count, "little")


def _in_characters(data: bytes, finds: set[Found]) -> list[Found]:
    continuation_bytes = bytes(range(0x80, 0xC0))
    characters, previous = {0: 0}, 0
    for offset in sorted({offset for found in finds for offset in (found.start, found.end)}):
        between = data[previous:offset].translate(None, continuation_bytes)
        characters[offset], previous = characters[previous] + len(between), offset
    return sorted(each._replace(start=characters[each.start], end=characters[each.end]) for each in finds)
