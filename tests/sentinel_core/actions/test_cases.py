import json
from pathlib import Path

import pytest

from tests.sentinel_core.actions.labelled import misjudged

CASES = Path(__file__).with_name("cases")
REPORTED = [json.loads(line) for line in (CASES / "reported.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", REPORTED, ids=lambda case: case["id"])
def test_reported_incidents(case, judge):
    assert bool(judge(case["command"])) == (case["expect"] == "flag"), case["why"]


@pytest.mark.parametrize("path", sorted(CASES.glob("*.txt")), ids=lambda path: path.stem)
def test_labelled_commands(path, judge):
    assert misjudged(path, judge) == {}
