"""Measures what masking adds to a 4 KB result: `python -m ci.bench_masking`.

It times learning and masking inside the evaluator, in a project whose `.env` holds 20 secrets. Exits 1 if a
median misses the target.
"""

import hashlib
import statistics
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

from ci.scenarios import Session
from sentinel_core.checks.case import Case
from sentinel_core.checks.secrets import masking
from sentinel_core.checks.secrets.known import learn_known
from sentinel_core.event import Context, Event
from sentinel_core.policy.schema import Policy
from sentinel_core.protections import Protections
from sentinel_core.store.database import Store

MOST_MILLISECONDS = 0.5
_SIZE = 4096
_RUNS = 200


def main() -> int:
    secrets = [hashlib.sha1(bytes([number])).hexdigest() for number in range(20)]
    source = "".join(
        path.read_text("utf-8") for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    )
    texts = [source[start : start + _SIZE] for start in range(0, _RUNS * _SIZE * 4, _SIZE * 4)]
    with tempfile.TemporaryDirectory() as folder:
        session = Session(Path(folder))
        lines = (f"SERVICE{number}_KEY={secret}\n" for number, secret in enumerate(secrets))
        (session.project / ".env").write_text("".join(lines))
        store = Store(session.locations.database)
        medians = {
            label: statistics.median(_milliseconds(session, store, text + added) for text in texts)
            for label, added in (("no secret", ""), ("one secret", secrets[3]))
        }
    for label, median in medians.items():
        print(f"{label}: median {median:.2f} ms of CPU (target: {MOST_MILLISECONDS})")
    return int(max(medians.values()) > MOST_MILLISECONDS)


def _milliseconds(session: Session, store: Store, text: str) -> float:
    event = Event("tool_after", "external", "bench", "", "one", "Bash", {"command": "./server"}, text)
    context = Context(str(session.project), masks="always")
    case = Case(event, context, Policy(mode="enforce"), store, session.locations, Protections())
    assert not case.analysis.reads  # Other checks need the analysis too, so it is not counted.
    started = time.process_time()
    case.findings.extend(masking.in_result(case, learn_known(case), []))
    elapsed = time.process_time() - started
    with store.transaction() as connection:
        case.conversation.save(connection)
    return 1000 * elapsed


if __name__ == "__main__":
    sys.exit(main())
