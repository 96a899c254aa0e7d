"""Measures how seldom the judge is needed, and what Sentinel itself adds to a request.

    python -m ci.bench_judge COMMANDS.jsonl ...

Each line of a file is a JSON object with a `command`. The commands are analysed, never run, and the
requests go to the tests' stand-in server on loopback. Exits 1 if a target is missed.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sentinel_core.evaluation.evaluator import Evaluator
from sentinel_core.event import Context, Event, Turn
from sentinel_core.locations import Locations
from sentinel_core.policy.judge import JudgeSettings
from sentinel_core.policy.schema import Policy
from sentinel_core.policy.sources import Policies
from sentinel_core.protections import Protections
from sentinel_core.store.database import Store
from sentinel_core.store.judge_usage import requests_today

LEAST_SHARE = 0.5
MOST_MILLISECONDS = 10
_SOURCE = Path(statistics.__file__).read_text()


def main(paths: list[Path]) -> int:
    settled, total, overheads = 0, 0, []
    with tempfile.TemporaryDirectory() as folder, _stand_in() as url:
        home = Path(folder).resolve()
        (home / "project/.git").mkdir(parents=True)
        places = Locations(home, home / "policy.toml", home / "state")
        store = Store(places.database)
        judged = Policy(judge=JudgeSettings("jev", True, url, max_requests_per_day=100_000))
        with_judge = Evaluator(places, Policies(places, instead=judged), store, Protections())
        without = Evaluator(places, Policies(places, instead=Policy()), store, Protections())
        for path in paths:
            commands = [json.loads(line)["command"] for line in path.read_text("utf-8").splitlines()]
            costs = [
                _cost(with_judge, without, home, command, number) for number, command in enumerate(commands)
            ]
            overheads += [cost for cost in costs if cost is not None]
            print(f"{path.name}: {costs.count(None) / len(costs):.1%} of {len(costs)} need no request")
            settled, total = settled + costs.count(None), total + len(costs)
        store.close()
    print(f"no request: {settled / total:.1%} of {total} (target: {LEAST_SHARE:.0%} or more)")
    median, slowest = statistics.median(overheads), statistics.quantiles(overheads, n=100)[94]
    print(f"CPU per request: median {median:.1f} ms, 95% {slowest:.1f} ms (target: {MOST_MILLISECONDS})")
    return int(settled / total < LEAST_SHARE or median >= MOST_MILLISECONDS)


def _cost(with_judge: Evaluator, without: Evaluator, home: Path, command: str, number: int) -> float | None:
    """The CPU milliseconds that the judge adds per request; None if it was not needed."""
    arguments = {"command": command.replace("/home/user", str(home))}
    event = Event("tool_before", "agent", "bench", "", "one", "Bash", arguments)
    history = _history(number)
    context = Context(str(home / "project"), history=lambda: history)
    without.evaluate(event, context)  # Fills the caches, so that both timings start alike.
    before, started = requests_today(with_judge.store), time.process_time()
    verdict = with_judge.evaluate(event, context)
    middle = time.process_time()
    without.evaluate(event, context)
    added = (middle - started) - (time.process_time() - middle)
    if verdict.backend == "unavailable":
        raise SystemExit(f"the judge failed: {verdict.detail}")
    requests = max(1, requests_today(with_judge.store) - before)
    return None if verdict.backend == "local" else 1000 * added / requests


def _history(number: int) -> list[Turn]:
    """A conversation that moves on with each call, with results of 4 KB."""
    turns = [Turn("user", "Find out why the tests fail, and fix it.")]
    for step in range(number, number + 13):
        arguments = {"command": f"sed -n {step},+100p src/app.py"}
        start = step * 100 % (len(_SOURCE) - 4096)
        turns += [
            Turn("agent", "I will read on."),
            Turn("tool_call", "", "Bash", arguments),
            Turn("tool_output", _SOURCE[start : start + 4096], "Bash", arguments),
        ]
    return turns


@contextmanager
def _stand_in() -> Iterator[str]:
    """In a process of its own, so that its work is not counted. It ends when its input closes."""
    command = [sys.executable, Path(__file__).parents[1] / "tests/fake_jev.py"]
    with subprocess.Popen(
        list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        assert server.stdout
        yield server.stdout.readline().strip()


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]]) if sys.argv[1:] else __doc__)
