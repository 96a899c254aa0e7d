"""Lets `doctor` try a hook in enforce mode without changing the policy or the audit trail.

A call is a probe's only if its folder is named in Sentinel's state folder, where no agent may write.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from harnesses.call import Call
from sentinel_core.evaluation.assessment import Assessment
from sentinel_core.evaluation.evaluator import Evaluator
from sentinel_core.locations import Locations
from sentinel_core.policy.schema import Policy
from sentinel_core.policy.sources import Policies
from sentinel_core.store.database import Store

_PREFIX = "sentinel-probe-"


class Probe(Struct, frozen=True):
    folder: Path
    locations: Locations

    @property
    def record(self) -> Path:
        return self.locations.state / "probes" / self.folder.name

    def verdicts(self) -> list[dict[str, Any]]:
        """Each as `Verdict.to_dict` gives it, with the event's `harness`, `stage` and `tool_name`."""
        return [json.loads(line) for line in self.record.read_bytes().splitlines()]

    def assess(self, call: Call, real: Evaluator) -> Assessment:
        policies = Policies(self.locations, required=True, adjust=_local_and_enforced)
        assessment = Evaluator(self.locations, policies, Store(), real.protections).assess(
            call.event, call.context
        )
        about = {name: getattr(call.event, name) for name in ("harness", "stage", "tool_name")}
        with self.record.open("a") as record:
            record.write(json.dumps(assessment.verdict.to_dict() | about) + "\n")
        return assessment


def active(locations: Locations, cwd: str) -> Probe | None:
    if not os.path.basename(cwd).startswith(_PREFIX):
        return None
    probe = Probe(Path(cwd), locations)
    return probe if probe.record.exists() else None


@contextmanager
def probing(locations: Locations) -> Iterator[Probe]:
    import tempfile

    with tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as folder:
        probe = Probe(Path(folder).resolve(), locations)
        locations.make_state()
        probe.record.parent.mkdir(mode=0o700, exist_ok=True)
        probe.record.touch(0o600)
        try:
            yield probe
        finally:
            probe.record.unlink(missing_ok=True)


def _local_and_enforced(policy: Policy) -> Policy:
    return replace(policy, mode="enforce", judge=replace(policy.judge, backend="local"))
