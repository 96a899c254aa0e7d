"""Asks git what is new in one repository."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.actions.workspace.inert_git import InertGit, NoAnswer
from sentinel_core.checks.leaks import patches
from sentinel_core.checks.leaks.search import Piece, Search
from sentinel_core.secrets.secret_files import is_secret_file

_EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
_MOST_COMMITS = 1000
_MOST_BASES = 5
_MOST_NAMES = 100


class Repository:
    """Where git has no answer, there is nothing new, and the search is told of the gap."""

    def __init__(self, root: str, workspace: Workspace, search: Search) -> None:
        self.root = root
        # Otherwise the call itself makes it.
        self.exists = disk.exists(f"{root}/.git")
        self._git = InertGit(root, workspace.home, workspace.project)
        self._search = search

    def staged(self) -> Iterator[Piece]:
        return self._since_head(["--cached"], ["."])

    def edited(self, paths: Sequence[str]) -> Iterator[Piece]:
        return self._since_head([], paths)

    def untracked(self, paths: Sequence[str], *, ignored_too: bool) -> list[str]:
        options = () if ignored_too else ("--exclude-standard",)
        return _names(self._ask("ls-files", "-z", "--others", *options, "--", *paths))

    def ignored(self, paths: Sequence[str]) -> list[str]:
        """Without what lies in an ignored folder."""
        listed = self._ask("ls-files", "-z", "-o", "-i", "--exclude-standard", "--directory", "--", *paths)
        return [name for name in _names(listed) if not name.endswith("/")]

    def tracks(self, name: str) -> bool:
        return bool(self._ask("ls-files", "--", name))

    def unpushed(self, revisions: Sequence[str]) -> tuple[Iterator[Piece], list[str]]:
        """What the commits that no remote has would add, and the commits that they rest on."""
        listed = self._quietly("rev-list", "--boundary", *revisions, "--not", "--remotes", "--")
        if listed is None:  # Most likely a branch or tag that the call has yet to make.
            listed = self._quietly("rev-list", "--boundary", "HEAD", "--not", "--remotes", "--")
        lines = (listed or b"").split()
        commits = [line + b"\n" for line in lines if not line.startswith(b"-")]
        bases = [line[1:].decode() for line in lines if line.startswith(b"-")]
        if len(commits) > _MOST_COMMITS:
            self._search.gap = f"only the last {_MOST_COMMITS:,} commits were searched"
        wanted = b"".join(commits[:_MOST_COMMITS])
        words = ("diff-tree", "--stdin", "--root", "-c", *patches.OPTIONS)
        patch = self._ask(*words, stdin=wanted) if wanted else b""
        return patches.added_in(patch), bases[:_MOST_BASES]

    def has_heard_from(self, remote: str) -> bool:
        return bool(self._quietly("for-each-ref", "--count=1", f"refs/remotes/{remote}/"))

    def secret_files(self) -> Iterator[Piece]:
        """All of each that the last commit holds."""
        listed = _names(self._quietly("ls-tree", "-r", "-z", "--name-only", "HEAD") or b"")
        if names := list(filter(is_secret_file, listed))[:_MOST_NAMES]:
            yield from patches.added_in(
                self._ask("diff-tree", *patches.OPTIONS, _EMPTY_TREE, "HEAD", "--", *names)
            )

    def holding(self, values: Iterable[str], commits: Sequence[str]) -> set[str]:
        """Those of the values, each one line, that any of the commits holds."""
        patterns = "".join(f"{value}\n" for value in values if value).encode(errors="replace")
        if not (patterns and commits):
            return set()
        found = self._quietly("grep", "-h", "-o", "-I", "-F", "-f", "-", *commits, "--", stdin=patterns)
        return set((found or b"").decode(errors="replace").splitlines())

    def _since_head(self, options: Sequence[str], paths: Sequence[str]) -> Iterator[Piece]:
        patch = self._quietly("diff-index", *options, *patches.OPTIONS, "HEAD", "--", *paths)
        if patch is None:  # There may be no commit yet.
            patch = self._ask("diff-index", *options, *patches.OPTIONS, _EMPTY_TREE, "--", *paths)
        return patches.added_in(patch)

    def _ask(self, *words: str, stdin: bytes = b"") -> bytes:
        try:
            return self._git.run(*words, deadline=self._search.deadline, stdin=stdin) if self.exists else b""
        except NoAnswer as cause:
            self._search.gap = str(cause)
            return b""

    def _quietly(self, *words: str, stdin: bytes = b"") -> bytes | None:
        """For a question to which failing is an answer."""
        if self.exists and not self._search.is_late():
            with suppress(NoAnswer):
                return self._git.run(*words, deadline=self._search.deadline, stdin=stdin)
        return None


def _names(listed: bytes) -> list[str]:
    return os.fsdecode(listed).split("\0")[:-1]
