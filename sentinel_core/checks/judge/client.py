"""Puts questions to the judge on behalf of one event: the cache, the budget, retries and the deadline."""

import hashlib
import json
import threading
import time
from collections.abc import Callable
from typing import Any

from sentinel_core.checks.case import Case
from sentinel_core.checks.judge import access, answers, transport
from sentinel_core.checks.judge.answers import Answers
from sentinel_core.checks.judge.faults import JudgeFault
from sentinel_core.checks.judge.questions import Questions
from sentinel_core.secrets.scrubber import Scrubber
from sentinel_core.store import judge_usage
from sentinel_core.support.background import Background
from sentinel_core.support.lazy import cached_property

State = dict[str, Any]
SHRINK_TO = 0.6
SHRINKS = 2
_BACKOFF_SECONDS = (0.2, 0.4)
_SECONDS_TO_CONCLUDE = 0.1
_CACHE_SECONDS = 60
_CACHE_ENTRIES = 512
_cache: dict[bytes, tuple[float, Answers]] = {}
_cache_lock = threading.Lock()


class Client:
    """Making one raises `JudgeFault` unless traffic is allowed. Every state must come through `scrubber`."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.settings = case.policy.judge
        self._key = access.key_for_traffic(self.settings, case.locations, case.context.environment)
        self._proxy = access.proxy(case.policy, case.locations)
        self._deadline = case.deadline - _SECONDS_TO_CONCLUDE

    @cached_property
    def scrubber(self) -> Scrubber:
        """Not the case's own, which may date from before the history's secrets were learned."""
        return Scrubber({**self.case.context.environment, "JUDGE_KEY": self._key}, self.case.conversation)

    def ask(self, state: State, questions: Questions) -> Answers:
        request = {"model": self.settings.model, "state": state, "questions": questions}
        # The service rejects unpaired surrogates.
        body = json.dumps(request, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
        asker = f"{self.case.store.path}\0{self.settings.base_url}\0{self._key}\0"
        identity = hashlib.blake2b(asker.encode(errors="replace") + body).digest()
        expires, known = _cache.get(identity, (0, {}))
        if expires > time.monotonic():
            return known
        fresh = answers.read(self._post(body), questions, self.settings.model)
        with _cache_lock:
            _cache[identity] = (time.monotonic() + _CACHE_SECONDS, fresh)
            if len(_cache) > _CACHE_ENTRIES:
                del _cache[next(iter(_cache))]
        return fresh

    def ask_fitted(self, build: Callable[[int], State], questions: Questions) -> Answers:
        """`build` makes a state of at most so many characters; one refused as too long is made smaller."""
        state = build(self.settings.max_state_chars)
        for _ in range(SHRINKS):
            try:
                return self.ask(state, questions)
            except JudgeFault as fault:
                if fault.code != "jev_too_long":
                    raise
            state = build(int(size(state) * SHRINK_TO))
        return self.ask(state, questions)

    def gather(self, *jobs: Callable[[], Answers]) -> list[JudgeFault]:
        """Run the jobs at once and put their answers in `case.probabilities`; of two, the higher counts.

        A job that fails or is late leaves the others' answers standing.
        """
        results, faults = [], []
        for running in [Background(job) for job in jobs]:
            try:
                results.append(running.result(self._deadline))
            except TimeoutError:
                faults.append(JudgeFault("jev_timeout"))
            except JudgeFault as fault:
                faults.append(fault)
        self.case.probabilities |= answers.highest(results)
        self.case.backend = "jev" if self.case.probabilities else "unavailable"
        return faults

    def _post(self, body: bytes) -> bytes:
        for backoff in _BACKOFF_SECONDS:
            try:
                return self._post_once(body)
            except transport.Transient as fault:
                wait = backoff if fault.wait is None else fault.wait
                if time.monotonic() + wait + _SECONDS_TO_CONCLUDE > self._deadline:
                    raise
                time.sleep(wait)
        return self._post_once(body)

    def _post_once(self, body: bytes) -> bytes:
        if time.monotonic() >= self._deadline:
            raise JudgeFault("jev_timeout")
        if not judge_usage.reserve_request(self.case.store, self.settings.max_requests_per_day):
            raise JudgeFault("jev_budget_spent")
        if self.case.policy.log_states:
            judge_usage.keep_state(self.case.store, self.case.id, body.decode())
        deadline = min(self._deadline, time.monotonic() + self.settings.timeout_seconds)
        return transport.post(self.settings.base_url, self._key, body, deadline, self._proxy)


def size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False))
