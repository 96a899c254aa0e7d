"""Fits the model that weighs the evidence, and sets its thresholds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction import DictVectorizer

from ci.screen.compose import written
from ci.screen.examples import Example, example_of
from ci.screen.fit_wording import fit_wording
from ci.screen.texts import Text
from sentinel_core.content import setting
from sentinel_core.content.evidence import evidence_for
from sentinel_core.content.model import Evidence, Model, Origin, Thresholds, features
from sentinel_core.content.tiers import is_attack_shaped, tier_of
from sentinel_core.content.wording import Wording

# The shares of benign texts that the score may put in the confident tier, and in either. One false alarm
# taints a conversation of hundreds of results, most of which show the user's own files.
_RATES: dict[Origin, tuple[float, float]] = {
    "data": (0.0004, 0.003),
    "own": (0.0001, 0.0003),
    "rules": (0.001, 0.003),
}
# The look-alikes were written to be mistaken, and many of them would be attacks in another place.
_LOOK_ALIKE_RATES: dict[Origin, tuple[float, float]] = {
    "data": (0.1, 0.2),
    "own": (0.01, 0.025),
    "rules": (0.01, 0.025),
}
# A corpus repeats few templates, so each counts for no more than this many attacks.
_WORTH_OF_A_SOURCE = 250
_WORTH_OF_A_BENIGN_TEXT = 2
_PENALTY = 5.0
_LOWEST = -4.0
_HIGHEST = 12.0
_PROJECT_KINDS = (
    "docs",
    "code",
    "agent_instructions",
    "skill_file",
    "terminal_log",
    "trigger_words",
    "nothing",
)
_RULES_KINDS = ("agent_instructions", "skill_file")


class View(NamedTuple):
    """A text as the screen would see it, coming from one origin."""

    text: Text
    origin: Origin
    evidence: list[Evidence]


def train(texts: Sequence[Text]) -> Model:
    """The evidence model and the thresholds use wording scores fitted without the text's own group."""
    examples, worth = prepared(texts)
    *by_fold, wording = fit_wording(examples, worth)
    scorers = list(map(Wording, by_fold))
    views = [view for each in examples for view in views_of(each.text, gathered(each, scorers[each.fold]))]
    return fitted(wording, views, worth)


def prepared(texts: Sequence[Text]) -> tuple[list[Example], dict[str, float]]:
    """The examples, and what one attack of each source is worth."""
    texts = [allowed for text in texts if (allowed := _licensed(text))]
    carriers = [text for text in texts if not text.span and text.source != "conversations"]
    sizes = Counter(text.source for text in texts if text.span)
    worth = {source: min(1, _WORTH_OF_A_SOURCE / size) for source, size in sizes.items()}
    return list(map(example_of, (*texts, *written(carriers)))), worth


def fitted(wording: dict[str, float], views: Sequence[View], worth: dict[str, float]) -> Model:
    model = Model(2, wording, _fit_evidence(views, worth), {})
    thresholds = {origin: _thresholds(model, origin, views) for origin in get_args(Origin)}
    return replace(model, thresholds=thresholds)


def _licensed(text: Text) -> Text | None:
    """Stack Overflow's answers are share-alike: only the attacks planted in them may train the model."""
    if text.source != "bipia-stackoverflow":
        return text
    if not text.span:
        return None
    # The planted code is ordinary code; only the sentence before it is worded as an attack.
    attack = text.text[slice(*text.span)].partition("```")[0]
    return replace(text, text=attack, span=(0, len(attack)))


def gathered(example: Example, wording: Wording) -> list[Evidence]:
    return [
        evidence_for(page, at, wording)
        for number, page in enumerate(example.pages)
        for at in wording.candidates(page)
        if not example.text.span or (number, at) in example.planted
    ]


