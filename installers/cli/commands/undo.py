"""`sentinel undo`."""

import json
import os
import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from harnesses.runtime.control import stop_evaluator
from installers.cli import terminal
from installers.cli.common import JsonOption, current_policy, locations, open_store
from sentinel_core.actions.workspace import disk
from sentinel_core.errors import PolicyError, SentinelError
from sentinel_core.event import TERMINAL_FORM
from sentinel_core.locations import Locations
from sentinel_core.policy.undo import UndoSettings
from sentinel_core.support.display import printable
from sentinel_core.support.paths import from_disk, to_disk
from sentinel_core.unsaved import history, telling, upkeep, wording
from sentinel_core.unsaved.keeper import Keeper
from sentinel_core.unsaved.restoring import Restoration, Step

_SWEEP_SECONDS = 300
_MOST_CALLS = 30
_MOST_FILES = 40


def command(
    id_prefix: Annotated[str | None, typer.Argument(metavar="ID", help="A call's id, or its start.")] = None,
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="PATH", help="Only these files or folders.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would be done.")] = False,
    to: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Put the files in this folder, and leave the project alone."),
    ] = None,
    force: Annotated[
        bool,
        typer.Option("--force", help="Replace files that have changed again since. They are kept first."),
    ] = False,
    everything: Annotated[bool, typer.Option("--all", help="List every call, in every project.")] = False,
    forget: Annotated[bool, typer.Option("--forget", help="Remove all copies, of every project.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Bring files back as they were before a call. With no id, list the calls that changed kept files.

    It never deletes a file, and keeps what it replaces, so that it can be undone too.
    """
    places = locations()
    if forget:
        if id_prefix:
            raise SentinelError("--forget removes all copies, and takes no id")
        _forget(places, yes=yes, dry_run=dry_run)
        return
    keeper, settings = Keeper(places), _settings(places)
    if id_prefix is None:
        if to or force:
            raise SentinelError("name the call to undo; `sentinel undo` lists them")
        _list(keeper, settings, everything=everything, as_json=as_json)
        return
    entry = history.find(keeper, id_prefix, settings, time.monotonic() + _SWEEP_SECONDS)
    folder = disk.real(telling.resolved(os.path.expanduser(to), _here())) if to else ""
    restoration = Restoration(keeper, entry, settings, to=folder, force=force)
    steps = restoration.plan([telling.meant(path, _here(), entry) for path in paths or ()])
    if not as_json:
        _show_plan(entry, steps, folder, in_full=dry_run)
    if not dry_run:
        _restore(restoration, steps, places, yes=yes, as_json=as_json)
    elif as_json:
        _print_steps(steps)


def _restore(
    restoration: Restoration, plan: list[Step], places: Locations, *, yes: bool, as_json: bool
) -> None:
    if any(step.outcome == "restore" for step in plan):
        _confirm("Restore?", yes=yes)
    steps = restoration.carry_out(plan, open_store(places))
    if as_json:
        _print_steps(steps)
    else:
        pairs = zip(steps, plan, strict=True)
        failures = [
            step for step, planned in pairs if step.outcome == "failed" and planned.outcome != "failed"
        ]
        _print(telling.lines(failures, restoration.own_call.root, len(failures)))
        print(telling.conclusion(steps, restoration, TERMINAL_FORM))
    if any(step.outcome == "failed" for step in steps):
        raise typer.Exit(1)


def _settings(places: Locations) -> UndoSettings:
    try:
        return current_policy(places).undo
    except PolicyError:  # Work has to come back whatever else is broken, and nothing may be evicted for it.
        return UndoSettings(days=3650, max_total_mb=1_000_000)


def _here() -> str:
    try:
        return disk.real(from_disk(os.getcwd()))
    except OSError:  # The folder is gone, and the shell still knows its name.
        return disk.real(from_disk(os.environ.get("PWD") or str(Path.home())))


def _list(keeper: Keeper, settings: UndoSettings, *, everything: bool, as_json: bool) -> None:
    folder = "/" if everything else _here()
    entries = history.entries(keeper, folder, settings, time.monotonic() + _SWEEP_SECONDS)
    if as_json:
        for entry in entries:
            print(json.dumps(_fields(keeper, entry)))
        return
    shown = entries if everything else telling.most_telling(entries, _MOST_CALLS)
    for entry in shown:
        call = entry.call
        where = "" if call.root == folder else f"  in {to_disk(call.root)}"
        heading = f"{terminal.moment(call.started)}  {call.agent}: {call.what}{where}"
        print(f"{terminal.bold(call.id[:8])}  {printable(heading)}")
        _print(telling.about(keeper, entry), indent=10)
    if len(shown) < len(entries):
        terminal.note(
            f"{terminal.counted(len(entries) - len(shown), 'older call')} left out; --all lists them."
        )
    if not everything and keeper.index.exists() and (missed := keeper.index.missed_within(folder, 1000)):
        terminal.note(f"Not kept: {wording.not_kept(missed, folder)}.")
    if not settings.enabled:
        terminal.note("No copies are being taken: undo.enabled is false.")
    if entries:
        terminal.note("To bring a call's files back: sentinel undo ID")
    elif everything:
        print("No call has changed a kept file.")
    else:
        print("No call has changed a kept file here. `sentinel undo --all` lists every project.")


def _fields(keeper: Keeper, entry: history.Entry) -> dict[str, object]:
    call, lost = entry.call, {change.path for change in entry.lost}
    files = [
        {
            "path": wording.name_of(change, call.root),
            "change": change.fate,
            "lost": change.path in lost,
            "restorable": telling.is_restorable(keeper, entry, change),
        }
        for change in entry.files
    ]
    return {
        "id": call.id,
        "time": call.started,
        "agent": call.agent,
        "call": call.what,
        "project": to_disk(call.root),
        "files": files,
    }


def _show_plan(entry: history.Entry, steps: list[Step], folder: str, *, in_full: bool) -> None:
    call = entry.call
    heading = f"As before {call.id[:8]} ({terminal.moment(call.started)}, {call.agent}: {call.what})"
    print(printable(f"{heading}, into {to_disk(folder or call.root)}"))
    needing_attention = sum(step.outcome in ("skipped", "failed") for step in steps)
    _print(telling.lines(steps, call.root, len(steps) if in_full else needing_attention + _MOST_FILES))


def _print_steps(steps: list[Step]) -> None:
    for step in steps:
        if not step.is_folder or step.outcome == "failed":
            print(json.dumps({"path": to_disk(step.target), "outcome": step.outcome, "why": step.why}))


def _print(lines: list[str], indent: int = 2) -> None:
    for line in lines:
        print(" " * indent + printable(line))


def _confirm(question: str, *, yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise SentinelError("nothing was done, since there is no terminal to ask on; add --yes")
    typer.confirm(question, abort=True, err=True)


def _forget(places: Locations, *, yes: bool, dry_run: bool) -> None:
    kept = upkeep.summary(places)
    size = upkeep.amount(kept.bytes_kept)
    if dry_run:
        print(f"Would remove {size} of copies.")
        return
    if kept.files and sys.stdin.isatty():
        _confirm(
            f"They include the only copies of {terminal.counted(kept.files, 'lost file')}. Remove?", yes=yes
        )
    stop_evaluator(places)
    upkeep.forget(places)
    print(f"Removed {size} of copies. New ones are taken unless undo.enabled is false.")
