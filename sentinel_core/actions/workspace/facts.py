"""The workspace as one analysis, or one replay, sees it."""

import posixpath
import time
from collections.abc import Mapping

from sentinel_core.actions.effects import Sort
from sentinel_core.actions.workspace import disk, git_status
from sentinel_core.actions.workspace.git_status import Status
from sentinel_core.actions.workspace.inert_git import InertGit, NoAnswer
from sentinel_core.actions.workspace.places import is_scratch, is_temp_root, temp_root_of
from sentinel_core.event import ALLOWANCE_SECONDS
from sentinel_core.support.lazy import cached_property
from sentinel_core.support.paths import is_within

# After this many narrow questions about one repository, one about all of it is cheaper.
_NARROW_QUESTIONS = 3


class GitFacts:
    """Remembers git's answers. Share one only while the disk does not change, as in a replay."""

    def __init__(self) -> None:
        self.runners: dict[str, InertGit] = {}
        # By repository and path: the status, or why there is none.
        self.answers: dict[str, dict[str, Status | str]] = {}


class Workspace:
    def __init__(
        self, cwd: str, home: str, git: GitFacts | None = None, deadline: float | None = None
    ) -> None:
        self.cwd = cwd
        self.home = home
        self._git = git or GitFacts()
        # Git gets half of the time that the case has left, so that a slow one hides no other finding.
        now = time.monotonic()
        self._git_deadline = (now + (deadline or now + ALLOWANCE_SECONDS)) / 2
        # Why git last gave no answer.
        self.git_failure = ""
        # For `sentinel explain`: each path that was looked at, with what was found.
        self.notes: dict[str, str] = {}
        # For a replay: the rules that matched because of what is here now, and whether an operand is gone.
        self.decisive: set[str] = set()
        self.missing = False

    @cached_property
    def project(self) -> str:
        """The repository or folder that the agent works in. A home, a root or a bare temp folder is none."""
        if root := self.repository_of(self.cwd):
            return root
        if is_within(self.home, self.cwd) or is_scratch(self.cwd, self.home):
            return ""
        return self.cwd if self.cwd.count("/") > 1 or self.cwd in ("/app", "/workspace", "/src") else ""

    def in_project(self, path: str) -> bool:
        return bool(self.project) and is_within(path, self.project)

    def in_temp(self, path: str) -> bool:
        """A home or project that lies under a temp folder is not temporary, nor is what holds it."""
        if not (temp := temp_root_of(path)):
            return False
        users = posixpath.dirname(self.home)
        kept = (users if users.endswith("/home") else self.home, self.project or self.home)
        # On Windows it is the other way round: the home holds the temp folder.
        under_temp = (own for own in kept if is_within(own, temp))
        return not any(is_within(path, own) or is_within(own, path) for own in under_temp)

    def repository_of(self, path: str) -> str:
        """The work tree whose git speaks for the path. One that holds a home or temp folder does not."""
        root = git_status.repository_of(path)
        return "" if is_temp_root(root) or is_within(self.home, root) else root

    def ask_git(self, root: str, command: str, *arguments: str, stdin: bytes = b"") -> bytes:
        """Raises `NoAnswer`."""
        return self._runner(root).run(command, *arguments, deadline=self._git_deadline, stdin=stdin)

    def unsaved(self, root: str, path: str) -> Mapping[str, Sort] | None:
        """What git could not restore at or below the path; None if it cannot say."""
        status = self._status(root, path)
        if isinstance(status, str):
            self.git_failure = status
            return None
        if path == root:
            return status
        holder = path
        while len(holder) > len(root):
            if holder in status:
                return {path: status[holder]}
            holder = posixpath.dirname(holder)
        if not disk.is_folder(path):
            return {}
        return {entry: sort for entry, sort in status.items() if is_within(entry, path)}

    def _status(self, root: str, path: str) -> Status | str:
        """Of the path, or of all the repository."""
        answers = self._git.answers.setdefault(root, {})
        if path not in answers and (root in answers or len(answers) >= _NARROW_QUESTIONS):
            path = root
        if path in answers:
            return answers[path]
        if time.monotonic() > self._git_deadline:
            return "there was no time left to ask git"
        try:
            answers[path] = git_status.read_status(self._runner(root), root, path, self._git_deadline)
        except NoAnswer as cause:
            answers[path] = str(cause)
        return answers[path]

    def _runner(self, root: str) -> InertGit:
        return self._git.runners.setdefault(root, InertGit(root, self.home, self.project))
