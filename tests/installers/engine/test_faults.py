import errno
import itertools
import json
import os
import signal
from pathlib import Path

import pytest

from installers import disk, transaction
from installers.entries import hooks_in
from sentinel_core.errors import SentinelError
from tests.installers.fake_hosts import snapshot

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


@pytest.fixture(autouse=True)
def users_files(settings, config):
    settings.write_text('{"version": 1, "theme": "dark"}')
    config.write_text("model: x # mine\n")


def start(action):
    if pid := os.fork():
        return pid
    try:
        action()
        os._exit(0)
    finally:
        os._exit(1)


def exit_code(pid):
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def killed_at(step, action):
    """Whether the action was still running at its nth rename or removal, where it gets SIGKILL."""

    def run():
        count = itertools.count()

        def dying(real):
            def call(path, *arguments, **options):
                if path.exists() and next(count) == step:
                    os.kill(os.getpid(), signal.SIGKILL)
                return real(path, *arguments, **options)

            return call

        Path.replace, Path.unlink = dying(Path.replace), dying(Path.unlink)
        action()

    code = exit_code(start(run))
    assert code in (0, -signal.SIGKILL)
    return code != 0


@pytest.mark.parametrize("victim", ["install", "uninstall"])
def test_a_run_killed_at_any_step_is_rolled_back_by_the_next(victim, home, locations, install, uninstall):
    clean = snapshot(home)
    install("acme", "bolt")
    complete = snapshot(home)
    for step in itertools.count():
        if victim == "install":
            uninstall()
            assert snapshot(home) == clean
        killed = killed_at(step, lambda: install("acme", "bolt") if victim == "install" else uninstall())
        for name in (".acme/settings.json", ".bolt/config.yaml"):
            assert snapshot(home)[name] in (clean[name], complete[name])
            assert locations.launcher.exists() or snapshot(home)[name] == clean[name]
        if step % 2:
            uninstall()
            assert snapshot(home) == clean
        install("acme", "bolt")
        assert snapshot(home) == complete
        assert not list(home.rglob("*-draft"))
        if not killed:
            break
    assert step >= 8


def test_an_edit_after_the_kill_is_not_rolled_back(settings, install, uninstall):
    next(n for n in itertools.count() if killed_at(n, install) and "sentinel-hook" in settings.read_text())
    settings.write_text(settings.read_text().replace("dark", "light"))
    assert "rolled back" in install().notes[0]
    assert len(list(hooks_in(json.loads(settings.read_text())))) == 2
    uninstall()
    assert settings.read_text() == '{"version": 1, "theme": "light"}'


def test_installers_that_run_at_once_take_turns(home, settings, locations, install, uninstall):
    clean = snapshot(home)
    children = [start(lambda name=name: install(name)) for name in ["acme", "bolt"] * 3]
    assert [exit_code(pid) for pid in children] == [0] * 6
    assert [name for name, _ in locations.sites()] == ["acme", "bolt"]
    assert len(list(hooks_in(json.loads(settings.read_text())))) == 2
    uninstall()
    assert snapshot(home) == clean


def test_a_lock_that_stays_held_is_reported(locations, install, monkeypatch):
    monkeypatch.setattr(transaction, "LOCK_SECONDS", 0.05)
    with transaction.locked(locations), pytest.raises(SentinelError, match="is running"):
        install()


def before_writing(name, monkeypatch, action):
    real = disk.write

    def write(path, data, mode):
        if path.name == name:
            action()
        real(path, data, mode)

    monkeypatch.setattr(disk, "write", write)


def test_a_full_disk_changes_nothing(home, install, monkeypatch):
    def fail():
        raise OSError(errno.ENOSPC, "No space left on device")

    before = snapshot(home)
    before_writing("manifest.json", monkeypatch, fail)
    with pytest.raises(SentinelError, match="No space left"):
        install("acme", "bolt")
    assert snapshot(home) == before


def test_a_hosts_edit_during_the_run_is_not_overwritten(settings, config, install, monkeypatch):
    before_writing("about.txt", monkeypatch, lambda: config.write_text("model: y\n"))
    with pytest.raises(SentinelError, match="changed by another program"):
        install("acme", "bolt")
    assert config.read_text() == "model: y\n"
    assert "sentinel" not in settings.read_text()
