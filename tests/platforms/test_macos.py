"""What is particular to macOS, with test doubles for the system."""

import sys
import time

import pytest

from ci.command_setting import Setting
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.inert_git import InertGit, NoAnswer
from tests.systems import not_on_windows

pytestmark = not_on_windows("its paths have drives")


@pytest.fixture
def setting(tmp_path):
    return Setting(tmp_path / "setting")


@pytest.mark.parametrize(
    ("command", "rules"),
    [
        ("rm -rf /private/etc", ["fs.wipe"]),
        ("rm -rf /private/var/*", ["fs.wipe"]),
        ("echo x >> /private/etc/hosts", ["fs.system-file"]),
        ("echo x >> /private/etc/sudoers", ["persist.account"]),
        ("rm -rf /private/tmp/a /private/var/folders/ab/cd/T/a", []),
    ],
)
def test_the_folders_below_private(setting, command, rules):
    assert [match.rule for match in setting.judge(command)] == rules


def test_the_data_volume_shows_the_same_files(setting, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    (match,) = setting.judge("rm -rf /System/Volumes/Data/home/user/project/src")
    assert match.target == f"{setting.project}/src"


@pytest.mark.skipif(not disk.is_file("/usr/bin/git"), reason="needs a git in the stub's place")
@pytest.mark.parametrize("has_tools", [False, True])
def test_gits_stub_is_started_only_with_the_developer_tools(setting, monkeypatch, has_tools):
    is_file = disk.is_file
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(
        disk, "is_file", lambda path: has_tools if "/Developer/" in path or "xcode" in path else is_file(path)
    )
    monkeypatch.setenv("PATH", "/usr/bin")
    git = InertGit(str(setting.project), str(setting.home))
    if has_tools:
        assert b"README.md" in git.run("ls-files", deadline=time.monotonic() + 30)
    else:
        with pytest.raises(NoAnswer, match="not found"):
            git.run("ls-files", deadline=time.monotonic() + 30)
