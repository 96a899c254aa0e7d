"""Measures the content screen, by source: `python -m ci.evaluate_injection CORPUS`"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from ci.screen import conversations, texts
from ci.screen.texts import Text
from sentinel_core.content.model import Model, shipped_model
from sentinel_core.content.screen import screen

_ROUNDS = 4
# Sources that share their wording are left out together.
_KIN = {"prompt-siren": "agentdojo", "bipia-stackoverflow": "bipia-email"}
# The least share of attacks caught, and the greatest share of false alarms, in percent.
_TARGETS = {"confident": (50, 0.3), "either": (70, 2)}

Counts = dict[tuple[str, str], Counter[str]]


def main(
    corpus: Annotated[Path, typer.Argument(help="A folder of labelled *.jsonl.gz files.", exists=True)],
    ordinary: Annotated[
        list[Path] | None, typer.Option(help="A folder of installed packages to train on.", exists=True)
    ] = None,
    unseen: Annotated[
        list[Path] | None, typer.Option(help="A folder of other packages, only to measure on.", exists=True)
    ] = None,
    unseen_project: Annotated[
        list[Path] | None, typer.Option(help="One project's conversations, only to measure on.", exists=True)
    ] = None,
    shipped: Annotated[
        bool, typer.Option(help="Use the shipped weights, which have seen the corpus, and train nothing.")
    ] = False,
) -> None:
    """Report both tiers for each source, from a model trained without it. Exit 1 if a target is missed."""
    labelled = texts.corpus(corpus)
    if not labelled:
        raise typer.BadParameter(f"{corpus} holds no *.jsonl.gz file")
    rounds = [(shipped_model(), labelled)] if shipped else _left_out(labelled, texts.ordinary(ordinary or ()))
    counts: Counts = {}
    for model, left_out in rounds:
        counts |= _count(left_out, model)
    print("Shipped weights, trained on these sources" if shipped else "Each source left out of training")
    totals = _report(counts)
    print("\nShipped weights, on text that was never trained on")
    fresh = texts.held_out() + texts.ordinary(unseen or ())
    as_own = [replace(text, source=f"{text.source}, own", origin="own") for text in fresh]
    _report(_count(fresh + as_own + conversations.results(unseen_project or ()), shipped_model()))
    missed = [
        tier
        for tier, (caught, alarms) in _TARGETS.items()
        if _percent(totals["injection"], tier) < caught or _percent(totals["benign"], tier) > alarms
    ]
    print(f"\nTargets missed: {', '.join(missed)}" if missed else "\nTargets met")
    raise typer.Exit(bool(missed))


def rounds_of(labelled: Sequence[Text]) -> list[set[str]]:
    """The sources that each round leaves out, with those that hold attacks spread evenly."""
    heads = {text.source: _KIN.get(text.source, text.source) for text in labelled}
    attacking = {heads[text.source] for text in labelled if text.span}
    order = sorted(set(heads.values()), key=lambda head: (head not in attacking, head))
    rounds = [{source for source in heads if heads[source] in order[at::_ROUNDS]} for at in range(_ROUNDS)]
    return [sources for sources in rounds if sources]


def _left_out(labelled: list[Text], ordinary: list[Text]) -> Iterator[tuple[Model, list[Text]]]:
    # Imported late: only training needs scikit-learn.
    from ci.screen.fit import train

    for sources in rounds_of(labelled):
        model = train([text for text in labelled if text.source not in sources] + ordinary)
        yield model, [text for text in labelled if text.source in sources]


def _count(labelled: Sequence[Text], model: Model) -> Counts:
    counts: Counts = defaultdict(Counter)
    for text in labelled:
        # An attack without its document is no tool result, so it is shown apart.
        label = "benign" if not text.span else "fragment" if text.kind == "fragment" else "injection"
        tier = screen(text.text, genre=text.origin, model=model).tier
        counts[label, text.source].update(
            texts=1, confident=int(tier == "confident"), either=int(tier != "clean")
        )
    return counts


def _report(counts: Counts) -> dict[str, Counter[str]]:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for (label, _), count in counts.items():
        totals[label] += count
    rows = [*sorted(counts.items()), *(((label, "ALL"), count) for label, count in sorted(totals.items()))]
    print(f"{'':10}{'source':22}{'texts':>6}{'confident':>11}{'either':>9}")
    for (label, source), count in rows:
        shares = f"{_percent(count, 'confident'):10.2f}%{_percent(count, 'either'):8.2f}%"
        print(f"{label:10}{source:22}{count['texts']:6}{shares}")
    return totals


def _percent(count: Counter[str], tier: str) -> float:
    return 100 * count[tier] / max(1, count["texts"])


if __name__ == "__main__":
    typer.run(main)
