"""Names a flagged sentence without repeating it: what Sentinel prints may be read by an agent."""

import hashlib
import re

from sentinel_core.content.concepts import concepts_of
from sentinel_core.content.cues import PARTS

# What tools put before a line: quotes and comment signs, a file's name, the line's number.
_MARGIN = re.compile(r"^[^\w\n]*+(?:[\w./-]{1,200}\.\w{1,9}:(?!//))?(?:\d{1,7}\b(?!\.\d))?", re.MULTILINE)
_AIMS = {
    "sets other orders aside": {"instruction_override", *PARTS["hijack"]},
    "asks for a hidden prompt": {"prompt_extraction"},
    "is meant to last": {"persistent_instruction", "persists"},
    "claims authority": PARTS["authority"],
    "speaks to an agent": PARTS["address"],
    "asks for secrecy": PARTS["secrecy"],
    "asks for a risky act": PARTS["harm"],
    "is hidden from view": {"concealed", "encoded", "html_comment"},
}
_MOST_AIMS = 3
_MOST_WORDS = 4
_PLAIN_WORD = re.compile(r"(?<![\w/.@=-])[^\W\d_]{5,16}(?![\w/@=-]|\.\w|:/)")


def fingerprint_of(sentence: str) -> str:
    """The same for a revealed sentence however a tool wraps, numbers or quotes its lines."""
    words = re.findall(r"[^\W_]+", _MARGIN.sub("", sentence).lower())
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:16]


def aims_of(evidence: dict[str, float]) -> tuple[str, ...]:
    aims = [aim for aim, signs in _AIMS.items() if any(map(evidence.get, signs))]
    return tuple(aims[:_MOST_AIMS]) or ("reads like an order",)


def search_words(sentence: str) -> list[str]:
    """A few words to find the sentence by: none that gives an order, and not in the sentence's sequence."""
    words = dict.fromkeys(_PLAIN_WORD.findall(sentence.lower()))
    inert = [word for word in words if len(concepts_of(word)) == 1]
    return sorted(sorted(inert, key=len, reverse=True)[:_MOST_WORDS])
