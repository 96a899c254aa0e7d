"""Brings back what a call changed. It deletes nothing, and first keeps whatever it replaces."""

import hashlib
import os
import posixpath
import stat
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.git_status import repository_of
from sentinel_core.actions.workspace.inert_git import InertGit, NoAnswer
from sentinel_core.errors import SentinelError, StoreError
from sentinel_core.policy.undo import UndoSettings
from sentinel_core.store import audit
from sentinel_core.store.database import Store
from sentinel_core.support.paths import is_within, to_disk
from sentinel_core.unsaved import wording
from sentinel_core.unsaved.attribution import fate_of
from sentinel_core.unsaved.copies import Damaged, Room
from sentinel_core.unsaved.history import Entry
from sentinel_core.unsaved.keeper import Keeper
from sentinel_core.unsaved.model import USER, Call, Change, Ref, Version, Worth, is_same
from sentinel_core.unsaved.reading import Reader
from sentinel_core.unsaved.refs import STASH, Droppable
from sentinel_core.unsaved.scanning import DRAFT_SUFFIX, Difference, stamp_of

# `restore` is what a plan says, and `restored` what has been done.
Outcome = Literal["restore", "restored", "unchanged", "skipped", "failed"]
_GIT_SECONDS = 120
_CHANGED_AGAIN = "it has changed again since; --force replaces it, and --to DIR puts the old one elsewhere"
_NEEDS_TO = "; --to DIR puts it elsewhere"


class Step(Struct, frozen=True):
    change: Change
    target: str
    outcome: Outcome
    why: str = ""
    # What was at the target when this was planned.
    present: Version | None = None

    @property
    def is_folder(self) -> bool:
        return self.change.is_of_folder


class _Obstacle(Exception):
    """Its text says why one file cannot come back."""


