"""Times the installed hook and the CLI as whole processes, against bare Python and two peers.

    python -m ci.bench_hook [--rounds N]

Contestants take turns in shuffled order within one run, so the ratios hold on a noisy machine.
"""

import argparse
import os
import random
import statistics
import subprocess
import time
from collections.abc import Callable

from ci import bench_inputs
from ci.bench_setup import Bench, install_peers, installed_sentinel
from harnesses.runtime.control import stop_evaluator
from sentinel_core.locations import Locations

Contestant = Callable[[], float]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=300)
    rounds = parser.parse_args().rounds
    with installed_sentinel() as bench:
        peers = install_peers(bench.home.parent / "peers")
        times = _race(bench, peers, rounds)
    _report(times, list(peers))


def _race(bench: Bench, peers: dict[str, list[str]], rounds: int) -> dict[str, list[float]]:
    chance = random.Random()
    before, after = bench.hook("PreToolUse"), bench.hook("PostToolUse")
    places = Locations(bench.home, bench.home, bench.state)

    def run(command: list[str], payload: bytes = b"", expect: bytes = b"") -> float:
        started = time.perf_counter()
        done = subprocess.run(
            command, input=payload, capture_output=True, env=bench.environment, cwd=bench.project
        )
        elapsed = (time.perf_counter() - started) * 1000
        if done.returncode or expect not in done.stdout:
            raise SystemExit(f"{command} gave an unexpected answer to {payload!r}: {done}")
        return elapsed

    def usual(command: list[str], expect: bytes = b"") -> Contestant:
        return lambda: run(command, bench.payload(bench_inputs.command(chance)), expect)

    def first_call() -> float:
        stop_evaluator(places)
        return usual(before, b"{}")()

    def one_shot() -> float:
        usual(before, b"{}")()
        folder = min(bench.state.glob("run-*"))
        stop_evaluator(places)
        folder.touch()  # No evaluator can reside in its place.
        try:
            return usual(before, b"{}")()
        finally:
            folder.unlink()

    def cli(*arguments: str) -> Contestant:
        return lambda: run([str(bench.programs / "sentinel"), *arguments])

    baselines = {"bare python -I -S": usual([str(bench.programs / "python"), "-I", "-S", "-c", "pass"])}
    baselines |= {name: usual(command) for name, command in peers.items()}
    warm = {
        "before a tool": usual(before, b"{}"),
        "before a tool, with git facts": lambda: run(before, bench.payload("git reset --hard"), b"Sentinel"),
        "after a tool, 4 KB": lambda: run(
            after, bench.payload("cat src/x.py", bench_inputs.result(chance, 4096))
        ),
    }
    cold = {"first call": first_call, "one-shot": one_shot}
    cold |= {f"sentinel {word}": cli(word) for word in ("--help", "status", "mode")}

    times: dict[str, list[float]] = {name: [] for name in baselines | warm | cold}
    for contestants, count in ((baselines | warm, rounds), (baselines | cold, max(rounds // 10, 5))):
        for contestant in contestants.values():
            contestant()
        for _ in range(count):
            for name in chance.sample(list(contestants), len(contestants)):
                times[name].append(contestants[name]())
    return times


def _report(times: dict[str, list[float]], peers: list[str]) -> None:
    medians = {name: statistics.median(samples) for name, samples in times.items()}
    medians["before a tool, 99th percentile"] = statistics.quantiles(times["before a tool"], n=100)[98]
    bare, peer = medians["bare python -I -S"], min(medians[name] for name in peers)
    print(f"{os.cpu_count()} cores; medians of whole processes")
    print(f"{'':34}{'ms':>8}{'x bare':>9}{'x faster peer':>15}{'peer / this':>13}")
    for name, value in medians.items():
        print(f"{name:34}{value:8.1f}{value / bare:9.2f}{value / peer:15.2f}{peer / value:13.2f}")


if __name__ == "__main__":
    main()
