"""Asks git what is unsaved, without running anything that a repository configures."""

import os
import posixpath
import re

from sentinel_core.actions.effects import Sort
from sentinel_core.actions.workspace.disk import text_on_disk

# Absolute paths. A folder stands for all that is in it.
Status = dict[str, Sort]

_SECONDS = 2.0
# Not the hook's PATH, which a repository can set.
_PROGRAM_FOLDERS = (
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/usr/bin",
    "/bin",
    "/run/current-system/sw/bin",
    "/home/linuxbrew/.linuxbrew/bin",
    r"C:\Program Files\Git\cmd",
)
_INERT = {"core.fsmonitor": "", "core.hooksPath": os.devnull, "core.untrackedCache": "false"}
_STATUS = "status --porcelain -z --ignored=matching -unormal --ignore-submodules=all --no-renames --"
_SUBMODULE_PATH = re.compile(r"^[ \t]{0,9}path ?=(.+)", re.M)
_SORTS: dict[str, Sort] = {"??": "untracked", "!!": "ignored", "M ": "staged", "A ": "staged"}


def repository_of(path: str) -> str:
    """The root of the work tree that holds this path, or nothing."""
    while len(path) > 1:
        if os.path.lexists(f"{path}/.git/HEAD") or os.path.isfile(f"{path}/.git"):
            return path
        path = posixpath.dirname(path)
    return ""


def submodules(root: str, folder: str) -> list[str]:
    """Those below the folder. `git status` would ask each with its own settings, so each is asked apart."""
    listed = text_on_disk(f"{root}/.gitmodules") if root else None
    paths = {
        os.path.realpath(f"{root}/{name.strip()}") for name in _SUBMODULE_PATH.findall(listed or "")[:50]
    }
    return sorted(path for path in paths if path.startswith(f"{folder}/") and os.path.lexists(f"{path}/.git"))


def inert_settings(root: str, home: str) -> dict[str, str] | None:
    """Overrides for everything that `git status` could start. Filters have to be named one by one."""
    listed = _git(root, home, _INERT, "config", "-z", "--name-only", "--list")
    if listed is None:
        return None
    filters = (name for name in listed.split("\0") if name.startswith("filter."))
    return _INERT | {name: "false" if name.endswith(".required") else "" for name in filters}


def read_status(root: str, home: str, settings: dict[str, str], path: str) -> Status | None:
    """None if git is missing, fails or is too slow."""
    listed = _git(root, home, settings, *_STATUS.split(), posixpath.relpath(path, root))
    if listed is None:
        return None
    # A file that is merely deleted has nothing to lose.
    entries = (entry for entry in listed.split("\0") if entry and entry[:2].strip() != "D")
    return {f"{root}/{entry[3:].rstrip('/')}": _SORTS.get(entry[:2], "edited") for entry in entries}


def _git(root: str, home: str, settings: dict[str, str], *arguments: str) -> str | None:
    import shutil
    import subprocess

    program = shutil.which("git", path=os.pathsep.join((*_PROGRAM_FOLDERS, f"{home}/.nix-profile/bin")))
    if not program:
        return None
    environment = {
        "HOME": home,
        "GIT_OPTIONAL_LOCKS": "0",
        "GIT_LITERAL_PATHSPECS": "1",
        # A partial clone would fetch missing objects through its configured transport.
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_ALLOW_PROTOCOL": "none",
        "GIT_CONFIG_COUNT": str(len(settings)),
    }
    for index, (name, value) in enumerate(settings.items()):
        environment |= {f"GIT_CONFIG_KEY_{index}": name, f"GIT_CONFIG_VALUE_{index}": value}
    command = [program, "--no-pager", f"--git-dir={root}/.git", f"--work-tree={root}", *arguments]
    try:
        done = subprocess.run(
            command,
            cwd=root,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else os.fsdecode(done.stdout)
