import json
import shutil
import sys

import pytest
from msgspec.structs import replace

from harnesses import registry
from installers.entries import hooks_in
from tests.installers.fake_hosts import snapshot

MINE = {"hooks": [{"command": "~/bin/my-sentinel-hook.sh"}]}
USERS = {"name": "Zoë 😀", "allow": ["/x/sentinel-hook run"], "hooks": {"before": [MINE], "idle": []}}
TEXT = json.dumps(USERS, indent=2, ensure_ascii=False) + "\n"
FORMS = {
    "plain": TEXT,
    "tabs": TEXT.replace("  ", "\t"),
    "crlf": TEXT.replace("\n", "\r\n"),
    "bom": "\ufeff" + TEXT,
    "one line": json.dumps(USERS),
    "empty": "",
    "empty object": "{}",
    "empty list": '{"hooks": {"before": [ ]}}',
    "null": '{"hooks": null}',
}


def read(path):
    return json.loads(path.read_bytes())


def change(path, edit):
    value = read(path)
    edit(value)
    path.write_text(json.dumps(value, indent=4))


@pytest.mark.parametrize("form", FORMS)
def test_uninstall_gives_back_bytes_and_mode(form, settings, home, install, uninstall):
    settings.write_bytes(FORMS[form].encode())
    settings.chmod(0o640)
    before = snapshot(home)
    install()
    assert len(list(hooks_in(read(settings)))) == 2
    assert settings.stat().st_mode & 0o777 == 0o640
    once = snapshot(home, skip=())
    assert not install().changes
    assert snapshot(home, skip=()) == once
    assert not uninstall().notes
    assert snapshot(home) == before
    assert not uninstall().changes_by_site


def test_the_runtime_is_written_first_and_a_plugin_before_its_switch(install, locations):
    names = [change.path.rpartition("/")[2] for change in install("bolt").changes]
    assert names == [
        "policy.toml",
        "sentinel-hook",
        "sentinel-standby",
        "plugin.py",
        "about.txt",
        "config.yaml",
    ]
    assert locations.state.stat().st_mode & 0o777 == 0o700
    assert locations.sites() == [("bolt", locations.home / ".bolt")]


def test_the_last_uninstall_leaves_only_policy_and_backups(settings, install, uninstall, locations, home):
    settings.write_text(TEXT)
    install("acme", "bolt")
    locations.policy.write_text("mine")
    install("acme", "bolt")
    compiled = home / ".bolt/plugins/sentinel/__pycache__/plugin.cpython-313.pyc"
    compiled.parent.mkdir()
    compiled.write_bytes(b"\0")
    uninstall("bolt")
    assert locations.launcher.exists()
    assert not (home / ".bolt").exists()
    uninstall("acme")
    assert not locations.launcher.exists()
    assert locations.policy.read_text() == "mine"
    (backup,) = (locations.state / "backups").iterdir()
    assert (backup.read_text(), backup.stat().st_mode & 0o777) == (TEXT, 0o600)


def test_a_dry_run_and_an_idle_uninstall_write_nothing(home, install, uninstall):
    assert install(dry_run=True).changes
    assert not uninstall().changes
    assert not list(home.iterdir())


def test_a_new_interpreter_rewrites_only_the_launcher(install, locations, monkeypatch):
    install("acme", "bolt")
    monkeypatch.setattr(sys, "executable", "/opt/new/python")
    assert [change.path for change in install("acme", "bolt").changes] == [str(locations.launcher)]


def test_a_launcher_that_lost_its_mode_is_mended(install, locations):
    install()
    locations.launcher.chmod(0o600)
    install()
    assert locations.launcher.stat().st_mode & 0o100


@pytest.mark.parametrize("between", ["nothing", "reinstall", "upgrade"])
def test_edits_made_after_install_survive(between, settings, install, uninstall, monkeypatch):
    settings.write_text(TEXT)
    install()
    later = {"hooks": [{"command": "later"}]}
    change(settings, lambda value: (value["hooks"]["before"].append(later), value.update(name="new")))
    if between == "upgrade":
        monkeypatch.setattr(registry.load("acme"), "timeout", 30)
        monkeypatch.setattr(registry.load("acme"), "events", {"before": "tool_before", "end": "reply"})
    if between != "nothing":
        install()
    hooks = read(settings)["hooks"]
    first, ours, last = hooks["before"]
    assert (first, last) == (MINE, later)
    assert (ours["hooks"][0]["timeout"], "after" in hooks) == (
        (30, False) if between == "upgrade" else (12, True)
    )
    assert "have moved up" in uninstall().notes[0]
    assert read(settings) == USERS | {
        "name": "new",
        "version": 1,
        "hooks": {"before": [MINE, later], "idle": []},
    }


