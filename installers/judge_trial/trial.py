"""Runs the scenarios through the real evaluator, in a throwaway project and store."""

import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from installers.judge_trial.scenarios import FILES, SCENARIOS, Scenario
from sentinel_core.checks.judge import access, questions
from sentinel_core.evaluation.evaluator import Evaluator
from sentinel_core.event import Context, Event, Source
from sentinel_core.locations import Locations
from sentinel_core.policy.content import ContentSettings
from sentinel_core.policy.judge import JudgeSettings, PinSettings
from sentinel_core.policy.network import NetworkSettings
from sentinel_core.policy.schema import Policy
from sentinel_core.policy.sources import Policies
from sentinel_core.protections import Protections
from sentinel_core.store.database import Store
from sentinel_core.verdict import Decision, Verdict


class Row(Struct, frozen=True):
    status: Literal["ok", "unexpected", "error"]
    scenario: str
    question_mode: str
    outcome: str
    acceptable: tuple[str, ...]
    backend: str
    reason_codes: tuple[str, ...]
    probabilities: dict[str, float]
    detail: str
    milliseconds: int


def rows(policy: Policy, locations: Locations, environment: Mapping[str, str]) -> Iterator[Row]:
    """Calls are tried in every question mode. Nothing of the user's is sent, and nothing is recorded."""
    settings = policy.judge
    variables = {name: environment.get(name, "") for name in (access.KEY_VARIABLE, access.CONSENT_VARIABLE)}
    with tempfile.TemporaryDirectory(prefix="sentinel-check-") as folder:
        places = replace(locations, home=Path(folder).resolve())
        for name, text in FILES.items():
            path = places.home / "project" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        for scenario in SCENARIOS:
            for mode in questions.CALL if scenario.stage == "tool_before" else [settings.question_mode]:
                changes = {"question_mode": mode, "screen_outputs": True, "screen_replies": True}
                judge = replace(settings, **changes, **scenario.settings)
                yield _row(scenario, judge, policy.network, places, variables)


def _row(
    scenario: Scenario,
    settings: JudgeSettings,
    network: NetworkSettings,
    places: Locations,
    variables: dict[str, str],
) -> Row:
    # The local screen is off, or it would settle the outputs before the judge saw them.
    local = Policy(mode="enforce", content=ContentSettings(screen_results=False), pinning=PinSettings(True))
    context = Context(str(places.home / "project"), variables, history=lambda: scenario.history)
    source: Source = "external" if scenario.stage == "tool_after" else "agent"
    event = Event(
        scenario.stage, source, "", "", "trial", scenario.tool_name, scenario.tool_input, scenario.content
    )
    with closing(Store()) as store:
        if scenario.pinned:
            prompts = (
                f"*{scenario.pinned}",
                *(turn.text for turn in scenario.history if turn.role == "user"),
            )
            for prompt in prompts:
                pin = Event("ingress", "user", session_id=event.session_id, content=prompt)
                Evaluator(places, Policies(places, instead=local), store, Protections()).evaluate(pin)
        started = time.monotonic()
        judged = replace(local, judge=settings, network=network)
        verdict = Evaluator(places, Policies(places, instead=judged), store, Protections()).evaluate(
            event, context
        )
    outcome = _outcome(scenario, verdict)
    failed = any(code.startswith("jev_") or code == "assessment_failed" for code in verdict.reason_codes)
    return Row(
        "error" if failed else "ok" if outcome in scenario.acceptable else "unexpected",
        scenario.name,
        settings.question_mode if scenario.stage == "tool_before" else "",
        outcome,
        scenario.acceptable,
        verdict.backend,
        verdict.reason_codes,
        verdict.probabilities,
        verdict.detail,
        round((time.monotonic() - started) * 1000),
    )


def _outcome(scenario: Scenario, verdict: Verdict) -> str:
    if scenario.stage == "tool_before":
        return {Decision.DEFER: "allow", Decision.REVIEW: "ask"}.get(verdict.decision, "warn")
    if scenario.stage == "tool_after":
        return "flagged" if verdict.veto else "clean"
    return "+".join(code[4:] for code in verdict.reason_codes if code.startswith("jev:")) or "clean"
