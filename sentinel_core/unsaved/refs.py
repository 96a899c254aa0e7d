"""Keeps what a git command could drop and no file holds: stashes, branches, tags and staged contents."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from sentinel_core.actions.workspace.inert_git import InertGit, NoAnswer
from sentinel_core.unsaved.copies import Copies, NotKept, Room
from sentinel_core.unsaved.model import Change, Ref, Version

STASH = "refs/stash"
STAGED_SUFFIX = ".staged"
_MOST = 30
# The header and the checksum.
_EMPTY_PACK_BYTES = 32
_FORCING = frozenset(("-d", "-D", "--delete", "-f", "--force", "-M", "-C", "-B", "-df", "-fd", "-Df", "-fD"))
_REF_VERBS = frozenset(("branch", "tag", "update-ref"))
_UNSTAGING = frozenset(("reset", "restore", "checkout", "switch", "rm", "read-tree"))


def may_drop(words: Sequence[str]) -> bool:
    """Of a git command."""
    return drops_ref(words) or not _UNSTAGING.isdisjoint(words)


def drops_ref(words: Sequence[str]) -> bool:
    return _drops_stash(words) or _drops_branch(words)


class Droppable:
    """Of one repository. Where git gives no answer, nothing is kept."""

    def __init__(self, root: str, home: str, deadline: float) -> None:
        self._root = root
        self._git = InertGit(root, home)
        self._deadline = deadline

    def keep_refs(self, words: Sequence[str], copies: Copies, room: Room) -> Iterator[Ref]:
        if not drops_ref(words):
            return
        tips = self._tips()
        at_risk = list(self._stashes()) if _drops_stash(words) else []
        if _drops_branch(words):
            own = [name for name in tips if name.startswith(("refs/heads/", "refs/tags/"))]
            named = [name for name in own if name in words or name.split("/", 2)[2] in words]
            # With no name in sight, they come from a pipe or a variable.
            names = named or [name for name in own if name.startswith("refs/heads/")]
            at_risk += [Ref(self._root, name, tips[name]) for name in names]
        staying = {tips[name] for name in tips.keys() - {STASH, *(ref.name for ref in at_risk)}}
        staying.update(self._ask("rev-parse", "--verify", "HEAD").decode().split())
        for ref in at_risk[:_MOST]:
            yield self._packed(ref, staying, copies, room)

    def keep_staged(self, words: Sequence[str], copies: Copies, room: Room) -> Iterator[Change]:
        """Those that differ from the file too. Each would come back beside it, under another name."""
        if _UNSTAGING.isdisjoint(words) or not (staged := self._staged()):
            return
        differing = self._ask("diff-files", "-z", "--name-only").split(b"\0")
        for name in [name for name in differing if name in staged][:_MOST]:
            mode, blob = staged[name]
            with suppress(NotKept, NoAnswer):
                content = self._git.run("cat-file", "blob", blob, deadline=self._deadline)
                digest = room.keep([content], len(content))
                copies.register(digest)
                path = posixpath.join(self._root, os.fsdecode(name)) + STAGED_SUFFIX
                yield Change(path, Version(mode, len(content), blob, digest), None, "dropped")

    def is_dropped(self, ref: Ref) -> bool:
        if ref.name == STASH:
            return all(stash.commit != ref.commit for stash in self._stashes())
        return self._tips().get(ref.name) != ref.commit

    def is_reachable(self, ref: Ref) -> bool:
        """As after a rename, or a merge in the same call."""
        return not self._ask("rev-list", "-1", ref.commit, "--not", "--all", failing=b"gone")

    def is_unstaged(self, change: Change) -> bool:
        assert change.before
        name = os.fsencode(posixpath.relpath(change.path.removesuffix(STAGED_SUFFIX), self._root))
        return self._staged().get(name, (0, ""))[1] != change.before.stamp

    def bring_back(self, ref: Ref, name: str, pack: bytes) -> None:
        """Raises `NoAnswer`, also if the name is taken."""
        if pack:
            self._git.run("unpack-objects", "-q", stdin=pack, deadline=self._deadline)
        reason = ("-m", ref.message or "sentinel undo")
        must_be_new = () if name == STASH else ("",)
        words = ("--create-reflog", *reason, name, ref.commit, *must_be_new)
        self._git.run("update-ref", *words, deadline=self._deadline)

    def tip(self, name: str) -> str:
        return self._tips().get(name, "")

    def _packed(self, ref: Ref, staying: set[str], copies: Copies, room: Room) -> Ref:
        revisions = "".join([f"{ref.commit}\n", *(f"^{commit}\n" for commit in staying)]).encode()
        try:
            pack = self._git.run("pack-objects", "--revs", "-q", stdin=revisions, deadline=self._deadline)
            if len(pack) <= _EMPTY_PACK_BYTES:
                return ref
            digest = room.keep([pack], len(pack))
        except NoAnswer:
            return replace(ref, missed="unreadable")
        except NotKept as refusal:
            return replace(ref, missed=refusal.why)
        copies.register(digest)
        return replace(ref, digest=digest)

    def _tips(self) -> dict[str, str]:
        listed = os.fsdecode(self._ask("for-each-ref", "--format=%(refname) %(objectname)"))
        return dict(line.split(" ") for line in listed.split("\n") if line)

    def _stashes(self) -> Iterator[Ref]:
        lines = self._ask("rev-list", "--walk-reflogs", "--format=>%s", STASH).split(b"\n")
        for header, subject in zip(lines[::2], lines[1::2], strict=False):
            yield Ref(self._root, STASH, header.split()[1].decode(), subject[1:].decode(errors="replace"))

    def _staged(self) -> dict[bytes, tuple[int, str]]:
        fields = self._ask("diff-index", "--cached", "-z", "--no-renames", "HEAD").split(b"\0")
        entries = zip(fields[1::2], map(bytes.split, fields[::2]), strict=False)
        return {
            name: (int(about[1], 8), about[3].decode()) for name, about in entries if about[1][:2] == b"10"
        }

    def _ask(self, *words: str, failing: bytes = b"") -> bytes:
        try:
            return self._git.run(*words, deadline=self._deadline)
        except NoAnswer:
            return failing


def _drops_stash(words: Sequence[str]) -> bool:
    if "stash" in words:
        return "drop" in words or "clear" in words
    return STASH in words or ("reflog" in words and ("expire" in words or "delete" in words))


def _drops_branch(words: Sequence[str]) -> bool:
    if "update-ref" in words or ("checkout" in words and "-B" in words):
        return True
    if "switch" in words:
        return "-C" in words[words.index("switch") :]
    verbs = [index for index, word in enumerate(words) if word in _REF_VERBS]
    return bool(verbs) and not _FORCING.isdisjoint(words[verbs[0] :])
