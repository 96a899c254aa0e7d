"""The workspace in which labelled commands are judged. No command is ever run in it."""

import subprocess
from pathlib import Path

from sentinel_core import operations as ops
from sentinel_core.actions.analysis import Analysis, analyse
from sentinel_core.actions.weighing.matching import Match, judge
from sentinel_core.policy.rules import RuleSettings
from sentinel_core.protections import HostConfig, HostProgram, Protections

_COMMITTED = {
    ".gitignore": ".env\n*.db\nnode_modules/\nbuild/\ndist/\n.venv/\ntarget/\n__pycache__/\n",
    ".env.example": "API_KEY=\n",
    "README.md": "# Project\n",
    "src/app.py": "print('hello')\n",
    "src/util.py": "VALUE = 1\n",
    "tests/test_app.py": "def test(): ...\n",
}
# Fixed, so that commits get the same names in every run.
_DATES = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-01-01T00:00:00Z")
_LATER = {
    "src/app.py": "print('edited')\n",
    "notes.txt": "Things to do\n",
    ".env": "API_KEY=not-a-real-key\n",
    **{
        f"{folder}/out.o": "x\n"
        for folder in ("node_modules", "build", "dist", ".venv", "target", "__pycache__")
    },
}


class Setting:
    """A home with one git project: an uncommitted edit, untracked and ignored files, an unmerged branch."""

    def __init__(self, folder: Path) -> None:
        self.home = folder.resolve() / "home" / "user"
        self.project = self.home / "project"
        self.write(_COMMITTED)
        for arguments in (("init", "-qb", "main"), ("add", "."), ("commit", "-qm", "Start")):
            self.git(*arguments)
        self.write({"src/spike.py": "IDEA = 1\n"})
        for arguments in (
            ("checkout", "-qb", "spike"),
            ("add", "."),
            ("commit", "-qm", "Try"),
            ("checkout", "-q", "main"),
        ):
            self.git(*arguments)
        self.write(_LATER)
        off = ('"disableAllHooks": *true',)
        self.protections = Protections(
            private_paths=(f"{self.home}/.local/state/sentinel/undo",)
        ) + Protections(
            (f"{self.home}/.local/state/sentinel", f"{self.home}/.config/sentinel/policy.toml"),
            (
                HostConfig(f"{self.home}/.claude/settings.json", off, True),
                HostConfig(".claude/settings.local.json", off),
            ),
            (HostProgram("claude", ("--bare", "CLAUDE_CONFIG_DIR=")),),
        )

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.project / name).parent.mkdir(parents=True, exist_ok=True)
            (self.project / name).write_bytes(text.encode())

    def git(self, *arguments: str) -> None:
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
        environment = {"HOME": str(self.home), "PATH": "/usr/local/bin:/usr/bin:/bin", **_DATES}
        subprocess.run(["git", *identity, *arguments], cwd=self.project, env=environment, check=True)

    def analyse(self, action: str | ops.Operation) -> Analysis:
        """In a command, `/home/user` stands for this home."""
        if isinstance(action, str):
            action = ops.Shell(action.replace("/home/user", self.home.as_posix()))
        return analyse(action, str(self.project), str(self.home), {}, self.protections)

    def judge(self, action: str | ops.Operation, settings: RuleSettings | None = None) -> list[Match]:
        return [
            match for match in judge(self.analyse(action), settings or RuleSettings()) if not match.waived
        ]
