"""Where a call has to be swept: its projects, and what the analysis names elsewhere."""

import itertools
import os
import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from sentinel_core.actions import marks
from sentinel_core.actions.analysis import Analysis
from sentinel_core.actions.dispatch import handlers
from sentinel_core.actions.effects import Delete, Discard, Read, Write
from sentinel_core.actions.workspace import disk, globs, places
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.actions.workspace.git_status import repository_of
from sentinel_core.support.paths import from_disk, from_typed, is_within, to_disk
from sentinel_core.unsaved.index import Index
from sentinel_core.unsaved.model import NOBODY, USER, Fate, Place, Reach
from sentinel_core.verdict import Run

_MOST_PROJECTS = 4
_MOST_NAMED = 2000
_MOST_SOURCES = 50
_MOST_OPERANDS = 200
# An operand is only a hint, so a large folder is not worth a long wait.
_OPERAND_ENTRIES, _OPERAND_BYTES = 2000, 20_000_000
_LONGEST_PATH = 4096
_NO_FILES = ("/dev/", "/proc/", "/sys/")
_NOT_STASHING = frozenset(("list", "show", "pop", "apply"))
_WITH_NEW_FILES = frozenset(("add", "-u", "-a", "-qu", "-um", "-am", "--include-untracked", "--all"))
_ASSIGNED = re.compile(r"^-{0,2}[\w-]+=|^-[A-Za-z](?=[/~.])")


def can_be_swept(folder: str, home: str) -> bool:
    """Not a home, a root, a system's folder or a bare temp folder."""
    if (
        not folder
        or places.is_temp_root(folder)
        or (f"{folder}/".startswith(_NO_FILES) and not places.is_temp(folder))
    ):
        return False
    return not places.is_vital(folder, home)


def project_of(workspace: Workspace, first: str) -> str:
    """`first` is the project in which the conversation began. An agent that enters a folder stays in it."""
    if first and is_within(workspace.cwd, first):
        return first
    # A temp folder without git is a project if the user started the agent there.
    folder = workspace.project or ("" if first else workspace.cwd)
    return folder if can_be_swept(folder, workspace.home) and not places.is_system_file(f"{folder}/") else ""


def git_runs(analysis: Analysis) -> Iterator[tuple[str, Run]]:
    """Each with its repository."""
    for run in _local_runs(analysis):
        if run.words[0] == "git":
            folder = run.folder
            for option, value in itertools.pairwise(run.words[:7]):
                folder = posixpath.join(folder, from_disk(value)) if option == "-C" else folder
            if marks.known(folder) and (root := repository_of(disk.real(folder))):
                yield root, run


