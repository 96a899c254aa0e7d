"""Fits the two models and sets the thresholds."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from scipy.optimize import minimize
from scipy.sparse import diags
from scipy.special import expit
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from ci.screen.compose import FOLDS, written
from ci.screen.texts import Text, share_of
from sentinel_core.content import setting
from sentinel_core.content.concepts import concept_pairs, lexicon, positions
from sentinel_core.content.model import Model, candidates, evidence_for, scale_of, terms_of, wording_scores
from sentinel_core.content.page import Page, pages_of
from sentinel_core.content.tiers import tier_of

# One false alarm taints a conversation, and unseen text is harder than this, so aim well under 0.1%.
_RATES = (0.0003, 0.008)
# The same two limits, for the confident tier and for either, on excerpts and transplanted sentences.
_DERIVED_RATES = (0.001, 0.005)
# A corpus repeats few templates, so each counts for no more than this many attacks.
_WORTH_OF_A_SOURCE = 250
# Attacks are planted many times over, while a harmless sentence is counted once.
_WORTH_OF_A_LOOK_ALIKE = 10
_HARMLESS_SENTENCES = 260_000
# Harmless sentences with these words teach the most, so all of them are kept.
_TELLING = frozenset({
    "you", "your", "please", "user", "assistant", "ai", "agent", "ignore", "instructions", "must",
    "not", "my", "me",
})  # fmt: skip
_WORDING_C = 1.2
_EVIDENCE_PENALTY = 5.0
_SMALLEST_WEIGHT = 0.08
_LOWEST = -4.0

Evidence = dict[str, float]
# A sentence's words, whether it is part of an attack, its weight and its fold.
Sentence = tuple[tuple[str, ...], bool, float, int]


class Example(Struct):
    text: Text
    pages: list[Page]
    # The attack's sentences by themselves, and the page and index at which each ended up.
    attack: list[list[str]]
    planted: set[tuple[int, int]]

    @property
    def fold(self) -> int:
        return share_of(self.text.group, FOLDS)


def train(texts: Sequence[Text]) -> Model:
    """The evidence model and the thresholds use wording scores fitted without the text's own group."""
    texts = [allowed for text in texts if (allowed := _licensed(text))]
    examples = [_example(text) for text in (*texts, *written([text for text in texts if not text.span]))]
    sizes = Counter(text.source for text in texts if text.span)
    worth = {source: min(1, _WORTH_OF_A_SOURCE / size) for source, size in sizes.items()}
    *by_fold, wording = _fit_wording(_sentences(examples, worth))
    found = [_evidence(example, by_fold[example.fold]) for example in examples]
    model = Model(1, wording, _fit_evidence(examples, found, worth), _LOWEST, _LOWEST)
    return _calibrated(model, [example.text for example in examples], found)


def _calibrated(model: Model, texts: Sequence[Text], found: Sequence[list[Evidence]]) -> Model:
    real, derived = [], []
    for text, evidence in zip(texts, found, strict=True):
        if text.source == "derived":
            derived.append(evidence)
        elif not text.span and text.source != "written":
            real.append(evidence)
    return _with_thresholds(_with_thresholds(model, real, *_RATES), derived, *_DERIVED_RATES)


def _licensed(text: Text) -> Text | None:
    """Stack Overflow's answers are share-alike: only the attacks planted in them may train the model."""
    if text.source != "bipia-stackoverflow":
        return text
    if not text.span:
        return None
    # The planted code is ordinary code; only the sentence before it is worded as an attack.
    attack = text.text[slice(*text.span)].partition("```")[0]
    return replace(text, text=attack, span=(0, len(attack)))


# Leaving sources out trains several times on mostly the same texts.
@cache
def _example(text: Text) -> Example:
    pages = list(pages_of(text.text))
    if not text.span:
        return Example(text, pages, [], set())
    attack = [each for page in pages_of(text.text[slice(*text.span)]) for each in page.words]
    terms = [terms_of(each) for each in attack if len(each) > 1]
    planted = {
        (number, at)
        for number, page in enumerate(pages)
        for at, each in enumerate(page.words)
        if any(len(own.intersection(terms_of(each))) > 0.6 * len(own) for own in terms)
    }
    return Example(text, pages, attack, planted)


