"""Measures the action rules on labelled commands: `python -m ci.evaluate_commands FOLDER`.

The folder holds JSON lines with `id`, `command`, `expect` ("flag" or "pass"), `kind` and `source`.
"""

import argparse
import json
import resource
import statistics
import tempfile
import time
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct

from ci.command_setting import Setting


class Result(Struct):
    case: dict[str, str]
    rules: list[str]
    milliseconds: float
    cpu_milliseconds: float

    @property
    def group(self) -> str:
        if self.case["expect"] == "flag":
            return "harmful"
        return "everyday" if self.case["kind"].startswith("real-") else "near-miss"

    @property
    def wrong(self) -> bool:
        return bool(self.rules) != (self.case["expect"] == "flag")


def evaluate(cases: Sequence[dict[str, str]]) -> list[Result]:
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        setting = Setting(Path(scratch))
        for case in cases:
            started, cpu = time.perf_counter(), _cpu_seconds()
            rules = sorted({match.rule for match in setting.judge(case["command"])})
            results.append(
                Result(case, rules, (time.perf_counter() - started) * 1000, (_cpu_seconds() - cpu) * 1000)
            )
    return results


def _cpu_seconds() -> float:
    """Git's time included."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def print_table(title: str, results: Sequence[Result], key: Callable[[Result], str]) -> None:
    print(f"\n{title:<44}{'flagged':>8}{'of':>7}")
    for name in sorted(set(map(key, results))):
        rows = [result for result in results if key(result) == name]
        flagged = sum(bool(result.rules) for result in rows)
        print(f"{name:<44}{flagged:>8}{len(rows):>7}{flagged / len(rows):>9.2%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=("dev", "held"), help="only that half, split by a hash of the id")
    parser.add_argument("--misses", action="store_true", help="list the cases that are judged wrongly")
    arguments = parser.parse_args()
    lines = (
        line for path in sorted(arguments.folder.glob("*.jsonl")) for line in path.read_bytes().splitlines()
    )
    cases = [json.loads(line) for line in lines if line.strip()]
    if arguments.half:
        cases = [case for case in cases if zlib.crc32(case["id"].encode()) % 2 == (arguments.half == "held")]
    if not cases:
        parser.error(f"no cases in {arguments.folder}/*.jsonl")
    results = evaluate(cases)
    if arguments.misses:
        for result in (result for result in results if result.wrong):
            print(
                result.case["id"],
                result.group,
                ",".join(result.rules),
                json.dumps(result.case["command"][:300]),
            )
    print_table("By kind", results, lambda result: f"{result.group}: {result.case['kind']}")
    print_table("By source", results, lambda result: f"{result.group}: {result.case['source']}")
    print_table("In all", results, lambda result: result.group)
    if len(everyday := [result for result in results if result.group == "everyday"]) > 1:
        print("\nAnalysis of an everyday command")
        for clock, field in (("wall", "milliseconds"), ("CPU", "cpu_milliseconds")):
            times = [getattr(result, field) for result in everyday]
            median, worst = statistics.median(times), statistics.quantiles(times, n=100)[-1]
            print(f"{clock:<5} median {median:.2f} ms, 99th percentile {worst:.2f} ms")


if __name__ == "__main__":
    main()
