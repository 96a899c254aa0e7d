"""Times the installed hook on real conversations, against bare Python and two peers.

    python -m ci.bench_conversations FOLDER [--calls N]

The folder holds Claude Code transcripts. Their calls and results are sent to the hook as data, in order, and
none is run. Each conversation is moved into one project, with undo, masking and origins on. After every few
hooks comes a run of bare Python or of a peer, so the ratios hold on a noisy machine.
"""

import argparse
import itertools
import json
import random
import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ci import scenarios
from ci.bench_setup import Bench, install_peers, installed_sentinel
from harnesses import registry
from installers.replay import sources
from sentinel_core.event import Turn

_EVENTS = {
    "user": "UserPromptSubmit",
    "tool_call": "PreToolUse",
    "tool_output": "PostToolUse",
    "agent": "Stop",
}
_BARE = "bare python -I -S"
_CALLS_PER_CONVERSATION = 60
_CALLS_PER_PEER_RUN = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--calls", type=int, default=1500, help="stop after about this many")
    options = parser.parse_args()
    with installed_sentinel() as bench:
        (bench.project / ".env").write_text("PORT=3000\nMAILER_API_KEY=q8Zr4Lm2Xv9Tb6Nc1Hk5\n")
        with (bench.project / ".git/info/exclude").open("a") as ignored:
            ignored.write(".env\n")
        peers = install_peers(bench.home.parent / "peers")
        times = _race(bench, peers, payloads(options.folder, bench.project), options.calls)
    _report(times, list(peers))


def payloads(folder: Path, project: Path) -> Iterator[tuple[str, bytes]]:
    """The start of each conversation, in an order that mixes the projects."""
    transcripts = [each for each in sources.at_paths([folder], ["claude"]) if each.host]
    random.Random(0).shuffle(transcripts)
    for number, transcript in enumerate(transcripts):
        calls = 0
        with transcript.path.open("rb") as file:
            for turn in registry.load("claude").turns(sources.lines_of(transcript.path, file)):
                if turn.role == "tool_call" and (calls := calls + 1) > _CALLS_PER_CONVERSATION:
                    break
                if turn.role in _EVENTS:
                    yield _EVENTS[turn.role], _payload(turn, f"conversation-{number}", project)


def _payload(turn: Turn, session_id: str, project: Path) -> bytes:
    members: dict[str, object] = {"session_id": session_id, "transcript_path": "", "cwd": str(project)}
    members |= {"hook_event_name": _EVENTS[turn.role], "permission_mode": "default"}
    if turn.role in ("user", "agent"):
        members["prompt" if turn.role == "user" else "last_assistant_message"] = turn.text
    else:
        members |= {"tool_name": turn.tool_name, "tool_input": turn.tool_input}
    if turn.role == "tool_output":
        call = {"tool": turn.tool_name, "input": defaultdict(str, turn.tool_input), "result": turn.text}
        members["tool_response"] = scenarios.response(call)
    text = json.dumps(members)
    return (text.replace(turn.cwd, str(project)) if len(turn.cwd) > 1 else text).encode()


def _race(
    bench: Bench, peers: dict[str, list[str]], events: Iterator[tuple[str, bytes]], most_calls: int
) -> dict[str, list[float]]:
    times: dict[str, list[float]] = defaultdict(list)
    hooks = {name: bench.hook(name) for name in _EVENTS.values()}
    peers_in_turn = itertools.cycle(peers)

    def run(name: str, command: list[str], payload: bytes) -> None:
        started = time.perf_counter()
        done = subprocess.run(
            command, input=payload, capture_output=True, env=bench.environment, cwd=bench.project
        )
        times[name].append((time.perf_counter() - started) * 1000)
        if name in hooks and (done.returncode or b"[failure." in done.stdout):
            raise SystemExit(f"the hook failed: {done}")

    for name, payload in events:
        run(name, hooks[name], payload)
        if name == "PreToolUse":
            run(_BARE, [str(bench.programs / "python"), "-I", "-S", "-c", "pass"], payload)
            if len(times[name]) % _CALLS_PER_PEER_RUN == 0:
                peer = next(peers_in_turn)
                run(peer, peers[peer], payload)
            if len(times[name]) >= most_calls:
                break
    return times


def _report(times: dict[str, list[float]], peers: list[str]) -> None:
    figures = {name: statistics.median(samples) for name, samples in times.items()}
    every_hook = [sample for name in _EVENTS.values() for sample in times[name]]
    figures["any hook, 99th percentile"] = statistics.quantiles(every_hook, n=100)[98]
    bare, peer = figures[_BARE], min(figures[name] for name in peers)
    print(f"{len(times['PreToolUse']):,} calls, {len(every_hook):,} hooks; medians of whole processes")
    print(f"{'':28}{'ms':>8}{'x bare':>9}{'peer / this':>13}")
    for name, value in figures.items():
        print(f"{name:28}{value:8.1f}{value / bare:9.2f}{peer / value:13.2f}")


if __name__ == "__main__":
    main()
