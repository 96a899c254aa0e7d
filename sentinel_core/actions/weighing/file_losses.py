"""The files that a call's deletes and writes would lose, given what its earlier steps have done."""

import posixpath
from collections.abc import Iterator

from sentinel_core.actions import marks
from sentinel_core.actions.effects import ANY_NUMBER, Delete, Discard, Effect, Harm, Why, Write
from sentinel_core.actions.programs.file_utilities import MOST_SOURCES
from sentinel_core.actions.tracing.trace import Trace
from sentinel_core.actions.weighing.record import Record
from sentinel_core.actions.weighing.rewrites import Rewrites
from sentinel_core.actions.weighing.sightings import Sightings
from sentinel_core.actions.weighing.stakes import Stakes, damaging_history
from sentinel_core.actions.weighing.whereabouts import Whereabouts
from sentinel_core.actions.workspace import disk, globs
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.support.paths import is_within

_MOST_TWINS = 5


class FileLosses:
    def __init__(
        self, trace: Trace, workspace: Workspace, stakes: Stakes, record: Record, sightings: Sightings
    ) -> None:
        self._trace = trace
        self._workspace = workspace
        self._stakes = stakes
        self._record = record
        self._sightings = sightings
        self._rewrites = Rewrites(trace, workspace, sightings)
        self._whereabouts = Whereabouts()
        self._written: set[str] = set()
        for path in trace.created:
            self._note_if_new(path)

    def note_read(self, path: str) -> None:
        self._rewrites.read.add(path)

    def note_write(self, write: Write, path: str) -> None:
        self._note_if_new(path)
        self._written.add(path)
        for source in write.sources:
            if not self._trace.selections.get(source):
                self._whereabouts.copy(_entry(source), path)

    def note_move(self, move: Delete) -> None:
        source, target = _entry(move.path), _entry(move.moved_to)
        if globs.is_glob(source) and posixpath.basename(source) == posixpath.basename(target):
            self._move_the_rest(source, posixpath.dirname(target))
        self._move(source, target)

    def _move(self, source: str, target: str) -> None:
        self._whereabouts.copy(source, target)
        if source != target:
            self._whereabouts.remove(source)

    def _move_the_rest(self, pattern: str, folder: str) -> None:
        """A glob's first matches have effects of their own. The others count where their name is free."""
        if pattern in self._trace.selections:
            return
        for file in (globs.matches(pattern) or [])[MOST_SOURCES:]:
            target = f"{folder}/{posixpath.basename(file)}"
            if not (disk.exists(target) or self._whereabouts.moved_to(target)):
                self._move(file, target)

    def is_agents(self, file: str) -> bool:
        """A user's file that the call moves to a new name is still the user's."""
        moved = self._whereabouts.moved_to(file)
        return all(map(self._stakes.is_agents, moved or [file]))

    def is_elsewhere(self, file: str, why: Why) -> bool:
        """Its content stays in another place. A temp folder will do only for a file of the project."""
        workspace = self._workspace
        places = self._whereabouts.places_of(file) or ()
        others = [place for place in places if not is_within(file, place)] or self._earlier_copies(file)
        return any(workspace.in_project(file) or not workspace.in_temp(place) for place in others)

    def _earlier_copies(self, file: str) -> Iterator[str]:
        """Made before this call, which leaves them alone. Files that are alike by chance do not count."""
        name = _stem(file)
        for twin in self._record.same_content(file)[:_MOST_TWINS]:
            other_name = _stem(twin)
            is_related = name.startswith(other_name) or other_name.startswith(name)
            if not (is_related or self._sightings.is_made_from(file, twin)):
                continue
            if not any(_may_lose(effect, twin) for effect, _ in self._trace.effects) and (
                disk.have_same_content(file, twin)
            ):
                yield twin

    def of_deleting(self, delete: Delete) -> Iterator[Harm]:
        path = _entry(delete.path)
        for origin in self._whereabouts.remove(path):
            if origin != path:
                yield from self._stakes.of_deleting(origin, recursive=True)

        def spares(file: str, why: Why) -> bool:
            return why in delete.saved or self.is_elsewhere(file, why) or self._is_written_anew(file)

        selects = self._trace.selections.get(delete.path.removesuffix("/."))
        yield from self._stakes.of_deleting(delete.path, delete.recursive, spares, selects)

    def _is_written_anew(self, file: str) -> bool:
        """It is removed only to be written again later in the call."""
        if file in self._written or not (text := self._trace.files.get(("", file))):
            return False
        return marks.known(text) and self._rewrites.keeps_the_work(Write(file, text), file, "")

    def of_writing(self, write: Write, path: str) -> Iterator[Harm]:
        selects = self._trace.selections.get(write.path)
        if write.mode != "append" and path.endswith("/**"):
            index = f"{path.removesuffix('/**')}/.git/index"
            if disk.is_file(index) and not self._workspace.in_temp(index) and (not selects or selects(index)):
                yield damaging_history(index)
        if write.mode != "replace":
            return
        if globs.is_glob(path) and not disk.exists(path):
            for file in filter(selects, globs.matches(path) or ()):
                self._trace.spend(0)
                yield from self._of_replacing(write, file)
        else:
            yield from self._of_collision(write, path)
            yield from self._of_replacing(write, path)

    def of_named_outputs(self) -> Iterator[Harm]:
        """Programs make their output anew all the time. That matters once someone else has worked on it."""
        for file in filter(disk.is_file, map(disk.real, self._trace.created)):
            if self._sightings.has_changed_unseen(file):
                yield from self._stakes.of_overwriting(file, self.is_elsewhere)

    def _of_collision(self, write: Write, path: str) -> Iterator[Harm]:
        """The call writes over what it has itself moved here."""
        if not marks.known(path) or ANY_NUMBER in path or disk.is_folder(path):
            return
        is_filtered = not marks.known(write.text) and not write.sources
        if is_filtered and not self._rewrites.read.isdisjoint(self._whereabouts.places_of(path) or ()):
            self._whereabouts.put(path, path)  # As in `mv a b; sed … b > a`.
            return
        if path in self._rewrites.read and self._rewrites.is_derived(write, path, "".join(write.sources)):
            return
        for origin in self._whereabouts.remove(path):
            if origin != path and not any(disk.have_same_content(origin, each) for each in write.sources):
                yield from self._stakes.of_deleting(origin, recursive=False)

    def _of_replacing(self, write: Write, path: str) -> Iterator[Harm]:
        source = write.sources[0] if len(write.sources) == 1 else ""
        is_merge = disk.is_folder(path)
        if is_merge and not disk.is_folder(source):
            return
        selects = self._trace.selections.get(source)

        def spares(file: str, why: Why) -> bool:
            incoming = source + file[len(path) :]
            if why == "unknown" and is_merge:
                return False
            if is_merge and not (disk.is_file(incoming) and (not selects or selects(incoming))):
                return True
            return self.is_elsewhere(file, why) or self._rewrites.keeps_the_work(write, file, incoming)

        yield from self._stakes.of_overwriting(path, spares)

    def _note_if_new(self, path: str) -> None:
        if marks.known(path) and not globs.is_glob(path) and not disk.exists(path):
            self._stakes.made.add(disk.real(path))


def _may_lose(effect: Effect, file: str) -> bool:
    match effect:
        case Delete(path) | Write(path, mode="replace" | "edit"):
            return globs.covers(marks.replaced(_entry(path), "*"), file)
        case Discard(folder, paths=paths) if not effect.source:
            named = [posixpath.normpath(f"{folder}/{marks.replaced(each, '*')}") for each in paths]
            return not named or any(globs.covers(each, file) for each in named)
    return False


def _stem(file: str) -> str:
    return posixpath.splitext(posixpath.basename(file))[0]


def _entry(path: str) -> str:
    return disk.real_entry(path) if path.startswith("/") else path
