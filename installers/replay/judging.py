"""Puts one transcript's turns to the evaluator, as the hooks would have in enforce mode."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec import Struct

from harnesses import installed, registry
from harnesses.host import Host
from installers.replay.evaluating import ReplayEvaluator, StillDisk, analysis_made
from installers.replay.results import Batch, Hit, Ruling
from installers.replay.sources import READ_ERRORS, Transcript, lines_of
from sentinel_core.checks.case import Case
from sentinel_core.evaluation import rows, wording
from sentinel_core.evaluation.assessment import Assessment
from sentinel_core.event import MAX_NAME_LENGTH, Context, Event, Source, Stage, Turn
from sentinel_core.locations import Locations
from sentinel_core.operations import EditFile, WriteFile
from sentinel_core.policy.schema import Policy
from sentinel_core.support.display import printable

_BATCH_TURNS = 500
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
    # Also spell out the actions that pass only in today's workspace. Scrubbing them takes time.
    shows_passed: bool = False


class Replayer:
    """Conversation state lives in memory, for the length of one transcript."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        protections = installed.protections(setting.locations, setting.environment)
        disk = StillDisk()
        self._evaluators = [
            ReplayEvaluator(setting.locations, policy, protections, disk) for policy in setting.policies
        ]

    def batches(self, transcript: Transcript) -> Iterator[Batch]:
        batch, reported, index = Batch(transcript.host), 0, 0
        host, path = registry.load(transcript.host), transcript.path
        try:
            with path.open("rb") as file:
                for index, turn in enumerate(_seen_by_hooks(host.turns(lines_of(path, file))), 1):
                    self._judge(turn, host, transcript, batch)
                    if index % _BATCH_TURNS == 0:
                        batch.bytes_read, reported = file.tell() - reported, file.tell()
                        yield batch
                        batch = Batch(transcript.host)
            if not index:
                batch.problem = f"{path}: it holds no conversation that Sentinel can read"
        except READ_ERRORS as error:
            batch.problem = f"{path}: {getattr(error, 'strerror', '') or 'the archive is damaged'}"
        except Exception as error:  # One odd file must not end a long run. The error's text may quote it.
            batch.problem = f"the rest of {path}, which raised {type(error).__name__}"
        for evaluator in self._evaluators:
            evaluator.forget()
        batch.bytes_read = transcript.size - reported
        yield batch

    def _judge(self, turn: Turn, host: Host, transcript: Transcript, batch: Batch) -> None:
        event = _event_of(turn, transcript.host)
        context = Context(
            turn.cwd,
            self._setting.environment,
            turn.operation,
            hooked=True,
            # So a held call that has a result counts as a yes. `sentinel approve` would give the same.
            can_ask=event.stage == "tool_before",
            delivered=event.stage == "tool_after" and (turn.delivered or host.abilities.replace == "no"),
            # A shim says with each event that it can mask, so its plugin has no such member.
            masks=getattr(host, "masks", "always"),
        )
        judged = [evaluator.replay(event, context) for evaluator in self._evaluators]
        when = turn.time if turn.time and 0 < turn.time < _LATEST_TIME else None
        if (when or transcript.modified) < self._setting.since:
            return  # Judged all the same, because later verdicts depend on it.
        if event.stage == "tool_before":
            batch.actions += 1
        rulings = tuple(_ruling(case, assessment) for case, assessment in judged)
        if any(ruling is not _PASSED for ruling in rulings):
            is_shown = self._setting.shows_passed or any(ruling.reason_codes for ruling in rulings)
            hit = Hit(
                time=when,
                host=transcript.host,
                transcript=str(transcript.path),
                cwd=turn.cwd,
                stage=event.stage,
                tool_name=event.tool_name,
                action=_shown_action(*judged[0]) if is_shown else "",
                rulings=rulings,
            )
            batch.hits.append(hit)


def _seen_by_hooks(turns: Iterable[Turn]) -> Iterator[Turn]:
    """A reply is what the agent says when it stops, not what it says between calls."""
    reply = None
    for turn in turns:
        if turn.role == "agent":
            reply = turn
        elif turn.role in _EVENTS:
            if reply and turn.role in ("user", "external"):
                yield reply
            reply = None
            yield turn
    if reply:
        yield reply


def _event_of(turn: Turn, host: str) -> Event:
    stage, source = _EVENTS[turn.role]
    tool_name = turn.tool_name[:MAX_NAME_LENGTH] or ("(unnamed)" if stage == "tool_before" else "")
    session_id = turn.session_id[:MAX_NAME_LENGTH] or "(unnamed)"
    content = "" if stage == "tool_before" else turn.text
    return Event(stage, source, host, "", session_id, tool_name, turn.tool_input, content)


def _ruling(case: Case, assessment: Assessment) -> Ruling:
    analysis = analysis_made(case) if case.event.stage == "tool_before" else None
    missing = bool(analysis and analysis.workspace.missing)
    if not (case.findings or missing):
        return _PASSED
    verdict = assessment.verdict
    decisive = analysis.workspace.decisive if analysis else ()
    own = [finding for finding in case.findings if finding.code != "tainted_session"]
    return Ruling(
        verdict.decision.value,
        verdict.rules,
        verdict.reason_codes,
        verdict.detail or ("An earlier yes covers it." if case.released else ""),
        depends_on_workspace=all(finding.rule in decisive for finding in own) if own else missing,
        taints=rows.taints(case, rows.outcome_of(case, assessment)),
        masks=bool(assessment.masks),
    )


def _shown_action(case: Case, assessment: Assessment) -> str:
    with suppress(Exception):  # Showing nothing is safer than showing it unscrubbed.
        if isinstance(case.operation, WriteFile | EditFile) and not case.findings:
            # Scrubbing a whole file's text would take a tenth of the replay.
            return printable(f"{case.event.tool_name} {case.scrubber.text(case.operation.path)}")
        return assessment.shown_action or wording.shown_action(case)
    return case.event.tool_name
