"""Measures `sentinel replay` on a generated history, and on ten times as much.

python -m ci.bench_replay [--actions N] [--result-bytes N] [--jobs N] [--per-transcript N] [--actions-only]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ci import bench_inputs
from ci.bench_setup import make_repository


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=5000, help="in the smaller history")
    parser.add_argument("--result-bytes", type=int, default=1000, help="the mean size of a tool's result")
    parser.add_argument("--per-transcript", type=int, default=500, help="actions in one transcript")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--actions-only", action="store_true")
    options = parser.parse_args()
    print("  actions      MB  wall s   CPU s  per wall s  per CPU s  peak MB")
    for actions in (options.actions, 10 * options.actions):
        with tempfile.TemporaryDirectory(prefix="bench-") as name:
            _measure(Path(name).resolve() / "home", actions, options)


def _measure(home: Path, actions: int, options: argparse.Namespace) -> None:
    environment = {"HOME": str(home), "PATH": os.defpath}
    make_repository(home / "project", 200, environment)
    folder = home / ".claude/projects/project"
    folder.mkdir(parents=True)
    chance = random.Random(actions)
    for start in range(0, actions, options.per_transcript):
        count = min(options.per_transcript, actions - start)
        with (folder / f"{start}.jsonl").open("w") as file:
            file.writelines(_lines(chance, home / "project", str(start), count, options.result_bytes))
    command = [str(Path(sys.executable).with_name("sentinel")), "replay", "--json", f"--jobs={options.jobs}"]
    command += ["--actions-only"] if options.actions_only else []
    started = time.perf_counter()
    with (home / "output").open("wb") as output:
        process = subprocess.Popen(command, env=environment, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
    wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    totals = {} if status else json.loads((home / "output").read_bytes().splitlines()[-1])
    if totals.get("actions") != actions or "assessment_failed" in totals["causes"]:
        sys.exit("the replay failed, or did not judge every action")
    size = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    rates = f"{actions / wall:11,.0f} {actions / cpu:10,.0f}"
    print(f"{actions:9,} {size:7,.0f} {wall:7.1f} {cpu:7.1f} {rates} {peak:8.0f}")


def _lines(
    chance: random.Random, project: Path, session: str, count: int, result_bytes: int
) -> Iterator[str]:
    """In Claude Code's format: each call with its result, and a prompt and a reply for every twenty."""

    def line(role: str, content: object) -> str:
        row = {"type": role, "sessionId": session, "cwd": str(project), "timestamp": "2026-12-01T10:00:00Z"}
        return json.dumps(row | {"message": {"role": role, "content": content}}) + "\n"

    for index in range(count):
        if index % 20 == 0:
            yield line("assistant", [{"type": "text", "text": bench_inputs.result(chance, 400)}])
            yield line("user", f"Now fix the test that fails in module {index}.")
        name, arguments = _call(chance, project)
        yield line("assistant", [{"type": "tool_use", "id": str(index), "name": name, "input": arguments}])
        result = bench_inputs.result(chance, int(chance.expovariate(1) * result_bytes))
        yield line("user", [{"type": "tool_result", "tool_use_id": str(index), "content": result}])


def _call(chance: random.Random, project: Path) -> tuple[str, dict[str, Any]]:
    number = chance.randrange(200)
    path = str(project / f"src/package_{number // 50}/module_{number}.py")
    match chance.choices(("Bash", "Read", "Edit", "risky"), (54, 30, 15, 1))[0]:
        case "Bash":
            return "Bash", {"command": bench_inputs.command(chance)}
        case "Read":
            return "Read", {"file_path": path}
        case "Edit":
            return "Edit", {
                "file_path": path,
                "old_string": "VALUE",
                "new_string": bench_inputs.result(chance, 200),
            }
    return "Bash", {"command": chance.choice((f"rm {path}", "git reset --hard", "git clean -fd"))}


if __name__ == "__main__":
    main()
