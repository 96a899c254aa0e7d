"""Applies the rules to an analysed action."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from sentinel_core import rules
from sentinel_core.actions import marks
from sentinel_core.actions.analysis import Analysis
from sentinel_core.actions.effects import AtStake, Harm, Unresolved
from sentinel_core.actions.tracing.trace import TooComplex
from sentinel_core.actions.weighing import exceptions, user_rules
from sentinel_core.actions.weighing.record import NoRecord, Record
from sentinel_core.actions.weighing.sightings import Sightings
from sentinel_core.actions.weighing.wording import reason_of, stake_of
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.policy.rules import DECISIONS, RuleSettings
from sentinel_core.support.paths import as_shown
from sentinel_core.verdict import Decision

_PROJECT_REASON = "A rule in this project's .sentinel.toml objects to this."
# Past this many objections, more would add only time.
_MOST_MATCHES = 200
# Rule, target and command: the same table may be dropped in two databases.
_Subject = tuple[str, str, tuple[str, ...]]


class Match(Struct, frozen=True):
    rule: str
    decision: Decision
    code: str
    # Fixed text for the agent.
    reason: str
    safer: str
    # For the user.
    target: str
    stake: str
    command: tuple[str, ...]
    # It rests on what the disk or git held when it was judged.
    on_workspace: bool = False
    # The user's settings let it pass.
    waived: bool = False
    files: tuple[AtStake, ...] = ()

    @property
    def detail(self) -> str:
        return marks.shown(
            ": ".join(as_shown(part) for part in (self.target, self.stake or self.reason) if part)
        )


def judge(
    analysis: Analysis,
    settings: RuleSettings,
    record: Record | None = None,
    sightings: Sightings | None = None,
) -> list[Match]:
    """Every rule that matches, the strictest first."""
    found: dict[_Subject, Match] = {}
    objections = 0
    for harm, command in _harms(analysis, record or NoRecord(), sightings or Sightings()):
        match = _settled(_built_in(harm, command, analysis.workspace), analysis, settings)
        if not match.waived:
            objections += 1
        if objections <= _MOST_MATCHES or match.decision is Decision.BLOCK:
            _keep(found, match)
    for rule in settings.custom:
        reason, safer = (_PROJECT_REASON, "") if rule.from_project else (rule.reason, rule.safer)
        for target, command in user_rules.matches(rule, analysis):
            match = Match(
                rule.id, DECISIONS[rule.decision], "custom_rule", reason, safer, target, rule.reason, command
            )
            _keep(found, _settled(match, analysis, settings))
    analysis.workspace.decisive = {match.rule for match in found.values() if match.on_workspace}
    return sorted(found.values(), key=lambda match: (match.waived, -match.decision.strictness))


def _harms(
    analysis: Analysis, record: Record, sightings: Sightings
) -> Iterator[tuple[Harm, tuple[str, ...]]]:
    if not (analysis.trace.effects or analysis.trace.created):
        return
    # Most commands have no effect to weigh, and the first call should not pay for this.
    from sentinel_core.actions.weighing.consequences import Consequences

    consequences = Consequences(analysis.trace, analysis.workspace, record, sightings)
    yield from ((harm, ()) for harm in consequences.of_named_outputs())
    cut_short = False
    for effect, command in analysis.trace.effects:
        if isinstance(effect, Harm):
            if not (effect.held_in and consequences.is_agents(disk.real(effect.held_in))):
                yield effect, command
        elif not cut_short:
            try:
                yield from ((harm, command) for harm in consequences.of(effect))
            except TooComplex as limit:
                cut_short = True
                yield Unresolved("run.too-complex", stake=str(limit)), ()


def _keep(found: dict[_Subject, Match], match: Match) -> None:
    subject = (match.rule, match.target, match.command)
    earlier = found.get(subject)
    if not earlier or earlier.waived or match.decision.strictness > earlier.decision.strictness:
        found[subject] = match


def _built_in(harm: Harm, command: tuple[str, ...], workspace: Workspace) -> Match:
    rule = rules.BUILT_IN[harm.rule]
    return Match(
        rule.id,
        rule.decision,
        harm.code,
        reason_of(harm, rule.reason),
        rule.safer,
        harm.target,
        stake_of(harm, workspace.project),
        command,
        harm.on_workspace,
        files=harm.files,
    )


def _settled(match: Match, analysis: Analysis, settings: RuleSettings) -> Match:
    decision = settings.decision_for(match.rule, match.decision)
    if decision is None or any(
        exceptions.exempts(exception, match.target, analysis.runs_of(match.command), analysis.workspace)
        for exception in settings.exceptions
        if exception.rule == match.rule
    ):
        return replace(match, decision=Decision.DEFER, waived=True)
    return replace(match, decision=decision)
