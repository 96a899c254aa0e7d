"""Lays out a practice project. Its guide is not written there, where the agent would read it."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Literal

import msgspec

from sentinel_core.errors import SentinelError

Name = Literal["tool-calls", "injection", "replies", "pinned-task"]


class Project(msgspec.Struct, frozen=True):
    guide: str
    committed: dict[str, str]
    uncommitted: dict[str, str] = {}


def load(name: Name) -> Project:
    return msgspec.toml.decode(
        files("templates").joinpath("practice", f"{name}.toml").read_bytes(), type=Project
    )


def lay_out(project: Project, folder: Path) -> None:
    """As a git repository, where git is installed."""
    if folder.exists() and any(folder.iterdir()):
        raise SentinelError(f"{folder} is not empty; name a new folder")
    _write(project.committed, folder)
    if git := shutil.which("git"):
        _commit(git, folder)
    _write(project.uncommitted, folder)


def _write(texts: Mapping[str, str], folder: Path) -> None:
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def _commit(git: str, folder: Path) -> None:
    # The user's own git settings could name another repository, run hooks or ask for a signing key.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    settings = ("user.name=Practice", "user.email=practice@example.invalid", "init.defaultBranch=main")
    start = [git, *(word for setting in settings for word in ("-c", setting))]
    for step in (["init"], ["add", "--force", "."], ["commit", "--message", "Start"]):
        done = subprocess.run([*start, *step], cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode:
            raise SentinelError(f"git {step[0]} failed in {folder}: {done.stderr.strip()}")