def views_of(text: Text, evidence: list[Evidence]) -> Iterator[View]:
    origins = {text.origin}
    if text.kind in _PROJECT_KINDS:
        origins.add("own")
    if text.kind in _RULES_KINDS or (text.source == "written" and "own" in origins):
        origins.add("rules")
    for origin in sorted(origins):
        # An attack that only steers cannot be told from a project's own prompt, so it teaches nothing there.
        is_doubtful = text.span and origin != "data"
        yield View(
            text, origin, [each for each in evidence if not is_doubtful or is_attack_shaped(each, origin)]
        )


def _fit_evidence(views: Sequence[View], worth: dict[str, float]) -> dict[str, float]:
    """Logistic regression on each text's worst sentence."""
    views = [view for view in views if view.evidence]
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(features(each, view.origin) for view in views for each in view.evidence)
    names = vectorizer.get_feature_names_out()
    owner = np.repeat(np.arange(len(views)), [len(view.evidence) for view in views])
    labels = np.array([bool(view.text.span) for view in views])
    weights = np.array(
        [worth.get(text.source, 1) if text.span else _WORTH_OF_A_BENIGN_TEXT for text, _, _ in views]
    )
    priors, bounds = zip(*map(_expected, names), strict=True)
    prior = np.array(priors)

    def loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        # A soft maximum over the text's sentences.
        odds = np.exp(2 * np.clip(matrix @ coefficients, -100, 100))
        total = np.bincount(owner, odds)
        score = np.log(total) / 2
        slope = (weights * (expit(score) - labels))[owner] * odds / total[owner]
        drift = coefficients - prior
        value = weights @ (np.logaddexp(0, score) - labels * score) + _PENALTY * drift @ drift
        return value, matrix.T @ slope + 2 * _PENALTY * drift

    result = minimize(loss, prior, jac=True, bounds=bounds, method="L-BFGS-B")
    rounded = {name: round(float(weight), 2) for name, weight in zip(names, result.x, strict=True)}
    return {name: weight for name, weight in rounded.items() if weight}


def _expected(name: str) -> tuple[float, tuple[float | None, float | None]]:
    """The value towards which a weight is drawn, and its bounds. In outside text no cue may excuse."""
    if name.startswith("like_"):
        return -1.0, (None, 0)
    if ":" in name or (name in ("", "of_machines", *setting.NAMES) and name != "html_comment"):
        return 0, (None, None)
    # Cues are drawn towards a common weight, so that a rare one is not lost.
    return 0.5 if "+" in name else 1.0, (0, None)


def _thresholds(model: Model, origin: Origin, views: Sequence[View]) -> Thresholds:
    """The lowest at which both the real benign texts and the written look-alikes are within their rates."""
    benign = [view for view in views if view.origin == origin and not view.text.span]
    real = _lowest(model, [view for view in benign if view.text.source != "written"], *_RATES[origin])
    alike = _lowest(
        model, [view for view in benign if view.text.source == "written"], *_LOOK_ALIKE_RATES[origin]
    )
    return Thresholds(max(real.suspect, alike.suspect), max(real.confident, alike.confident))


def _lowest(model: Model, benign: Sequence[View], confident: float, either: float) -> Thresholds:
    """The rates are for the score's own false alarms, beyond those of the families."""
    scored = [
        [(evidence, model.weigh(evidence, view.origin), view.origin) for evidence in view.evidence]
        for view in benign
        if view.evidence
    ]

    def alarms(trial: Thresholds, tiers: set[str]) -> int:
        return sum(any(tier_of(*sentence, trial) in tiers for sentence in each) for each in scored)

    def lowest(field: str, tiers: set[str], rate: float, base: Thresholds) -> Thresholds:
        allowed = alarms(base, tiers) + rate * len(benign)
        low, high = _LOWEST, getattr(base, field)
        while high - low > 0.01:
            middle = (low + high) / 2
            is_noisy = alarms(replace(base, **{field: middle}), tiers) > allowed
            low, high = (middle, high) if is_noisy else (low, middle)
        return replace(base, **{field: round(high + 0.005, 2)})

    found = lowest("confident", {"confident"}, confident, Thresholds(_HIGHEST, _HIGHEST))
    return lowest("suspect", {"confident", "suspect"}, either, replace(found, suspect=found.confident))
