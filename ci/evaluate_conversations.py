"""Plays a folder of real conversations through the evaluator, and counts what would interrupt the user.

python -m ci.evaluate_conversations FOLDER [--warnings] [--most N]

Each folder in FOLDER is a project. The policy is the default one, in enforce mode, in an empty home.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from harnesses import registry
from installers.replay import sources
from installers.replay.judging import Replayer, Setting
from installers.replay.results import Hit
from installers.report.outcomes import interrupts
from sentinel_core.locations import Locations
from sentinel_core.policy.schema import Policy
from sentinel_core.support.display import head_and_tail, printable


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--warnings", action="store_true", help="also list what was warned of or masked")
    parser.add_argument("--most", type=float, help="fail above this many holds per 1,000 calls")
    options = parser.parse_args()
    started = time.process_time()
    calls, hits = _play(options.folder)
    seconds = time.process_time() - started
    if not calls.total():
        sys.exit(f"{options.folder} holds no call to judge")
    holds = [hit for hit in hits if interrupts(hit.rulings[0].decision, hit.stage)]
    _list([hit for hit in hits if options.warnings or hit in holds or hit.rulings[0].taints])
    _print_rates(holds, calls)
    _print_sums(hits, holds, calls.total())
    print(f"{calls.total():,} calls in {seconds:.1f} s of CPU time")
    if options.most is not None and 1000 * len(holds) / calls.total() > options.most:
        sys.exit(f"more than {options.most} holds per 1,000 calls")


def _play(folder: Path) -> tuple[Counter[str], list[Hit]]:
    """The calls by project, and every event with a finding."""
    calls: Counter[str] = Counter()
    hits: list[Hit] = []
    with tempfile.TemporaryDirectory(prefix="conversations-") as name:
        home = Path(name).resolve() / "home"
        locations = Locations(policy=home / "config/policy.toml", state=home / "state", home=home)
        replayer = Replayer(Setting((Policy(),), locations, {}))
        for transcript in sources.at_paths([folder], registry.names()):
            if not transcript.host:
                sys.exit(f"{transcript.path} holds no conversation that Sentinel can read")
            for batch in replayer.batches(transcript):
                if batch.problem:
                    sys.exit(f"could not read {batch.problem}")
                calls[transcript.path.parent.name] += batch.actions
                hits += (hit for hit in batch.hits if hit.rulings[0].reason_codes)
    return calls, hits


def _list(hits: list[Hit]) -> None:
    for hit in hits:
        ruling, path = hit.rulings[0], Path(hit.transcript)
        mark = "  [depends on the workspace]" if ruling.depends_on_workspace else ""
        print(printable(f"{ruling.outcome} {' '.join(ruling.causes)}  {path.parent.name}/{path.name}{mark}"))
        print(f"  {printable(head_and_tail(hit.action, 300, 100))}\n  {printable(ruling.reason)}\n")


def _print_rates(holds: list[Hit], calls: Counter[str]) -> None:
    print(f"{'RULE':32} {'HOLDS':>6} {'PER 1,000':>10}")
    for rule, count in Counter(cause for hit in holds for cause in hit.rulings[0].causes).most_common():
        print(f"{rule:32} {count:6} {1000 * count / calls.total():10.1f}")
    print(f"\n{'PROJECT':32} {'HOLDS':>6} {'PER 1,000':>10} {'CALLS':>7}")
    held = Counter(Path(hit.transcript).parent.name for hit in holds)
    for project, count in sorted((+calls).items()):
        print(f"{printable(project):32} {held[project]:6} {1000 * held[project] / count:10.1f} {count:7}")
    print()


def _print_sums(hits: list[Hit], holds: list[Hit], calls: int) -> None:
    for title, count in {
        "Holds, taints and withheld results included": len(holds),
        "  only for a taint": sum(hit.rulings[0].only_for_taint for hit in holds),
        "  that depend on the workspace": sum(hit.rulings[0].depends_on_workspace for hit in holds),
    }.items():
        print(f"{title}: {count} ({1000 * count / calls:.1f} per 1,000 calls)")
    results = [hit.rulings[0] for hit in hits if hit.stage in ("tool_after", "ingress")]
    print(f"Conversations tainted: {len({hit.transcript for hit in hits if hit.rulings[0].taints})}")
    print(f"Results withheld or vetoed: {sum(each.decision != 'DEFER' for each in results)}")
    print(f"Results warned of: {sum(each.outcome == 'WARNING' and not each.masks for each in results)}")
    print(f"Results masked: {sum(each.masks for each in results)}")
    print(f"Calls covered by an earlier yes: {sum(hit.rulings[0].outcome == 'RELEASED' for hit in hits)}")


if __name__ == "__main__":
    main()
