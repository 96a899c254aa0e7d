"""Asks git what only one branch, stash or repository holds. Everything here raises `NoAnswer`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.actions.workspace.git_status import is_blob
from sentinel_core.actions.workspace.worktrees import in_main_work_tree

_MOST_FILES = 300
_MOST_COMMITS = 40


class Change(NamedTuple):
    """What some commits made of one file. A missing version has an empty id."""

    name: str
    old_id: str
    new_id: str


class Commits:
    def __init__(self, workspace: Workspace, root: str) -> None:
        self._workspace = workspace
        self.root = root

    def id_of(self, revision: str) -> str:
        """Empty if there is no such object."""
        return self.ids_of([revision])[0]

    def ids_of(self, revisions: Sequence[str]) -> list[str]:
        asked = "".join(revision.replace("\n", " ") + "\n" for revision in revisions)
        lines = self._ask("cat-file", "--batch-check=%(objectname)", stdin=asked).split("\n")
        return ["" if " " in line else line for line in lines[: len(revisions)]]

    def references(self) -> dict[str, str]:
        """The id of each branch, tag and the like, by its full name."""
        listed = self._ask("for-each-ref", "--format=%(refname) %(objectname) %(symref)")
        rows = (line.split() for line in listed.split("\n"))
        return {row[0]: row[1] for row in rows if len(row) == 2}

    def checked_out(self) -> str:
        """The full name of the present branch, or HEAD."""
        return self._ask("rev-parse", "--symbolic-full-name", "HEAD").strip()

    def earlier_tips(self, reference: str) -> list[str]:
        return self._ask("rev-list", "--walk-reflogs", "-n", "1000", reference, "--").split()

    def only_in(self, tip: str, others: Sequence[str]) -> tuple[list[str], str]:
        """The commits that none of the others has, newest first, and the last one that they share."""
        asked = "".join((f"{tip}\n", *(f"^{other}\n" for other in others)))
        listed = self._ask("rev-list", "--boundary", "--stdin", stdin=asked).split()
        shared = [line[1:] for line in listed if line.startswith("-")]
        return [line for line in listed if not line.startswith("-")], "".join(shared[:1])

    def has_remote(self) -> bool:
        return any(name.startswith("refs/remotes/") for name in self.references())

    def has_unpushed(self) -> bool:
        """Whether a branch, a stash or HEAD has a commit that no remote is known to have."""
        return bool(self._ask("rev-list", "-n", "1", "--all", "--not", "--remotes", "--tags").strip())

    def changes(self, base: str, tip: str) -> list[Change]:
        """The files that `tip` adds or alters. Without a base, that is all of them."""
        if not base:
            rows = (entry.split(None, 3) for entry in self._ask("ls-tree", "-rz", tip).split("\0") if entry)
            return [Change(name, "", new_id) for _, kind, new_id, name in rows if kind == "blob"]
        fields = self._ask("diff-tree", "-r", "-z", "--no-renames", "--diff-filter=AM", base, tip).split("\0")
        changes = []
        for summary, name in zip(fields[::2], fields[1::2], strict=False):
            _, _, old_id, new_id, letter = summary.split()
            changes.append(Change(name, "" if letter == "A" else old_id, new_id))
        return changes

    def not_found_in(self, changes: list[Change], others: Sequence[str], base: str) -> list[Change]:
        """Those whose content no later commit of the others has, as it would after a squash or a rebase."""
        names = [change.name for change in changes[:_MOST_FILES]]
        if not (names and others):
            return changes
        asked = "\n".join((*others, *([f"^{base}"] if base else [])))
        limit = ("-n", str(_MOST_COMMITS))
        touching = self._ask("rev-list", *limit, "--stdin", "--", *names, stdin=f"{asked}\n").split()
        versions = [f"{commit}:{name}" for commit in touching for name in names]
        found = set(self.ids_of(versions))
        return [change for change in changes if change.new_id not in found]

    def already_committed(self, files: Sequence[str]) -> set[str]:
        """Those that are just as some recent commit has them, as after `git checkout OLD -- FILE`."""
        names = [file[len(self.root) + 1 :] for file in files]
        everywhere = ("--branches", "--tags", "--remotes")
        touching = self._ask("rev-list", "-n", str(_MOST_COMMITS), *everywhere, "--", *names).split()
        if not touching:
            return set()
        ids = self.ids_of([f"{commit}:{name}" for name in names for commit in touching])
        starts = range(0, len(ids), len(touching))
        versions = (set(ids[start : start + len(touching)]) - {""} for start in starts)
        return {file for file, known in zip(files, versions, strict=True) if is_blob(file, known)}

    def was_fetched(self, reference: str) -> bool:
        """Its tip came straight from a remote, as a pull request's does."""
        log = disk.text_on_disk(f"{in_main_work_tree(self.root)}/.git/logs/{reference}") or ""
        return log.rpartition("\t")[2].startswith("fetch")

    def contents(self, revisions: Sequence[str]) -> Iterator[bytes | None]:
        """None for what is missing or large."""
        asked = "".join(revision.replace("\n", " ") + "\n" for revision in revisions)
        sizes = self._ask("cat-file", "--batch-check=%(objectsize)", stdin=asked).split("\n")
        small = [
            revision
            for revision, size in zip(revisions, sizes, strict=False)
            if size.isdecimal() and int(size) <= disk.MAX_FILE_BYTES
        ]
        wanted = "".join(f"{revision}\n" for revision in small).encode(errors="surrogateescape")
        printed = self._workspace.ask_git(self.root, "cat-file", "--batch=%(objectsize)", stdin=wanted)
        found, start = {}, 0
        for revision in small:
            body = printed.index(b"\n", start) + 1
            end = body + int(printed[start:body])
            found[revision], start = printed[body:end], end + 1
        return map(found.get, revisions)

    def _ask(self, command: str, *arguments: str, stdin: str = "") -> str:
        asked = stdin.encode(errors="surrogateescape")
        return self._workspace.ask_git(self.root, command, *arguments, stdin=asked).decode(
            errors="surrogateescape"
        )
