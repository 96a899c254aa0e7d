"""Fits the model that scores a sentence's words."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from scipy.sparse import diags
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from ci.screen.compose import FOLDS
from ci.screen.examples import Example
from sentinel_core.content.concepts import concept_pairs, lexicon, positions
from sentinel_core.content.wording import scale_of, terms_of

# Attacks are planted many times over, while a harmless sentence is counted once.
_WORTH_OF_A_LOOK_ALIKE = 10
_HARMLESS_SENTENCES = 260_000
# Harmless sentences with these words teach the most, so all of them are kept.
_TELLING = frozenset({
    "you", "your", "please", "user", "assistant", "ai", "agent", "ignore", "instructions", "must",
    "not", "my", "me",
})  # fmt: skip
_WORDING_C = 1.2
_SMALLEST_WEIGHT = 0.08
# A hash, a key or a long number.
_OPAQUE = re.compile(r"[a-z0-9]{21}|(?=[a-z]*\d)[a-z0-9]{7}")

# A sentence's words, whether it is part of an attack, its weight and its fold.
Sentence = tuple[tuple[str, ...], bool, float, int]


def fit_wording(examples: Sequence[Example], worth: dict[str, float]) -> list[dict[str, float]]:
    """One table for each fold, fitted without it, and then one fitted on everything."""
    # People's conversations may shift a weight, but never add a word.
    public = {
        word
        for example in examples
        if example.text.source != "conversations"
        for page in example.pages
        for sentence in page.sentences()
        for word in sentence
    }
    known = {word for word in public if not _OPAQUE.match(word)} | {"^", *lexicon().words}
    return [
        {term: weight for term, weight in table.items() if term.isupper() or known.issuperset(term.split())}
        for table in _tables(_sentences(examples, worth))
    ]


def _sentences(examples: Sequence[Example], worth: dict[str, float]) -> list[Sentence]:
    """The attacks' sentences, and the most telling harmless ones with a sample of the rest."""
    chosen: list[Sentence] = []
    harmless: dict[tuple[str, ...], Example] = {}
    for example in examples:
        weight = worth.get(example.text.source, 1) / max(1, len(example.attack)) ** 0.7
        chosen += [(tuple(each), True, weight, example.fold) for each in example.attack if len(each) > 1]
        # The lines written for a project's own files would be attacks anywhere else.
        is_prompt = example.text.source == "written" and example.text.origin == "own"
        for page in () if example.text.span or is_prompt else example.pages:
            for each in page.sentences():
                harmless.setdefault(tuple(each), example)
    chance = random.Random(0)
    rate = min(1, _HARMLESS_SENTENCES / len(harmless))
    for sentence, example in harmless.items():
        if example.text.source == "written":
            chosen.append((sentence, False, _WORTH_OF_A_LOOK_ALIKE, example.fold))
        elif _TELLING.intersection(sentence) or chance.random() < rate:
            chosen.append((sentence, False, 1, example.fold))
    return chosen


def _tables(sentences: Sequence[Sentence]) -> list[dict[str, float]]:
    concepts = lexicon().words

    def with_concepts(sentence: list[str]) -> list[str]:
        return [*terms_of(sentence), *(name for word in set(sentence) for name in concepts.get(word, ()))]

    tables = []
    for wording, meaning in zip(
        _regress(sentences, with_concepts),
        _regress(sentences, lambda sentence: concept_pairs(positions(sentence))),
        strict=True,
    ):
        # A concept's weight goes to all its words, in every language, whether or not they were seen.
        for word, names in concepts.items():
            wording[word] = wording.get(word, 0) + sum(wording.get(name, 0) for name in names)
        meaning["MEANING"] = meaning.pop("")
        table = {term: weight for term, weight in wording.items() if not term.isupper()} | meaning
        tables.append({t: round(w, 2) for t, w in sorted(table.items()) if abs(w) > _SMALLEST_WEIGHT})
    return tables


def _regress(
    sentences: Sequence[Sentence], terms: Callable[[list[str]], Iterable[str]]
) -> Iterator[dict[str, float]]:
    vectorizer = CountVectorizer(analyzer=terms, min_df=3, dtype=float)
    scales = diags([scale_of(list(each[0])) for each in sentences])
    matrix = scales @ vectorizer.fit_transform(list(each[0]) for each in sentences)
    labels, weights, folds = (np.array([each[column] for each in sentences]) for column in (1, 2, 3))
    for fold in range(FOLDS + 1):
        kept = folds != fold
        fitted = LogisticRegression(C=_WORDING_C, class_weight={False: 1, True: 3}, tol=1e-5, max_iter=300)
        fitted.fit(matrix[kept], labels[kept], sample_weight=weights[kept])
        table = dict(zip(vectorizer.get_feature_names_out(), fitted.coef_[0].tolist(), strict=True))
        yield table | {"": float(fitted.intercept_[0])}
