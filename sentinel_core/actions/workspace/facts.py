"""The workspace as one analysis, or one replay, sees it."""

import os
import time
from collections.abc import Mapping

from sentinel_core.actions.effects import Sort
from sentinel_core.actions.workspace import git_status
from sentinel_core.actions.workspace.git_status import Status
from sentinel_core.actions.workspace.places import TEMP_ROOTS, is_temp, is_within
from sentinel_core.support.lazy import cached_property

# After this many narrow questions about one repository, one about all of it is cheaper.
_NARROW_QUESTIONS = 3
_GIT_SECONDS = 2.5


class GitFacts:
    """Remembers git's answers. Share one only while the disk does not change, as in a replay."""

    def __init__(self) -> None:
        self.settings: dict[str, dict[str, str] | None] = {}
        self.answers: dict[str, dict[str, Status | None]] = {}


class Workspace:
    def __init__(self, cwd: str, home: str, git: GitFacts | None = None) -> None:
        self.cwd = cwd
        self.home = home
        self._git = git or GitFacts()
        self._git_seconds = 0.0
        # For `sentinel explain`: each path that was looked at, with what was found.
        self.notes: dict[str, str] = {}
        # For a replay: the rules that matched because of what is here now, and whether an operand is gone.
        self.decisive: set[str] = set()
        self.missing = False

    @cached_property
    def project(self) -> str:
        """The repository or folder that the agent works in. A home, a root or a bare temp folder is none."""
        root = git_status.repository_of(self.cwd)
        if root and root not in TEMP_ROOTS and not is_within(self.home, root):
            return root
        if is_within(self.home, self.cwd) or (is_temp(self.cwd) and not is_within(self.cwd, self.home)):
            return ""
        return self.cwd if self.cwd.count("/") > 1 or self.cwd in ("/app", "/workspace", "/src") else ""

    def in_project(self, path: str) -> bool:
        return bool(self.project) and is_within(path, self.project)

    def in_temp(self, path: str) -> bool:
        """A home or project that lies under a temp folder is not temporary, nor is what holds it."""
        users = os.path.dirname(self.home)
        kept = (users if users.endswith("/home") else self.home, self.project or self.home)
        return is_temp(path) and not any(is_within(path, own) or is_within(own, path) for own in kept)

    def unsaved(self, root: str, path: str) -> Mapping[str, Sort] | None:
        """What git could not restore at or below the path; None if it cannot say."""
        answers = self._git.answers.setdefault(root, {})
        asked = (
            path if path in answers or (root not in answers and len(answers) < _NARROW_QUESTIONS) else root
        )
        if asked not in answers:
            if self._git_seconds > _GIT_SECONDS:
                return None
            started = time.monotonic()
            if root not in self._git.settings:
                self._git.settings[root] = git_status.inert_settings(root, self.home)
            settings = self._git.settings[root]
            answers[asked] = git_status.read_status(root, self.home, settings, asked) if settings else None
            self._git_seconds += time.monotonic() - started
        if (status := answers[asked]) is None or path == root:
            return status
        holder = path
        while len(holder) > len(root):
            if holder in status:
                return {path: status[holder]}
            holder = os.path.dirname(holder)
        if not os.path.isdir(path):
            return {}
        return {entry: sort for entry, sort in status.items() if is_within(entry, path)}
