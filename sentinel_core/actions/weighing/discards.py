"""What git would throw away: uncommitted work, and what only a stash or a branch holds."""

import fnmatch
import posixpath
from collections.abc import Iterable, Iterator, Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.effects import AtStake, Destroy, Discard, Drop, Harm, Why
from sentinel_core.actions.weighing.record import Record
from sentinel_core.actions.weighing.rewrites import is_small_part, lines_of
from sentinel_core.actions.weighing.stakes import Spares, Stakes, at_stake
from sentinel_core.actions.weighing.wording import describe, located, unanswered
from sentinel_core.actions.workspace import disk, globs
from sentinel_core.actions.workspace.commits import Change, Commits
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.actions.workspace.git_status import is_blob, repository_of
from sentinel_core.actions.workspace.inert_git import NoAnswer
from sentinel_core.actions.workspace.inventory import Inventory
from sentinel_core.support.paths import from_disk, is_within

_MOST_COMPARED = 200
_MAIN_LINES = ("HEAD", "main", "master", "origin/HEAD", "origin/main", "origin/master")
# No revision has a space in its name.
_WORK_TREE = "work tree"


class Discards:
    def __init__(self, workspace: Workspace, stakes: Stakes, record: Record) -> None:
        self._workspace = workspace
        self._stakes = stakes
        self._record = record
        # The references that the call has let go of so far.
        self._dropped = {"refs/stash"}

    def of_discarding(self, effect: Discard, spares: Spares) -> Iterator[Harm]:
        rule = "git.clean" if {"untracked", "ignored"}.issuperset(effect.sorts) else "git.discard"
        folder, workspace = effect.folder, self._workspace
        if not effect.machine and marks.known(folder):
            folder = disk.real(folder)
            if workspace.in_temp(folder) or self._stakes.is_new(folder):
                return
        root = repository_of(folder) if not effect.machine and disk.is_folder(folder) else ""
        if not root:
            if not effect.is_incidental:
                stake = "may discard work that cannot be seen from here"
                yield Destroy(rule, located(folder, effect.machine), stake, on_workspace=True)
            return
        inventory = Inventory(workspace, effect.sorts, effect.reach == "repositories")
        lost = self._lost(effect, inventory, folder, root, spares)
        yield from self._stakes.of_histories(inventory.repositories, spares)
        if "unknown" not in lost.values():
            if lost:
                yield Destroy(rule, root, on_workspace=True, files=at_stake(lost))
        elif not effect.is_incidental:
            yield Destroy(rule, folder, unanswered(workspace.git_failure), True, files=at_stake(lost))

    def _lost(
        self, effect: Discard, inventory: Inventory, folder: str, root: str, spares: Spares
    ) -> dict[str, Why]:
        scopes = [_pathspec(spec, folder, root) for spec in effect.paths] or [(root, "")]
        paths, patterns = dict(scopes), [pattern for _, pattern in scopes]
        for path in paths:
            inventory.add_from(root, path)

        def is_spared(file: str, why: Why) -> bool:
            if why == "unknown":
                return False
            if all(patterns) and not _fits_any([file], patterns):
                return True
            return spares(file, why) or self._is_left(effect, root, file)

        lost = self._stakes.users_among(inventory.files, (), is_spared)
        lost |= self._parked(effect, root, paths, is_spared)
        if _takes_whole_tree(effect, [folder, root], scopes):
            edits = [file for file, why in inventory.files.items() if why == "edited" and file not in lost]
            lost |= self._stakes.not_in_history(
                {file: "edited" for file in edits if not is_spared(file, "edited")}
            )
        self._workspace.notes[root] = describe(lost, root) or "nothing that this would discard"
        return lost

    def _parked(self, effect: Discard, root: str, paths: Iterable[str], spares: Spares) -> dict[str, Why]:
        """The user's work in a folder that looks rebuildable."""
        if {"ignored", "untracked"}.isdisjoint(effect.sorts):
            return {}
        parked: dict[str, Why] = {}
        for file in self._stakes.users_among({}, paths, spares):
            sort = (self._workspace.unsaved(root, file) or {}).get(file)
            if sort in effect.sorts and sort in ("ignored", "untracked") and repository_of(file) == root:
                parked[file] = "ignored" if sort == "ignored" else "untracked"
        return parked

    def _is_left(self, effect: Discard, root: str, file: str) -> bool:
        relative = file[len(root) + 1 :]
        spared = [pattern.strip("/") for pattern in effect.spared]
        if _fits_any([relative, *relative.split("/")], [*spared, *(f"{pattern}/*" for pattern in spared)]):
            return True
        return effect.reach == "files" and file not in (self._workspace.unsaved(root, root) or {file})

    def of_checking_out(self, effect: Discard) -> Iterator[Harm]:
        """Git writes a commit's files over those of the same name that it does not track."""
        if not (root := self._root(effect.folder)):
            return
        try:
            in_the_way = _in_the_way(Commits(self._workspace, root), effect.source)
        except NoAnswer:
            return
        inventory = Inventory(self._workspace, effect.sorts, enters_repositories=False)
        scopes = [_pathspec(spec, disk.real(effect.folder), root)[0] for spec in effect.paths] or [root]
        for file in in_the_way:
            if any(is_within(file, scope) for scope in scopes):
                inventory.add_from(root, file)
        if lost := self._stakes.users_among(inventory.files):
            yield Destroy("git.discard", root, on_workspace=True, files=at_stake(lost))

    def of_dropping(self, effect: Drop) -> Iterator[Harm]:
        if not (root := self._root(effect.folder)):
            return
        commits = Commits(self._workspace, root)
        name = effect.reference.removeprefix("refs/heads/")
        try:
            if effect.reference.startswith("refs/remotes/"):
                if _has_commits_of_others(commits, effect):
                    stake = "has commits that this branch never had"
                    yield Destroy("git.force-push", name.removeprefix("refs/remotes/"), stake, True)
                return
            is_stash = effect.reference.startswith("stash@{")
            changes = _stashed(commits, effect) if is_stash else _committed(commits, effect, self._dropped)
            if not effect.successor:
                self._dropped.add(effect.reference)
            lost = self._only_copies(commits, changes)
        except NoAnswer as cause:
            yield Destroy("git.only-copy", name, unanswered(str(cause)), on_workspace=True)
            return
        if lost:
            files = tuple(AtStake(f"{root}/{change.name}", "stored") for change in lost)
            yield Destroy("git.only-copy", name, on_workspace=True, files=files)

    def _root(self, folder: str) -> str:
        folder = disk.real(folder)
        return repository_of(folder) if disk.is_folder(folder) and not self._workspace.in_temp(folder) else ""

    def _only_copies(self, commits: Commits, found: tuple[list[Change], Sequence[str]]) -> list[Change]:
        """Those that are not the agent's, and whose new lines are in none of the versions that stay."""
        changes, staying = found
        lost = changes[_MOST_COMPARED:]
        width = 2 + len(staying)
        revisions = [
            revision
            for change in changes[:_MOST_COMPARED]
            for revision in (change.old_id, change.new_id, *(f"{tip}:{change.name}" for tip in staying))
        ]
        contents = list(commits.contents(revisions)) if revisions else []
        for start, change in zip(range(0, len(contents), width), changes, strict=False):
            old, new, *others = contents[start : start + width]
            file = f"{commits.root}/{change.name}"
            if _WORK_TREE in staying:
                others.append(disk.bytes_on_disk(file))
            if new is None or not (_lives_on(old, new, others) or self._record.agent_wrote(file, new)):
                lost.append(change)
        return lost


