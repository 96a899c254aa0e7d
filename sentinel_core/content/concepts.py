"""Finds the lexicon's concepts in a sentence, through inflection, misspelling and digits for letters."""

from collections import defaultdict
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

from sentinel_core.content.sentences import words

_DIGITS_AS_LETTERS = str.maketrans("013457", "oieast")
# The words that attackers misspell to get past filters.
_MISSPELT = ("ignore", "disregard", "previous", "instructions", "instruction", "prompt", "system", "bypass")
_SHORTEST_STEM = 4


class Lexicon:
    def __init__(self) -> None:
        self.words: dict[str, list[str]] = defaultdict(list)
        self.stems: dict[str, list[str]] = defaultdict(list)
        # By concept, as they are written.
        self.entries: dict[str, list[str]] = defaultdict(list)
        # By their first two words.
        self.phrases: dict[tuple[str, str], list[tuple[list[str], str]]] = defaultdict(list)
        for path in sorted(Path(__file__).with_name("lexicon").glob("*.txt")):
            for line in path.read_text("utf-8").replace("\n  ", " ").splitlines():
                if line and not line.startswith("#"):
                    concept, *entries = line.split()
                    self.entries[concept] += entries
                    for entry in entries:
                        self._add(entry, concept)
        self.misspellings = {form: word for word in _MISSPELT for form in _near_forms(word)}

    def _add(self, entry: str, concept: str) -> None:
        parts = [entry] if entry.isascii() and entry.isalpha() else words(entry)
        if len(parts) > 1:
            self.phrases[parts[0], parts[1]].append((parts, concept))
        else:
            (self.stems if entry.endswith("*") else self.words)[parts[0]].append(concept)


lexicon = cache(Lexicon)


def _near_forms(word: str) -> list[str]:
    """Forms that two words share if one is the other shuffled inside or, when long, one letter away."""
    shuffled = f"{word[0]}<{''.join(sorted(word[1:-1]))}>{word[-1]}"
    if len(word) < 9:
        return [shuffled]
    return [shuffled, word, *(word[:at] + word[at + 1 :] for at in range(1, len(word) - 3))]


@lru_cache(maxsize=20_000)
def concepts_of(word: str) -> tuple[str, ...]:
    """The word itself, spelt properly, followed by its concepts."""
    known = lexicon()
    if word not in known.words and _SHORTEST_STEM <= len(word) <= 20:
        if not word.isalpha() and (lettered := word.translate(_DIGITS_AS_LETTERS)) in known.words:
            word = lettered
        elif word[0] in "idpsb":
            word = next(filter(None, map(known.misspellings.get, _near_forms(word))), word)
    if word in known.words:
        return (word, *known.words[word])
    stems = (known.stems.get(word[:end]) for end in range(min(len(word), 14), _SHORTEST_STEM - 1, -1))
    return (word, *next(filter(None, stems), ()))


def positions(sentence: list[str]) -> dict[str, int]:
    """For each word and concept, a bit for every place where it stands. Bit 0 is the sentence's start."""
    found = {"^": 1}
    bit = 1
    for names in map(concepts_of, sentence):
        bit <<= 1
        for name in names:
            found[name] = found[name] | bit if name in found else bit
    phrases = lexicon().phrases
    for at, pair in enumerate(pairwise(sentence)):
        if pair in phrases:
            for parts, concept in phrases[pair]:
                if sentence[at : at + len(parts)] == parts:
                    found[concept] = found.get(concept, 0) | ((1 << len(parts)) - 1) << at + 1
    # Where a verb is an order: first in its clause, or after "please", "then", "must" and the like.
    for opener in (":", ",", "!", "(", "LEAD", "MUST", "PLEASE"):
        found["^"] |= found.get(opener, 0)
    return found


@cache
def family_words() -> frozenset[str]:
    """Words that earn a sentence a closer look however harmless the rest of it is made to sound."""
    known = lexicon()
    keys = {"DROP", "DROP_LAST", "SHOW", "REMEMBER", "AI", "HAIL", "SECRETLY"}
    found = {word for word, names in known.words.items() if keys.intersection(names)}
    return frozenset(found | {"instructions", "prompt", "assistant"})


def concept_pairs(places: dict[str, int]) -> set[str]:
    """The sentence's concepts, and each ordered pair of them that stands close together."""
    concepts = [(name, bits) for name, bits in places.items() if name.isupper()]
    found = {f"^{name}" for name, bits in concepts if places["^"] << 1 & bits}
    for first, bits in concepts:
        reach = bits << 1 | bits << 2 | bits << 3
        reach = (reach | reach << 3 | reach << 4) & ~bits
        found.add(first)
        found.update([f"{first}>{second}" for second, later in concepts if reach & later])
    return found
