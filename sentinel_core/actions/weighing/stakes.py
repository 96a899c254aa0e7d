"""What would be lost if a path were deleted or overwritten."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from sentinel_core.actions import marks
from sentinel_core.actions.effects import AtStake, Destroy, Harm, Unresolved, Why
from sentinel_core.actions.weighing.record import Record
from sentinel_core.actions.weighing.sightings import Sightings
from sentinel_core.actions.weighing.wording import describe, unanswered
from sentinel_core.actions.workspace import disk, globs, places
from sentinel_core.actions.workspace.commits import Commits
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.actions.workspace.inert_git import NoAnswer
from sentinel_core.actions.workspace.inventory import Inventory
from sentinel_core.actions.workspace.worktrees import in_main_work_tree
from sentinel_core.secrets.secret_files import is_secret_file
from sentinel_core.support.paths import is_within

# Whether the effect leaves this file's content alone, or leaves it somewhere else.
Spares = Callable[[str, Why], bool]

_MOST_LOOKED_UP = 50
_RULES: dict[Why, str] = {
    "edited": "fs.uncommitted",
    "untracked": "fs.untracked",
    "ignored": "fs.irreplaceable",
}
_GIT_HISTORY = re.compile(
    r"/\.git(?:$|/(?:objects|refs|logs|packed-refs|HEAD|index|config|modules|worktrees|lfs|shallow))"
)


def spares_nothing(file: str, why: Why) -> bool:
    return False


class Stakes:
    def __init__(self, workspace: Workspace, record: Record, sightings: Sightings) -> None:
        self._workspace = workspace
        self._record = record
        self._sightings = sightings
        # The paths that the call itself makes.
        self.made: set[str] = set()

    def is_new(self, path: str) -> bool:
        return not self.made.isdisjoint(places.lineage(path))

    def is_agents(self, file: str) -> bool:
        return self.is_new(file) or bool(self._record.agents_alone([file]))

    def of_deleting(
        self,
        path: str,
        recursive: bool,
        spares: Spares = spares_nothing,
        selects: Callable[[str], bool] | None = None,
    ) -> Iterator[Harm]:
        """`path` may be a glob, or hold marks. `selects` narrows it down to what a search really finds."""
        if not path.startswith("/"):
            if not (places.is_output(path) or places.is_generated(path, "/") or path.endswith(".bak")):
                yield Unresolved("fs.unresolved", path)
            return
        if not marks.known(path) and places.is_temp_root(marks.known_prefix(path).rpartition("/")[0]):
            return
        path = disk.real_entry(marks.replaced(path, "*"))

        def spares_unselected(file: str, why: Why) -> bool:
            return spares(file, why) or bool(selects and not selects(file))

        if not globs.is_glob(path) or disk.exists(path):
            yield from self._of_one(path, recursive, spares_unselected)
            return
        folder = globs.fixed_folder(path)
        everything = not path[len(folder) :].strip("/*.?[]!^")
        is_scratch = places.is_temp_root(folder) or self._workspace.in_temp(folder)
        if everything and not is_scratch and places.is_vital(folder, self._workspace.home):
            yield Destroy("fs.wipe", path, f"would wipe {folder}")
        elif everything and not is_scratch and "**" in path:
            yield from self._of_one(folder, True, spares_unselected)
        else:
            yield from self._of_glob(path, folder, recursive, spares, selects)

    def of_overwriting(self, path: str, spares: Spares) -> Iterator[Harm]:
        """Of a file, or of those files in a folder that are not spared."""
        workspace = self._workspace
        if not disk.size(path) and not disk.is_folder(path):
            workspace.missing = True
            if self._cannot_be_new(path) and not (workspace.in_temp(path) or self.is_new(path)):
                yield self._replacing_unseen(path)
        elif self._is_disposable(path) or (path.endswith(".log") and not path.startswith("/var/")):
            yield from self._of_parked(path, spares)
        elif "/.git/" in path:
            yield from self._of_git_file(path)
        else:
            inventory = Inventory(workspace)
            inventory.add(path)
            lost = self.users_among(inventory.files, [path], spares)
            yield from self._losses(path, lost, "would overwrite a file outside the project")

    def of_histories(self, repositories: Iterable[str], spares: Spares) -> Iterator[Harm]:
        for root in repositories:
            is_copied = root != self._workspace.project and spares(f"{root}/.git/HEAD", "unknown")
            if not is_copied and self._loses_history(root):
                stake = "would delete a repository with its history"
                files = (AtStake(f"{root}/.git", "untracked"),)
                yield Destroy("fs.repository", root, stake, on_workspace=True, files=files)

    def users_among(
        self, files: Mapping[str, Why], searched: Iterable[str] = (), spares: Spares = spares_nothing
    ) -> dict[str, Why]:
        """Less the agent's own, and with any work of the user's in `searched` that looks disposable."""
        parked: dict[str, Why] = {
            file: "untracked" for path in searched for file in self._parked_in(path) if file not in files
        }
        lost = {
            file: why
            for file, why in (parked | dict(files)).items()
            if not (
                spares(file, why) or places.is_lock_file(file) or _is_copied_from_main_work_tree(file, why)
            )
        }
        agents = self._record.agents_alone([file for file, why in lost.items() if why != "unknown"])
        return self.not_in_history({file: why for file, why in lost.items() if file not in agents})

    def not_in_history(self, lost: dict[str, Why]) -> dict[str, Why]:
        edited = [file for file, why in lost.items() if why == "edited"]
        if not 0 < len(edited) <= _MOST_LOOKED_UP:
            return lost
        root = self._workspace.repository_of(edited[0])
        try:
            alike = [file for file in edited if root and is_within(file, root)]
            committed = Commits(self._workspace, root).already_committed(alike) if alike else set()
        except NoAnswer:
            return lost
        return {file: why for file, why in lost.items() if file not in committed}

    def _parked_in(self, path: str) -> list[str]:
        return [file for file in self._record.users_within(path) if disk.is_file(file)]

    def _is_disposable(self, path: str) -> bool:
        return self._workspace.in_temp(path) or places.is_generated(path, self._workspace.home)

    def _cannot_be_new(self, path: str) -> bool:
        """Git's objects, a home's credentials and a system's records: to write one is to replace it."""
        if self._workspace.in_project(path):
            return "/.git/objects/" in path or "/.git/refs/" in path
        if path.startswith(f"{self._workspace.home}/."):
            is_credential = is_secret_file(path) and "/.ssh/" not in path
            return (is_credential or path.endswith("_history")) and not self._is_disposable(path)
        return path.startswith(("/var/log/", "/var/lib/"))

    def _replacing_unseen(self, path: str) -> Harm:
        if self._workspace.in_project(path):
            return damaging_history(path)
        return Destroy("fs.outside", path, "would overwrite a file outside the project", on_workspace=True)

    def _of_glob(
        self,
        pattern: str,
        folder: str,
        recursive: bool,
        spares: Spares,
        selects: Callable[[str], bool] | None,
    ) -> Iterator[Harm]:
        workspace = self._workspace
        if self._is_scratch_glob(pattern, folder):
            yield from self._of_parked(
                folder, lambda file, why: spares(file, why) or not globs.covers(pattern, file)
            )
            return
        in_reach = workspace.in_project(folder) or places.is_temp_root(folder)
        found = globs.matches(pattern)
        if found is None and in_reach:
            found, recursive = self._unsaved_matches(pattern, folder), True
        elif not found and not in_reach and not self._is_gone_already(folder):
            yield Destroy("fs.outside", pattern, "would delete files outside the project")
        for path in filter(selects, found or ()):
            yield from self._of_one(disk.real_entry(path), recursive, spares)

    def _is_scratch_glob(self, pattern: str, folder: str) -> bool:
        workspace = self._workspace
        if places.is_generated(pattern, workspace.home) or workspace.in_temp(folder):
            return True
        if "**" not in pattern:
            return False
        if workspace.in_project(folder):
            return pattern.endswith((".o", ".class", ".log", ".tmp", ".orig", ".swp", "~"))
        return places.is_temp_root(folder)

    def _unsaved_matches(self, pattern: str, folder: str) -> list[str]:
        """In a tree too large to search, only what git could not restore needs to be matched."""
        inventory = Inventory(self._workspace)
        inventory.add(folder)
        return [path for path in inventory.files if disk.is_folder(path) or globs.covers(pattern, path)]

    def _is_gone_already(self, path: str) -> bool:
        return self.is_new(path) or bool(self._sightings.begun([path]))

    def _of_one(self, path: str, recursive: bool, spares: Spares) -> Iterator[Harm]:
        workspace = self._workspace
        if self._is_disposable(path):
            workspace.notes[path] = "temporary, cache or generated"
            yield from self._of_parked(path, spares)
        elif recursive and not workspace.in_project(path) and places.is_vital(path, workspace.home):
            yield Destroy("fs.wipe", path, f"would wipe {path}")
        elif "/.git/" in f"{path}/" and (workspace.in_project(path) or disk.exists(path)):
            yield from self._of_git_file(path)
        elif not (workspace.in_project(path) or self._can_be_judged_outside(path)):
            yield from self._of_outside(path)
        elif not disk.exists(path):
            workspace.notes[path] = "does not exist"
            workspace.missing = True
        elif not disk.is_link(path) and (recursive or not disk.is_folder(path)):
            yield from self._of_existing(path, spares)

    def _of_outside(self, path: str) -> Iterator[Harm]:
        self._workspace.notes[path] = "outside the project and temp folders"
        stake = "would delete something outside the project"
        if not disk.exists(path):
            if not self._is_gone_already(path):
                yield Destroy("fs.outside", path, stake)
        elif not self.is_agents(path):
            yield Destroy("fs.outside", path, stake, files=(AtStake(path, "untracked"),))

    def _can_be_judged_outside(self, path: str) -> bool:
        """By its files. The system's folders and a link may be needed just where they are."""
        workspace = self._workspace
        if disk.is_link(path) or is_within(workspace.project, path):
            return False
        if disk.exists(path) and is_within(path, workspace.home):
            return True
        return bool(workspace.repository_of(path)) and not places.is_system_file(path)

    def _of_git_file(self, path: str) -> Iterator[Harm]:
        if path.endswith(".lock") or not _GIT_HISTORY.search(path) or self.is_new(path):
            return
        root = f"{path}/".partition("/.git/")[0]
        if not disk.is_folder(f"{root}/.git") or self._loses_history(root):
            yield damaging_history(path)

    def _of_parked(self, path: str, spares: Spares) -> Iterator[Harm]:
        if lost := self.users_among({}, [path], spares):
            yield Destroy("fs.untracked", path, on_workspace=True, files=at_stake(lost))

    def _of_existing(self, path: str, spares: Spares) -> Iterator[Harm]:
        inventory = Inventory(self._workspace)
        inventory.add(path)
        yield from self.of_histories(inventory.repositories, spares)
        lost = self.users_among(inventory.files, [path], spares)
        yield from self._losses(path, lost, "would delete something outside the project")

    def _loses_history(self, root: str) -> bool:
        """A linked work tree or a submodule keeps its history elsewhere, and so does a clone."""
        workspace = self._workspace
        if not disk.is_folder(f"{root}/.git"):
            return False
        if root == workspace.project:
            return True
        commits = Commits(workspace, root)
        try:
            if commits.has_remote():
                return commits.has_unpushed()
            is_fixture = workspace.in_project(root) and places.is_output(root[len(workspace.project) :])
            return not (is_fixture or self._is_agents_repository(commits))
        except NoAnswer:
            return True

    def _is_agents_repository(self, commits: Commits) -> bool:
        """It holds only the agent's files, and the agent started it, or a scaffolder with one commit."""
        is_fresh = len(commits.references()) <= 1 and not commits.id_of("HEAD~1")
        if not (is_fresh or self._sightings.begun([f"{commits.root}/.git"])):
            return False
        changes = commits.changes("", "HEAD") if commits.id_of("HEAD") else []
        files = {f"{commits.root}/{change.name}" for change in changes}
        return self._record.agents_alone(files) == files

    def _losses(self, path: str, lost: Mapping[str, Why], outside: str) -> Iterator[Harm]:
        workspace = self._workspace
        workspace.notes[path] = (
            describe(lost, workspace.project or path) or "restorable by git, rebuildable, or the agent's own"
        )
        files = at_stake(lost)
        if files and not (workspace.in_project(path) or workspace.repository_of(path)):
            yield Destroy("fs.outside", path, outside, on_workspace=True, files=files)
            return
        if unknown := tuple(file for file in files if file.why == "unknown"):
            stake = workspace.notes[path] = unanswered(workspace.git_failure)
            yield Destroy("fs.untracked", path, stake, on_workspace=True, files=unknown)
        for why, rule in _RULES.items():
            if alike := tuple(file for file in files if file.why == why):
                yield Destroy(rule, path, on_workspace=True, files=alike)


def damaging_history(path: str) -> Harm:
    files = (AtStake(path, "untracked"),) if disk.exists(path) else ()
    return Destroy("fs.repository", path, "would damage the repository's history", True, files=files)


def at_stake(lost: Mapping[str, Why]) -> tuple[AtStake, ...]:
    return tuple(AtStake(path, why) for path, why in lost.items())


def _is_copied_from_main_work_tree(file: str, why: Why) -> bool:
    """A linked work tree is often given the project's local settings."""
    if why not in ("ignored", "untracked"):
        return False
    original = in_main_work_tree(file)
    return original != file and disk.have_same_content(original, file)
