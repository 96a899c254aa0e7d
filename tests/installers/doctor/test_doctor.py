"""The commands as a user runs them, on a host that an outside package has registered."""

import json
import os
import site
import subprocess
import venv

import pytest

from harnesses.runtime.control import evaluator_pid
from tests.installers.fake_hosts import snapshot, write_package


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """An environment with Sentinel, what it needs, and the outside package."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, symlinks=True)
    packages = write_package(next(folder.glob("lib/*/site-packages")))
    (packages / "outer.pth").write_text(f"import site; site.addsitedir({site.getsitepackages()[0]!r})\n")
    return folder / "bin/python"


@pytest.fixture
def sentinel(python, home):
    def run(*arguments, code=0, cwd=home):
        command = [python, "-c", "from installers.cli.app import main; main()", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, cwd=cwd)
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture
def faults(sentinel):
    def run(*arguments, **options):
        reports = map(json.loads, sentinel("doctor", "--json", *arguments, code=1, **options).splitlines())
        checks = (check for report in reports for check in report["checks"] if check["state"] == "fault")
        return {check["name"]: f"{check['detail']}; {check['cure']}" for check in checks}

    return run


def test_from_detection_to_uninstall(sentinel, home, locations, tmp_path, monkeypatch):
    assert "no coding agent was found" in sentinel("install", code=2)
    (program := tmp_path / "acme").write_text("#!/bin/sh\necho acme 1.2.3\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    assert "+++ " + str(home / ".acme/settings.json") in sentinel("install", "--dry-run")
    assert not list(home.iterdir())
    assert "Acme: installed in ~/.acme\n  created ~/.acme/settings.json\n  Next: Restart" in sentinel(
        "install"
    )
    assert "Bolt: staged" in sentinel("install", "bolt")
    table = sentinel("doctor")
    assert table.count("blocks the canary") == table.count("none yet") == 2
    assert "1.2.3, as tested" in table
    assert not sentinel("log", "--all", "--json")
    assert "go on, unguarded" in sentinel("uninstall")
    assert evaluator_pid(locations) is None
    assert not snapshot(home)


def test_a_dry_run_hides_keys_and_control_characters(sentinel, home):
    (home / ".acme").mkdir()
    key = "ghp_" + "aB3dE6gH9" * 4
    (home / ".acme/settings.json").write_text(f'{{"token": "{key}", "name": "a\u202eb"}}')
    shown = sentinel("install", "--dry-run")
    assert '"name": "a\\u202eb"' in shown
    assert key not in shown


def test_a_real_call_is_shown(sentinel, hook, home):
    sentinel("install", "acme")
    hook("acme", "before", {"command": "ls", "cwd": str(home)})
    assert "last call    just now" in sentinel("doctor")


def test_a_host_that_cannot_be_driven_is_not_proven(sentinel):
    sentinel("install", "acme")
    assert sentinel("doctor", "--live").endswith("not proven in: Acme.\n")


def test_nothing_installed(faults, home):
    assert faults() == {"installed": "no agent is guarded; run `sentinel install`"}
    assert faults("acme") == {"installed": "no; run `sentinel install acme`"}
    assert not list(home.iterdir())


def test_a_deleted_interpreter(sentinel, faults, locations, python):
    sentinel("install", "acme")
    sentinel("doctor")
    locations.launcher.write_text(locations.launcher.read_text().replace(str(python), f"{python}-gone"))
    assert "Python that it names may be gone" in faults()["launcher"]
    sentinel("install", "acme")
    sentinel("doctor")


def test_the_command_in_the_config_is_the_one_that_runs(sentinel, faults, home):
    sentinel("install", "acme", "--config-dir", home / "my config")
    settings = home / "my config/settings.json"
    text = settings.read_text()
    settings.write_text(text.replace("fi; }", "fi; } >/dev/null"))
    assert "does not pass the veto on" in faults()["launcher"]
    settings.write_text(text.replace("/sentinel/", "/elsewhere/"))
    assert "without judging the call" in faults()["launcher"]
    settings.write_text('{"version": 1}')
    assert faults()["installed"].endswith(f"run `sentinel install acme --config-dir '{settings.parent}'`")


def test_a_project_that_switches_hooks_off(sentinel, faults, project):
    sentinel("install", "acme")
    (project / ".acme-off").touch()
    assert faults(cwd=project) == {"switched on": f"{project}/.acme-off switches hooks off; delete it"}
    sentinel("doctor")


def test_a_changed_plugin_and_a_broken_policy(sentinel, faults, home, locations):
    sentinel("install", "bolt")
    (home / ".bolt/plugins/sentinel/plugin.py").write_text("")
    locations.policy.write_text("mode = ")
    found = faults()
    assert "plugin.py: the file was changed" in found["installed"]
    assert "policy.toml" in found["policy"]


def test_jev_without_a_key(sentinel, faults, set_policy):
    sentinel("install", "acme")
    set_policy({"judge.backend": "jev", "judge.allow_remote": True})
    assert "key" in faults()["judge"]


def test_hooks_outlive_their_package(sentinel, cli, home):
    sentinel("install", "acme")
    assert "the plugin for acme is gone" in cli("doctor").stdout
    assert cli("uninstall", "acme").returncode == 0
    assert not snapshot(home)
