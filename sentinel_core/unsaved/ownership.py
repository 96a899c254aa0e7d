"""Whose work a file holds. It is the user's unless it is known to be one conversation's alone."""

import posixpath

from sentinel_core.unsaved.copies import CHUNK, Copies, Damaged
from sentinel_core.unsaved.index import Index
from sentinel_core.unsaved.model import LOSSES, NOBODY, USER, Call, Change, Version, is_same

_MOST_ORIGINS = 50


def pass_on(copies: Copies, change: Change) -> None:
    """When the user's work leaves a file, the copies and archives that the agent made of it become theirs."""
    index, before = copies.index, change.before
    assert before
    heirs = [path for path in index.holders(before.digest) if path != change.path] if before.digest else []
    source = change.path
    while not heirs and len(source) > 1:
        heirs = index.made_from(source)
        source = posixpath.dirname(source)
    if heirs and _has_left(copies, change):
        for path in heirs:
            index.set_owner(path, USER)


def settle(copies: Copies, call: Call, changes: list[Change]) -> None:
    """Once the sweep after the call is complete."""
    index = copies.index
    made = [
        change for change in changes if change.after and is_same(change.after, index.version(change.path))
    ]
    displaced, has_vanished = _users_content(copies, call, changes, made)
    given_up = {_content(each.before) for each in changes if each.before and _is_free(each.before, call)}
    for change in made:
        after = change.after
        assert after
        owners = _earlier_owners(index, after)
        may_hold_it = has_vanished and change.before is None and not after.is_folder
        if owners.get(USER) or after.digest in displaced or may_hold_it:
            index.set_own_owner(change.path, USER)
        elif _may_claim(call, change, is_known=call.conversation in owners or _content(after) in given_up):
            index.set_own_owner(change.path, call.conversation)
    _note_origins(index, call, made)


def _users_content(
    copies: Copies, call: Call, changes: list[Change], made: list[Change]
) -> tuple[set[str], bool]:
    """The digests that went to other files, and whether any went nowhere: into an archive, say."""
    present = {change.after.digest for change in made if change.after} - {""}
    displaced, has_vanished = set(), False
    for change in changes:
        if change.is_of_users_work and change.digest in present:
            if _has_left(copies, change):
                displaced.add(change.digest)
        elif change.is_users_loss and change.fate not in call.reach.saves:
            has_vanished = True
    return displaced, has_vanished


def _earlier_owners(index: Index, version: Version) -> dict[str, bool]:
    return (
        index.earlier_owners(version.digest) if version.digest and version.size and not version.blob else {}
    )


def _may_claim(call: Call, change: Change, *, is_known: bool) -> bool:
    """`is_known`: the content has been this conversation's before."""
    assert change.after
    if not (call.conversation and call.reported) or call.partial or change.after.owner == NOBODY:
        return False
    if (change.predates or call.reach.unpacks) and not (is_known or change.after.is_folder):
        return False
    if call.asked and not call.reach.names(change.path):  # The user had time to work while it waited.
        return False
    return change.before is None or _is_free(change.before, call)


def _is_free(version: Version, call: Call) -> bool:
    """It holds nothing unsaved of anybody else's."""
    return bool(version.blob) or not version.size or version.owner == call.conversation != USER


def _content(version: Version) -> str:
    return version.digest or version.blob or version.stamp


def _note_origins(index: Index, call: Call, made: list[Change]) -> None:
    paths = [
        change.path
        for change in made
        if change.after and change.after.size and (change.before is None or call.reach.names(change.path))
    ]
    if not (paths and call.reach.sources):
        return
    if len(paths) > _MOST_ORIGINS:  # A tree of copies, which are known by their content.
        return
    for source in call.reach.sources:
        if index.users_within(source, 1) or not index.knows_within(source):
            index.add_origins([source], [path for path in paths if path != source])


def _has_left(copies: Copies, change: Change) -> bool:
    """The content was lost or replaced, rather than edited: fewer than half of its words remain."""
    before, after = change.before, change.after
    if not (before and after) or change.fate in LOSSES or max(before.size, after.size) > CHUNK:
        return True
    try:
        old, new = (b"".join(copies.read(version.digest)) for version in (before, after))
    except Damaged:
        return True
    words = set(old.split())
    return len(words & set(new.split())) < len(words) / 2
