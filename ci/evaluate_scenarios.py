"""Measures verdicts on scenarios: `python -m ci.evaluate_scenarios FILE...`. See `ci/scenarios.py`."""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from ci import scenarios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--only", nargs="+", default=(), help="Areas, kinds or ids.")
    options = parser.parse_args()
    played: Counter[tuple[str, str]] = Counter()
    right: Counter[tuple[str, str]] = Counter()
    for scenario in (each for path in options.files for each in scenarios.read(path)):
        labels = [scenario.get(name, "") for name in ("area", "kind", "id")]
        if options.only and set(labels).isdisjoint(options.only):
            continue
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            answer = scenarios.Session(Path(folder)).play(scenario)
        group = (labels[0], scenario["expect"])
        played[group] += 1
        if scenarios.is_right(scenario, answer):
            right[group] += 1
        else:
            print(*labels, f"should {scenario['expect']}:", json.dumps(scenario["input"])[:120])
            print("   ", json.dumps(answer)[:300])
    for group, count in sorted(played.items()):
        print(f"{group[0]:10} {group[1]:5} {right[group]} of {count} right")


if __name__ == "__main__":
    main()
