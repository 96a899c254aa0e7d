"""Shows how time and memory grow with the input, and the resident evaluator's memory over many events.

    python -m ci.bench_scale [--events N]

Linux only. Each size is judged by a fresh process, after a small input has paid for the imports.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from ci import bench_inputs
from ci.bench_setup import Bench, installed_sentinel, make_repository
from harnesses.runtime import client

_CHANCE = random.Random()
# Its arguments are the state folder, the policy, the home, and files that hold messages.
_MEASURE = """
import resource, sys, time
from functools import partial
from pathlib import Path
from harnesses.runtime.handler import Handler, read_message
from sentinel_core.locations import Locations
state, policy, home, *paths = map(Path, sys.argv[1:])
handler = Handler(Locations(home, policy, state))
for path in paths:
    started = time.perf_counter()
    answer = handler.answer(read_message(path.open("rb")))
own_peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(time.perf_counter() - started, own_peak, b"too large" in answer or b"leak.unchecked" in answer)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=100_000)
    events = parser.parse_args().events
    with installed_sentinel() as bench:
        print(f"{'':30}{'size':>10}{'ms':>9}{'peak MB':>9}{'x time':>8}{'x memory':>10}")
        for name, (size, make) in _inputs(bench).items():
            _compare(name, size, _judging(bench, make))
        _compare("lost files, sentinel undo ID", 200, partial(_undoing, bench))
        for command in ("report", "log"):
            _compare(f"audit rows, sentinel {command}", 20_000, partial(_over_rows, bench, command))
        _resident_memory(bench, events)


def _inputs(bench: Bench) -> dict[str, tuple[int, Callable[[int], bytes]]]:
    def repository(files: int) -> bytes:
        larger = replace(bench, project=bench.home / f"repository-{files}")
        make_repository(larger.project, files, bench.environment)
        return larger.payload("rm -rf src")

    def push(files: int) -> bytes:
        larger = replace(bench, project=bench.home / f"unpushed-{files}")
        make_repository(larger.project, files, bench.environment)
        remote = ["git", "remote", "add", "origin", "https://git.example.invalid/shop.git"]
        subprocess.run(remote, cwd=larger.project, env=bench.environment, check=True)
        return larger.payload("git push origin HEAD")

    def commands(count: int) -> bytes:
        return bench.payload("\n".join(f"({bench_inputs.command(_CHANCE)}\n)" for _ in range(count)))

    def heredoc(size: int) -> bytes:
        # The euro sign keeps both sizes off the fast path for ASCII.
        return bench.payload(f"cat > new.txt <<'END_OF_IT'\n€{bench_inputs.result(_CHANCE, size)}\nEND_OF_IT")

    return {
        "commands in one call": (100, commands),
        "heredoc, bytes": (500_000, heredoc),
        "result, bytes": (100_000, lambda size: bench.payload("cat x", bench_inputs.result(_CHANCE, size))),
        "large result, bytes": (
            1_000_000,
            lambda size: bench.payload("cat x", bench_inputs.result(_CHANCE, size)),
        ),
        "files in the repository": (10_000, repository),
        "files in a push": (500, push),
    }


def _message(bench: Bench, payload: bytes) -> bytes:
    header = [b"claude", json.loads(payload)["hook_event_name"].encode(), bytes(bench.project)]
    return client.frame(header, payload)


def _judging(bench: Bench, make: Callable[[int], bytes]) -> Callable[[int], tuple[float, float]]:
    places = [str(bench.state), bench.sentinel("config", "path").strip(), str(bench.home)]
    small, large = bench.home / "small", bench.home / "large"
    small.write_bytes(_message(bench, make(30)))

    def measure(size: int) -> tuple[float, float]:
        large.write_bytes(_message(bench, make(size)))
        command = [str(bench.programs / "python"), "-I", "-c", _MEASURE, *places, str(small), str(large)]
        seconds, kilobytes, refused = subprocess.check_output(command, env=bench.environment).split()
        if refused == b"True":
            raise SystemExit(f"an input of size {size} was refused, so its time says nothing")
        return float(seconds), int(kilobytes) / 1024

    return measure


def _undoing(bench: Bench, files: int) -> tuple[float, float]:
    folder = bench.project / f"drafts-{files}"
    folder.mkdir()
    for number in range(files):
        (folder / f"{number}.txt").write_text(bench_inputs.result(_CHANCE, 4096))
    _hook(bench, bench.payload("./tool"))
    shutil.rmtree(folder)
    _hook(bench, bench.payload("./tool", ""))
    latest = json.loads(bench.sentinel("undo", "--json").splitlines()[0])
    cost = _whole_process(bench, "undo", latest["id"], "--yes")
    if len(list(folder.iterdir())) != files:
        raise SystemExit(f"undo did not bring back all {files} files")
    shutil.rmtree(folder)  # Or every later commit would have to search them.
    return cost


def _hook(bench: Bench, payload: bytes) -> None:
    command = bench.hook(json.loads(payload)["hook_event_name"])
    subprocess.run(command, input=payload, env=bench.environment, capture_output=True, check=True)


def _over_rows(bench: Bench, command: str, rows: int) -> tuple[float, float]:
    from sentinel_core.store.audit import Record, insert
    from sentinel_core.store.database import Store

    store = Store(bench.state / "events.sqlite3")
    samples = [Record.from_row(row) for row in store.query("SELECT * FROM events LIMIT 50")]
    with store.transaction() as connection:
        connection.execute("DELETE FROM events")
        for number in range(rows):
            insert(connection, replace(samples[number % len(samples)], id=os.urandom(16).hex()))
    store.close()
    return _whole_process(bench, command)


def _whole_process(bench: Bench, *words: str) -> tuple[float, float]:
    started = time.perf_counter()
    # GNU time, because a child's own peak would count this process's memory at the fork.
    command = ["/usr/bin/time", "-f", "%M", str(bench.programs / "sentinel"), *words]
    done = subprocess.run(command, env=bench.environment, cwd=bench.project, capture_output=True, check=True)
    return time.perf_counter() - started, int(done.stderr.split()[-1]) / 1024


def _compare(name: str, size: int, measure: Callable[[int], tuple[float, float]]) -> None:
    (seconds, memory), (more_seconds, more_memory) = measure(size), measure(size * 10)
    print(f"{name:30}{size:10,}{seconds * 1000:9.1f}{memory:9.0f}")
    growth = f"{more_seconds / seconds:8.1f}{more_memory / memory:10.1f}"
    print(f"{'':30}{size * 10:10,}{more_seconds * 1000:9.1f}{more_memory:9.0f}{growth}", flush=True)


def _resident_memory(bench: Bench, events: int) -> None:
    _hook(bench, bench.payload("ls"))
    status = Path(f"/proc/{bench.evaluator_pid()}/status")
    os.chdir(bench.state)
    folder = min(path.name for path in bench.state.glob("run-*"))  # Lanes have longer names.
    for number in range(1, events + 1):
        output = bench_inputs.result(_CHANCE, 4096) if number % 2 else None
        payload = bench.payload(bench_inputs.command(_CHANCE), output, session=f"session-{number // 200}")
        if not client.exchange(folder, _message(bench, payload)):
            raise SystemExit(f"no answer to event {number}")
        if number % (events // 10) == 0:
            resident = next(line for line in status.read_text().splitlines() if line.startswith("VmRSS"))
            print(
                f"resident evaluator after {number:7,} events: {int(resident.split()[1]) / 1024:.1f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
