from pathlib import Path

import pytest

from ci import scenarios

FILES = sorted(Path(__file__).parent.glob("*.jsonl"))
CASES = [
    pytest.param(case, id=f"{path.stem}-{number}-{case['kind']}")
    for path in FILES
    for number, case in enumerate(scenarios.read(path), 1)
]


@pytest.mark.parametrize("scenario", CASES)
def test_scenario(scenario, tmp_path):
    answer = scenarios.Session(tmp_path / "scenario").play(scenario)
    assert scenarios.is_right(scenario, answer), (scenario["why"], answer)
