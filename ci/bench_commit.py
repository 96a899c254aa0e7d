"""Measures the search of a commit at growing sizes: `python -m ci.bench_commit`. Git's time is included."""

import os
import tempfile
import tracemalloc
from pathlib import Path

from ci.scenarios import Session

_LINE = "def handler_{0}(request, token): return respond(request.body, status={0})\n"
_LINES_IN_A_FILE = 200
_RUNS = 5


def _cost(session: Session, command: str) -> tuple[float, float]:
    """Milliseconds of CPU time, and the evaluator's peak of new memory in MB."""
    call = {"tool": "Bash", "input": {"command": command}}
    if answer := session.propose(call):
        raise SystemExit(f"The commit was not searched whole: {answer}")
    started = sum(os.times()[:4])
    for _ in range(_RUNS):
        session.propose(call)
    milliseconds = (sum(os.times()[:4]) - started) * 1000 / _RUNS
    tracemalloc.start()
    session.propose(call)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return milliseconds, peak / 1e6


def main() -> None:
    for files in (1, 50, 500):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            session = Session(Path(folder))
            for number in range(files):
                text = "".join(_LINE.format(number * 1000 + line) for line in range(_LINES_IN_A_FILE))
                (session.project / f"src/new_{number}.py").write_text(text)
            session.run("git add -A")
            milliseconds, megabytes = _cost(session, "git commit -m work")
        print(f"{files * _LINES_IN_A_FILE:>7,} new lines {milliseconds:7.0f} ms {megabytes:6.1f} MB")


if __name__ == "__main__":
    main()
