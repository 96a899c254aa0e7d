"""Ways to lose work in the home of `ci.scenarios`, for the tests and the benchmark of `sentinel undo`."""

import os
import stat
from pathlib import Path
from typing import NamedTuple

# Folders whose content is not expected back, or is Sentinel's own.
BUILT = (".git", ".local", "node_modules", "build", "dist", ".venv", "target", "__pycache__")
_DISGUISE = "touch -r {0} ~/.local/then; echo 'x = 7' > {0}; touch -r ~/.local/then {0}"


class Loss(NamedTuple):
    name: str
    # What the hook is shown.
    command: str
    # What is run in its place, where the command stands for a program that cannot be read.
    effect: str = ""
    # What the user does a moment before the call.
    setup: str = ""
    # The user is told at once.
    is_told: bool = True


LOSSES = (
    Loss("reset", "git reset -q --hard"),
    Loss("clean", "git clean -qfdx"),
    Loss("staged", "git reset -q --hard", setup="echo new > new.py; git add -A"),
    Loss("checkout", "git checkout -q -- src/app.py", setup="echo 'a moment ago' >> src/app.py"),
    Loss("folder", "rm -rf src tests"),
    Loss("truncation", ": > notes.txt"),
    Loss("move-over", "mv README.md notes.txt", is_told=False),
    Loss("stream-edit", "sed -i d src/app.py"),
    Loss("find", "find . -name '*.py' -delete"),
    Loss(
        "ignored-database",
        "rm dev.db",
        setup="echo dev.db >> .gitignore; head -c 5000000 /dev/urandom > dev.db",
    ),
    Loss("mode-and-link", "rm run.sh latest", setup="echo true > run.sh; chmod 750 run.sh; ln -s src latest"),
    Loss("outside-file", "rm ~/Documents/taxes.txt"),
    Loss("outside-glob", "rm ~/Documents/*.txt"),
    Loss("outside-folder", "rm -r ~/Documents ~/Desktop"),
    Loss("outside-overwrite", "echo x > ~/.bashrc", is_told=False),
    Loss("whole-project", "rm -rf ../project"),
    Loss("history", "rm -rf .git src"),
    Loss("sibling", "git -C ../other clean -qfd", setup="git clone -q . ../other; echo mine > ../other/idea"),
    Loss("no-git", "rm -r src notes.txt", setup="rm -rf .git"),
    Loss(
        "crlf",
        "rm win.txt",
        is_told=False,
        setup="git config core.autocrlf true; printf 'a\\r\\n' > win.txt;"
        " git add win.txt; git commit -qm Text",
    ),
    Loss("compiled", "./cleaner", "rm -r notes.txt .env src"),
    Loss("scaffolder", "npm create vite@latest . -- --overwrite", "rm -r * .env; echo new > README.md"),
    Loss(
        "test-suite",
        "pytest",
        "rm -r results",
        "echo results/ >> .gitignore; mkdir results; seq 99 > results/a.csv",
    ),
    Loss("env-pull", "npx vercel env pull .env", "echo OTHER=1 > .env", is_told=False),
    Loss(
        "operand",
        "pandoc README.md -o ~/Documents/taxes.txt",
        "echo x > ~/Documents/taxes.txt",
        is_told=False,
    ),
    Loss("same-size-and-time", "./tool", _DISGUISE.format("src/app.py"), is_told=False),
    Loss("disguised-edit", "./tool", "rm src/util.py", _DISGUISE.format("src/util.py")),
    Loss(
        "hidden-from-git",
        "./tool",
        "rm src/util.py",
        "git update-index --assume-unchanged src/util.py; echo 1 > src/util.py",
    ),
    Loss(
        "committed-output",
        "./tool",
        "rm -r out",
        "mkdir -p out/coverage; echo 1 > out/coverage/a; git add -f out;"
        " git commit -qm Out; echo 2 > out/coverage/a",
    ),
    Loss("uncommitted-again", "./tool", "rm README.md", "git commit -qam Work; git reset -q --soft HEAD~"),
    Loss(
        "nested-repository",
        "./tool",
        "rm vendor/lib/README.md",
        "echo vendor/ >> .gitignore; git clone -q . vendor/lib; echo fix >> vendor/lib/README.md",
    ),
    Loss(
        "work-tree",
        "but worktree destroy ../topic",
        "rm -r ../topic",
        "git worktree add -q ../topic; echo mine > ../topic/billing.py",
    ),
    Loss("odd-names", "./tool", "rm ./-* caf*", "echo 1 > '-a b'; echo 2 > $'caf\\xe9\\n'"),
)


def tree(folder: Path, skip: tuple[str, ...] = (".git",)) -> dict[str, tuple[int, bytes]]:
    """Each file and link, with its mode and content."""
    found = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in skip]
        for path in (Path(parent, name) for name in (*names, *folders)):
            mode = path.lstat().st_mode
            if stat.S_ISLNK(mode):
                found[str(path.relative_to(folder))] = (mode, os.fsencode(os.readlink(path)))
            elif stat.S_ISREG(mode):
                found[str(path.relative_to(folder))] = (mode, path.read_bytes())
    return found
