"""Runs git for its answers, without running anything that a repository configures."""

import os
import re
import sys
import time

from sentinel_core.actions.workspace import disk
from sentinel_core.support.paths import WINDOWS, from_disk, is_within, to_disk

_NO_HELPERS = ("--no-ext-diff", "--no-textconv", "--ignore-submodules=all")
# The commands that only look, each with what keeps it from starting a helper or entering a submodule.
_COMMANDS: dict[str, tuple[str, ...]] = {
    "status": ("--ignore-submodules=all",),
    "diff-files": _NO_HELPERS,
    "diff-index": _NO_HELPERS,
    "diff-tree": _NO_HELPERS,
    "grep": ("--no-textconv", "--no-recurse-submodules", "--no-color", "--no-line-number", "--no-column"),
    **dict.fromkeys(("cat-file", "for-each-ref", "ls-files", "ls-tree", "rev-list", "rev-parse"), ()),
    "pack-objects": ("--stdout",),
    # These write, and only `sentinel undo` runs them, to bring a ref back.
    **dict.fromkeys(("unpack-objects", "update-ref"), ()),
}
_INERT = {"core.fsmonitor": "", "core.hooksPath": os.devnull, "core.untrackedCache": "false"}
# Settings under names of the repository's choosing, which have to be overridden one by one.
_NAMES_A_PROGRAM = re.compile(r"filter\.|diff\..*\.textconv$|gpg\.(?:.*\.)?program$")
_DEVELOPER_FOLDERS = (
    "/var/db/xcode_select_link",
    "/Library/Developer/CommandLineTools",
    "/Applications/Xcode.app/Contents/Developer",
)


class NoAnswer(Exception):
    """Its text says why, for the user: "git was not found"."""


def _is_stub(program: str) -> bool:
    """Without Apple's developer tools, macOS's own git only opens a dialog that offers them."""
    if sys.platform != "darwin" or program != "/usr/bin/git":
        return False
    return not any(disk.is_file(f"{folder}/usr/bin/git") for folder in _DEVELOPER_FOLDERS)


class InertGit:
    """For one repository. It reads the settings once, so keep it only while they cannot change."""

    def __init__(self, root: str, home: str, project: str = "") -> None:
        self._root = root
        self._home = home
        # A repository of dotfiles holds the whole home, with the user's own programs.
        self._untrusted = [folder for folder in (root, project) if folder and not is_within(home, folder)]
        self._program = ""
        self._overrides: dict[str, str] | None = None

    def run(self, command: str, *arguments: str, deadline: float, stdin: bytes = b"") -> bytes:
        """What it prints. Raises `NoAnswer` if git is missing, fails, or is not done by the deadline."""
        if command not in _COMMANDS:
            raise ValueError(f"`git {command}` is not known to be inert")
        if self._overrides is None:
            self._overrides = self._find_overrides(deadline)
        return self._start([command, *_COMMANDS[command], *arguments], self._overrides, deadline, stdin)

    def _find_overrides(self, deadline: float) -> dict[str, str]:
        overrides = dict(_INERT)
        for name in self._settings(_INERT, deadline):
            if _NAMES_A_PROGRAM.match(name):
                overrides[name] = "false" if name.endswith(".required") else ""
        if odd_names := [name for name in overrides if "=" in name]:
            in_force = self._settings(overrides, deadline)
            if any(in_force.get(name) != overrides[name] for name in odd_names):
                raise NoAnswer("git before 2.31 would run one of this repository's filters")
        return overrides

    def _settings(self, overrides: dict[str, str], deadline: float) -> dict[str, str]:
        listed = os.fsdecode(self._start(["config", "-z", "--list"], overrides, deadline))
        pairs = (entry.partition("\n") for entry in listed.split("\0"))
        return {name: value for name, _, value in pairs}

    def _start(
        self, words: list[str], overrides: dict[str, str], deadline: float, stdin: bytes = b""
    ) -> bytes:
        import subprocess

        self._program = self._program or self._find_program()
        root = to_disk(self._root)
        command = [self._program, "--no-pager", f"--git-dir={root}/.git", f"--work-tree={root}"]
        # Every git takes `-c`, but cuts it at the first `=`. Only 2.31 and later read the variables.
        odd_names = {name: value for name, value in overrides.items() if "=" in name}
        for name, value in overrides.items():
            if name not in odd_names:
                command += ["-c", f"{name}={value}"]
        try:
            done = subprocess.run(
                [*command, *words],
                cwd=root,
                env=self._environment(odd_names),
                input=stdin,
                capture_output=True,
                timeout=deadline - time.monotonic(),
            )
        except subprocess.TimeoutExpired:
            raise NoAnswer("git took too long") from None
        except (OSError, ValueError):  # The second is for a NUL in a name.
            raise NoAnswer("git could not be started") from None
        if done.returncode:
            raise NoAnswer("git failed in this repository")
        return done.stdout

    def _environment(self, overrides: dict[str, str]) -> dict[str, str]:
        environment = {
            "HOME": to_disk(self._home),
            "PATH": os.pathsep.join(map(to_disk, self._program_folders())),
            "GIT_OPTIONAL_LOCKS": "0",
            "GIT_LITERAL_PATHSPECS": "1",
            # A partial clone would fetch missing objects through its configured transport.
            "GIT_NO_LAZY_FETCH": "1",
            "GIT_ALLOW_PROTOCOL": "none",
            "GIT_CONFIG_COUNT": str(len(overrides)),
        }
        for index, (name, value) in enumerate(overrides.items()):
            environment |= {f"GIT_CONFIG_KEY_{index}": name, f"GIT_CONFIG_VALUE_{index}": value}
        if WINDOWS:
            environment["SYSTEMROOT"] = os.environ.get("SYSTEMROOT", "")
        return environment

    def _find_program(self) -> str:
        for folder in self._program_folders():
            path = f"{folder}/git.exe" if WINDOWS else f"{folder}/git"
            if disk.is_program(path) and self._is_trusted(disk.real(path)) and not _is_stub(disk.real(path)):
                return to_disk(path)
        raise NoAnswer("git was not found")

    def _program_folders(self) -> list[str]:
        """The evaluator's PATH is the one that the launcher recorded, which a repository cannot set."""
        folders = map(from_disk, os.get_exec_path())
        return [
            folder for folder in folders if folder.startswith("/") and self._is_trusted(disk.real(folder))
        ]

    def _is_trusted(self, path: str) -> bool:
        return not any(is_within(path, folder) for folder in self._untrusted)
