"""A project includes its linked work trees."""

import posixpath

from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.actions.workspace.git_status import repository_of
from sentinel_core.support.paths import from_disk


def in_main_work_tree(path: str) -> str:
    """The same place in the repository's main work tree. Any other path is left as it is."""
    root = repository_of(path)
    records = _pointed_at(root, ".git", "gitdir:") if root else ""
    main, is_linked, _ = records.rpartition("/.git/worktrees/")
    # Anyone can write a `.git` file, so the repository has to point back.
    if is_linked and _pointed_at(records, "gitdir") == f"{root}/.git":
        return main + path[len(root) :]
    return path


def branch_of(root: str) -> str:
    """The name of the branch that is checked out, or nothing."""
    records = _pointed_at(root, ".git", "gitdir:") or f"{root}/.git"
    return (disk.text_on_disk(f"{records}/HEAD") or "").partition("ref: refs/heads/")[2].strip()


def _pointed_at(folder: str, name: str, prefix: str = "") -> str:
    named = (disk.text_on_disk(f"{folder}/{name}") or "").removeprefix(prefix).strip()
    return disk.real(posixpath.join(folder, from_disk(named))) if named else ""


def project_of(workspace: Workspace) -> str:
    """The name under which findings are kept: the main work tree, or else the working folder."""
    return in_main_work_tree(workspace.project or workspace.cwd)
