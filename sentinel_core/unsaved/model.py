"""What the index holds. These are stored by field name or position: add to the end, with a default."""

import stat
from enum import IntEnum
from typing import Literal

from msgspec import Struct

from sentinel_core.support.paths import is_within

# Any other owner is the reference of the conversation whose calls alone wrote the file.
USER = ""
# Of a file that lay in a disposable place, such as a temp folder, and is not known to be the user's.
NOBODY = "-"

Missed = Literal["", "too large", "no room", "disk full", "unreadable", "not yet"]
Fate = Literal["created", "changed", "removed", "emptied", "reverted", "dropped"]
LOSSES = ("removed", "emptied", "reverted", "dropped")


class Version(Struct, frozen=True, array_like=True):
    """A file, link or folder as it was seen once."""

    mode: int
    size: int = 0
    # Changes whenever the content may have. Empty if the file has to be read again in any case.
    stamp: str = ""
    # SHA-256 of the content, which names its copy. Empty if it was not read.
    digest: str = ""
    # Git's id for the content, if that is what is committed.
    blob: str = ""
    owner: str = USER
    # Why there is no copy.
    missed: Missed = ""

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)

    @property
    def is_users_work(self) -> bool:
        return self.owner == USER and self.size > 0 and not self.blob

    def has_content_of(self, other: "Version") -> bool:
        if stat.S_IFMT(self.mode) != stat.S_IFMT(other.mode) or self.size != other.size:
            return False
        if self.digest and other.digest:
            return self.digest == other.digest
        if self.blob and other.blob:
            return self.blob == other.blob
        return self.is_folder or (bool(self.stamp) and self.stamp == other.stamp)


def is_same(one: Version | None, other: Version | None) -> bool:
    if one is None or other is None:
        return one is other
    return one.mode == other.mode and one.has_content_of(other)


class Worth(IntEnum):
    """Copies are evicted in this order."""

    UNUSED = 0
    EARLIER_EDIT = 1
    STILL_ON_DISK = 2
    # The user's work, replaced by a program and not by an edit.
    OVERWRITTEN = 3
    LOST = 4


class Ref(Struct, frozen=True, array_like=True):
    """A branch, tag or stash. Its copy is a pack of the objects that nothing else leads to."""

    repository: str
    name: str
    commit: str
    message: str = ""
    digest: str = ""
    missed: Missed = ""


class Change(Struct, frozen=True, array_like=True):
    path: str
    before: Version | None
    after: Version | None
    fate: Fate
    # Set for a dropped ref, whose path is only a name for it.
    ref: Ref | None = None
    # The file was last written before the call began: it came along with a folder, or was noticed late.
    predates: bool = False
    # The content left this path, but was only moved, stashed or committed.
    lives_on: bool = False

    @property
    def can_be_undone(self) -> bool:
        return self.before is not None or self.ref is not None

    @property
    def is_of_folder(self) -> bool:
        return self.before is not None and self.before.is_folder

    @property
    def is_of_users_work(self) -> bool:
        return self.before is not None and self.before.is_users_work

    @property
    def is_users_loss(self) -> bool:
        return self.fate in LOSSES and self.is_of_users_work

    @property
    def digest(self) -> str:
        """Of the copy that undoes it."""
        source = self.ref or self.before
        return source.digest if source else ""


class Place(Struct, frozen=True, array_like=True):
    """A file or folder to sweep."""

    path: str
    # What is judged rebuildable is judged from here down, or from a repository below this.
    root: str
    # Its history is about to go too, so git will restore nothing.
    whole: bool = False
    # It is temporary or generated, and is swept only because the user's work may have been put there.
    disposable: bool = False
    most_entries: int = 300_000


class Reach(Struct, frozen=True):
    """Where a call may change something, and what is known of how."""

    projects: tuple[Place, ...] = ()
    named: tuple[Place, ...] = ()
    # What it reads, moves or is given as an operand: the files that it makes may hold their content.
    sources: tuple[str, ...] = ()
    # It commits or stashes, so that these are no losses.
    saves: tuple[Fate, ...] = ()
    # What it moves.
    moves: tuple[str, ...] = ()
    # It takes content out of git, which may be anybody's.
    unpacks: bool = False
    # It leaves a process running.
    detaches: bool = False
    # The refs that it may drop, and the staged contents that it may discard.
    refs: tuple[Ref, ...] = ()
    staged: tuple[Change, ...] = ()

    def names(self, path: str) -> bool:
        return any(is_within(path, place.path) for place in self.named)

    def covers(self, path: str) -> bool:
        return self.names(path) or any(is_within(path, place.path) for place in self.projects)


# An `ended` call has reported back, and its sweep is not complete. A `lingering` one may still be at work,
# since it never reported back or left a process behind.
State = Literal["open", "ended", "lingering", "closed"]


class Call(Struct, frozen=True):
    id: str
    # The project, or the working folder where there is none.
    root: str
    conversation: str
    agent: str
    # The tool or the programs, without arguments.
    what: str
    started: float
    reach: Reach = Reach()
    state: State = "open"
    ended: float = 0.0
    # Pairs it with a result that has no proposal.
    key: str = ""
    # It waited in the host's dialog, perhaps while the user went on working.
    asked: bool = False
    # Its result has arrived, so it is known to have run.
    reported: bool = False
    # The sweep before it was not complete.
    partial: bool = False
    project: str = ""
    # False where only its losses are worth listing.
    shows_edits: bool = True
    # A rule foresaw a harm, so it may wait in the host's dialog, in shadow mode too.
    flagged: bool = False
    # The event with which its loss was told, whose id is the one that `sentinel log` shows.
    told_in: str = ""