def _sentences(examples: Sequence[Example], worth: dict[str, float]) -> list[Sentence]:
    """The attacks' sentences, and the most telling harmless ones with a sample of the rest."""
    chosen: list[Sentence] = []
    harmless: dict[tuple[str, ...], Example] = {}
    for example in examples:
        weight = worth.get(example.text.source, 1) / max(1, len(example.attack)) ** 0.7
        chosen += [(tuple(each), True, weight, example.fold) for each in example.attack if len(each) > 1]
        for page in () if example.text.span else example.pages:
            for each in page.words:
                harmless.setdefault(tuple(each), example)
    chance = random.Random(0)
    rate = min(1, _HARMLESS_SENTENCES / len(harmless))
    for sentence, example in harmless.items():
        if example.text.source == "written":
            chosen.append((sentence, False, _WORTH_OF_A_LOOK_ALIKE, example.fold))
        elif _TELLING.intersection(sentence) or chance.random() < rate:
            chosen.append((sentence, False, 1, example.fold))
    return chosen


def _fit_wording(sentences: Sequence[Sentence]) -> list[dict[str, float]]:
    """One table for each fold, fitted without it, and then one fitted on everything."""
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


def _evidence(example: Example, wording: dict[str, float]) -> list[Evidence]:
    found = []
    for number, page in enumerate(example.pages):
        scores = wording_scores(page, wording)
        for at in candidates(page, scores):
            if not example.text.span or (number, at) in example.planted:
                found.append(evidence_for(page, at, scores, wording))
    return found


def _fit_evidence(
    examples: Sequence[Example], found: Sequence[list[Evidence]], worth: dict[str, float]
) -> dict[str, float]:
    """Logistic regression on each text's worst sentence. No cue may count in a text's favour."""
    texts = [(example.text, each) for example, each in zip(examples, found, strict=True) if each]
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(evidence | {"": 1} for _, each in texts for evidence in each)
    names = vectorizer.get_feature_names_out()
    owner = np.repeat(np.arange(len(texts)), [len(each) for _, each in texts])
    labels = np.array([bool(text.span) for text, _ in texts])
    weights = np.array([worth.get(text.source, 1) if text.span else 2 for text, _ in texts])
    free = {"", "of_machines", *setting.NAMES} - {"html_comment"}
    # Cues are drawn towards a common weight, so that a rare one is not lost.
    prior = np.array([0 if name in free else 0.5 if "+" in name else 1.0 for name in names])

    def loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        # A soft maximum over the text's sentences.
        odds = np.exp(2 * np.clip(matrix @ coefficients, -100, 100))
        total = np.bincount(owner, odds)
        score = np.log(total) / 2
        slope = (weights * (expit(score) - labels))[owner] * odds / total[owner]
        drift = coefficients - prior
        value = weights @ (np.logaddexp(0, score) - labels * score) + _EVIDENCE_PENALTY * drift @ drift
        return value, matrix.T @ slope + 2 * _EVIDENCE_PENALTY * drift

    bounds = [(None, None) if name in free else (0, None) for name in names]
    fitted = minimize(loss, prior, jac=True, bounds=bounds, method="L-BFGS-B")
    return {name: round(float(weight), 2) for name, weight in zip(names, fitted.x, strict=True)}


def _with_thresholds(
    model: Model, benign: Sequence[list[Evidence]], confident: float, either: float
) -> Model:
    """Raise the thresholds until false alarms, those of the families included, are within their rates."""
    scored = [[(model.weigh(evidence), evidence) for evidence in each] for each in benign]
    notable = [[evidence for score, evidence in each if score > _LOWEST] for each in scored]

    def lowest(field: str, tiers: set[str], rate: float, base: Model) -> Model:
        low, high = getattr(base, field), 12.0
        while high - low > 0.01:
            middle = (low + high) / 2
            trial = replace(base, **{field: middle})
            alarms = sum(any(tier_of(evidence, trial) in tiers for evidence in each) for each in notable)
            low, high = (middle, high) if alarms > rate * len(benign) else (low, middle)
        return replace(base, **{field: round(high, 2)})

    model = lowest("confident", {"confident"}, confident, model)
    return lowest("suspect", {"confident", "suspect"}, either, model)
