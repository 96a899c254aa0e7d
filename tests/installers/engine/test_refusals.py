import os

import pytest

from harnesses.host import SharedFile
from installers import shared_files
from sentinel_core.errors import SentinelError
from tests.installers.fake_hosts import snapshot


@pytest.fixture
def refused(home, install):
    def run(cause, **options):
        before = snapshot(home, skip=())
        with pytest.raises(SentinelError, match=cause):
            install("bolt", "acme", **options)
        assert snapshot(home, skip=()) == before

    return run


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": ', "is not valid JSON"),
        ('{"hooks": []}', "must have an object at hooks;"),
        ('{"hooks": {"after": {}}}', "must have a list at hooks.after"),
        ('{"version": 2}', "has a version other than 1"),
        pytest.param(" " * (2 * 1024 * 1024 + 1), "is larger than 2 MiB", id="large"),
    ],
)
def test_a_broken_file(text, cause, settings, refused):
    settings.write_text(text)
    refused(f"settings.json {cause}")


def test_a_read_only_file_or_folder(settings, refused):
    settings.touch(0o444)
    refused("settings.json is read-only")
    settings.chmod(0o644)
    settings.parent.chmod(0o555)
    refused(r"\.acme is read-only")
    settings.parent.chmod(0o755)


def test_something_that_is_not_a_file(settings, refused):
    os.mkfifo(settings)
    refused("settings.json is not a regular file")


def test_a_strangers_file_at_our_path(home, refused):
    (home / ".bolt/plugins/sentinel").mkdir(parents=True)
    (home / ".bolt/plugins/sentinel/plugin.py").write_text("# Talks to Redis Sentinel")
    refused("plugin.py is not Sentinel's file")


def test_a_manifest_from_a_newer_version(install, locations, refused):
    install("bolt")
    locations.manifest.write_text('{"version": 2, "sites": 5}')
    refused("newer Sentinel")


def test_a_byte_order_mark_for_a_host_that_drops_such_a_file(settings):
    file = SharedFile(settings, "", "json", rejects_bom=True)
    with pytest.raises(SentinelError, match="byte-order mark"):
        shared_files.added(file, '{"a": 1}', "\ufeff{}".encode(), None)


def test_a_file_broken_after_install_stops_uninstall(settings, home, install, uninstall):
    install("acme", "bolt")
    settings.write_text(settings.read_text()[:-5])
    before = snapshot(home, skip=())
    with pytest.raises(SentinelError, match=r"settings\.json is not valid JSON"):
        uninstall()
    assert snapshot(home, skip=()) == before


@pytest.mark.parametrize("linked", [".acme", ".acme/settings.json"])
def test_a_link_is_refused_or_written_through(linked, home, refused, install, uninstall):
    real = home / "dotfiles/.acme/settings.json"
    real.parent.mkdir(parents=True)
    real.write_text("{ }")
    (home / linked).parent.mkdir(exist_ok=True)
    (home / linked).symlink_to(home / "dotfiles" / linked)
    refused(f"is a link to .*dotfiles/{linked}; pass --follow-symlinks")
    before = snapshot(home)
    install(follow_symlinks=True)
    assert (home / linked).is_symlink()
    assert "sentinel-hook" in real.read_text()
    uninstall()
    assert snapshot(home) == before


def test_two_profiles_that_share_a_file(settings, refused):
    settings.write_text("{}")
    (work := settings.parent / "profiles/work").mkdir(parents=True)
    (work / "settings.json").symlink_to(settings)
    refused("share the file", follow_symlinks=True)


def test_a_variable_does_not_move_installed_hooks_to_another_policy(cli, home, locations):
    assert cli("install", "pi").returncode == 0
    launcher = locations.launcher.read_bytes()
    done = cli("install", "pi", env={"JEV_SENTINEL_CONFIG": str(home / "lax.toml")})
    assert (done.returncode, locations.launcher.read_bytes()) == (2, launcher)
    assert "JEV_SENTINEL_CONFIG" in done.stderr
