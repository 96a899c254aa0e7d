"""Compares `sentinel undo` with a shadow git repository, as the hosts keep for their checkpoints.

    python -m ci.bench_undo [--files N] [--rounds N]

The shadow repository runs `add -A` and `write-tree` once for each step. Sentinel runs its two hooks, as whole
processes. They take turns in one run, with a model's pause of a second before each.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from ci.bench_setup import Bench, installed_sentinel, make_repository
from ci.scenarios import Session
from ci.undo_losses import BUILT, LOSSES, Loss, tree
from sentinel_core.policy.edit import set_values
from sentinel_core.policy.undo import UndoSettings
from sentinel_core.store.database import Store
from sentinel_core.unsaved import history
from sentinel_core.unsaved.keeper import keeper_of
from sentinel_core.unsaved.restoring import Restoration

_SHADOW = "git --git-dir=$HOME/.local/shadow --work-tree=$HOME/project"
_CHECKPOINT = f"{_SHADOW} add -A && {_SHADOW} write-tree"
_NEW_SHADOW = "git init -q --bare ~/.local/shadow"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    for name, contestant in (("sentinel undo", _with_sentinel), ("shadow repository", _with_shadow)):
        missed = [loss.name for loss in LOSSES if not _comes_back(loss, contestant)]
        print(f"{name}: {len(LOSSES) - len(missed)} of {len(LOSSES)} losses come back; not {missed}")
    with installed_sentinel() as bench:
        _time_steps(bench, options.files, options.rounds)


def _comes_back(loss: Loss, lose_and_restore: Callable[[Session, Loss], None]) -> bool:
    with tempfile.TemporaryDirectory(prefix="bench-") as folder:
        session = Session(Path(folder))
        set_values(session.locations.policy, {"mode": "shadow"})
        session.run(loss.setup)
        before = tree(session.home, BUILT)
        lose_and_restore(session, loss)
        return before.items() <= tree(session.home, BUILT).items()


def _with_sentinel(session: Session, loss: Loss) -> None:
    session.step({"tool": "Bash", "input": {"command": loss.command}, "run": loss.effect or loss.command})
    keeper, settings = keeper_of(session.locations), UndoSettings()
    for entry in history.entries(keeper, str(session.project), settings, time.monotonic() + 30):
        restoration = Restoration(keeper, entry, settings)
        restoration.carry_out(restoration.plan(), Store())


def _with_shadow(session: Session, loss: Loss) -> None:
    session.run(f"{_NEW_SHADOW} && {_CHECKPOINT}")
    session.run(loss.effect or loss.command)
    session.run(f"mkdir -p project && cd project && {_SHADOW} checkout-index -af", session.home)


def _time_steps(bench: Bench, files: int, rounds: int) -> None:
    large = Bench(bench.home, bench.home / "large", bench.programs, bench.environment)
    make_repository(large.project, files, bench.environment)
    checkpoint = ["sh", "-c", _CHECKPOINT.replace("/project", "/large")]
    _timed(large, ["sh", "-c", _NEW_SHADOW])
    print(f"{files:,} files; first shadow checkpoint: {_timed(large, checkpoint):,.0f} ms")
    print(f"first step, which waits for the first sweep: {_step(large, 'first'):,.0f} ms")
    time.sleep(10)
    times: dict[str, list[float]] = {
        "shadow repository": [],
        "a step's two hooks": [],
        "a read-only step": [],
    }
    for number in range(rounds):
        time.sleep(1)
        times["a step's two hooks"].append(_step(large, f"edit {number}"))
        time.sleep(1)
        times["shadow repository"].append(_timed(large, checkpoint))
        times["a read-only step"].append(_step(large, "", "ls"))
    with open(large.project / "disk.img", "wb") as image:
        image.truncate(30 * 10**9)
    times["with a 30 GB file"] = [_step(large, f"again {number}") for number in range(rounds)]
    shadow = statistics.median(times["shadow repository"])
    for name, samples in times.items():
        print(f"{name:22}{statistics.median(samples):8.1f} ms{statistics.median(samples) / shadow:7.2f} x")
    print(f"kept: {json.loads(large.sentinel('status', '--json'))['undo']['bytes_kept']:,} bytes")
    if len(large.sentinel("undo", "--json").splitlines()) < 2 * rounds:
        raise SystemExit("some steps were not recorded")


def _step(bench: Bench, edit: str, command: str = "./tool") -> float:
    elapsed = _timed(bench, bench.hook("PreToolUse"), bench.payload(command))
    if edit:
        (bench.project / "src/package_0/module_1.py").write_text(f"# {edit}\n")
    return elapsed + _timed(bench, bench.hook("PostToolUse"), bench.payload(command, ""))


def _timed(bench: Bench, command: list[str], payload: bytes = b"") -> float:
    started = time.perf_counter()
    subprocess.run(
        command, input=payload, capture_output=True, env=bench.environment, cwd=bench.project, check=True
    )
    return (time.perf_counter() - started) * 1000


if __name__ == "__main__":
    main()