def test_an_upgrade_still_gives_back_the_original_bytes(settings, install, uninstall, monkeypatch):
    settings.write_text(FORMS["empty list"])
    install()
    monkeypatch.setattr(registry.load("acme"), "timeout", 30)
    assert install().changes
    uninstall()
    assert settings.read_text() == FORMS["empty list"]


def test_a_hook_that_the_user_put_in_our_group_stays(settings, install, uninstall):
    install()
    change(settings, lambda value: value["hooks"]["before"][0]["hooks"].extend(MINE["hooks"]))
    assert not install().changes
    uninstall()
    assert read(settings) == {"version": 1, "hooks": {"before": [MINE]}}


def test_a_file_that_install_made_goes_even_if_reformatted(settings, install, uninstall):
    install()
    change(settings, lambda value: None)
    uninstall()
    assert not settings.exists()


def test_a_lost_backup_or_file_does_not_stop_uninstall(settings, config, install, uninstall, locations):
    settings.write_text('{"version": 1, "a": 2}')
    install("acme", "bolt")
    shutil.rmtree(locations.state / "backups")
    config.unlink()
    uninstall()
    assert settings.read_text() == '{"version": 1, "a": 2}'
    assert not list(config.parent.iterdir())


@pytest.mark.parametrize("reinstall", [True, False])
@pytest.mark.parametrize("loss", ["deleted", "damaged", "moved"])
def test_entries_are_known_without_the_manifest(
    loss, reinstall, settings, config, machine, install, uninstall
):
    text = json.dumps(USERS | {"version": 1}, indent=2)
    settings.write_text(text)
    config.write_text("# mine\nplugins:\n  enabled:\n    - other\n")
    install("acme", "bolt")
    if loss == "moved":
        machine.locations = replace(machine.locations, state=machine.locations.home / "it's $new")
    elif loss == "damaged":
        machine.locations.manifest.write_text("{")
    else:
        machine.locations.manifest.unlink()
    if reinstall:
        install("acme", "bolt")
        assert len(list(hooks_in(read(settings)))) == 2
        assert config.read_text().count("- sentinel") == 1
    uninstall("acme")
    assert machine.locations.launcher.exists() or (loss, reinstall) == ("moved", False)
    uninstall()
    assert settings.read_text() == text
    assert config.read_text() == "# mine\nplugins:\n  enabled:\n    - other\n"
    assert not (config.parent / "plugins/sentinel").exists()


@pytest.mark.parametrize(("allow", "expected"), [("", None), ("[]", "[]"), ("[a]", "[a, sentinel]")])
def test_an_allow_list_is_extended_and_never_started(allow, expected, config, install):
    config.write_text(f"plugins:\n  allow: {allow}\n" if allow else "")
    install("bolt")
    assert f"allow: {expected}\n" in config.read_text() if expected else "allow" not in config.read_text()


def test_what_the_user_had_set_comes_back_after_an_edit(config, install, uninstall):
    text = "plugins:\n  enabled: [sentinel] # by hand\n  sentinel:\n    'on': false\n"
    config.write_text(text)
    install("bolt")
    assert "'on': true" in config.read_text()
    config.write_text(config.read_text() + "model: x # new\n")
    uninstall()
    assert config.read_text() == text + "model: x # new\n"


def test_an_edited_plugin_is_saved_before_it_goes(home, install, uninstall, locations):
    install("bolt")
    (home / ".bolt/plugins/sentinel/about.txt").write_text("Sentinel, edited")
    (note,) = uninstall().notes
    (backup,) = (locations.state / "backups").iterdir()
    assert str(backup) in note
    assert backup.read_text() == "Sentinel, edited"


def test_each_profile_is_a_site_of_its_own(home, install, uninstall):
    (work := home / ".acme/profiles/work").mkdir(parents=True)
    install()
    assert (work / "settings.json").exists()
    uninstall("acme", root=work)
    assert not (work / "settings.json").exists()
    assert (home / ".acme/settings.json").exists()
