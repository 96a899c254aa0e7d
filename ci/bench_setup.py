"""Builds what the benchmarks run against: Sentinel installed from a wheel, the peers, and a project."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

CHECKOUT = Path(__file__).parent.parent
SAFETY_NET = "cc-safety-net@2.4.5"
SEATBELT = "seatbelt-guard==0.1.5"


class Bench(Struct, frozen=True):
    """A throwaway HOME in which Sentinel guards Claude Code in enforce mode."""

    home: Path
    project: Path
    programs: Path
    environment: dict[str, str]

    @property
    def state(self) -> Path:
        return next(self.home.rglob("sentinel-hook")).parent

    def sentinel(self, *arguments: str) -> str:
        command = [str(self.programs / "sentinel"), *arguments]
        return subprocess.check_output(command, env=self.environment, cwd=self.project, text=True)

    def hook(self, event_name: str) -> list[str]:
        """The command in the host's config, run by a shell as the host runs it."""
        settings = json.loads((self.home / ".claude/settings.json").read_bytes())
        return ["/bin/sh", "-c", settings["hooks"][event_name][0]["hooks"][0]["command"]]

    def evaluator_pid(self) -> int:
        return int(json.loads(self.sentinel("status", "--json"))["evaluator_pid"])

    def payload(self, command: str, output: str | None = None, session: str = "bench") -> bytes:
        fields = {
            "session_id": session,
            "transcript_path": str(self.home / "transcript.jsonl"),
            "cwd": str(self.project),
            "permission_mode": "default",
            "hook_event_name": "PreToolUse" if output is None else "PostToolUse",
            "tool_name": "Bash",
            "tool_input": {"command": command},
            "tool_use_id": "toolu_1",
        }
        result = {"tool_response": {"stdout": output, "stderr": "", "interrupted": False}}
        return json.dumps(fields if output is None else fields | result).encode()


@contextmanager
def installed_sentinel() -> Iterator[Bench]:
    with tempfile.TemporaryDirectory(prefix="bench-") as name:
        folder = Path(name).resolve()
        programs = _python_environment(folder / "venv", str(CHECKOUT))
        home = folder / "home"
        node = os.path.dirname(shutil.which("node") or "/usr/bin/node")
        environment = {"HOME": str(home), "PATH": f"{node}:/usr/bin:/bin", "LANG": "C.UTF-8"}
        bench = Bench(home, home / "project", programs, environment)
        make_repository(bench.project, 200, environment)
        bench.sentinel("install", "claude")
        bench.sentinel("mode", "enforce")
        try:
            yield bench
        finally:
            bench.sentinel("uninstall")


def install_peers(folder: Path) -> dict[str, list[str]]:
    npm = [
        "npm",
        "install",
        "--prefix",
        str(folder),
        "--no-audit",
        "--no-fund",
        "--ignore-scripts",
        SAFETY_NET,
    ]
    subprocess.run(npm, check=True, stdout=subprocess.DEVNULL)
    return {
        "cc-safety-net": [str(folder / "node_modules/.bin/cc-safety-net"), "hook", "--coding-cli"],
        "seatbelt-guard": [str(_python_environment(folder / "venv", SEATBELT) / "seatbelt"), "hook"],
    }


def make_repository(root: Path, files: int, environment: dict[str, str]) -> None:
    """Committed source, one uncommitted edit and one untracked file."""
    for number in range(files):
        path = root / "src" / f"package_{number // 50}" / f"module_{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"VALUE = {number}\n")
    (root / ".gitignore").write_text("build/\nnode_modules/\n")
    git = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *arguments], cwd=root, env=environment, check=True)
    (root / "src/package_0/module_0.py").write_text("VALUE = 'edited'\n")
    (root / "notes.txt").write_text("mine\n")


def _python_environment(folder: Path, requirement: str) -> Path:
    subprocess.run(["uv", "venv", "-q", "--python", sys.executable, str(folder)], check=True)
    install = ["uv", "pip", "install", "-q", "--compile-bytecode", "--python", str(folder), requirement]
    subprocess.run([*install, "--reinstall-package", "sentinel-guard"], check=True)
    return folder / "bin"
