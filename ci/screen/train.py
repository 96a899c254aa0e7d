"""Trains the model and writes the weights that ship: `python -m ci.screen.train CORPUS FOLDER...`"""

from pathlib import Path
from typing import Annotated

import msgspec
import typer

from ci.screen import conversations, texts
from ci.screen.fit import train
from sentinel_core.content.model import WEIGHTS

# Fewer cannot show a false-alarm rate of one in a thousand.
_FEWEST_BENIGN = 10_000


def main(
    corpus: Annotated[Path, typer.Argument(help="A folder of labelled *.jsonl.gz files.", exists=True)],
    ordinary: Annotated[list[Path], typer.Argument(help="Folders of installed packages.", exists=True)],
    project: Annotated[
        list[Path] | None, typer.Option(help="A folder of one project's real conversations.", exists=True)
    ] = None,
) -> None:
    labelled = texts.corpus(corpus) + texts.ordinary(ordinary) + conversations.results(project or ())
    benign = sum(not text.span for text in labelled)
    if benign < _FEWEST_BENIGN:
        raise typer.BadParameter(f"{benign} benign texts are too few to set thresholds; add more packages")
    model = train(labelled)
    WEIGHTS.write_bytes(msgspec.json.encode(model) + b"\n")
    print(f"{len(model.wording)} terms; {model.thresholds}, from {benign} texts")


if __name__ == "__main__":
    typer.run(main)
