"""Puts the record into words, for the user alone."""

from collections.abc import Collection, Mapping, Sequence

from sentinel_core.support.display import printable
from sentinel_core.support.paths import is_within, to_disk
from sentinel_core.unsaved.model import Call, Change
from sentinel_core.unsaved.refs import STASH

_MOST_NAMED = 3
WHY_MISSED = {
    "too large": "larger than undo.max_file_mb",
    "no room": "no room within undo.max_total_mb",
    "disk full": "the disk is nearly full",
    "unreadable": "it could not be read",
    "not yet": "there was no time to copy it",
    "": "its copy has been evicted",
}


def shown_path(path: str, root: str) -> str:
    return path[len(root) + 1 :] if root and path != root and is_within(path, root) else to_disk(path)


def name_of(change: Change, root: str) -> str:
    if change.ref is None:
        return shown_path(change.path, root)
    if change.ref.name == STASH:
        return f"the stash “{change.ref.message}”"
    _, kind, name = change.ref.name.split("/", 2)
    return f"the {'tag' if kind == 'tags' else 'branch'} {name}"


def first_few(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    listed = ", ".join(map(printable, names[:most]))
    return f"{listed} and {len(names) - most:,} more" if len(names) > most else listed


def what_happened(changes: Sequence[Change], root: str, most: int = _MOST_NAMED) -> str:
    """Such as "removed a, b and 4 more; emptied c"."""
    parts = []
    for fate in ("removed", "emptied", "reverted", "dropped", "moved or saved", "changed"):
        alike = [
            change for change in changes if fate == ("moved or saved" if change.lives_on else change.fate)
        ]
        alike.sort(key=lambda change: ("/.git/" in change.path, not change.is_of_users_work))
        if alike:
            parts.append(f"{fate} {first_few([name_of(change, root) for change in alike], most)}")
    return "; ".join(parts)


def loss_notice(call: Call, lost: Sequence[Change], without_copy: Sequence[Change], command_form: str) -> str:
    subject = "a call" if call.reported else "a call that gave no result, or something after it,"
    notice = f"{subject} lost work that git cannot restore: it {what_happened(lost, call.root)}"
    if without_copy:
        notice += (
            f". No copy could be kept of {first_few([name_of(change, call.root) for change in without_copy])}"
        )
    if len(without_copy) < len(lost):
        notice += f". To undo that: {command_form} undo {call.id[:8]}"
    return notice


def not_kept(missed: Mapping[str, str], root: str) -> str:
    """Each path with why it has no copy."""
    by_cause: dict[str, list[str]] = {}
    for path, cause in missed.items():
        by_cause.setdefault(cause, []).append(shown_path(path, root))
    return "; ".join(f"{first_few(names)} ({WHY_MISSED[cause]})" for cause, names in by_cause.items())


def cover_of_files(command: str, paths: Collection[str], uncovered: Collection[str], root: str) -> str:
    if not uncovered:
        return f"If it runs, {command} can bring these files back."
    if len(uncovered) == len(paths):
        return f"{command} would not cover this."
    return f"{command} would not cover {first_few([shown_path(path, root) for path in sorted(uncovered)])}."


def cover_of_refs(command: str, *, is_covered: bool) -> str:
    if is_covered:
        return f"If it runs, {command} can bring back a dropped stash or branch."
    return f"{command} would not cover this."