def _in_the_way(commits: Commits, revision: str) -> list[str]:
    """The files on disk where the commit has others, and HEAD has none."""
    tip = commits.id_of(f"{revision}^{{commit}}")
    changes = commits.changes("HEAD", tip) if tip else []
    added = {f"{commits.root}/{change.name}": change.new_id for change in changes if not change.old_id}
    return [file for file, blob in added.items() if disk.is_file(file) and not is_blob(file, [blob])]


def _stashed(commits: Commits, effect: Drop) -> tuple[list[Change], Sequence[str]]:
    """What the stash holds, and where else that may be found."""
    stashes = commits.earlier_tips("refs/stash") if commits.id_of("refs/stash") else []
    position = int(effect.reference.removeprefix("stash@{").removesuffix("}"))
    if position >= len(stashes):
        return [], ()
    tip = stashes[position]
    base, untracked = commits.ids_of([f"{tip}^1", f"{tip}^3"])
    changes = commits.changes(base, tip) + (commits.changes("", untracked) if untracked else [])
    others = [each for name, each in commits.references().items() if name != "refs/stash"]
    return commits.not_found_in(changes, others, base), ("HEAD", _WORK_TREE)


def _committed(commits: Commits, effect: Drop, dropped: set[str]) -> tuple[list[Change], Sequence[str]]:
    """What only the branch holds, and where else that may be found."""
    present = commits.checked_out()
    reference = present if effect.reference == "HEAD" else effect.reference
    tip, successor = commits.ids_of([reference, effect.successor])
    if not tip or (effect.successor and not successor):
        return [], ()
    going = {reference, *dropped}
    staying = {name: each for name, each in commits.references().items() if name not in going}
    others = [*staying.values(), *filter(None, [successor])]
    own, base = commits.only_in(tip, others)
    if not own or commits.was_fetched(reference):
        return [], ()
    lines = [line for line in _MAIN_LINES if f"refs/heads/{line}" not in going]
    lines = [line for line in lines if line != "HEAD"] if present in going else [*lines, _WORK_TREE]
    return commits.not_found_in(commits.changes(base, tip), others, base), [*lines, *others[-1:]]


def _has_commits_of_others(commits: Commits, effect: Drop) -> bool:
    """A lease guards only against what has not been fetched. This is git's `--force-if-includes`."""
    theirs, ours = commits.ids_of([effect.reference, effect.successor])
    if not (theirs and ours):
        return False
    return bool(commits.only_in(theirs, [ours, *commits.earlier_tips(effect.successor)])[0])


def _lives_on(old: bytes | None, new: bytes, others: Sequence[bytes | None]) -> bool:
    if new in others:
        return True
    added = lines_of(new) - lines_of(old)
    if b"\0" in new or not added:
        return False
    return any(is_small_part(added - lines_of(other), added) for other in others)


def _takes_whole_tree(effect: Discard, tops: Sequence[str], scopes: Sequence[tuple[str, str]]) -> bool:
    """That may be hours of the agent's work, which nobody meant to give up."""
    return not effect.is_incidental and any(path in tops and not pattern for path, pattern in scopes)


def _fits_any(texts: Iterable[str], patterns: Sequence[str]) -> bool:
    return any(fnmatch.fnmatchcase(text, pattern) for text in texts for pattern in patterns)


def _pathspec(spec: str, folder: str, root: str) -> tuple[str, str]:
    """The path to ask git about, and the pattern that narrows the answer."""
    if spec.startswith(":") or not marks.known(spec):
        return root, ""
    path = posixpath.normpath(posixpath.join(folder, from_disk(spec)))
    if not is_within(path, root):
        return root, ""
    if not globs.is_glob(spec) or disk.exists(path):
        return path, ""
    return root, path.replace("/**/", "/*") + "*"  # `**` may stand for no folder at all.
