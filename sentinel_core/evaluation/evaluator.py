"""The evaluator behind every hook, the CLI and the SDK. Every check runs and the strictest finding wins."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from types import ModuleType

from msgspec.structs import replace

from sentinel_core.checks import failures
from sentinel_core.checks.case import Case
from sentinel_core.errors import PolicyError, StoreError
from sentinel_core.evaluation.conclusion import Assessment, conclude
from sentinel_core.event import Context, Event
from sentinel_core.locations import Locations
from sentinel_core.policy import project
from sentinel_core.policy.schema import Policy
from sentinel_core.protections import Protections
from sentinel_core.store import retention
from sentinel_core.store.database import Store
from sentinel_core.store.spool import Spool
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Finding, Verdict

# Secrets come first, so that what a result teaches is scrubbed from everything said about it.
_LOCAL_CHECKS = ("secrets", "hard_rules", "actions", "content", "provenance")
_HOOKED = "hooked"


class Evaluator:
    """Safe to share between threads. `policy` is called for each event and may raise `PolicyError`."""

    def __init__(
        self, policy: Callable[[], Policy], store: Store, locations: Locations, protections: Protections
    ) -> None:
        self.policy = policy
        self.store = store
        self._locations = locations
        self._protections = protections
        self._spool = Spool(store)
        self._next_pruning = 0.0

    def evaluate(self, event: Event, context: Context | None = None) -> Verdict:
        return self.assess(event, context or Context()).verdict

    def assess(self, event: Event, context: Context, failure: Finding | None = None) -> Assessment:
        """With a failure, nothing is checked: it is recorded and answered according to the mode."""
        started = time.perf_counter()
        case = self._open_case(event, context)
        if failure:
            case.readable = False
            case.findings.append(failure)
        else:
            examine(case)
        assessment = conclude(case, started, self._spool, recording=case.store is self.store)
        self._prune_if_due(case)
        return assessment

    def _open_case(self, event: Event, context: Context) -> Case:
        findings = []
        policy = Policy(mode="enforce")  # What a missing or corrupt file counts as.
        try:
            policy = self.policy()
            policy = project.tightened(policy, context.cwd)
        except PolicyError as error:
            findings.append(failures.failure("policy_invalid", str(error)))
        store = self.store
        try:
            store.reopen_if_replaced()
            self._spool.drain()
            store.query("SELECT 1 FROM conversations LIMIT 1")
        except StoreError as error:
            findings.append(failures.failure("store_unavailable", str(error)))
            store = Store()  # The checks still run, so that a BLOCK stays a BLOCK.
        case = Case(event, context, policy, store, self._locations, self._protections)
        case.findings += findings
        with suppress(StoreError):  # The checks will meet it too, and report it.
            _doubt_forged_prompt(case)
        return case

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


def examine(case: Case) -> None:
    """Run the checks, which add to the case's findings. Nothing is recorded."""
    if _size(case.event, case.context) > case.policy.max_content_bytes:
        limit = f"more than max_content_bytes ({case.policy.max_content_bytes})"
        case.findings.append(failures.unchecked("content_limit", case.event.stage, limit))
        _run("hard_rules", case)
        return
    for name in _LOCAL_CHECKS:
        _run(name, case)
    if case.policy.pinning.enabled:
        _run("pinning", case)
    if case.policy.judge.backend == "jev":
        _run("judge", case)


def _doubt_forged_prompt(case: Case) -> None:
    """In a host's conversation only its hook speaks for the user: the agent can run `sentinel check` too."""
    if case.context.hooked:
        case.conversation.remember(_HOOKED, [""])
    elif case.event.source == "user" and case.conversation.remembers_any(_HOOKED):
        case.event = replace(case.event, source="agent")


@cache
def _module(name: str) -> ModuleType:
    return import_module(f"sentinel_core.checks.{name}")


def _run(name: str, case: Case) -> None:
    try:
        for finding in _module(name).check(case):
            case.findings.append(finding)
    except StoreError as error:
        case.findings.append(failures.failure("store_unavailable", str(error)))
    except Exception as error:
        # Only the type: an error's text may quote the input.
        detail = f"the {name} check raised {type(error).__name__}"
        unscreened = name == "content"
        case.findings.append(
            failures.unchecked("assessment_failed", case.event.stage, detail)
            if unscreened
            else failures.failure("assessment_failed", detail)
        )


def _size(event: Event, context: Context) -> int:
    texts = (event.content, *context.attachments, *strings_in(event.tool_input, keys=True))
    return sum(len(text) if text.isascii() else len(text.encode(errors="replace")) for text in texts)
