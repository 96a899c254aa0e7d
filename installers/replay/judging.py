"""Puts one transcript's turns through the checks that the hook runs."""

from collections.abc import Iterator
from contextvars import copy_context
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from harnesses import installed, registry
from installers.replay.results import Batch, Hit, Ruling
from installers.replay.sources import Transcript, lines_of
from sentinel_core.actions.analysis import SHARED_GIT_FACTS, Analysis
from sentinel_core.actions.workspace.facts import GitFacts, Workspace
from sentinel_core.checks import failures
from sentinel_core.checks.case import Case
from sentinel_core.evaluation import rows, wording
from sentinel_core.evaluation.assessment import assess
from sentinel_core.evaluation.checking import after_verdict, examine
from sentinel_core.event import MAX_NAME_LENGTH, Context, Event, Source, Stage, Turn
from sentinel_core.locations import Locations
from sentinel_core.operations import Operation, OtherTool
from sentinel_core.policy.schema import Policy
from sentinel_core.policy.sources import Policies
from sentinel_core.store.conversation import Conversation
from sentinel_core.store.database import Store
from sentinel_core.store.taint import Taint
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Decision, Finding, Verdict

_BATCH_TURNS = 500
_ANALYSIS_OVERHEAD = 1000
_MOST_KEPT_CHARS = 4_000_000
_LATEST_TIME = 2**33
# No hook sees the other roles.
_EVENTS: dict[str, tuple[Stage, Source]] = {
    "user": ("ingress", "user"),
    "external": ("ingress", "external"),
    "tool_call": ("tool_before", "agent"),
    "tool_output": ("tool_after", "external"),
    "agent": ("reply", "agent"),
}
_PASSED = Ruling()


class Setting(Struct, frozen=True):
    policies: tuple[Policy, ...]
    locations: Locations
    environment: dict[str, str]
    since: float = 0.0


