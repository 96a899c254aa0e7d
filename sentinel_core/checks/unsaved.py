"""Keeps copies of unsaved work around each call, and tells the user when a call has lost some.

Nothing here vetoes: where no copy can be kept, the user is told and the call goes on.
"""

import hashlib
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from msgspec.structs import replace

from sentinel_core import operations as ops
from sentinel_core.checks.case import Case
from sentinel_core.errors import StoreError
from sentinel_core.secrets.naming import MIN_LENGTH
from sentinel_core.support.display import printable
from sentinel_core.verdict import Decision, Finding, Verdict

if TYPE_CHECKING:
    from sentinel_core.actions.analysis import Analysis
    from sentinel_core.unsaved.keeper import Keeper
    from sentinel_core.unsaved.model import Call

_CARRIED = "undo"
_TOLD = "told of undo"
_RUNS_PROGRAMS = (ops.Shell, ops.Code, ops.OtherTool)
_CHANGES_FILES = (*_RUNS_PROGRAMS, ops.WriteFile, ops.EditFile, ops.DeleteFile, ops.Patch)
_LOSES_FILES = ("fs.outside", "fs.repository", "fs.unresolved", "fs.untracked", "fs.wipe", "git.discard")
_DETACHING = re.compile(r"(?<![&|>])&(?![&>])|\b(?:nohup|setsid|tmux|screen|Start-Process|Start-Job)\b")
_BACKGROUND_ARGUMENTS = ("run_in_background", "is_background", "background", "detach")
_LEAST_WAIT_SECONDS, _MOST_WAIT_SECONDS = 0.2, 3.0
# For recording the verdict.
_SPARE_SECONDS = 0.7


def check(case: Case) -> Iterator[Finding]:
    """A loss is told with its call's result or, if the sweep outlasted that hook, with a later event."""
    findings: list[Finding] = []
    if not _is_on(case) or _only_reads(case):
        return
    with _never_vetoing(case):
        keeper = _keeper(case)
        if keeper.index.exists():
            if _ends_turn(case):
                _give_up_on_calls(case, keeper)
            findings = list(_news(case, keeper))
    yield from findings


def after_verdict(case: Case, verdict: Verdict) -> None:
    if not case.keeps_copies:
        return
    with _never_vetoing(case):
        if not case.policy.undo.enabled:
            if case.event.stage == "ingress" or not _only_reads(case):
                _keeper(case).rest()
        elif case.event.stage == "ingress":
            _prepare(case)
        elif case.event.stage == "tool_before" and not _only_reads(case):
            if verdict.veto and not any(finding.final for finding in case.findings):
                with _never_vetoing(case):
                    _say_what_is_covered(case)
            if case.asks or not verdict.veto:
                _begin(case, verdict)


def after_run(case: Case) -> None:
    if not _is_on(case) or _only_reads(case):
        return
    with _never_vetoing(case):
        keeper = _keeper(case)
        if keeper.index.exists() and (call := _call_of_result(case, keeper)):
            keeper.end(call, case.policy.undo, _deadline(case), reported=not case.context.maybe_refused)


def _is_on(case: Case) -> bool:
    return case.keeps_copies and case.policy.undo.enabled


def _only_reads(case: Case) -> bool:
    """Such an event pays nothing, not even an import."""
    if case.event.stage == "tool_after" and case.proposal:
        return _CARRIED not in case.proposal.carried
    if case.event.stage == "tool_after":
        is_paired = case.conversation.ref and not case.context.maybe_refused and case.store.path
        return bool(is_paired) or not isinstance(case.operation, _CHANGES_FILES)
    if case.event.stage == "tool_before":
        try:
            return not (isinstance(case.operation, _CHANGES_FILES) and case.sensitive)
        except Exception:  # The other checks report that the analysis failed.
            return False
    return not _ends_turn(case)


def _ends_turn(case: Case) -> bool:
    return case.event.stage == "reply" or (case.event.stage, case.event.source) == ("ingress", "user")


def _keeper(case: Case) -> "Keeper":
    from sentinel_core.unsaved.keeper import keeper_of

    return keeper_of(case.locations)


def _deadline(case: Case) -> float:
    now = time.monotonic()
    return min(now + _MOST_WAIT_SECONDS, max(now + _LEAST_WAIT_SECONDS, case.deadline - _SPARE_SECONDS))


def _prepare(case: Case) -> None:
    keeper = _keeper(case)
    if keeper.is_resident and case.context.cwd:
        keeper.prepare(case.conversation.ref, case.context.cwd, case.policy.undo)


def _begin(case: Case, verdict: Verdict) -> None:
    from sentinel_core.unsaved import reach as reaches
    from sentinel_core.unsaved import refs, wording
    from sentinel_core.unsaved.model import Call

    keeper, settings, deadline = _keeper(case), case.policy.undo, _deadline(case)
    keeper.index.exists()
    conversation, analysis = case.conversation.ref, _analysis(case)
    survey = reaches.Survey(analysis, keeper.index, keeper.first_project(conversation))
    reach = survey.projects_alone()
    with _never_vetoing(case):  # Whatever goes wrong with the particulars, the project is still swept.
        reach = survey.reach(runs_programs=isinstance(case.operation, _RUNS_PROGRAMS))
        reach = replace(reach, named=tuple(place for place in reach.named if _may_store(case, place.path)))
        dropping = [(root, run.words) for root, run in reaches.git_runs(analysis) if refs.may_drop(run.words)]
        if dropping:
            reach = keeper.keep_refs(reach, dropping, settings, deadline)
    if not (reach.projects or reach.named or reach.refs):
        return
    call = Call(
        case.id,
        survey.project or analysis.workspace.cwd,
        conversation,
        printable(case.event.harness),
        _what(case, analysis),
        time.time(),
        replace(reach, detaches=_detaches(case)),
        key=_key(case),
        asked=verdict.veto,
        flagged=verdict.decision is not Decision.DEFER or bool(case.released),
        project=survey.project,
    )
    call = keeper.begin(call, settings, deadline)
    case.carried[_CARRIED] = True
    if call.partial or keeper.is_too_large(call.root):
        _tell_once(case, "Sentinel has not copied all unsaved work here, so undo may not cover this call.")
    if missed := keeper.missed(reach):
        causes = " ".join(sorted(set(missed.values())))
        _tell_once(case, f"Sentinel keeps no copy of {wording.not_kept(missed, call.root)}.", causes)


