"""Holds an action that would lose, leak or entrench something."""

from collections.abc import Iterator

from sentinel_core import rules
from sentinel_core.actions.analysis import SHARED_GIT_FACTS, Analysis
from sentinel_core.actions.effects import Tamper, Write
from sentinel_core.actions.marks import known
from sentinel_core.actions.self_protection.commands import queues_command
from sentinel_core.actions.weighing.matching import Match, judge
from sentinel_core.actions.weighing.sightings import ReplayedRecord, Sightings
from sentinel_core.actions.workspace import disk
from sentinel_core.checks import exports
from sentinel_core.checks.case import Case
from sentinel_core.operations import Bookkeeping, OtherTool, ReadFiles, Remember, SendMessage, Shell
from sentinel_core.support.paths import as_shown
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Finding, Verdict

_MOST_NOTED = 50
# Reading tools show this much of a file at most.
_LINES_SHOWN = 2000
_RANGE_ARGUMENTS = ("offset", "limit", "start_line", "end_line", "view_range", "range", "head", "tail")


def check(case: Case) -> Iterator[Finding]:
    if case.event.stage in ("tool_before", "egress"):
        sightings = Sightings(case.conversation)
        record = ReplayedRecord(sightings) if SHARED_GIT_FACTS.get() else case.record
        for match in judge(case.analysis, case.policy.rules, record, sightings):
            if not match.waived:
                yield _finding(match, case.analysis)
        passes_text_on = isinstance(case.operation, Bookkeeping | Remember | SendMessage | OtherTool)
        if passes_text_on and queues_command(strings_in(case.event.tool_input)):
            yield rules.finding("sentinel.impersonate", Tamper.code, "it queues a command of the user's")


def after_verdict(case: Case, verdict: Verdict) -> None:
    if case.event.stage != "tool_before" or not case.conversation.ref or case.analysis.read_only:
        return
    sightings, writes = Sightings(case.conversation), _writes(case.analysis)
    for path in (*case.analysis.trace.created, *(write.path for write in writes)):
        if known(path) and not disk.exists(path):
            sightings.note_begun(disk.real(path))
    edited = [disk.real(write.path) for write in writes if write.mode != "replace"]
    if edited and all(sightings.knows(file) or not disk.exists(file) for file in edited):
        case.carried["edits_known_files"] = True


def after_run(case: Case) -> None:
    if not case.conversation.ref:
        return
    sightings, analysis = Sightings(case.conversation), case.analysis
    if isinstance(case.operation, Shell):
        exports.remember(case.conversation, case.operation.command, analysis.trace)
    reads = list(filter(disk.is_file, analysis.reads[:_MOST_NOTED]))
    for file in reads:
        whole = _shows_whole(case, file)
        sightings.note_met(file, whole)
        if not whole:
            sightings.note_shown(file, case.event.content)
    edits_known_files = bool(case.proposal and case.proposal.carried.get("edits_known_files"))
    for write in _writes(analysis):
        is_spelled_out = known(write.text) and not write.sources
        whole = is_spelled_out if write.mode == "replace" else edits_known_files
        sightings.note_met(disk.real(write.path), whole)
        if not is_spelled_out:
            for source in map(disk.real, write.sources[:_MOST_NOTED] or reads):
                sightings.note_made_from(source, write.path)
    for file in filter(disk.is_file, list(analysis.trace.created)[:_MOST_NOTED]):
        sightings.note_met(disk.real(file), whole=False)


def _writes(analysis: Analysis) -> list[Write]:
    writes = [effect for effect in analysis.effects if isinstance(effect, Write) and not effect.machine]
    return [write for write in writes if write.mode != "attributes"][:_MOST_NOTED]


def _shows_whole(case: Case, file: str) -> bool:
    """A glance at its first lines, or a search in it, does not."""
    if isinstance(case.operation, ReadFiles):
        is_meant_whole = not any(map(case.event.tool_input.get, _RANGE_ARGUMENTS))
    else:
        is_meant_whole = all(words[0] == "cat" for words in case.analysis.commands)
    return is_meant_whole and (
        disk.size(file) <= _LINES_SHOWN or (disk.bytes_on_disk(file) or b"").count(b"\n") <= _LINES_SHOWN
    )


def _finding(match: Match, analysis: Analysis) -> Finding:
    detail = match.detail
    if root := analysis.project_root:
        detail = detail.removeprefix(as_shown(f"{root}/")).removeprefix(f"{as_shown(root)}: ")
    return Finding(
        match.decision,
        match.code,
        match.reason,
        match.safer,
        match.rule,
        detail=detail,
        target=match.target,
        runs=analysis.runs_of(match.command),
        files=tuple(file.path for file in match.files),
        stake=match.stake,
    )
