"""The SDK: Sentinel's checks, called from your own agent loop."""

import json
import os
import time
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from msgspec.structs import replace

from sentinel_core.checks import failures
from sentinel_core.errors import InvalidInput, SentinelError
from sentinel_core.evaluation.assessment import Assessment
from sentinel_core.evaluation.evaluator import Evaluator
from sentinel_core.event import Context, Event, Masking, Source, Stage, Turn
from sentinel_core.locations import Locations
from sentinel_core.policy.schema import Policy
from sentinel_core.policy.sources import Policies
from sentinel_core.secrets.masks import masked
from sentinel_core.support import strict_json
from sentinel_core.support.background import Background
from sentinel_core.verdict import Decision, Verdict

StrPath = str | os.PathLike[str]
# The checks aim to finish within this share of the timeout, so that their own verdict is the one returned.
_CHECKS_SHARE = 0.85


class SecurityReviewRequired(SentinelError):
    """Raised on a veto. Its text is fit to show to the model; `verdict.detail` is for a person."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict)
        self.verdict = verdict

    def __str__(self) -> str:
        return f"{self.verdict.message} (id {self.verdict.id})"


class Guard:
    """Guards one conversation. Cheap to make, and safe to share between threads.

    Build it in trusted code: nothing that a model or a document says may choose these arguments.

    Args:
        policy: A policy file. By default the user's, or the built-in defaults if there is none.
        harness, profile, session_id: Together they name the conversation, whose goal, taint and learned
            secrets outlive the process. By default each guard has a new one; with "" nothing is kept.
        mode: "enforce" vetoes even if the policy says "shadow".
        cwd: The folder in which the agent's tools run. By default the current one.
        state_dir: Where the database is kept. By default the user's state folder.
        history: Returns the conversation so far, oldest first. Only the optional judge reads it.
        timeout: Seconds after which a check counts as failed.
        masks_results: Your promise that the model gets each result only as `after_tool` returns it. A plain
            read of the project's `.env` then passes, since its values will be masked.
    """

    def __init__(
        self,
        policy: StrPath | None = None,
        harness: str = "sdk",
        profile: str = "",
        session_id: str | None = None,
        *,
        mode: Literal["enforce"] | None = None,
        cwd: StrPath | None = None,
        state_dir: StrPath | None = None,
        history: Callable[[], Sequence[Turn]] = tuple,
        timeout: float = 6.0,
        masks_results: bool = False,
    ) -> None:
        if mode not in (None, "enforce"):
            raise ValueError('`mode` must be "enforce" or None; only the policy file chooses shadow mode')
        if not timeout > 0:
            raise ValueError("`timeout` must be a positive number of seconds")
        places = Locations.installed()
        self._places = replace(
            places, policy=_absolute(policy or places.policy), state=_absolute(state_dir or places.state)
        )
        # Where hooks are installed, a missing file is a fault here as it is there, whatever `state_dir` is.
        self._needs_file = policy is not None or places.launcher.exists()
        self._enforce = mode == "enforce"
        self._timeout = timeout
        self._masks_results = masks_results
        self._context = Context(str(_absolute(cwd or ".")), dict(os.environ), history=history)
        self.session_id = os.urandom(16).hex() if session_id is None else session_id
        self._blank = Event("context", "unknown", harness, profile, self.session_id)

    @property
    def session_ref(self) -> str:
        """The conversation's name in the audit log, and for `sentinel clear-session`."""
        return self._blank.session_ref

    def check(
        self,
        stage: Stage,
        source: Source,
        *,
        content: str = "",
        tool_name: str = "",
        tool_input: Mapping[str, Any] | None = None,
    ) -> Verdict:
        """Judge any event. A veto is returned and not raised; bad input and a timeout are `REVIEW`."""
        return self._assess(stage, source, content, tool_name, tool_input, "never").verdict

    def _assess(
        self,
        stage: Stage,
        source: Source,
        content: str,
        tool_name: str,
        tool_input: Mapping[str, Any] | None,
        masks: Masking,
    ) -> Assessment:
        evaluator = _evaluator(self._places, self._needs_file, self._enforce, os.getpid())
        started = time.monotonic()
        context = replace(self._context, deadline=started + self._timeout * _CHECKS_SHARE, masks=masks)
        event = self._blank
        try:
            event = self._event(stage, source, "?", {}, "")
            full = self._event(stage, source, tool_name, _as_json(tool_input), content)
            return Background(lambda: evaluator.assess(full, context)).result(started + self._timeout)
        except TimeoutError:
            failure = failures.unchecked("worker_error_or_timeout", event.stage)
        except InvalidInput as error:
            failure = failures.unreadable(error)
        return evaluator.assess(event, context, failure)

    def user_goal(self, prompt: str) -> Verdict:
        """Check what the user typed, and remember it as the goal. Raises on a veto."""
        return self.require_no_veto(self.check("ingress", "user", content=prompt))

    def before_tool(self, name: str, arguments: Mapping[str, Any]) -> Verdict:
        """Check a call before running it. Raises on a veto."""
        masks: Masking = "always" if self._masks_results else "never"
        return self.require_no_veto(self._assess("tool_before", "agent", "", name, arguments, masks).verdict)

    def after_tool(self, name: str, arguments: Mapping[str, Any], result: str) -> tuple[str | None, Verdict]:
        """Screen a call's result, and return it with its secrets masked. On a veto the text is None."""
        assessment = self._assess("tool_after", "external", result, name, arguments, "always")
        verdict = assessment.verdict
        return None if verdict.veto else masked(result, assessment.masks), verdict

    def external_context(self, text: str) -> tuple[str | None, Verdict]:
        """Screen a retrieved passage. On a veto the text is None: it is dropped whole, never rewritten."""
        verdict = self.check("context", "external", content=text)
        return None if verdict.veto else text, verdict

    def memory_write(self, text: str, authorized_by_user: bool = False) -> Verdict:
        """Check text that will outlast the conversation. Raises on a veto."""
        source: Source = "user" if authorized_by_user is True else "external"
        return self.require_no_veto(self.check("memory", source, content=text))

    def output(self, text: str, destination: str) -> Verdict:
        """Check text that is about to leave for somewhere else. Raises on a veto."""
        verdict = self.check("egress", "agent", content=text, tool_input={"destination": destination})
        return self.require_no_veto(verdict)

    def reply(self, text: str) -> Verdict:
        """Check the agent's finished reply. Never raises: show `verdict.detail` to the user beside it."""
        return self.check("reply", "agent", content=text)

    def flush_telemetry(self, timeout: float = 30.0) -> bool:
        """Send what waits for `telemetry.endpoint`, before a container ends. False if some is left."""
        from sentinel_core.delivery.telemetry import exporter

        evaluator = _evaluator(self._places, self._needs_file, self._enforce, os.getpid())
        return exporter.flush(
            evaluator.store, evaluator.policies.resolve(), self._places, timeout
        ).is_complete

    @staticmethod
    def require_no_veto(verdict: Verdict) -> Verdict:
        if (
            not isinstance(verdict.decision, Decision)
            or not isinstance(verdict.enforced, bool)
            or verdict.veto
        ):
            raise SecurityReviewRequired(verdict)
        return verdict

    def _event(
        self, stage: Stage, source: Source, name: str, arguments: dict[str, Any], content: str
    ) -> Event:
        blank = self._blank
        return Event(stage, source, blank.harness, blank.profile, blank.session_id, name, arguments, content)


def _absolute(path: StrPath) -> Path:
    return Path(path).expanduser().absolute()


def _as_json(arguments: Mapping[str, Any] | None) -> dict[str, Any]:
    """A copy, so that a value that the checks could not read is refused and not skipped."""
    try:
        text = json.dumps({} if arguments is None else arguments, default=_plain)
    except (TypeError, ValueError, RecursionError):
        raise InvalidInput("the arguments must be JSON values") from None
    return strict_json.load_object(text.encode())


def _plain(value: Any) -> object:
    return dict(value) if isinstance(value, Mapping) else os.fspath(value)


@lru_cache(maxsize=16)
def _evaluator(places: Locations, needs_file: bool, enforce: bool, process_id: int) -> Evaluator:
    """Guards share a database connection, but not across a fork: hence the process id."""

    return Evaluator(places, Policies(places, required=needs_file, adjust=_enforced if enforce else None))


def _enforced(policy: Policy) -> Policy:
    return replace(policy, mode="enforce")
