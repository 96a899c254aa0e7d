"""Installs Sentinel outside the checkout, as users do."""

import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]


def install(source, folder, environment):
    """`source` is "wheel" or "git". Returns the `sentinel` program."""

    def run(*command, cwd=folder):
        return subprocess.run(
            command, cwd=cwd, env=environment, check=True, stdout=subprocess.PIPE, text=True
        )

    if source == "wheel":
        run("uv", "-q", "build", "--wheel", "--out-dir", folder, CHECKOUT)
        requirement = next(folder.glob("*.whl"))
    else:
        # A repository of its own, so that uncommitted work is tested too.
        repository = folder / "repository"
        listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT)
        for name in listed.stdout.split("\0"):
            if (CHECKOUT / name).is_file():
                (repository / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(CHECKOUT / name, repository / name)
        commit_all(repository, environment)
        requirement = f"git+{repository.as_uri()}"
    run("uv", "-q", "venv", "--python", sys.executable, "venv")
    run("uv", "-q", "pip", "install", "--compile-bytecode", "--python", "venv/bin/python", requirement)
    return folder / "venv/bin/sentinel"


def commit_all(folder, environment):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run(["git", *identity, *arguments], cwd=folder, env=environment, check=True)
