"""What each repository has committed, which is what git can restore."""

import os
import posixpath
import re
import time

from sentinel_core.actions.workspace.inert_git import InertGit, NoAnswer
from sentinel_core.support.files import stamp_of, start_of
from sentinel_core.support.paths import from_disk, to_disk
from sentinel_core.unsaved.index import Head, Index

_RETRY_SECONDS = 300
_INDEX_ENTRY = re.compile(
    rb"\d+ (\w+) 0\t([^\0]+)\0 +ctime: (\d+):(\d+)\n +mtime: (\d+):(\d+)\n[^\0]{0,99}?size: (\d+)"
)


class OutOfTime(Exception):
    """What has been recorded stays, and the next sweep goes on from there."""


class Repository:
    """As one sweep sees it. Where git fails, nothing counts as committed, and so everything is copied."""

    def __init__(self, root: str, index: Index, git: InertGit, deadline: float) -> None:
        self.root = root
        self._index = index
        self._git = git
        self._deadline = deadline
        self._vouched: dict[bytes, tuple[str, int, int, int]] | None = None
        # The files whose committed content has just changed.
        self.moved: list[str] = []
        self._id = self._follow_head().id

    def committed(self, path: str) -> str:
        return self._index.committed(self._id, path[len(self.root) + 1 :])

    def commits_below(self, folder: str) -> bool:
        return self._index.commits_below(self._id, folder[len(self.root) + 1 :])

    def vouches_for(self, path: str, status: os.stat_result, blob: str) -> bool:
        """Whether git's index shows, to the nanosecond, that the file is this blob, perhaps filtered.

        `git status` would not do: it compares whole seconds, and trusts `assume-unchanged`.
        """
        if self._vouched is None:
            listed = self._ask("ls-files", "-z", "--stage", "--debug") or b""
            self._vouched = {
                entry[2]: (entry[1].decode(), _ns(entry[3], entry[4]), _ns(entry[5], entry[6]), int(entry[7]))
                for entry in _INDEX_ENTRY.finditer(listed)
            }
        seen = (blob, status.st_ctime_ns, status.st_mtime_ns, status.st_size % 2**32)
        return self._vouched.get(os.fsencode(path[len(self.root) + 1 :])) == seen

    def _follow_head(self) -> Head:
        token = _head_token(self.root)
        # Where git gave no answer, it is asked again after a while.
        unanswered = f"{token} {time.time() // _RETRY_SECONDS}"
        while True:
            known = self._index.head(self.root)
            if known and known.token in (token, unanswered):
                return known
            commit = (self._ask("rev-parse", "--verify", "HEAD") or b"").decode().strip() if token else ""
            blobs = self._differences(known, commit)
            if blobs is None:
                commit, blobs = "", self._differences(known, "") or {}
            with self._index.transaction():
                if self._index.head(self.root) != known:  # Another process was quicker.
                    token = _head_token(self.root)
                    continue
                self._index.put_head(self.root, token if commit or not token else unanswered, commit, blobs)
                head = self._index.head(self.root)
            if known:
                self.moved = [f"{self.root}/{os.fsdecode(name)}" for name, blob in blobs.items() if blob]
            assert head
            return head

    def _differences(self, known: Head | None, commit: str) -> dict[bytes, str] | None:
        if known and known.commit == commit:
            return {}
        if known and known.commit and commit:
            listed = self._ask("diff-tree", "-r", "-z", "--no-renames", known.commit, commit)
            if listed is not None:
                fields = listed.split(b"\0")
                pairs = zip(fields[1::2], map(bytes.split, fields[::2]), strict=False)
                return {name: _blob(words[1], words[3]) for name, words in pairs}
        blobs = dict.fromkeys(self._index.all_committed(known.id), "") if known else {}
        listed = self._ask("ls-tree", "-r", "-z", commit) if commit else b""
        if listed is None:
            return None
        for entry in listed.split(b"\0")[:-1]:
            about, _, name = entry.partition(b"\t")
            mode, _, blob = about.split()
            blobs[name] = _blob(mode, blob)
        return blobs

    def _ask(self, *words: str) -> bytes | None:
        try:
            return self._git.run(*words, deadline=self._deadline)
        except NoAnswer:
            if time.monotonic() >= self._deadline:
                raise OutOfTime from None
            return None


def _blob(mode: bytes, object_id: bytes) -> str:
    """Nothing for a deletion or a submodule."""
    return object_id.decode() if mode.startswith((b"10", b"12")) else ""


def _ns(seconds: bytes, nanoseconds: bytes) -> int:
    return int(seconds) * 10**9 + int(nanoseconds)


def _head_token(root: str) -> str:
    """Changes when HEAD names another commit, and costs no process. Empty if the repository is gone."""
    own = common = f"{root}/.git"
    if not (head := _line(f"{own}/HEAD")):
        own = posixpath.join(root, from_disk(_line(own).removeprefix("gitdir: ")))
        common = posixpath.join(own, from_disk(_line(f"{own}/commondir")))
        head = _line(f"{own}/HEAD")
    if not head.startswith("ref: "):
        return head
    if commit := _line(f"{common}/{head.removeprefix('ref: ')}"):
        return commit
    tables = (f"{common}/packed-refs", f"{common}/reftable/tables.list", f"{own}/reftable/tables.list")
    return " ".join([head, *(str(stamp_of(to_disk(table))) for table in tables)])


def _line(path: str) -> str:
    return start_of(to_disk(path), 4096).strip()
