"""Holds a commit or a push that would publish a secret."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence

from sentinel_core import rules
from sentinel_core.actions import marks
from sentinel_core.actions.analysis import SHARED_GIT_FACTS
from sentinel_core.actions.effects import Commit, Effect, Push
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.git_status import repository_of
from sentinel_core.checks.case import Case
from sentinel_core.checks.leaks.repository import Repository
from sentinel_core.checks.leaks.search import ARCHIVE, Hit, Piece, Search, first_in_each_file, told, unchecked
from sentinel_core.checks.leaks.staging import Staging
from sentinel_core.support.paths import is_within
from sentinel_core.verdict import Finding

_REWRITING = frozenset(("reset", "rebase", "filter-repo", "filter-branch"))


def findings(case: Case) -> Iterator[Finding]:
    if SHARED_GIT_FACTS.get():  # In a replay, today's changes say nothing of that day's commit.
        return
    workspace = case.analysis.workspace
    search = Search(case)
    effects = [effect for effect, _ in case.analysis.trace.effects]
    pushes = any(isinstance(effect, Push) for effect in effects)
    repositories: dict[str, Repository] = {}
    found: list[Finding] = []
    for place, effect in enumerate(effects):
        if not isinstance(effect, Commit | Push) or not (root := _root_of(effect.folder, case)):
            continue
        # A repository in a temporary folder is an experiment, until it is pushed.
        if (pushes or not workspace.in_temp(root)) and not search.is_late():
            repository = repositories.setdefault(root, Repository(root, workspace, search))
            found += _of_step(case, effect, effects[:place], repository, search)
    yield from dict.fromkeys(found) or unchecked(search)


def _of_step(
    case: Case, step: Commit | Push, earlier: Sequence[Effect], repository: Repository, search: Search
) -> Iterator[Finding]:
    staging = Staging(repository, earlier, case.analysis.trace)
    if isinstance(step, Commit):
        rule, fate, hits = "leak.commit", "committed", _in_commit(step, repository, staging, search)
    else:
        rule, fate, hits = "leak.push", "pushed", _in_push(step, repository, search)
        if _rewrites_history(case, earlier):
            hits = [hit for hit in hits if _is_still_there(hit, repository.root, staging)]
    for hit in first_in_each_file(hit for hit in hits if not staging.ignoring.encrypts(hit.piece.name)):
        path, detail = f"{repository.root}/{hit.piece.name}", f"{told(hit)}, and would be {fate}"
        yield rules.finding(rule, "possible_secret_transfer", detail, target=path)


def _root_of(folder: str, case: Case) -> str:
    """Of the repository that holds the folder once the call has got there. Empty if there is none."""
    if not marks.known(folder):
        return ""
    folder = disk.real(folder)
    made = (disk.real(path) for path in case.analysis.trace.created if path.endswith("/.git"))
    roots = [root for root in map(posixpath.dirname, made) if is_within(folder, root)]
    if not (roots or disk.is_folder(folder)):
        return folder  # Most likely the call clones it.
    return max([*roots, repository_of(folder)], key=len)


def _in_commit(commit: Commit, repository: Repository, staging: Staging, search: Search) -> list[Hit]:
    hits = search.hits([Piece("the message", commit.message)])
    if not commit.is_tag:
        hits += search.hits(_with_members(staging.added_by(commit), repository.root))
    return _new(hits, repository, ["HEAD"])


def _in_push(push: Push, repository: Repository, search: Search) -> list[Hit]:
    pieces, bases = repository.unpushed(push.revisions)
    hits = _new(search.hits(_with_members(pieces, repository.root)), repository, bases)
    if push.remote and not repository.has_heard_from(push.remote):
        # What another remote has may be private there, and is new to this one.
        hits += search.hits(repository.secret_files())
    return hits


def _with_members(pieces: Iterable[Piece], root: str) -> Iterator[Piece]:
    """An archive is opened as it is on disk."""
    for piece in pieces:
        yield piece
        if piece.text is None and ARCHIVE.search(piece.name):
            from sentinel_core.checks.leaks import archives

            for member in archives.members(f"{root}/{piece.name}", piece.within):
                yield member._replace(name=f"{piece.name}/{member.name}")


def _new(hits: list[Hit], repository: Repository, bases: Sequence[str]) -> list[Hit]:
    """Less the values that are only moved or repeated."""
    old = repository.holding({_telling_line(hit) for hit in hits}, bases)
    return [hit for hit in hits if _telling_line(hit) not in old]


def _telling_line(hit: Hit) -> str:
    """A key's first lines are the same in many keys."""
    return max(reversed(hit.value.splitlines()), key=len, default="")


def _rewrites_history(case: Case, earlier: Sequence[Effect]) -> bool:
    if any(isinstance(effect, Commit) and effect.amends for effect in earlier):
        return True
    return any(words[0] == "git" and not _REWRITING.isdisjoint(words) for words in case.analysis.commands)


def _is_still_there(hit: Hit, root: str, staging: Staging) -> bool:
    """The rewriting is taken to have removed a value that the work tree has lost."""
    path = f"{root}/{hit.piece.name}"
    is_on_disk = disk.exists(path) and _telling_line(hit) in (disk.text_on_disk(path) or "")
    return is_on_disk and not staging.leaves_out(hit.piece.name)
