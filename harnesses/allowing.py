"""`allow ID`: the narrowest lasting exception that covers a finding."""

import glob
import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from harnesses.recall import Recalled
from sentinel_core.actions import marks
from sentinel_core.actions.weighing.exceptions import command_hash, exempts, spelled
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.checks.case import Case
from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations
from sentinel_core.policy import edit
from sentinel_core.policy.rules import NOT_ALLOWABLE, Exemption
from sentinel_core.secrets import REDACTED
from sentinel_core.store import approvals, queries, stories, taint
from sentinel_core.store.audit import Record
from sentinel_core.store.database import Store
from sentinel_core.store.stories import Story, Told
from sentinel_core.support.paths import is_within, to_disk
from sentinel_core.verdict import Run

# Where scrubbing or shortening took something out of an operand.
_LEFT_OUT = re.compile(rf"{re.escape(REDACTED)}| … \(\d+ more characters\) … ")
_UNKNOWN = marks.shown(marks.UNKNOWN)


def allow(record: Record, store: Store, locations: Locations, note: str = "") -> list[Exemption]:
    """Writes the exceptions, and lifts any taint that came from what they now trust."""
    exceptions = derive(record, store, locations)
    edit.add_exceptions(locations.policy, [replace(each, note=note or each.note) for each in exceptions])
    taint.lift(
        store, [cause for cause in taint.causes(store) if _is_trusted(stories.of(store, cause), exceptions)]
    )
    return exceptions


def derive(record: Record, store: Store, locations: Locations) -> list[Exemption]:
    """Raises `SentinelError` if only a whole rule would cover the finding."""
    if not record.rules:
        raise SentinelError(f"{record.id[:8]} has no finding, so there is nothing to allow")
    if not (story := stories.of(store, record.id)):
        raise SentinelError(
            f"only bare metadata was kept of {record.id[:8]}; name the command yourself:"
            f" sentinel allow {record.rules[0]} --command '...'"
        )
    recalled = Recalled(record, story, store, locations)
    found = []
    for told in story.findings:
        if told.rule.startswith(NOT_ALLOWABLE):
            raise SentinelError(
                f"{told.rule} has no operand to allow; `sentinel log {record.id[:8]}` says what helps"
            )
        if told.rule.startswith("taint."):
            found += _for_taint(record, store, locations)
        else:
            found.append(_narrowest(told, recalled, store))
    return list(dict.fromkeys(found))


def _for_taint(record: Record, store: Store, locations: Locations) -> list[Exemption]:
    """What is to be trusted is the text that caused it."""
    if not (causes := taint.of(store, record.session_ref)):
        raise SentinelError("that conversation is no longer tainted, so there is nothing to allow")
    return derive(queries.by_id(store, causes[0].event_id), store, locations)


def _narrowest(told: Told, recalled: Recalled, store: Store) -> Exemption:
    workspace = recalled.as_command("").analysis.workspace
    command, run = next(_commands(told, recalled, store), ("", None))
    target = _target(told.operand, workspace)
    exception = Exemption(
        told.rule, command, "" if command == target else target, to_disk(recalled.story.project)
    )
    if REDACTED not in command and not exempts(exception, told.operand, [run] if run else [], workspace):
        raise SentinelError(
            f"no exception was written, as it would not match: {told.rule} {exception.scope}."
            " `sentinel allow --help` shows how to write one"
        )
    # A file's path is narrow by itself. `DROP TABLE users` is not: it says nothing of the database.
    names_file = told.operand.startswith("/") and target not in ("", ".")
    if command or names_file or (target and not told.command_hash):
        return exception
    if told.command_hash and told.is_exact:
        return replace(exception, command_hash=told.command_hash, note=told.program)
    raise SentinelError(
        f"the command behind {recalled.record.id[:8]} is no longer known, or has an unknown word;"
        f" name it yourself: sentinel allow {told.rule} --command '...'"
    )


def _commands(told: Told, recalled: Recalled, store: Store) -> Iterator[tuple[str, Run]]:
    """The command that the user saw, wherever its text can still be had."""
    for case in _readings(told, recalled, store) if told.command_hash else ():
        for run in case.analysis.outermost_runs:
            command = case.scrubber.text(spelled(run))
            if _UNKNOWN not in command and command_hash(command) == told.command_hash:
                yield command, run


def _readings(told: Told, recalled: Recalled, store: Store) -> Iterator[Case]:
    if held := approvals.of_event(store, recalled.record.id):
        yield recalled.as_command(held.action.replace("\\n", "\n"))
        yield recalled.as_command(held.action)
    yield from map(recalled.as_command, (told.program, told.operand))
    if found := recalled.from_transcript():
        yield found


def _target(operand: str, workspace: Workspace) -> str:
    """Relative inside the project, so that it holds in every work tree."""
    if operand.startswith("/") and workspace.project and is_within(operand, workspace.project):
        operand = posixpath.relpath(operand, workspace.project)
    if _UNKNOWN in _LEFT_OUT.sub("", operand) or "\\" in operand:
        return ""
    return "*".join(map(glob.escape, _LEFT_OUT.split(operand)))


def _is_trusted(cause: Story | None, exceptions: list[Exemption]) -> bool:
    if not cause:
        return False
    trusted = {(each.rule, each.target) for each in exceptions if each.project == to_disk(cause.project)}
    tainting = [told for told in cause.findings if told.taints]
    return bool(tainting) and all((told.rule, glob.escape(told.operand)) in trusted for told in tainting)
