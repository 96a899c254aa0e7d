"""The rules, on the paths of Windows. `ci/wine.sh` runs these on Linux."""

import subprocess
import sys
from pathlib import Path

import pytest

from ci.command_setting import Setting
from sentinel_core.actions.workspace import disk
from sentinel_core.operations import Shell, WriteFile
from tests.sentinel_core.actions.labelled import misjudged

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


@pytest.fixture
def setting(tmp_path):
    return Setting(tmp_path / "setting")


def rules(setting, action):
    return {match.rule for match in setting.judge(action)}


@pytest.mark.parametrize("dialect", ["posix", "powershell", "cmd"])
def test_every_spelling_of_a_path(setting, dialect):
    home = str(setting.home)
    spellings = {
        "{home}": home,
        "{HOME}": home.upper(),
        "{rooted_home}": home[2:],
        "{bash_home}": f"/{home[0].lower()}{setting.home.as_posix()[2:]}",
    }

    def judge(command):
        for name, spelling in spellings.items():
            command = command.replace(name, spelling)
        return rules(setting, Shell(command, dialect))

    assert misjudged(Path(__file__).with_name("windows_cases") / f"{dialect}.txt", judge) == {}


def test_the_user_reads_paths_as_windows_spells_them(setting):
    (match,) = setting.judge("rm src/app.py")
    assert match.detail.startswith(f"{setting.project / 'src/app.py'}: ")


def test_a_strangers_share_is_never_looked_at(setting, monkeypatch):
    looked_at = []
    monkeypatch.setattr(
        disk, "to_disk", lambda path, given=disk.to_disk: looked_at.append(given(path)) or given(path)
    )
    assert rules(setting, "cat //drop.example.com/a/*; rm //drop.example.com/a/b") == {"fs.outside"}
    assert looked_at and not [path for path in looked_at if path.startswith("\\\\")]


def test_a_junction_is_a_link(setting):
    policy = setting.home / ".config/sentinel/policy.toml"
    policy.parent.mkdir(parents=True)
    for name, target in {"settings": policy.parent, "code": setting.project / "src"}.items():
        subprocess.run(["cmd", "/c", "mklink", "/J", setting.project / name, target], capture_output=True)
    if not (setting.project / "code/app.py").exists():
        pytest.skip("no junction can be made here, as under Wine 8")
    assert rules(setting, "rm -rf code") == set()
    assert rules(setting, "rm code/app.py") == {"fs.uncommitted"}
    assert "sentinel.files" in rules(setting, WriteFile("settings\\policy.toml", ""))
