"""What `undo` prints, in a terminal and inside an agent alike."""

import posixpath
from collections.abc import Sequence

from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.git_status import repository_of
from sentinel_core.actions.workspace.places import lineage
from sentinel_core.support.paths import from_disk, is_within
from sentinel_core.unsaved import wording
from sentinel_core.unsaved.history import Entry
from sentinel_core.unsaved.keeper import Keeper
from sentinel_core.unsaved.model import Change
from sentinel_core.unsaved.restoring import Restoration, Step


def lines(steps: Sequence[Step], root: str, most: int) -> list[str]:
    """One for each file, with those that need the user's attention first. Folders go without saying."""
    order = ("failed", "skipped", "restore", "restored", "unchanged")
    shown = [step for step in steps if not step.is_folder or step.outcome == "failed"]
    shown.sort(key=lambda step: (order.index(step.outcome), "/.git/" in step.change.path))
    verbs = {"failed": "cannot restore", "skipped": "skip", "unchanged": "as it was"}
    told = [
        f"{verbs.get(step.outcome, step.outcome)}: {wording.name_of(step.change, root)}"
        + (f" ({step.why})" if step.why else "")
        for step in shown[:most]
    ]
    return [*told, f"and {len(shown) - most:,} more"] if len(shown) > most else told


def tally(steps: Sequence[Step]) -> dict[str, int]:
    outcomes = [step.outcome for step in steps if not step.is_folder or step.outcome == "failed"]
    return {outcome: outcomes.count(outcome) for outcome in dict.fromkeys(outcomes)}


def conclusion(steps: Sequence[Step], restoration: Restoration, command_form: str) -> str:
    counts = tally(steps)
    words = {
        "restored": "restored",
        "unchanged": "already as before",
        "skipped": "skipped",
        "failed": "could not be restored",
    }
    said = ", ".join(f"{counts[outcome]:,} {word}" for outcome, word in words.items() if outcome in counts)
    if restoration.has_replaced:
        return f"{said}. To undo this in turn: {command_form} undo {restoration.own_call.id[:8]}"
    return f"{said or 'Nothing to restore'}."


def about(keeper: Keeper, entry: Entry) -> list[str]:
    root = entry.call.root
    told = [wording.what_happened(entry.files, root)]
    if not entry.call.reported and entry.call.shows_edits:
        told.append("the call has given no result, so this may not be its doing")
    if lacking := [change for change in entry.files if not is_restorable(keeper, entry, change)]:
        told.append(f"no copy of {wording.first_few([wording.name_of(change, root) for change in lacking])}")
    return told


def is_restorable(keeper: Keeper, entry: Entry, change: Change) -> bool:
    if change.ref:
        return not change.ref.missed
    if keeper.copies.has(change.digest):
        return True
    is_committed = change.before is not None and bool(change.before.blob)
    return is_committed and bool(repository_of(entry.call.root) or repository_of(change.path))


def most_telling(entries: Sequence[Entry], most: int) -> list[Entry]:
    """The newest, and as many older losses, which a run of edits must not push out of sight."""
    return [*entries[:most], *[entry for entry in entries[most:] if entry.lost][:most]]


def resolved(typed: str, folder: str) -> str:
    return posixpath.normpath(posixpath.join(folder, from_disk(typed)))


def meant(typed: str, folder: str, entry: Entry) -> str:
    """A path is taken from the working folder or, as the list shows it, from the project."""
    spellings = [resolved(typed, base) for base in (folder, entry.call.root)]
    spellings.append(disk.real_entry(spellings[0]))
    if disk.may_ignore_case(folder):  # What is gone has no spelling on the disk.
        wanted = {path.casefold() for path in spellings}
        recorded = (path for change in entry.changes for path in lineage(change.path))
        spellings += [path for path in recorded if path.casefold() in wanted]
    changed = (path for path in spellings if any(is_within(change.path, path) for change in entry.changes))
    return next(changed, spellings[0])
