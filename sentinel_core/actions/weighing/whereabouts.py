"""Follows what is on disk through the copies, moves and deletes of one call, which has not run yet."""

from collections import defaultdict

from sentinel_core.actions.workspace.globs import covers, is_glob
from sentinel_core.actions.workspace.places import lineage
from sentinel_core.support.paths import is_within


class Whereabouts:
    """An origin is a file, folder or glob as it is on disk now. A place is where the call has put it."""

    def __init__(self) -> None:
        self._places: dict[str, set[str]] = {}
        self._origins: defaultdict[str, set[str]] = defaultdict(set)
        # Every folder above a place, so that most paths need no search.
        self._folders: set[str] = set()

    def copy(self, source: str, target: str) -> None:
        self._single_out(source)
        if source not in self._places:
            self.put(source, source)
        for place, origin in self._held(source):
            if is_within(place, source):  # A glob's matches are copied one by one.
                self.put(origin, target + place[len(source) :])

    def put(self, origin: str, place: str) -> None:
        self._places.setdefault(origin, set()).add(place)
        self._origins[place].add(origin)
        self._folders.update(lineage(place)[1:])

    def remove(self, path: str) -> list[str]:
        """Returns the origins whose last copy this takes."""
        self._single_out(path)
        held = self._held(path)
        for place, origin in held:
            self._places[origin].discard(place)
            self._origins[place].discard(origin)
        return sorted({origin for _, origin in held if not self._places[origin]})

    def places_of(self, path: str) -> set[str] | None:
        """Where it, or the folder that holds it, is by now. None if it has been neither copied nor moved."""
        return next((self._places[step] for step in lineage(path) if step in self._places), None)

    def moved_to(self, place: str) -> list[str]:
        """The origins that are nowhere else by now."""
        return [origin for origin in self._origins.get(place, ()) if self._places[origin] == {place}]

    def _single_out(self, path: str) -> None:
        """A part of a copied folder goes its own way from here on."""
        for folder in lineage(path)[1:]:
            rest = path[len(folder) :]
            for origin in list(self._origins.get(folder, ())):
                if origin + rest not in self._places:
                    for place in list(self._places[origin]):
                        self.put(origin + rest, place + rest)

    def _held(self, path: str) -> list[tuple[str, str]]:
        if is_glob(path):
            found = [place for place in self._origins if covers(path, place)]
        elif path in self._folders:
            found = [place for place in self._origins if is_within(place, path)]
        else:
            found = [path]
        return [(place, origin) for place in found for origin in self._origins.get(place, ())]
