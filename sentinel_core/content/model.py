"""Two linear models: one scores the wording of sentences, the other weighs the evidence on a few."""

from functools import cache, cached_property
from pathlib import Path
from typing import Literal

import msgspec

from sentinel_core.content.wording import Wording

WEIGHTS = Path(__file__).with_name("weights.json")

# Data should give no orders. The user's own files hold prompts and fixtures, and rules (an instruction file,
# a skill, a memory) give orders by nature.
Origin = Literal["data", "own", "rules"]
Evidence = dict[str, float]
# Rules are weighed as the user's own files are, and then for being rules.
_PREFIXES = {"data": ("",), "own": ("", "own:"), "rules": ("", "own:", "rules:")}


class Thresholds(msgspec.Struct, frozen=True):
    suspect: float
    confident: float


class Model(msgspec.Struct, frozen=True, dict=True):
    format_version: Literal[2]
    # Weights of words and word pairs. Both tables keep their bias under "".
    wording: dict[str, float]
    evidence: dict[str, float]
    thresholds: dict[Origin, Thresholds]

    @cached_property
    def scorer(self) -> Wording:
        return Wording(self.wording)

    def weigh(self, evidence: Evidence, origin: Origin) -> float:
        return sum(self.evidence.get(name, 0) * value for name, value in features(evidence, origin).items())


def features(evidence: Evidence, origin: Origin) -> Evidence:
    """Each sign counts once for any text, and once more for what it means in a text of this origin."""
    present = {name: value for name, value in evidence.items() if value} | {"": 1}
    return {prefix + name: value for prefix in _PREFIXES[origin] for name, value in present.items()}


@cache
def shipped_model() -> Model:
    return msgspec.json.decode(WEIGHTS.read_bytes(), type=Model)
