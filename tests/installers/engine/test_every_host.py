"""The built-in hosts, under a home whose name needs quoting in every language."""

import json
from pathlib import Path, PureWindowsPath

import pytest

from harnesses import registry
from harnesses.host import Site
from installers.doctor.examine import Examination
from installers.entries import hooks_in
from installers.export import export, exporting_hosts
from installers.rendering import render
from installers.sites import names_launcher
from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations
from sentinel_core.store.database import Store
from tests.installers.fake_hosts import snapshot


@pytest.fixture
def tmp_path(tmp_path_factory):
    return tmp_path_factory.mktemp("""é '"$HOME `x` \\ {{""")


def test_every_host_installs_answers_and_leaves_nothing(home, machine, install, uninstall):
    names = registry.built_in_names()
    install(*names)
    assert not install(*names).changes
    reports = Examination(machine, Store(), home).reports([])
    states = {(report.host, check.name): check.state for report in reports for check in report.checks}
    assert all(states[name, row] == "ok" for name in names for row in ("installed", "launcher")), reports
    assert {row for (_, row), state in states.items() if state == "fault"} <= {"trusted"}
    uninstall()
    assert not snapshot(home)


def test_every_host_is_found_without_the_manifest(home, locations, install, uninstall):
    install(*registry.built_in_names())
    locations.manifest.unlink()
    uninstall()
    assert not [name for name, (data, _) in snapshot(home).items() if data is not None]


class OnWindows(Locations, frozen=True):
    @property
    def launcher(self):
        return PureWindowsPath(r"C:\Users\Zoë O'Neil $x\sentinel-hook.cmd")

    @property
    def standby(self):
        return Path(r"C:\Users\Zoë O'Neil $x\sentinel-standby.cmd")


@pytest.mark.parametrize("name", registry.built_in_names())
def test_windows_forms_are_known_by_their_marker(name, locations, home):
    windows = OnWindows(locations.home, locations.policy, locations.state)
    host, site = registry.load(name), Site(home / "root", home, windows.launcher, windows=True)
    texts = {file.path: render(file, windows, host, site) for file in host.files(site)}
    naming = {path: text for path, text in texts.items() if names_launcher(text.encode())}
    assert naming
    for text in (text for path, text in naming.items() if path.suffix == ".json"):
        assert len(list(hooks_in(json.loads(text)))) >= len(host.events)


def test_an_export_keeps_the_launcher_until_all_is_uninstalled(home, machine, install, uninstall):
    hosts, _ = export(home / "market", machine)
    declared = {file.path for host in hosts for file in host.exports(machine.site(home / "market"))}
    assert declared == {path for path in (home / "market").rglob("*") if path.is_file()} != set()
    assert not export(home / "market", machine)[1].changes
    assert not any(report.failed for report in Examination(machine, Store(), home).reports([]))
    install()
    uninstall()
    assert machine.locations.launcher.exists()
    uninstall(exports_too=True)
    assert not machine.locations.launcher.exists()


def test_an_export_does_not_overwrite_a_project(home, machine):
    site = machine.site(home)
    path = exporting_hosts(site)[0].exports(site)[0].path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text('{"name": "redis-sentinel"}')
    before = snapshot(home, skip=())
    with pytest.raises(SentinelError, match="export to a new folder"):
        export(home, machine)
    assert snapshot(home, skip=()) == before


def test_a_python_that_will_vanish_is_pointed_out(install, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.prefix", str(tmp_path / "archive/environment"))
    assert not install("pi").notes
    (tmp_path / "CACHEDIR.TAG").touch()
    assert "uv tool install" in install("pi").notes[0]


def test_opencode_settings_may_end_in_a_comma(home, install, uninstall):
    settings = home / ".config/opencode/tui.json"
    settings.parent.mkdir(parents=True)
    settings.write_text(original := '{\n  // Mine.\n  "theme": "x",\n}\n')
    install("opencode")
    assert "sentinel-ui" in settings.read_text()
    uninstall()
    assert settings.read_text() == original


def test_an_exported_plugin_that_waits_for_trust_is_a_fault(home, machine, monkeypatch):
    export(home / "market", machine)
    hook = {"command": str(machine.locations.launcher), "trustStatus": "untrusted"}
    monkeypatch.setattr("harnesses.probe.process.find", lambda *_: home / "codex")
    monkeypatch.setattr("harnesses.hosts.codex.trust.listed_hooks", lambda *_: [hook])

    def failed():
        return Examination(machine, Store(), home).reports([registry.load("codex")])[0].failed

    assert failed()
    hook["trustStatus"] = "trusted"
    assert not failed()


@pytest.mark.parametrize("name", ["copilot", "cursor"])
def test_on_windows_a_host_that_fails_closed_can_fall_back_on_the_standby(name, locations, home):
    windows = OnWindows(locations.home, locations.policy, locations.state)
    windows.policy.parent.mkdir(parents=True, exist_ok=True)
    host, site = registry.load(name), Site(home / "root", home, windows.launcher, windows=True)
    assert "sentinel-standby" in render(host.files(site)[0], windows, host, site)
