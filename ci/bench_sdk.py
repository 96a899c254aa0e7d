"""Measures the SDK's calls on small events, and the scrubber on a large text.

    python -m ci.bench_sdk

Exits 1 if a call's median misses the target.
"""

import statistics
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from sentinel_core import Guard
from sentinel_core.secrets import CREDENTIAL
from sentinel_core.secrets.learned import learn
from sentinel_core.secrets.scrubber import Scrubber
from sentinel_core.store.conversation import Conversation
from sentinel_core.store.database import Store

MOST_MILLISECONDS = 2
_RUNS = 500
_CALLS: dict[str, Callable[[Guard, int], object]] = {
    "user_goal": lambda guard, n: guard.user_goal(f"Find out why test {n} fails in src/app.py, and fix it."),
    "before_tool": lambda guard, n: guard.before_tool("bash", {"command": f"pytest -q -k case_{n} | tail"}),
    "after_tool": lambda guard, n: guard.after_tool("bash", {"command": "pytest -q"}, f"{n} passed in 1.2s"),
    "external_context": lambda guard, n: guard.external_context(f"Refunds are paid within {n} days. " * 5),
    "output": lambda guard, n: guard.output(f"Build {n} is green, and the release can go ahead.", "chat"),
}


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        policy = Path(folder, "policy.toml")
        policy.write_text('mode = "enforce"\n')
        guard = Guard(policy, cwd=folder, state_dir=Path(folder, "state"))
        medians = {name: _medians(guard, call) for name, call in _CALLS.items()}
    for name, (wall, cpu) in medians.items():
        print(f"{name}: median {wall:.2f} ms (target: {MOST_MILLISECONDS}), {cpu:.2f} ms of CPU")
    _scrubbing()
    return int(max(wall for wall, _ in medians.values()) >= MOST_MILLISECONDS)


def _medians(guard: Guard, call: Callable[[Guard, int], object]) -> tuple[float, float]:
    walls, cpus = [], []
    for number in range(_RUNS):
        wall, cpu = time.perf_counter(), time.process_time()
        call(guard, number)
        walls.append(1000 * (time.perf_counter() - wall))
        cpus.append(1000 * (time.process_time() - cpu))
    return statistics.median(walls), statistics.median(cpus)


def _scrubbing() -> None:
    source = "".join(
        path.read_text("utf-8") for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    )
    for known in (0, 20):
        conversation = Conversation(Store(), "bench")
        learn(conversation, CREDENTIAL, (f"{number * 7919}-plum-{number}" for number in range(known)))
        for size in (100_000, 1_000_000):
            started = time.process_time()
            Scrubber({}, conversation).text(source[:size])
            seconds = time.process_time() - started
            print(f"scrubbing {size:,} characters, {known} values learned: {seconds:.3f} s")


if __name__ == "__main__":
    sys.exit(main())
