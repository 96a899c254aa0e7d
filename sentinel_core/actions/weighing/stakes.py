"""What would be lost if a path were deleted or overwritten."""

import fnmatch
import itertools
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.effects import AtStake, Destroy, Harm, Sort, Unresolved, Why
from sentinel_core.actions.weighing.wording import describe, unanswered
from sentinel_core.actions.workspace import disk, globs, places
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.actions.workspace.git_status import repository_of, submodules
from sentinel_core.secrets.secret_files import is_secret_file
from sentinel_core.support.paths import is_within

_MOST_LISTED = 2000
_RULES = {
    "edited": "fs.uncommitted",
    "untracked": "fs.untracked",
    "ignored": "fs.irreplaceable",
}
_GIT_HISTORY = re.compile(
    r"/\.git(?:$|/(?:objects|refs|logs|packed-refs|HEAD|index|config|modules|worktrees|lfs|shallow))"
)


class Stakes:
    def __init__(self, workspace: Workspace, agent_made: Callable[[Sequence[str]], set[str]]) -> None:
        self._workspace = workspace
        self._agent_made = agent_made

    def of_deleting(self, path: str, recursive: bool) -> Iterator[Harm]:
        """`path` may be a glob, or hold marks."""
        if not path.startswith("/"):
            if not (places.is_output(path) or places.is_generated(path, "/") or path.endswith(".bak")):
                yield Unresolved("fs.unresolved", path)
            return
        if not marks.known(path) and marks.known_prefix(path).rpartition("/")[0] in places.TEMP_ROOTS:
            return
        path = marks.replaced(path, "*")
        path = disk.real_entry(path)
        if not globs.is_glob(path) or disk.exists(path):
            yield from self._of_one(path, recursive)
            return
        folder = posixpath.dirname(path[: min(path.find(sign) for sign in "*?[" if sign in path) + 1])
        everything = not path[len(folder) :].strip("/*.?[]!^")
        workspace = self._workspace
        is_scratch = folder in places.TEMP_ROOTS or workspace.in_temp(folder)
        if everything and not is_scratch and places.is_vital(folder, workspace.home):
            yield Destroy("fs.wipe", path, f"would wipe {folder}")
        elif everything and not is_scratch and "**" in path:
            yield from self._of_one(folder, recursive=True)
        elif not self._is_scratch_glob(path, folder):
            yield from self._of_glob(path, folder, recursive)

    def of_overwriting(self, path: str) -> Iterator[Harm]:
        workspace = self._workspace
        if workspace.in_temp(path):
            return
        if not (disk.is_file(path) and disk.size(path)) and not self._cannot_be_new(path):
            workspace.missing = True
            return
        root = workspace.project if workspace.in_project(path) else repository_of(path)
        if root and not is_within(workspace.home, root):
            yield from self._in_folder(path, root)
        elif (
            not places.is_generated(path, workspace.home)
            and not (path.endswith(".log") and not path.startswith("/var/"))
            and not self._agent_made([path])
        ):
            yield Destroy("fs.outside", path, "would overwrite a file outside the project", on_workspace=True)

    def of_discarding(self, root: str, paths: Iterable[str], sorts: Sequence[Sort]) -> dict[str, Why] | None:
        lost: dict[str, Why] = {}
        for path in paths:
            if (unsaved := self._workspace.unsaved(root, path)) is None:
                return None
            lost |= self._worth_keeping(
                root, {entry: sort for entry, sort in unsaved.items() if sort in sorts}
            )
        self._workspace.notes[root] = describe(lost, root) or "nothing that this would discard"
        return lost

    def _cannot_be_new(self, path: str) -> bool:
        """Git's objects, a home's credentials and a system's records: to write one is to replace it."""
        if self._workspace.in_project(path):
            return "/.git/objects/" in path or "/.git/refs/" in path
        if path.startswith(f"{self._workspace.home}/."):
            return path.endswith("_history") or (is_secret_file(path) and "/.ssh/" not in path)
        return path.startswith(("/var/log/", "/var/lib/"))

    def _is_scratch_glob(self, pattern: str, folder: str) -> bool:
        workspace = self._workspace
        if places.is_generated(pattern, workspace.home) or workspace.in_temp(folder):
            return True
        if "**" not in pattern:
            return False
        if workspace.in_project(folder):
            return pattern.endswith((".o", ".class", ".log", ".tmp", ".orig", ".swp", "~"))
        return folder in places.TEMP_ROOTS

    def _of_glob(self, pattern: str, folder: str, recursive: bool) -> Iterator[Harm]:
        in_reach = self._workspace.in_project(folder) or folder in places.TEMP_ROOTS
        found = globs.matches(pattern) if in_reach or "**" not in pattern else []
        if found is None:
            found, recursive = self._unsaved_matches(pattern, folder), True
        elif not found and not in_reach and not self._agent_made([folder]):
            yield Destroy("fs.outside", pattern, "would delete files outside the project")
        for path in found:
            yield from self._of_one(disk.real_entry(path), recursive)

    def _unsaved_matches(self, pattern: str, folder: str) -> list[str]:
        """In a tree too large to search, only what git could not restore needs to be matched."""
        root = repository_of(folder)
        lost = (
            self.of_discarding(root, [folder], ("edited", "staged", "untracked", "ignored")) if root else None
        )
        if lost is None:
            return [folder]
        wanted = pattern.replace("/**/", "/*")
        return [
            path for path in lost if any(fnmatch.fnmatchcase(path, form) for form in (wanted, f"{wanted}/*"))
        ]

    def _of_one(self, path: str, recursive: bool) -> Iterator[Harm]:
        workspace = self._workspace
        if workspace.in_temp(path) or places.is_generated(path, workspace.home):
            workspace.notes[path] = "temporary, cache or generated"
        elif workspace.in_project(path):
            if not disk.exists(path) and "/.git/" not in path:
                workspace.notes[path] = "in the project, and does not exist"
                workspace.missing = True
            elif not disk.is_link(path) and (recursive or not disk.is_folder(path)):
                yield from self._in_folder(path, workspace.project)
        elif recursive and places.is_vital(path, workspace.home):
            yield Destroy("fs.wipe", path, f"would wipe {path}")
        elif self._agent_made([path]):
            workspace.notes[path] = "made by the agent"
        else:
            workspace.notes[path] = "outside the project and temp folders"
            yield Destroy("fs.outside", path, "would delete something outside the project")

    def _in_folder(self, path: str, project: str) -> Iterator[Harm]:
        notes = self._workspace.notes
        if self._agent_made([path]):
            notes[path] = "made by the agent"
            return
        if "/.git/" in f"{path}/":
            if not path.endswith(".lock") and _GIT_HISTORY.search(path):
                yield Destroy(
                    "fs.repository", path, "would damage the repository's history", on_workspace=True
                )
            return
        root = repository_of(path)
        root = root if is_within(root, project) else ""
        if root == path and disk.is_folder(f"{path}/.git") and not places.is_output(path[len(project) :]):
            yield Destroy(
                "fs.repository", path, "would delete a repository with its history", on_workspace=True
            )
        for submodule in submodules(root, path):
            yield from self._in_folder(submodule, project)
        yield from self._of_unsaved(path, root, project)

    def _of_unsaved(self, path: str, root: str, project: str) -> Iterator[Harm]:
        workspace = self._workspace
        unsaved = workspace.unsaved(root, path) if root else None
        lost = self._worth_keeping(project, {path: "untracked"} if unsaved is None else unsaved)
        if root and unsaved is None and lost:
            stake = workspace.notes[path] = unanswered(workspace.git_failure)
            files = tuple(AtStake(file, "unknown") for file in lost)
            yield Destroy("fs.untracked", path, stake, on_workspace=True, files=files)
            return
        workspace.notes[path] = (
            describe(lost, project) or "restorable by git, rebuildable, or made by the agent"
        )
        for why, rule in _RULES.items():
            if files := tuple(file for file in at_stake(lost) if file.why == why):
                yield Destroy(rule, path, on_workspace=True, files=files)

    def _worth_keeping(self, root: str, unsaved: Mapping[str, Sort]) -> dict[str, Why]:
        kept: dict[str, Why] = {}
        budget = globs.MAX_ENTRIES
        for path, sort in unsaved.items():
            if sort == "edited" or sort == "staged":
                kept[path] = "edited"
            elif not self._is_rebuilt(path, root, sort):
                inside = list(itertools.islice(globs.walk(path), max(1, min(budget, _MOST_LISTED))))
                budget -= len(inside)
                files = [entry.path for entry in inside if entry.is_file]
                if disk.is_file(path) or len(inside) >= _MOST_LISTED or (inside and budget <= 0):
                    files.append(path)
                kept |= dict.fromkeys(self._users_files(files, path, root, sort), sort)
        made = self._agent_made([path for path, sort in kept.items() if sort != "edited"])
        return {path: sort for path, sort in kept.items() if path not in made}

    def _users_files(self, files: list[str], holder: str, root: str, sort: Sort) -> Iterator[str]:
        whole = sort == "untracked" or places.cannot_be_rebuilt(holder)
        for file in files:
            is_users = whole or places.cannot_be_rebuilt(file) or places.is_handmade(file[len(root) :])
            if is_users and not self._is_rebuilt(file, root, sort):
                yield file

    def _is_rebuilt(self, path: str, root: str, sort: Sort) -> bool:
        relative = path[len(root) :]
        if sort == "ignored":
            is_output = places.is_output(relative) or places.is_installed(path)
        else:
            is_output = places.is_clearly_output(relative)
        return is_output or places.is_generated(path, self._workspace.home)


def at_stake(lost: Mapping[str, Why]) -> tuple[AtStake, ...]:
    return tuple(AtStake(path, why) for path, why in lost.items())
