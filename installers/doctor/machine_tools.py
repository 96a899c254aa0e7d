"""Tries this machine's SQLite and git, which Sentinel does not bring along."""

import sqlite3
import tempfile
import time
from pathlib import Path

from installers.doctor.report import Check
from sentinel_core.actions.workspace.inert_git import InertGit, NoAnswer
from sentinel_core.errors import StoreError
from sentinel_core.locations import Locations
from sentinel_core.store import rehearsal
from sentinel_core.store.database import Store
from sentinel_core.support.paths import from_disk

OLDEST_SQLITE = (3, 26)
_GIT_SECONDS = 10


def check_store(store: Store) -> Check:
    found = f"SQLite {sqlite3.sqlite_version}"
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        cure = "install Sentinel on a Python that has SQLite 3.26 or later, such as one from uv"
        return Check("audit log", "fault", f"{found} is too old", cure)
    try:
        rehearsal.write_and_roll_back(store)
    except StoreError as error:
        return Check("audit log", "fault", str(error))
    return Check("audit log", "ok", f"can be written, with {found}")


def check_git(locations: Locations) -> Check:
    """In a repository of its own, where the right answer is known."""
    with tempfile.TemporaryDirectory(prefix="sentinel-doctor-") as folder:
        root = Path(folder).resolve()
        for name in ("objects", "refs"):
            (root / ".git" / name).mkdir(parents=True)
        (root / ".git/HEAD").write_bytes(b"ref: refs/heads/main\n")
        (root / "unsaved").touch()
        git = InertGit(from_disk(str(root)), from_disk(str(locations.home)))
        try:
            listed = git.run(
                "status",
                "--porcelain",
                "-z",
                "--untracked-files=all",
                deadline=time.monotonic() + _GIT_SECONDS,
            )
        except NoAnswer as error:
            return _without_git(str(error))
    if listed != b"?? unsaved\0":
        return _without_git("git did not list an untracked file")
    return Check("git", "ok", "tells unsaved work from saved")


def _without_git(cause: str) -> Check:
    """No fault, since the guard still works: it holds more."""
    detail = f"{cause}, so all work in a repository counts as unsaved"
    return Check("git", "note", detail, "see that `git status` works, then run `sentinel install` again")