class Restoration:
    def __init__(
        self, keeper: Keeper, entry: Entry, settings: UndoSettings, *, to: str = "", force: bool = False
    ) -> None:
        self._keeper = keeper
        self._copies = keeper.copies
        self._entry = entry
        self._to = to
        self._force = force
        self._room = Room(keeper.copies, settings, spared=(change.digest for change in entry.changes))
        self._reader = Reader(keeper.copies, self._room, float("inf"))
        self._gits: dict[str, InertGit] = {}
        call = entry.call
        # Under this, what is replaced can be brought back in turn.
        self.own_call = Call(
            os.urandom(16).hex(),
            call.root,
            USER,
            "you",
            f"undo {call.id[:8]}",
            time.time(),
            state="closed",
            reported=True,
        )
        self.has_replaced = False

    def plan(self, paths: Sequence[str] = (), deadline: float = float("inf")) -> list[Step]:
        """Writes nothing. A folder among `paths` stands for what the call changed in it."""
        changes = self._entry.changes
        for path in paths:
            if not any(is_within(change.path, path) for change in changes):
                raise SentinelError(f"that call did not change {to_disk(path)}; --dry-run shows what it did")
        if paths:
            changes = [change for change in changes if any(_concerns(change, path) for path in paths)]
        # A history comes back before the files that are taken from it, and a ref after its repository.
        ordered = sorted(changes, key=lambda change: (change.ref is not None, _is_from_git(change)))
        steps = []
        for change in ordered:
            if time.monotonic() > deadline:
                raise SentinelError("that is too much to do here; run `sentinel undo` in a terminal")
            steps.append(self._planned(change))
        return steps

    def carry_out(self, steps: Iterable[Step], store: Store, deadline: float = float("inf")) -> list[Step]:
        done = []
        for step in steps:
            if step.outcome == "restore":
                step = self._attempted(step, deadline)
            done.append(step)
        for step in reversed(done):  # Last, since a folder's own mode may forbid writing in it.
            if step.is_folder and step.outcome == "restored" and step.change.before:
                with suppress(OSError):
                    os.chmod(to_disk(step.target), stat.S_IMODE(step.change.before.mode))
        if not self._to and any(step.outcome == "restored" for step in done):
            with suppress(StoreError), store.transaction() as connection:
                for event_id in filter(None, (self._entry.call.id, self._entry.call.told_in)):
                    audit.set_outcome(connection, event_id, "undone")
        return done

    def _planned(self, change: Change) -> Step:
        target = self._target(change.path)
        try:
            if change.ref:
                return self._planned_ref(change, change.ref)
            _check_parents(target)
            return self._planned_file(change, target, self._look(target))
        except (_Obstacle, OSError) as obstacle:
            return Step(change, target, "failed", _told(obstacle))

    def _planned_file(self, change: Change, target: str, present: Version | None) -> Step:
        before = change.before
        assert before
        if present and (
            present.is_folder if before.is_folder else self._matches(before, present, change.path)
        ):
            return Step(change, target, "unchanged")
        if present and (present.is_folder or before.is_folder):
            raise _Obstacle(
                f"a {'folder' if present.is_folder else 'file or link'} is in its place{_NEEDS_TO}"
            )
        if not before.is_folder and not self._copies.has(before.digest):
            self._check_git_has(change.path, before)
        expected = None if self._to else change.after
        if not (self._force or before.is_folder or self._matches(expected, present, change.path)):
            return Step(change, target, "skipped", _CHANGED_AGAIN)
        if present and self._room.is_too_large(present.size):
            raise _Obstacle(f"what is there now is too large to keep{_NEEDS_TO}")
        return Step(change, target, "restore", present=present)

    def _planned_ref(self, change: Change, ref: Ref) -> Step:
        if self._to:
            raise _Obstacle("it can only come back into its repository; leave out --to")
        if not self._droppable(ref).is_dropped(ref):
            return Step(change, change.path, "unchanged")
        if ref.name != STASH and self._droppable(ref).tip(ref.name):
            if not self._droppable(ref).is_dropped(replace(ref, name=_other_name(ref))):
                return Step(change, change.path, "unchanged")
            return Step(change, change.path, "restore", f"as {_other_name(ref).split('/', 2)[2]}")
        return Step(change, change.path, "restore")

    def _attempted(self, step: Step, deadline: float) -> Step:
        try:
            if time.monotonic() > deadline:
                raise _Obstacle("there was no time left; run this again")
            if step.change.ref:
                self._restore_ref(step, step.change.ref)
            else:
                self._restore_file(step)
        except (_Obstacle, OSError, StoreError) as obstacle:
            return replace(step, outcome="failed", why=_told(obstacle))
        return replace(step, outcome="restored")

    def _restore_ref(self, step: Step, ref: Ref) -> None:
        pack = b""
        with suppress(Damaged):  # Git may still have the objects.
            pack = b"".join(self._copies.read(ref.digest))
        try:
            self._droppable(ref).bring_back(ref, _other_name(ref) if step.why else ref.name, pack)
        except NoAnswer as cause:
            raise _Obstacle(f"{cause}; its commit was {ref.commit}") from None

    def _restore_file(self, step: Step) -> None:
        before, target = step.change.before, step.target
        assert before
        _check_parents(target)
        os.makedirs(to_disk(posixpath.dirname(target)), exist_ok=True)
        if before.is_folder:
            os.makedirs(to_disk(target), stat.S_IMODE(before.mode) | 0o700, exist_ok=True)
            return
        # The same name each time, so that a second run takes up what a killed one left.
        name = hashlib.sha256(os.fsencode(posixpath.basename(target))).hexdigest()[:16]
        draft = to_disk(f"{posixpath.dirname(target)}/.{name}{DRAFT_SUFFIX}")
        try:
            restored = _write_draft(draft, before, self._content(step.change.path, before))
            present = self._keep_what_is_replaced(step, restored)
            _check_parents(target)
            if _stamp(target) != present:
                raise _Obstacle("it changed just now; run this again")
            os.replace(draft, to_disk(target))
        except Damaged:
            raise _Obstacle("its copy is damaged") from None
        finally:
            with suppress(OSError):
                os.unlink(draft)
        index = self._copies.index
        with suppress(StoreError), index.transaction():  # Or a call that is under way would be credited.
            if not self._to and (restored.blob or self._copies.register(restored.digest)):
                index.put_version(target, restored, recheck=True)

    def _keep_what_is_replaced(self, step: Step, restored: Version) -> str:
        """Returns the stamp of what was kept."""
        stamp = _stamp(step.target)
        if not is_same(self._look(step.target), step.present):
            raise _Obstacle("it changed just now; run this again")
        if step.present is None:
            return stamp
        found = Difference(step.target, os.lstat(to_disk(step.target)), None)
        present = self._reader.read(found, None, whole=True)
        index = self._copies.index
        with index.transaction():
            if present.missed or not (
                self._copies.register(present.digest) and self._copies.secure(present.digest)
            ):
                why = wording.WHY_MISSED[present.missed or "no room"]
                raise _Obstacle(f"what is there now cannot be kept ({why}){_NEEDS_TO}")
            index.put_call(replace(self.own_call, project=self._entry.call.project))
            change = Change(step.target, present, restored, fate_of(present, replace(restored, blob="")))
            index.put_change(self.own_call.id, change, Worth.LOST)
        self._room.pending = 0
        self.has_replaced = True
        return stamp

    def _content(self, path: str, version: Version) -> Iterator[bytes]:
        if self._copies.has(version.digest):
            return self._copies.read(version.digest)
        return iter([self._from_git(path, version)])

    def _check_git_has(self, path: str, version: Version) -> None:
        if not version.blob:
            raise _Obstacle(f"there is no copy: {wording.WHY_MISSED[version.missed]}")
        is_history_coming = any("/.git/" in change.path for change in self._entry.changes)
        if not (is_history_coming or self._repositories(path)):
            raise _Obstacle("it was committed, so only git had it, and the repository is gone")

    def _from_git(self, path: str, version: Version) -> bytes:
        for root in self._repositories(path):
            git = self._gits.setdefault(root, InertGit(root, self._keeper.home))
            try:
                content = git.run("cat-file", "blob", version.blob, deadline=time.monotonic() + _GIT_SECONDS)
            except NoAnswer:
                continue
            if len(content) != version.size:
                content = content.replace(b"\n", b"\r\n")
            if len(content) != version.size:
                raise _Obstacle("git has it through a filter, which Sentinel does not run; use `git restore`")
            return content
        raise _Obstacle("it was committed, so only git had it, and git has it no longer")

    def _repositories(self, path: str) -> list[str]:
        """A work tree that is gone shared its objects with the project."""
        roots = (repository_of(posixpath.dirname(path)), repository_of(self._entry.call.root))
        return [root for root in dict.fromkeys(roots) if root]

    def _look(self, path: str) -> Version | None:
        try:
            status = os.lstat(to_disk(path))
        except FileNotFoundError:
            return None
        if not (stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode) or stat.S_ISDIR(status.st_mode)):
            raise _Obstacle(f"a special file is in its place{_NEEDS_TO}")
        return self._reader.look(path, status)

    def _matches(self, known: Version | None, present: Version | None, path: str) -> bool:
        if known and present and known.blob and not known.digest and known.size == present.size:
            with suppress(_Obstacle):
                known = replace(known, digest=hashlib.sha256(self._from_git(path, known)).hexdigest())
        return is_same(known, present)

    def _droppable(self, ref: Ref) -> Droppable:
        return Droppable(ref.repository, self._keeper.home, time.monotonic() + _GIT_SECONDS)

    def _target(self, path: str) -> str:
        """Under `--to`, a file from outside the project keeps its whole path."""
        root = self._entry.call.root
        if not self._to:
            return path
        return self._to + (path[len(root) :] if is_within(path, root) else path.replace(":", ""))


