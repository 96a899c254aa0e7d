"""Works out what a commit would add, after the steps that come before it in the same call."""

import fnmatch
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Commit, Delete, Effect, Stage, Write
from sentinel_core.actions.tracing.trace import Trace
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.globs import is_glob
from sentinel_core.checks.leaks.repository import Repository
from sentinel_core.checks.leaks.search import Piece, on_disk
from sentinel_core.secrets.secret_files import is_secret_file
from sentinel_core.support.lazy import cached_property
from sentinel_core.support.paths import is_within

if TYPE_CHECKING:
    from sentinel_core.checks.leaks.ignoring import Ignoring

_MAGIC = re.compile(r":(?:\(([^)]*)\)|([/!^]*):?)")
_VALUE = re.compile(r"[\w+-]{8,}")
_MOST_PATHS = 200


class _Pathspecs:
    def __init__(self, folder: str, specs: Sequence[str], root: str) -> None:
        self.included: list[str] = []
        self._excluded: list[str] = []
        folder = disk.real(folder)
        for spec in specs:
            magic = _MAGIC.match(spec)
            kinds, rest = (magic[1] or magic[2] or "", spec[magic.end() :]) if magic else ("", spec)
            start = root if re.search("top|/", kinds) else folder
            path = posixpath.normpath(posixpath.join(start, marks.replaced(rest, "*")))
            chosen = self._excluded if re.search("exclude|[!^]", kinds) else self.included
            chosen.append(posixpath.relpath(path, root))
        if self._excluded and not self.included:
            self.included.append(posixpath.relpath(folder, root))

    def cover(self, name: str) -> bool:
        return _fits(name, self.included) and not _fits(name, self._excluded)


def _fits(name: str, specs: Iterable[str]) -> bool:
    return any(
        spec == "." or is_within(name, spec) or (is_glob(spec) and fnmatch.fnmatchcase(name, f"{spec}*"))
        for spec in specs
    )


class Staging:
    """Names are relative to the root of the repository."""

    def __init__(self, repository: Repository, earlier: Sequence[Effect], trace: Trace) -> None:
        self._repository = repository
        self._trace = trace
        root = self._root = repository.root
        self._steps = [
            (each.takes, _Pathspecs(each.folder, each.paths, root))
            for each in earlier
            if isinstance(each, Stage) and is_within(disk.real(each.folder), root)
        ]
        changes = [each for each in earlier if isinstance(each, Write | Delete) and not each.machine]
        here = [(name, each) for each in changes if (name := self._name_of(each.path))]
        self._deleted = [name for name, each in here if isinstance(each, Delete)]
        self._written = {
            name: each for name, each in here if isinstance(each, Write) and each.mode != "attributes"
        }

    @cached_property
    def ignoring(self) -> "Ignoring":
        from sentinel_core.checks.leaks.ignoring import Ignoring  # Most commits never need the library.

        return Ignoring(self._root, self._trace, gone=set(self._deleted).difference(self._written))

    def added_by(self, commit: Commit) -> Iterator[Piece]:
        pieces = chain(self._written_by_the_call(), self._staged(), self._edited(), self._untracked())
        only = _Pathspecs(commit.folder, commit.only, self._root)
        return (piece for piece in pieces if not commit.only or only.cover(piece.name))

    def leaves_out(self, name: str) -> bool:
        return self._last_step(name) == "none" or (name not in self._written and _fits(name, self._deleted))

    def _last_step(self, name: str, *, is_tracked: bool = True) -> str:
        """How it is staged or taken out; empty if no step touches it."""
        last = ""
        for takes, specs in self._steps:
            if (is_tracked or takes != "tracked") and specs.cover(name):
                # A file that has left the index comes back only as a new one would.
                is_kept_out = last == "none" and takes != "all" and self._is_ignored(name)
                last = "none" if is_kept_out else takes
        return last

    def _staged(self) -> Iterator[Piece]:
        if not any(specs.included == ["."] and takes != "none" for takes, specs in self._steps):
            yield from (piece for piece in self._repository.staged() if not self._last_step(piece.name))

    def _edited(self) -> Iterator[Piece]:
        if paths := self._paths("tracked", "unignored", "all"):
            for piece in self._repository.edited(paths):
                if self._last_step(piece.name) and self._is_as_on_disk(piece.name):
                    yield piece

    def _untracked(self) -> Iterator[Piece]:
        for name in self._untracked_names():
            step, path = self._last_step(name, is_tracked=False), f"{self._root}/{name}"
            if not step or not self._is_as_on_disk(name) or disk.is_link(path):
                continue
            if step == "all" or not (self._changes_ignoring() and self._is_ignored(name)):
                yield on_disk(name, path)

    def _untracked_names(self) -> Iterable[str]:
        paths, forced = self._paths("unignored"), self._paths("all")
        if not self._repository.exists:
            return self.ignoring.files() if paths or forced else ()
        names = self._repository.untracked(paths, ignored_too=False) if paths else []
        if paths and self._changes_ignoring():
            names += self._repository.ignored(paths)
        if forced:
            names += self._repository.untracked(forced, ignored_too=True)
        # The likeliest first, in case time runs out.
        return sorted(dict.fromkeys(names), key=lambda name: name.count("/") > 2 or not is_secret_file(name))

    def _written_by_the_call(self) -> Iterator[Piece]:
        for name, write in self._written.items():
            if self._last_step(name) in ("", "none"):
                continue
            step = self._last_step(name, is_tracked=False)
            if step == "all" or (step and not self._is_ignored(name)) or self._repository.tracks(name):
                yield Piece(name, self._text_after(write))

    def _text_after(self, write: Write) -> str:
        if write.mode != "edit":
            return self._trace.files.get(("", write.path), "")
        # What an edit leaves cannot be told. A value that it names and the file holds is being taken out.
        old = set(_VALUE.findall(disk.text_on_disk(write.path) or ""))
        return _VALUE.sub(lambda value: "" if value[0] in old else value[0], write.text)

    def _is_as_on_disk(self, name: str) -> bool:
        return name not in self._written and not self.leaves_out(name)

    def _changes_ignoring(self) -> bool:
        return any(name.endswith((".gitignore", "info/exclude")) for name in (*self._written, *self._deleted))

    def _is_ignored(self, name: str) -> bool:
        return self.ignoring.ignores(name)

    def _paths(self, *takes: str) -> list[str]:
        """What to ask git about. It takes no patterns, so for one it is asked about everything."""
        paths = [path for kind, specs in self._steps if kind in takes for path in specs.included]
        paths = [path for path in paths if not is_within(path, "..")]
        return ["."] if len(paths) > _MOST_PATHS or any(map(is_glob, paths)) else paths

    def _name_of(self, path: str) -> str:
        path = disk.real_entry(path) if path.startswith("/") else path
        return posixpath.relpath(path, self._root) if is_within(path, self._root) else ""
