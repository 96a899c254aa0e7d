"""Sweeps around each call."""

import math
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, partial

from msgspec.structs import replace

from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.actions.workspace.git_status import repository_of
from sentinel_core.locations import Locations
from sentinel_core.policy.undo import UndoSettings
from sentinel_core.support.paths import from_disk, is_within
from sentinel_core.unsaved import closing, upkeep
from sentinel_core.unsaved.copies import Copies, Room
from sentinel_core.unsaved.model import Call, Change, Place, Reach, Ref, Worth
from sentinel_core.unsaved.projects import Project
from sentinel_core.unsaved.reach import project_of
from sentinel_core.unsaved.refs import Droppable
from sentinel_core.unsaved.repositories import OutOfTime
from sentinel_core.unsaved.scanning import Surroundings
from sentinel_core.unsaved.sweep import Sweep

_MOST_WATCHED = 8
_MOST_MISSED = 50
_BACKGROUND_SECONDS = 300
_DIALOG_SECONDS = 30 * 60
# How long a result waits for its sweep, which then goes on in the background. Without a watch that is a walk.
_WATCHED_WAIT_SECONDS, _WALKING_WAIT_SECONDS = 1.5, 0.25


class Keeper:
    """Safe to share between threads. Its methods raise `StoreError` and `OSError`."""

    def __init__(self, locations: Locations) -> None:
        self.copies = Copies(locations.copies)
        self.index = self.copies.index
        self.home = disk.real(from_disk(str(locations.home)))
        self._around = Surroundings(self.home, disk.real(from_disk(str(locations.state))), {})
        # Whether the process stays, and so can watch projects and sweep them in the background.
        self.is_resident = False
        self._projects: dict[str, Project] = {}
        self._lock = threading.Lock()
        self._next_tidying = 0.0

    def first_project(self, conversation: str) -> str:
        return self.index.first_project(conversation) if conversation else ""

    def prepare(self, conversation: str, cwd: str, settings: UndoSettings) -> None:
        """Starts the first sweep while the model is still thinking."""
        self.index.exists()
        workspace = Workspace(disk.real(from_disk(cwd)), self.home)
        if project := project_of(workspace, self.first_project(conversation)):
            self.index.note_visit(conversation, project)
            self._project(Place(project, project), settings)

    def finish(self) -> None:
        """Before the process exits, which would cut its background sweeps short."""
        for project in list(self._projects.values()):
            project.finish()

    def rest(self) -> None:
        for project in list(self._projects.values()):
            project.is_closed = True

    def begin(self, call: Call, settings: UndoSettings, deadline: float) -> Call:
        """Copies what the call could destroy, and opens its record."""
        for root in dict.fromkeys(
            filter(None, [call.project, *(place.path for place in call.reach.projects)])
        ):
            self.index.note_visit(call.conversation, root)
        live = self.index.live_calls()
        if call.reach.refs or call.reach.staged:  # Or the sweep could evict their copies.
            held = Reach(refs=call.reach.refs, staged=call.reach.staged)
            self.index.put_call(replace(call, state="lingering", reach=held))
        is_complete = self._sweep(call.reach, settings, deadline)
        if is_complete:
            self._close_ended(live, call.reach)
        call = replace(call, started=time.time(), partial=not is_complete)
        with self.index.transaction():
            closing.retire_stale(self.index)
            self.index.put_call(call)
        if call.flagged:
            self._poll(call, settings, _DIALOG_SECONDS)
        return call

    def keep_refs(
        self,
        reach: Reach,
        commands: Iterable[tuple[str, tuple[str, ...]]],
        settings: UndoSettings,
        deadline: float,
    ) -> Reach:
        """`commands` are the call's git commands, each with its repository."""
        room = Room(self.copies, settings)
        refs: dict[tuple[str, str], Ref] = {}
        staged: dict[str, Change] = {}
        self.index.bytes_used()  # Makes the folder.
        for root, words in commands:
            droppable = Droppable(root, self.home, deadline)
            refs |= {(ref.name, ref.commit): ref for ref in droppable.keep_refs(words, self.copies, room)}
            staged |= {change.path: change for change in droppable.keep_staged(words, self.copies, room)}
        return replace(reach, refs=tuple(refs.values()), staged=tuple(staged.values()))

    def reopened(self, call_id: str) -> Call | None:
        """The call whose result has arrived, even if it had been given up on."""
        call = next(iter(self.index.calls_named(call_id)), None)
        return closing.reopen(self.index, call) if call and call.state != "open" else call

    def end(self, call: Call, settings: UndoSettings, deadline: float, *, reported: bool) -> None:
        """Finds what the call has changed. Without `reported`, it is only given up on."""
        call = replace(call, state="ended", ended=time.time(), reported=reported)
        self._note_dropped(call, deadline)
        hurried = self.is_resident and bool(call.reach.projects)
        project_deadline = deadline
        if hurried:
            projects = [self._project(place, settings) for place in call.reach.projects]
            wait = min(_patience(project, call) for project in projects)
            project_deadline = min(deadline, time.monotonic() + wait)
        if call.flagged:
            self._poll(call, settings, 0)
        named_are_done = self._sweep_named(call.reach, settings, deadline)
        if self._sweep_projects(call.reach, settings, project_deadline, hurried=hurried) and named_are_done:
            closing.close(self.copies, call)
        else:
            self.index.put_call(call)
            for place in call.reach.projects if self.is_resident else ():
                self._project(place, settings).owe()
        self._tidy_if_due(settings)

    def catch_up(self, calls: Iterable[Call], settings: UndoSettings, deadline: float) -> None:
        """Completes the record of calls that are under way, or whose sweep is."""
        swept: set[Place] = set()
        for call in calls:
            if call.state == "open":
                self._note_dropped(call, deadline)
            projects = tuple(place for place in call.reach.projects if place not in swept)
            if self._sweep(replace(call.reach, projects=projects), settings, deadline):
                swept.update(projects)
                if call.state == "ended":
                    closing.close(self.copies, call)

    def look_at(self, paths: Iterable[str], place: Place, settings: UndoSettings, deadline: float) -> None:
        """Sweeps these paths alone. Raises `OutOfTime`."""
        Sweep(self.copies, settings, place, self._fresh_surroundings(), deadline).look_at(set(paths))

    def missed(self, reach: Reach) -> dict[str, str]:
        """The files that have no copy, each with why."""
        missed: dict[str, str] = {}
        for place in (*reach.projects, *reach.named[:_MOST_MISSED]):
            if not place.disposable:
                missed |= self.index.missed_within(place.path, _MOST_MISSED)
        return missed

    def is_too_large(self, project: str) -> bool:
        return project in self._projects and self._projects[project].overflowed

    def _sweep(self, reach: Reach, settings: UndoSettings, deadline: float) -> bool:
        """What is foreseen comes first, and leaves the projects some of the time."""
        share = deadline - (deadline - time.monotonic()) / 3 if reach.projects else deadline
        named_are_done = self._sweep_named(reach, settings, share)
        return self._sweep_projects(reach, settings, deadline, hurried=False) and named_are_done

    def _sweep_named(self, reach: Reach, settings: UndoSettings, deadline: float) -> bool:
        watched = [
            place.path
            for place in reach.projects
            if (project := self._projects.get(place.path)) and project.is_complete
        ]
        groups: dict[Place, list[str]] = {}
        for place in reach.named:
            if place.whole or place.disposable or not any(is_within(place.path, root) for root in watched):
                groups.setdefault(replace(place, path=place.root), []).append(place.path)
        try:
            # Unsaved files first: copying a history can take all the time that there is.
            for group, paths in sorted(groups.items(), key=lambda item: item[0].whole):
                sweep = Sweep(self.copies, settings, group, self._fresh_surroundings(), deadline)
                sweep.look_at(set(paths))
        except OutOfTime:
            return False
        return True

    def _sweep_projects(
        self, reach: Reach, settings: UndoSettings, deadline: float, *, hurried: bool
    ) -> bool:
        for place in reach.projects:
            if self.is_resident:
                if not self._project(place, settings).sweep(deadline, math.inf if hurried else 0):
                    return False
                continue
            try:
                Sweep(self.copies, settings, place, self._fresh_surroundings(), deadline).run([place.path])
            except OutOfTime:
                return False
        return True

    def _poll(self, call: Call, settings: UndoSettings, seconds: float) -> None:
        for place in call.reach.projects if self.is_resident else ():
            self._project(place, settings).polled_until = time.monotonic() + seconds

    def _fresh_surroundings(self) -> Surroundings:
        return self._around._replace(ignored={})

    def _project(self, place: Place, settings: UndoSettings) -> Project:
        with self._lock:
            project = self._projects.get(place.path)
            if project is None or not project.is_current():
                current = {path: each for path, each in self._projects.items() if each.is_current()}
                if len(current) >= _MOST_WATCHED:
                    current.pop(min(current, key=lambda path: current[path].last_used)).is_closed = True
                swept = partial(self._close_in_background, settings)
                project = Project(self.copies, place, self._around, settings, swept)
                self._projects = current | {place.path: project}
        project.use(settings)
        return project

    def _close_in_background(self, settings: UndoSettings) -> None:
        for call in self.index.live_calls():
            projects = (self._projects.get(place.path) for place in call.reach.projects)
            if call.state == "ended" and all(each and each.swept_at > call.ended for each in projects):
                self._sweep_named(call.reach, settings, time.monotonic() + _BACKGROUND_SECONDS)
                closing.close(self.copies, call)
            elif call.state == "open" and call.flagged and time.time() - call.started < _DIALOG_SECONDS:
                files = tuple(place for place in call.reach.named if not place.whole)
                self._sweep_named(replace(call.reach, named=files), settings, time.monotonic() + 1)

    def _close_ended(self, live: list[Call], swept: Reach) -> None:
        for call in live:
            places = (*call.reach.projects, *call.reach.named)
            if call.state == "ended" and all(swept.covers(place.path) for place in places):
                closing.close(self.copies, call)

    def _note_dropped(self, call: Call, deadline: float) -> None:
        if not (call.reach.refs or call.reach.staged):
            return
        droppable = lru_cache(lambda root: Droppable(root, self.home, deadline))
        for ref in call.reach.refs:
            if droppable(ref.repository).is_dropped(ref):
                if droppable(ref.repository).is_reachable(ref):
                    ref = replace(ref, digest="", missed="")
                change = Change(
                    f"{ref.repository}/.git/{ref.name}@{ref.commit[:8]}", None, None, "dropped", ref
                )
                self.index.put_change(call.id, change, Worth.LOST if ref.digest else Worth.UNUSED)
        for change in call.reach.staged:
            if not call.reach.saves and droppable(repository_of(change.path)).is_unstaged(change):
                self.index.put_change(call.id, change, Worth.LOST)

    def _tidy_if_due(self, settings: UndoSettings) -> None:
        if time.monotonic() < self._next_tidying:
            return
        self._next_tidying = time.monotonic() + upkeep.TIDY_SECONDS

        def tidy() -> None:
            with suppress(Exception):  # The next command tries again.
                upkeep.tidy_if_due(self.copies, settings)

        if self.is_resident:
            threading.Thread(target=tidy, daemon=True).start()
        else:
            tidy()


def _patience(project: Project, call: Call) -> float:
    if project.is_watched and not call.partial:
        return _WATCHED_WAIT_SECONDS
    return _WALKING_WAIT_SECONDS if project.walk_seconds < _WALKING_WAIT_SECONDS else 0


@lru_cache(maxsize=4)
def keeper_of(locations: Locations) -> Keeper:
    """One for the process, since it holds the connection and the watches."""
    return Keeper(locations)
