"""Times the Windows launcher against a bare Python started through cmd.

    ci/wine.sh -m ci.wine_bench [ROUNDS]

It installs into the user's profile, so it runs only in the one that `ci/wine.sh` throws away.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

from harnesses.runtime.control import stop_evaluator
from sentinel_core.locations import Locations


def main() -> None:
    if os.environ.get("USERNAME") != "tester" or "WINEPREFIX" not in os.environ:
        raise SystemExit("run this with ci/wine.sh")
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 40
    for arguments in (["install", "claude"], ["mode", "enforce"]):
        subprocess.run(["sentinel", *arguments], input=b"", capture_output=True, check=True)
    places = Locations.for_user()
    bare = places.home / "bare.cmd"
    bare.write_text(f'@"{Path(sys.base_prefix, "python.exe")}" -I -S -c pass\n')
    times: dict[Path, list[float]] = {bare: [], places.launcher: []}
    _seconds(places.launcher, b"{}")
    for _ in range(rounds):
        for script in random.sample(list(times), len(times)):
            times[script].append(_seconds(script, b"" if script == bare else b"{}"))
    stop_evaluator(places)
    for script, samples in times.items():
        median = statistics.median(samples)
        print(f"{script.name:20}{median * 1000:8.1f} ms{median / statistics.median(times[bare]):7.2f} x bare")


def _seconds(script: Path, expected: bytes) -> float:
    call = {"tool_name": "Bash", "tool_input": {"command": f"echo {random.random()}"}}
    payload = {
        "session_id": "s",
        "transcript_path": "",
        "cwd": str(Path.home()),
        "hook_event_name": "PreToolUse",
    }
    started = time.perf_counter()
    done = subprocess.run(
        [script, "claude", "PreToolUse"], input=json.dumps(payload | call).encode(), capture_output=True
    )
    if done.returncode or done.stdout.strip() != expected:
        raise SystemExit(f"an unexpected answer: {done}")
    return time.perf_counter() - started


if __name__ == "__main__":
    main()