def _may_store(case: Case, path: str) -> bool:
    """Until a file exists, its name is only a word of a command, and may be a secret."""
    from sentinel_core.actions.workspace import disk

    name = path.rpartition("/")[2]
    if not isinstance(case.operation, _RUNS_PROGRAMS) or len(name) < MIN_LENGTH or disk.exists(path):
        return True
    return case.scrubber.text(name) == name


def _analysis(case: Case) -> "Analysis":
    try:
        return case.analysis
    except Exception:  # The other checks report it. A call that cannot be read needs its copies all the more.
        from sentinel_core.actions.analysis import analyse

        return analyse(ops.Bookkeeping(), case.context.cwd, str(case.locations.home))


def _call_of_result(case: Case, keeper: "Keeper") -> "Call | None":
    if case.proposal:
        return keeper.reopened(case.proposal.event_id)
    key, conversation = _key(case), case.conversation.ref
    live = (call for call in keeper.index.live_calls() if call.state == "open")
    alike = (call for call in live if (call.conversation, call.key) == (conversation, key))
    return max(alike, key=lambda call: call.started, default=None)


def _give_up_on_calls(case: Case, keeper: "Keeper") -> None:
    """The turn is over, so those that gave no result were declined, interrupted or failed."""
    deadline = _deadline(case)
    for call in keeper.index.live_calls():
        if call.conversation != case.conversation.ref:
            continue
        if call.state == "open":
            keeper.end(call, case.policy.undo, deadline, reported=False)
        elif call.state == "ended":
            keeper.catch_up([call], case.policy.undo, deadline)


def _news(case: Case, keeper: "Keeper") -> Iterator[Finding]:
    from sentinel_core.unsaved import losses, wording

    for call in keeper.index.take_untold(case.conversation.ref):
        lost = losses.losses(call, keeper.index.changes(call.id))
        without_copy = [change for change in lost if not keeper.copies.has(change.digest)]
        if lost:
            keeper.index.put_call(replace(call, told_in=case.id))
            notice = wording.loss_notice(call, lost, without_copy, case.context.command_form)
            yield Finding(
                Decision.DEFER,
                "work_lost",
                "",
                "",
                "undo.loss",
                notice,
                target=call.id[:8],
                stake=f"{len(lost)} lost, {len(lost) - len(without_copy)} with a copy",
            )


def _say_what_is_covered(case: Case) -> None:
    from sentinel_core.unsaved import wording

    command = f"`{case.context.command_form} undo`"
    if any(finding.rule == "git.only-copy" for finding in case.findings):
        case.user_notes.append(wording.cover_of_refs(command, is_covered=_drops_ref(case)))
        return
    losing = [finding for finding in case.findings if finding.rule in _LOSES_FILES or finding.files]
    if paths := {path for finding in losing for path in finding.files or (finding.target,)}:
        known = {path for path in paths if path.startswith("/") and "…" not in path}
        uncovered = (paths - known) | case.record.uncovered(known)
        note = wording.cover_of_files(command, paths, uncovered, case.analysis.project_root)
        case.user_notes.append(case.scrubber.text(note))


def _drops_ref(case: Case) -> bool:
    from sentinel_core.unsaved import reach, refs

    return any(refs.drops_ref(run.words) for _, run in reach.git_runs(case.analysis))


def _what(case: Case, analysis: "Analysis") -> str:
    if isinstance(case.operation, ops.Shell) and case.policy.log_operands:
        programs = dict.fromkeys(run.words[0] for run in analysis.outermost_runs)
        plain = [name for name in programs if re.fullmatch(r"[a-z][\w.+-]{0,19}", name) and name != "cd"]
        if plain:
            return ", ".join(plain[:3])
    return printable(case.event.tool_name)


def _key(case: Case) -> str:
    identity = case.context.call_id or case.event.tool_name
    return hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:16]


def _detaches(case: Case) -> bool:
    if any(case.event.tool_input.get(name) is True for name in _BACKGROUND_ARGUMENTS):
        return True
    return isinstance(case.operation, ops.Shell) and bool(_DETACHING.search(case.operation.command))


def _tell_once(case: Case, note: str, about: str = "") -> None:
    """In each conversation."""
    if not case.conversation.recall(_TOLD, [about or note]):
        case.conversation.remember(_TOLD, [about or note])
        case.user_notes.append(case.scrubber.text(note))


@contextmanager
def _never_vetoing(case: Case) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Of an unexpected error only the type: its text may quote the input.
        cause = str(error) if isinstance(error, StoreError) else f"unexpected {type(error).__name__}"
        note = printable(f"Sentinel could not keep copies for undo: {cause}.")
        try:
            _tell_once(case, note)
        except Exception:
            case.user_notes.append(note)