class Survey:
    """Of one call."""

    def __init__(self, analysis: Analysis, index: Index, first_project: str) -> None:
        self._analysis = analysis
        self._index = index
        self._workspace = analysis.workspace
        self._home = analysis.workspace.home
        self._effects = [effect for effect in analysis.effects if not getattr(effect, "machine", "")]
        self.project = project_of(analysis.workspace, first_project)
        self._roots = [root for root in dict.fromkeys((self.project, first_project)) if root]
        self._named: dict[str, Place] = {}

    def projects_alone(self) -> Reach:
        return Reach(tuple(Place(root, root) for root in self._roots))

    def reach(self, *, runs_programs: bool) -> Reach:
        """A file tool changes only what it names. A program may change anything in its projects."""
        projects = self._projects() if runs_programs else ()
        moves = self._moves()
        reads = (effect.path for effect in self._effects if isinstance(effect, Read))
        sources = [*moves, *itertools.chain.from_iterable(map(self._expanded, reads))][:_MOST_SOURCES]
        self._name_effects(carries=bool(sources))
        operands = list(self._operands())
        for path in operands:
            self._name_operand(path)
        git_words = {word for _, run in git_runs(self._analysis) for word in run.words}
        return Reach(
            projects,
            tuple(self._named.values()),
            tuple(dict.fromkeys([*sources, *operands]))[:_MOST_SOURCES],
            saves=self._saves(),
            moves=tuple(moves),
            unpacks=_unpacks(git_words),
        )

    def _saves(self) -> tuple[Fate, ...]:
        commands = [set(run.words) for _, run in git_runs(self._analysis)]
        words = set().union(*commands)
        if words & {"drop", "clear"} or any(isinstance(effect, Discard) for effect in self._effects):
            return ()
        if any("stash" in command and command.isdisjoint(_NOT_STASHING) for command in commands):
            return ("reverted", "removed") if words & _WITH_NEW_FILES else ("reverted",)
        return ("reverted",) if "commit" in words else ()

    def _projects(self) -> tuple[Place, ...]:
        discarded = (effect.folder for effect in self._effects if isinstance(effect, Discard))
        found = {root: Place(root, root) for root in self._roots}
        working = (run.folder for run in _local_runs(self._analysis))
        for folder in dict.fromkeys((*discarded, *working, self._workspace.cwd)):
            if not marks.known(folder) or self._in_project(folder):
                continue
            folder = disk.real(folder)
            root = repository_of(folder)
            if can_be_swept(root, self._home) and not self._in_project(root):
                found[root] = Place(root, root, disposable=self._workspace.in_temp(root))
                self._roots.append(root)
            elif (known := self._index.version(folder)) and known.owner not in (USER, NOBODY):
                self._name(folder)  # A folder that the agent made.
        return tuple(found.values())[:_MOST_PROJECTS]

    def _moves(self) -> list[str]:
        moved = (effect.path for effect in self._effects if isinstance(effect, Delete) and effect.moved_to)
        return [path for pattern in moved for path in self._expanded(pattern)]

    def _name_effects(self, *, carries: bool) -> None:
        for effect in self._effects:
            if isinstance(effect, Write) and effect.mode != "attributes":
                for path in self._expanded(effect.path):
                    # A write goes through a link, and a move or an editor replaces it.
                    for target in dict.fromkeys((path, disk.real(path))):
                        self._name(target, receives=carries)
            elif isinstance(effect, Delete):
                self._name_deletion(effect)
        for pattern in self._analysis.trace.created:
            for path in self._expanded(pattern):
                self._name(path)

    def _name_deletion(self, effect: Delete) -> None:
        # An unknown name could be any in its folder.
        for path in self._expanded(marks.replaced(effect.path, "*")):
            if effect.moved_to:
                self._name(path)
                folder, name = posixpath.split(effect.moved_to)
                target = posixpath.join(folder, posixpath.basename(path) if globs.is_glob(name) else name)
                if marks.known(target):
                    self._name(disk.real_entry(target), receives=True)
            elif effect.recursive or not disk.is_folder(path):
                self._name(path, deleted=True)
        if effect.recursive and not effect.moved_to:
            self._name_doomed_projects(effect.path)

    def _name_doomed_projects(self, pattern: str) -> None:
        """With `rm -rf ~` or `rm -rf .git`, no file of the project will be in git any more."""
        if not marks.known(pattern):
            return
        folder = disk.real_entry(pattern.removesuffix("/*"))
        doomed = [folder] if pattern.endswith("/*") else list(self._expanded(pattern)) or [folder]
        for root in self._roots:
            for path in doomed:
                holds_project = is_within(root, path) and not (path == root and pattern.endswith("/*"))
                if holds_project or path == f"{root}/.git" or is_within(path, f"{root}/.git/objects"):
                    self._named[root] = Place(root, root, whole=True)

    def _name(self, path: str, *, receives: bool = False, deleted: bool = False) -> None:
        """`receives`: the user's work may be put there, however disposable the place is."""
        if len(self._named) >= _MOST_NAMED or not can_be_swept(path, self._home):
            return
        root = next((root for root in self._roots if is_within(path, root)), "")
        if not root:
            root = repository_of(path)
            root = root if can_be_swept(root, self._home) else path
        place = Place(path, root)
        if self._is_disposable(path, root, receives=receives):
            if not (receives or self._index.knows_within(path)):
                return
            place = Place(path, path, disposable=True)
        elif "/.git/" in f"{path}/" or (deleted and self._holds_history(path)):
            place = replace(place, whole=True)
        if path not in self._named or place.whole or place.disposable:
            self._named[path] = place

    def _is_disposable(self, path: str, root: str, *, receives: bool) -> bool:
        if not self._in_project(path):
            return self._workspace.in_temp(path) or places.is_generated(path, self._home)
        # Without `receives`, the sweep's own judgment of what is rebuildable will do.
        return receives and path != root and places.is_rebuildable(path, root, self._home, ignored=False)

    def _holds_history(self, path: str) -> bool:
        if not disk.is_folder(path) or disk.is_link(path):
            return False
        if not self._in_project(path):
            return not can_be_swept(repository_of(posixpath.dirname(path)), self._home) or disk.exists(
                f"{path}/.git"
            )
        return disk.exists(f"{path}/.git") or bool(self._index.repositories_within(path, 1))

    def _operands(self) -> Iterator[str]:
        """The existing paths among the words of the programs whose use of files is not followed."""
        runs = (run for run in _local_runs(self._analysis) if _is_unread(run.words[0]))
        words = ((run.folder, word) for run in runs for word in run.words[1:])
        for folder, word in itertools.islice(words, _MOST_OPERANDS):
            word = from_typed(_ASSIGNED.sub("", word), folder, self._home)
            if not word or word.startswith("-"):
                continue
            word = self._home + word[1:] if word.startswith("~/") else word
            for path in self._expanded(posixpath.join(folder, word)):
                if disk.exists(path):
                    yield disk.real(path)

    def _name_operand(self, path: str) -> None:
        if path in self._named or self._in_project(path) or not self._is_users(path):
            return
        if not disk.is_folder(path):
            self._name(path)
        elif can_be_swept(path, self._home) and (disk.exists(f"{path}/.git") or _is_small(path)):
            self._name(path)
            if place := self._named.get(path):
                self._named[path] = replace(place, most_entries=_OPERAND_ENTRIES)

    def _is_users(self, path: str) -> bool:
        if is_within(path, self._home):
            return True
        if places.is_system_file(path) or path.startswith(("/usr/", "/opt/", "/nix/")):
            return False
        return os.access(to_disk(path), os.W_OK)

    def _in_project(self, path: str) -> bool:
        return any(is_within(path, root) for root in self._roots)

    def _expanded(self, pattern: str) -> list[str]:
        if not (pattern.startswith("/") and marks.known(pattern) and _can_be_a_path(pattern)):
            return []
        if not globs.is_glob(pattern) or disk.exists(pattern):
            return [disk.real_entry(pattern)]
        start = min(pattern.find(sign) for sign in "*?[" if sign in pattern)
        folder = posixpath.dirname(pattern[: start + 1])
        if "**" in pattern and self._in_project(folder):
            return []  # The project's own sweep is quicker than a search.
        if not (can_be_swept(folder, self._home) or pattern[len(folder) :].strip("/*.?[]!^")):
            return []  # All of a home.
        found = globs.matches(pattern)
        # A name with brackets that does not exist yet is no pattern.
        return [disk.real_entry(path) for path in ([folder] if found is None else found or [pattern])]


def _unpacks(git_words: set[str]) -> bool:
    """Out of a stash or the index. What comes out of a commit is not lost with the file."""
    if any(word.startswith(("stash", "refs/stash")) for word in git_words):
        return True
    return "restore" in git_words or ("checkout" in git_words and not git_words.isdisjoint(("--", ".")))


def _can_be_a_path(text: str) -> bool:
    try:
        return b"\0" not in os.fsencode(text) and len(text) < _LONGEST_PATH
    except UnicodeEncodeError:
        return False


def _is_small(folder: str) -> bool:
    inside = list(itertools.islice(globs.walk(folder), _OPERAND_ENTRIES))
    sizes = (disk.size(entry.path) for entry in inside if entry.is_file)
    return len(inside) < _OPERAND_ENTRIES and sum(sizes) < _OPERAND_BYTES


def _local_runs(analysis: Analysis) -> Iterator[Run]:
    return (run for runs in analysis.trace.commands.values() for run in runs if not run.machine)


def _is_unread(program: str) -> bool:
    """An interpreter's script may do anything with its arguments."""
    return not handlers.is_local_program(program) or program.startswith(("python", "node", "ruby", "perl"))
