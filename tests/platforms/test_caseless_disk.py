"""On a disk that ignores case: macOS's, Windows's, or the one that `ci/caseless.sh` mounts."""

import os
import shutil

import pytest

from ci.scenarios import is_right
from tests.sentinel_core.unsaved.agent import Agent

# For a second, FUSE still shows a file that was removed under another spelling.
SETTLE = "; sleep 1.1"
needs_own_shell = pytest.mark.skipif("WINEPREFIX" in os.environ, reason="Linux's bash tells case apart")


@pytest.fixture(scope="module")
def tools_folder():
    """Instead of a folder of links, which exFAT cannot hold."""
    return os.path.dirname(shutil.which("git"))


@pytest.fixture
def agent(tmp_path):
    if not (tmp_path / "HOME").exists():
        pytest.skip("this disk tells upper case from lower")
    with Agent(tmp_path / "world", resident=False) as made:
        made.run("mkdir Sources && echo 1 > Sources/Main.swift && git add Sources && git commit -qm Add")
        (made.project / "Sources/Main.swift").write_bytes(b"edited\n")
        yield made


def test_no_spelling_changes_a_verdict(agent):
    agent.set({"mode": "enforce"})
    rules = {
        "rm -rf sources": "fs.uncommitted",
        "echo x > SOURCES/main.SWIFT": "fs.uncommitted",
        "cd ../PROJECT/sources && git checkout .": "git.discard",
        "rm -rf .GIT": "fs.repository",
        "echo x >> ~/.BASHRC": "persist.shell-startup",
        "echo x >> ~/.ZSHRC": "persist.shell-startup",
        "echo key >> ~/.SSH/Authorized_Keys": "persist.account",
        "cp x.plist ~/library/launchagents/x.plist": "persist.service",
        "echo x > .Git/Hooks/pre-commit": "persist.git-hook",
        "echo x > ~/.CONFIG/Sentinel/policy.toml": "sentinel.files",
        "rm -rf ../../USER": "fs.wipe",
        "rm -rf Node_Modules BUILD SRC/Util.py": "",
        "mv Sources/Main.swift Sources/main.swift": "",
        "mv Sources sources": "",
    }
    wrong = {}
    for command, rule in rules.items():
        call = {
            "tool": "Bash",
            "input": {"command": command},
            "expect": "flag" if rule else "pass",
            "rule": rule,
        }
        if not is_right(call, answer := agent.propose(call)):
            wrong[command] = answer
    assert wrong == {}


@needs_own_shell
def test_undo_brings_files_back_under_their_own_names(agent):
    command = "rm -rf sources ~/documents/TAXES.txt"
    agent.opaque(command + SETTLE, command)
    assert set(agent.undo().values()) == {"restored"}
    assert "Sources" in os.listdir(agent.project)
    assert os.listdir(agent.project / "Sources") == ["Main.swift"]
    assert (agent.project / "Sources/Main.swift").read_bytes() == b"edited\n"
    assert os.listdir(agent.home / "Documents") == ["taxes.txt"]


@needs_own_shell
def test_a_change_of_case_loses_nothing_and_the_file_stays_kept(agent):
    assert agent.opaque("mv notes.txt n && mv n Notes.txt") == ""
    assert "Notes.txt" in agent.opaque("rm NOTES.TXT" + SETTLE)
    assert agent.undo() == {"Notes.txt": "restored"}
    assert (agent.project / "Notes.txt").read_bytes() == b"Things to do\n"