def _concerns(change: Change, path: str) -> bool:
    """The folders above it come along, for their modes."""
    return is_within(change.path, path) or (change.is_of_folder and is_within(path, change.path))


def _is_from_git(change: Change) -> bool:
    return change.before is not None and bool(change.before.blob)


def _other_name(ref: Ref) -> str:
    return f"{ref.name}-{ref.commit[:8]}"


def _check_parents(path: str) -> None:
    """They were folders when the path was recorded."""
    parent = posixpath.dirname(path)
    if disk.real(parent) != parent:
        raise _Obstacle(f"a folder above it is now a link{_NEEDS_TO}")
    while not disk.exists(parent) and len(parent) > 1:
        parent = posixpath.dirname(parent)
    if not disk.is_folder(parent):
        raise _Obstacle(f"a file is where its folder was{_NEEDS_TO}")


def _stamp(path: str) -> str:
    try:
        return stamp_of(os.lstat(to_disk(path)))
    except FileNotFoundError:
        return ""


def _write_draft(draft: str, version: Version, chunks: Iterator[bytes]) -> Version:
    """Returns the version as it now is. It is the user's, who asked for it."""
    with suppress(FileNotFoundError):
        os.unlink(draft)
    hashed = hashlib.sha256()
    if stat.S_ISLNK(version.mode):
        leads_to = b"".join(chunks)
        hashed.update(leads_to)
        os.symlink(os.fsdecode(leads_to), draft)
    else:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            for chunk in chunks:
                hashed.update(chunk)
                file.write(chunk)
            file.flush()
            os.fsync(file.fileno())
        # Its owner is not kept, so root would make a program of somebody else's run as root.
        withheld = stat.S_ISUID | stat.S_ISGID if os.name == "posix" and os.geteuid() == 0 else 0
        os.chmod(draft, stat.S_IMODE(version.mode) & ~withheld)
    return replace(version, stamp="", digest=hashed.hexdigest(), owner=USER, missed="")


def _told(obstacle: Exception) -> str:
    if isinstance(obstacle, OSError):
        return (obstacle.strerror or type(obstacle).__name__).lower()
    return str(obstacle)
