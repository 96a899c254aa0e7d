"""The evaluator behind every hook, the CLI and the SDK. Every check runs and the strictest finding wins."""

import os
import threading
import time
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from sentinel_core.checks import failures
from sentinel_core.checks.case import Case
from sentinel_core.delivery import notices
from sentinel_core.delivery.telemetry import reporting
from sentinel_core.errors import DiskFull, StoreError
from sentinel_core.evaluation import checking, pairing, protected
from sentinel_core.evaluation.assessment import Assessment
from sentinel_core.evaluation.conclusion import conclude
from sentinel_core.event import Context, Event
from sentinel_core.locations import Locations
from sentinel_core.policy import credentials
from sentinel_core.policy.schema import Policy
from sentinel_core.policy.sources import Policies
from sentinel_core.protections import Protections
from sentinel_core.store import retention
from sentinel_core.store.conversation import Conversation
from sentinel_core.store.database import Store
from sentinel_core.store.spool import Spool
from sentinel_core.support.display import printable
from sentinel_core.verdict import Finding, Verdict

_HOOKED = "hooked"
_PROJECT_FILE = "project file"


class Evaluator:
    """Safe to share between threads. What is not given is the user's own, as the locations name it."""

    def __init__(
        self,
        locations: Locations,
        policies: Policies | None = None,
        store: Store | None = None,
        protections: Protections | None = None,
    ) -> None:
        self.locations = locations
        self.policies = policies or Policies(locations)
        self.store = store or Store(locations.database)
        self.protections = protections or protected.gather(
            locations, os.environ, protected.registered_plugins()
        )
        self._spool = Spool(self.store)
        self._next_pruning = 0.0

    @classmethod
    def for_trial(
        cls, locations: Locations, policy: Policy, protections: Protections | None = None
    ) -> "Evaluator":
        """Reads no policy of the user's, and stores nothing."""
        return cls(locations, Policies(locations, instead=policy), Store(), protections)

    def evaluate(self, event: Event, context: Context | None = None) -> Verdict:
        return self.assess(event, context or Context()).verdict

    def assess(self, event: Event, context: Context, failure: Finding | None = None) -> Assessment:
        """With a failure, nothing is checked: it is recorded and answered according to the mode."""
        started = time.perf_counter()
        case = self._open_case(event, context)
        if failure:
            case.readable = False
            checking.add(case, [failure])
        else:
            checking.examine(case)
        assessment = conclude(case, started, self._spool, recording=case.store is self.store)
        if case.policy.notify.command and self.store.path:
            _notify(case, assessment)
        reporting.start_sender(self.store, case.channel, self.locations)
        self._prune_if_due(case)
        return assessment

    def _open_case(self, event: Event, context: Context) -> Case:
        store, store_error = self._usable_store()
        conversation = Conversation(store, event.session_ref, printable(event.harness))
        try:
            earlier = set(conversation.digests(_PROJECT_FILE).values())
        except StoreError:  # The checks will meet it too, and report it.
            earlier = set()
        resolved = self.policies.resolve(context.cwd, map(Path, sorted(earlier)))
        protections = self.protections
        if resolved.policy.notify.command:
            protections += Protections(notices.files(resolved.policy.notify, self.locations.home))
        if resolved.policy.telemetry.endpoint or resolved.policy.network.proxy:
            protections += Protections(private_paths=credentials.files(resolved.policy, self.locations))
        case = Case(event, context, resolved.policy, store, self.locations, protections, conversation)
        case.keeps_copies = self.store.path is not None
        case.channel = resolved.telemetry_channel if self.store.path else ""
        case.has_floor = resolved.system is not None
        checking.add(case, [failures.failure("policy_invalid", fault) for fault in resolved.faults])
        with suppress(StoreError):
            # Or the agent could leave a project's policy behind by leaving its folder.
            for path in set(map(str, resolved.projects)) - earlier:
                case.conversation.remember(_PROJECT_FILE, [path], label=path)
            _doubt_forged_prompt(case)
            pairing.recall_proposal(case)
        if store_error:
            self._note_store_error(case, store_error)
        return case

    def _usable_store(self) -> tuple[Store, StoreError | None]:
        """A blank one if need be: the checks still run, so that a BLOCK stays a BLOCK."""
        try:
            self.store.make_sure()
        except StoreError as error:
            return Store(), error
        try:
            self._spool.drain()
        except StoreError as error:
            return self.store if isinstance(error, DiskFull) else Store(), error
        return self.store, None

    def _note_store_error(self, case: Case, error: StoreError) -> None:
        # With a blank store nothing is known of the conversation, so at least nothing may leave the machine.
        is_blind = case.store is not self.store and case.event.stage in ("tool_before", "egress")
        checking.add(case, [failures.of_store(error, holds=is_blind and _may_send(case))])
        unwritten = self._spool.taint_of(case.conversation.ref)
        with suppress(StoreError):
            if unwritten and (unwritten.reached or not case.conversation.taint):
                case.conversation.taint = unwritten

    def _prune_if_due(self, case: Case) -> None:
        # A broken policy's stand-in has default limits, which may be shorter than the user's.
        if time.monotonic() < self._next_pruning or any(f.code == "policy_invalid" for f in case.findings):
            return
        self._next_pruning = time.monotonic() + retention.INTERVAL_SECONDS

        def prune() -> None:
            with suppress(StoreError):
                retention.prune(self.store, case.policy.retention)

        with suppress(StoreError):
            if retention.due(self.store):
                threading.Thread(target=prune).start()


def _may_send(case: Case) -> bool:
    try:
        return bool(case.analysis.outbound)
    except Exception:  # The check of actions will meet it too, and report it.
        return True


def _notify(case: Case, assessment: Assessment) -> None:
    """Metadata only, since the user's command may well send it to a phone."""
    verdict = assessment.verdict
    is_hold = verdict.veto and case.event.stage != "reply"
    if not (is_hold or "undo.loss" in verdict.rules):
        return
    kind, project = "hold" if is_hold else "loss", printable(os.path.basename(case.context.cwd)[:100])
    about = {
        "message": f"Sentinel: a {kind} in {project} ({', '.join(verdict.rules[:3])}), id {verdict.id[:8]}",
        "kind": kind,
        "id": verdict.id,
        "time": time.time(),
        "host": case.event.harness,
        "project": project,
        "decision": verdict.decision,
        "rules": verdict.rules[:20],
        "asked": assessment.asks,
    }
    notices.send(case.policy.notify, about, case.locations, case.context.environment)


def _doubt_forged_prompt(case: Case) -> None:
    """In a host's conversation only its hook speaks for the user: the agent can run `sentinel check` too."""
    was_hooked = case.conversation.remembers_any(_HOOKED)
    if case.context.hooked and not was_hooked:
        case.conversation.remember(_HOOKED, [""])
    elif was_hooked and not case.context.hooked and case.event.source == "user":
        case.event = replace(case.event, source="agent")
