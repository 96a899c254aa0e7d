"""The hook's own evaluator, on a disk that stands still and a store that lives in memory."""

import time
from collections.abc import Iterable
from contextvars import copy_context
from copy import copy
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from sentinel_core.actions.analysis import SHARED_GIT_FACTS, Analysis
from sentinel_core.actions.workspace.facts import GitFacts, Workspace
from sentinel_core.checks.case import Case
from sentinel_core.evaluation import checking, pairing
from sentinel_core.evaluation.assessment import Assessment
from sentinel_core.evaluation.conclusion import conclude
from sentinel_core.evaluation.evaluator import Evaluator
from sentinel_core.event import Context, Event
from sentinel_core.locations import Locations
from sentinel_core.operations import Operation, OtherTool
from sentinel_core.policy.layers import Resolved
from sentinel_core.policy.schema import Policy
from sentinel_core.policy.sources import Policies
from sentinel_core.protections import Protections
from sentinel_core.store.database import Store
from sentinel_core.store.proposals import Proposal
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Decision, Verdict

_ANALYSIS_OVERHEAD = 1000
_LARGEST_KEPT_CALL = 100_000
_MOST_KEPT_CHARS = 4_000_000

_Key = tuple[Operation | str, str]


class StillDisk:
    """While nothing changes, one analysis serves a call, its result and its repeats."""

    def __init__(self) -> None:
        self._git = GitFacts()
        self._analyses: dict[_Key, Analysis] = {}
        self._kept_chars = 0
        self.context = copy_context()
        self.context.run(SHARED_GIT_FACTS.set, self._git)

    def lend(self, case: Case) -> None:
        if (key := _key(case)) and (known := self._analyses.get(key) or self._analysed(key, case)):
            # The deadline is each case's own, a check may excuse effects, and the workspace takes notes.
            trace = copy(known.trace)
            trace.deadline, trace.effects = case.deadline, dict(trace.effects)
            workspace = Workspace(known.workspace.cwd, known.workspace.home, self._git, case.deadline)
            case.analysis = Analysis(trace, workspace)

    def _analysed(self, key: _Key, case: Case) -> Analysis | None:
        size = sum(map(len, strings_in(case.event.tool_input)))
        if size > _LARGEST_KEPT_CALL:
            return None
        try:
            analysis = case.analysis
        except Exception:  # The checks will meet it too, and report it.
            return None
        if time.monotonic() > case.deadline:
            return None  # It was cut short, and the next try may be in time.
        self._kept_chars += _ANALYSIS_OVERHEAD + size
        if self._kept_chars > _MOST_KEPT_CHARS:
            self._analyses.clear()
            self._kept_chars = 0
        self._analyses[key] = analysis
        return analysis


class ReplayEvaluator(Evaluator):
    """For one thread."""

    def __init__(
        self, locations: Locations, policy: Policy, protections: Protections, disk: StillDisk
    ) -> None:
        super().__init__(locations, _StillPolicies(locations, policy), Store(), protections)
        self._disk = disk

    def replay(self, event: Event, context: Context) -> tuple[Case, Assessment]:
        return self._disk.context.run(self._replay, event, context)

    def forget(self) -> None:
        """A store in memory is empty when it is opened again."""
        self.store.close()

    def _replay(self, event: Event, context: Context) -> tuple[Case, Assessment]:
        started = time.perf_counter()
        case = self._open_case(event, context)
        self._disk.lend(case)
        checking.examine(case)
        if case.findings or case.masks or not event.tool_name:
            assessment = conclude(case, started, self._spool, recording=True)
        else:
            assessment = _passed(case)
        return case, assessment


def _passed(case: Case) -> Assessment:
    """Most calls and results. Only what they teach is kept, since nobody would read their audit rows."""
    verdict = Verdict(id=case.id, decision=Decision.DEFER, enforced=True)
    pairing.follow_verdict(case, verdict)
    if case.conversation.has_news or case.carried or case.proposal:
        with case.store.transaction() as connection:
            case.conversation.save(connection)
            pairing.settle(connection, case)
            if case.event.stage == "tool_before":
                pairing.propose(connection, case, Proposal(case.id, asked=False, carried=case.carried))
    return Assessment(verdict)


class _StillPolicies(Policies):
    def __init__(self, locations: Locations, policy: Policy) -> None:
        super().__init__(locations, instead=policy, adjust=_for_replay)
        self._resolved = lru_cache(maxsize=256)(super().resolve)

    def resolve(self, cwd: str = "", earlier: Iterable[Path] = ()) -> Resolved:
        return self._resolved(cwd)


def analysis_made(case: Case) -> Analysis | None:
    """None if the call was too large to analyse, or the analysis failed."""
    return vars(case).get("analysis")


def _key(case: Case) -> _Key | None:
    if not case.event.tool_name or case.exported:
        return None
    if isinstance(case.operation, OtherTool):  # Its arguments have no hash.
        return repr(case.operation), case.context.cwd
    return case.operation, case.context.cwd


def _for_replay(policy: Policy) -> Policy:
    judge, pinning = replace(policy.judge, backend="local"), replace(policy.pinning, enabled=False)
    return replace(policy, mode="enforce", judge=judge, pinning=pinning)
