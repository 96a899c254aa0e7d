"""A project that the resident evaluator watches, and sweeps in the background."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from sentinel_core.policy.undo import UndoSettings
from sentinel_core.unsaved.copies import Copies
from sentinel_core.unsaved.model import Place
from sentinel_core.unsaved.repositories import OutOfTime
from sentinel_core.unsaved.scanning import Surroundings
from sentinel_core.unsaved.sweep import Sweep
from sentinel_core.unsaved.watching import Watch

_TICK_SECONDS = 0.2
# A project that is never quiet is swept this often all the same.
_MOST_DELAY_SECONDS = 2
_IDLE_SECONDS = 30 * 60
# For what no watch reports, such as a write to a mapped file, and for copies that had no room.
_FULL_SWEEP_SECONDS = 10 * 60
_BACKGROUND_SECONDS = 300
# The background rests this many times as long as it has worked.
_REST = 20
# A large file that is still being written is left alone.
_QUIET_SECONDS = 0.5
_POLLED = 25
_MOST_CHANGED = 3000


class Project:
    def __init__(
        self,
        copies: Copies,
        place: Place,
        around: Surroundings,
        settings: UndoSettings,
        swept: Callable[[], None],
    ) -> None:
        """`swept` is called in the background after each complete sweep there."""
        self._copies = copies
        self._place = place
        self._around = around._replace(ignored={})
        self._settings = settings
        self._swept = swept
        self._generation = copies.index.generation
        self._lock = threading.Lock()
        self._changed = {place.path}
        self._has_tried_watching = False
        self._has_new_limits = False
        self._has_deferred = False
        self._rests_until = 0.0
        self._last_full = time.monotonic()
        self.last_used = time.monotonic()
        # When the latest complete sweep began.
        self.swept_at = -math.inf
        self.overflowed = False
        # How long the latest sweep of all of it took.
        self.walk_seconds = 0.0
        # Until then a call may be waiting in a dialog while the user works, so it is swept without an event.
        self.polled_until = 0.0
        self.is_closed = False
        # Since when a call has waited for a sweep that its hook did not finish. Infinite while none does.
        self._owed_since = 0.0
        self._worker = threading.Thread(target=self._work, daemon=True)
        self._worker.start()

    def owe(self) -> None:
        """Has the background do a sweep that a hook could not wait for."""
        self._owed_since = time.time()

    def finish(self) -> None:
        """Waits for a sweep that is owed or under way, and starts no other."""
        while self._is_owed and self._worker.is_alive():
            self._worker.join(_TICK_SECONDS)
        self.is_closed = True
        self._worker.join()

    @property
    def _is_owed(self) -> bool:
        return self._owed_since < math.inf

    @property
    def is_watched(self) -> bool:
        return self._around.watch is not None

    @property
    def is_complete(self) -> bool:
        """All of it has been swept and is watched, so that its next sweep is quick and misses nothing."""
        return self.is_watched and self.swept_at > 0 and not self.overflowed

    def is_current(self) -> bool:
        is_same_index = self._copies.index.generation == self._generation
        return is_same_index and not self.is_closed and time.monotonic() - self.last_used < _IDLE_SECONDS

    def use(self, settings: UndoSettings) -> None:
        self.last_used = time.monotonic()
        if settings != self._settings:
            self._settings = settings
            self._has_new_limits = True

    def sweep(self, deadline: float, quiet: float = 0, since: float = math.inf) -> bool:
        """Whether the index now holds all that had changed at `since`, or else when this was called."""
        if not self._lock.acquire(timeout=max(0.0, deadline - time.monotonic())):
            self.owe()
            return False
        try:
            if self.swept_at <= since:
                self._sweep(deadline, quiet)
        except OutOfTime:
            self.owe()
            return False
        finally:
            self._lock.release()
        return True

    def _sweep(self, deadline: float, quiet: float) -> None:
        began, root = time.time(), self._place.path
        watch = self._watch()
        self._changed |= watch.changed() if watch else {root}
        if self._has_new_limits or len(self._changed) > _MOST_CHANGED:
            self._changed, self._has_new_limits = {root}, False
        if any(path.endswith("/.gitignore") for path in self._changed):
            self._around.ignored.clear()
        sweep = Sweep(self._copies, self._settings, self._place, self._around, deadline, quiet)
        sweep.run(self._changed)
        if root in self._changed:
            self._last_full, self.overflowed = time.monotonic(), sweep.overflowed
            self.walk_seconds = time.time() - began
            if watch:
                for path in self._copies.index.users_within(root, _POLLED):
                    watch.poll(path)
        self._has_deferred = sweep.has_deferred
        self._changed, self.swept_at = set(), began

    def _watch(self) -> Watch | None:
        if not self._has_tried_watching:
            self._has_tried_watching = True
            with suppress(OSError, ImportError):
                self._around = self._around._replace(watch=Watch(self._place.path))
        watch = self._around.watch
        if watch and (watch.failed or self.is_closed):
            watch.close()
            self._around = self._around._replace(watch=None)
        return self._around.watch

    def _work(self) -> None:
        waiting_since = 0.0
        while self._copies.index.exists() and self.is_current():
            # Whatever goes wrong here goes wrong in the next hook too, which tells the user.
            with suppress(Exception):
                waiting_since = self._step(waiting_since)
            time.sleep(_TICK_SECONDS)
        self.is_closed = True
        with self._lock:
            self._has_tried_watching = True
            self._watch()

    def _step(self, waiting_since: float) -> float:
        """Sweeps once the changes have paused. Returns since when some have been waiting, or zero."""
        now = time.monotonic()
        with self._lock:
            watch = self._around.watch
            fresh = watch.changed() if watch else set()
            self._changed |= fresh
            has_paused = not fresh or now - (waiting_since or now) > _MOST_DELAY_SECONDS
            is_due = (
                (self._changed or self._has_deferred or now < self.polled_until)
                and has_paused
                and now > self._rests_until
            )
        if self._is_owed or is_due:
            self._catch_up(now)
            return 0.0
        if watch and self.last_used > self._last_full and now - self._last_full > _FULL_SWEEP_SECONDS:
            self._last_full = now
            # Without the lock: the watch is complete enough for a hook to go ahead meanwhile.
            sweep = Sweep(self._copies, self._settings, self._place, self._around, now + _BACKGROUND_SECONDS)
            sweep.run([self._place.path])
        return (waiting_since or now) if self._changed else 0.0

    def _catch_up(self, now: float) -> None:
        since, self._owed_since = self._owed_since, math.inf
        self._rests_until = now + _BACKGROUND_SECONDS  # If it fails.
        if self.sweep(now + _BACKGROUND_SECONDS, _QUIET_SECONDS, since):
            self._swept()
        self._rests_until = 0.0 if since < math.inf else now + (time.monotonic() - now) * _REST