class Replayer:
    """Conversation state lives in memory, for the length of one transcript."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._protections = installed.protections(setting.locations, setting.environment)
        self._store = Store()
        self._policies = [
            Policies(setting.locations, instead=each, adjust=_for_replay) for each in setting.policies
        ]
        self._policies_in = lru_cache(maxsize=256)(self._tightened)
        self._analyses: dict[tuple[Operation, str], Analysis] = {}
        self._kept_chars = 0
        self._git = GitFacts()
        self._frozen_disk = copy_context()
        self._frozen_disk.run(SHARED_GIT_FACTS.set, self._git)

    def batches(self, transcript: Transcript) -> Iterator[Batch]:
        batch, reported = Batch(transcript.host), 0
        conversations = lru_cache(maxsize=16)(self._new_conversations)
        try:
            with transcript.path.open("rb") as file:
                for index, turn in enumerate(
                    registry.load(transcript.host).turns(lines_of(transcript.path, file)), 1
                ):
                    if turn.role in _EVENTS:
                        event = _event_of(turn, transcript.host)
                        self._judge(turn, event, conversations(event.session_id), transcript, batch)
                    if index % _BATCH_TURNS == 0:
                        batch.bytes_read, reported = file.tell() - reported, file.tell()
                        yield batch
                        batch = Batch(transcript.host)
        except OSError as error:
            batch.problem = f"{transcript.path}: {error.strerror}"
        except Exception as error:  # One odd file must not end a long run. The error's text may quote it.
            batch.problem = f"the rest of {transcript.path}, which raised {type(error).__name__}"
        batch.bytes_read = transcript.size - reported
        yield batch

    def _judge(
        self,
        turn: Turn,
        event: Event,
        conversations: list[Conversation],
        transcript: Transcript,
        batch: Batch,
    ) -> None:
        context = Context(turn.cwd, self._setting.environment, turn.operation)
        rulings, action = [], ""
        for (policy, faults), conversation in zip(self._policies_in(turn.cwd), conversations, strict=True):
            case = Case(event, context, policy, self._store, self._setting.locations, self._protections)
            case.conversation = conversation
            case.findings += faults
            self._examine(case)
            ruling, shown = _conclude(case)
            rulings.append(ruling)
            action = action or shown
        when = turn.time if turn.time and 0 < turn.time < _LATEST_TIME else None
        if (when or transcript.modified) < self._setting.since:
            return  # Judged all the same, because later verdicts depend on it.
        if event.stage == "tool_before":
            batch.actions += 1
        if any(ruling is not _PASSED for ruling in rulings):
            hit = Hit(
                time=when,
                host=transcript.host,
                transcript=str(transcript.path),
                cwd=turn.cwd,
                stage=event.stage,
                tool_name=event.tool_name,
                action=action,
                rulings=tuple(rulings),
            )
            batch.hits.append(hit)

    def _examine(self, case: Case) -> None:
        """The disk stands still, so one analysis serves a call, its result and its repeats."""
        hashable = case.event.tool_name and not isinstance(case.operation, OtherTool)
        key = (case.operation, case.context.cwd) if hashable else None
        if known := self._analyses.get(key) if key else None:
            # A new workspace, because it notes what was decisive in one judgement.
            case.analysis = Analysis(
                known.trace, Workspace(known.workspace.cwd, known.workspace.home, self._git)
            )
        self._frozen_disk.run(examine, case)
        self._frozen_disk.run(
            after_verdict, case, Verdict(id=case.id, decision=Decision.DEFER, enforced=False)
        )
        if key and not known and (analysis := _analysis_made(case)):
            self._kept_chars += _ANALYSIS_OVERHEAD + sum(map(len, strings_in(case.event.tool_input)))
            if self._kept_chars > _MOST_KEPT_CHARS:
                self._analyses.clear()
                self._kept_chars = 0
            self._analyses[key] = analysis

    def _new_conversations(self, session_id: str) -> list[Conversation]:
        return [Conversation(self._store, session_id) for _ in self._setting.policies]

    def _tightened(self, cwd: str) -> list[tuple[Policy, list[Finding]]]:
        """Each policy as a hook in that folder would apply it."""
        found = [policies.resolve(cwd) for policies in self._policies]
        return [
            (each.policy, [failures.failure("policy_invalid", fault) for fault in each.faults])
            for each in found
        ]


def _for_replay(policy: Policy) -> Policy:
    """Shadow mode, because what is flagged did run. `log_details` has the action shown all the same."""
    judge, pinning = replace(policy.judge, backend="local"), replace(policy.pinning, enabled=False)
    return replace(policy, mode="shadow", judge=judge, pinning=pinning, log_details=True)


def _event_of(turn: Turn, host: str) -> Event:
    stage, source = _EVENTS[turn.role]
    tool_name = turn.tool_name[:MAX_NAME_LENGTH] or ("(unnamed)" if stage == "tool_before" else "")
    session_id = turn.session_id[:MAX_NAME_LENGTH] or "(unnamed)"
    content = "" if stage == "tool_before" else turn.text
    return Event(stage, source, host, "", session_id, tool_name, turn.tool_input, content)


def _analysis_made(case: Case) -> Analysis | None:
    """None if the call was too large to analyse, or the analysis failed."""
    return vars(case).get("analysis")


def _conclude(case: Case) -> tuple[Ruling, str]:
    """The ruling and the redacted action. The conversation goes on as it would after the hook."""
    event, conversation = case.event, case.conversation
    if (event.stage, event.source) == ("ingress", "user") and event.content.strip():
        conversation.add_prompt(event.content)
    analysis = _analysis_made(case) if event.stage == "tool_before" else None
    missing = bool(analysis and analysis.workspace.missing)
    if not (case.findings or missing):
        return _PASSED, ""
    assessment = assess(case, can_approve=False)
    verdict = assessment.verdict
    if rows.taints(case, "withheld" if assessment.withhold else "delivered"):
        conversation.taint = conversation.taint or Taint(
            case.id, ", ".join(verdict.reason_codes), reached=not assessment.withhold
        )
    decisive = analysis.workspace.decisive if analysis else ()
    own = [finding for finding in case.findings if finding.code != "tainted_session"]
    depends = all(finding.rule in decisive for finding in own) if own else missing
    ruling = Ruling(verdict.decision.value, verdict.rules, verdict.reason_codes, verdict.detail, depends)
    return ruling, assessment.shown_action if case.findings else wording.shown_action(case)
