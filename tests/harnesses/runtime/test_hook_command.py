"""The command in each host's config, run by a shell, where parts of Sentinel are gone."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from harnesses import registry
from harnesses.call import Reply
from installers.doctor.installed_files import command_hooks
from installers.sites import Machine
from sentinel_core.checks.hard_rules import CANARY

HOSTS = ["claude", "codex", "copilot", "cursor", "gemini"]


@pytest.fixture
def hooks(cli, locations):
    """Each hook's host, event and command, as a running session holds them."""
    assert cli("install", *HOSTS).returncode == 0
    found = []
    for host in map(registry.load, HOSTS):
        (site,) = Machine(locations, {}).sites(host)
        commands = [hook.get("bash") or hook["command"] for hook in command_hooks(host, site)]
        for event_name in host.events:
            (command,) = (each for each in commands if re.search(rf" {event_name}\b", each))
            found.append((host, event_name, command))
    return found


def objections(hooks, shell="sh"):
    """The stages at which a hook says anything but "no opinion"."""
    stages = set()
    for host, event_name, command in hooks:
        # More than a pipe holds: a host may take a broken pipe for a failed hook.
        with subprocess.Popen([shell, "-c", command], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hook:
            hook.stdin.write(b" " * 100_000)
            said = hook.communicate()[0].decode().strip()
        assert hook.returncode == 0
        if said != host.encode(event_name, Reply(), None).strip():
            assert "sentinel install" in said
            stages.add((host.name, host.events[event_name]))
    return stages


def refuses_calls(hooks):
    stages = objections(hooks)
    return {(name, "tool_before") for name in HOSTS} <= stages and "reply" not in dict(map(reversed, stages))


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_a_deleted_state_folder_blocks_only_in_enforce(hooks, locations, set_policy, shell):
    shutil.rmtree(locations.state)
    assert not objections(hooks, shell)
    set_policy(mode="enforce")
    assert refuses_calls(hooks)


@pytest.mark.parametrize("loss", ["launcher", "python"])
def test_with_a_lost_policy_too_the_recorded_mode_decides(hooks, cli, locations, loss):
    if loss == "launcher":
        locations.launcher.unlink()
    else:
        locations.launcher.write_text(locations.launcher.read_text().replace(sys.executable, "/gone/python"))
    locations.policy.unlink()
    locations.mode_record.write_text("shadow\n")
    assert not objections(hooks)
    locations.mode_record.write_text("enforce\n")
    assert refuses_calls(hooks)
    locations.mode_record.unlink()
    assert refuses_calls(hooks)


def test_a_config_folder_that_is_mounted_where_sentinel_is_not_installed_blocks_nothing(
    hooks, cli, locations
):
    cli("mode", "enforce")
    shutil.rmtree(locations.state)
    shutil.rmtree(locations.policy.parent)
    assert not objections(hooks)


def test_a_session_goes_on_after_uninstall_from_enforce(hooks, cli, locations):
    cli("mode", "enforce")
    assert cli("uninstall").returncode == 0
    assert not (locations.launcher.exists() or locations.standby.exists())
    assert not objections(hooks)


@pytest.mark.parametrize("name", ["claude", "cursor"])
def test_the_payload_may_come_as_a_here_document(hooks, cli, home, name):
    cli("mode", "enforce")
    event_name, payload = registry.load(name).sample(f"echo {CANARY}", home)
    (command,) = (command for host, event, command in hooks if (host.name, event) == (name, event_name))
    script = f"{command} <<'END'\n{json.dumps(payload)}\nEND"
    assert "canary" in subprocess.check_output(["bash", "-c", script], stdin=subprocess.DEVNULL, text=True)


def test_install_says_when_codex_needs_trust_again(cli, home, locations):
    cli("install", "codex")
    path = home / ".codex/hooks.json"
    settings = json.loads(path.read_text())
    for event_name, (group,) in settings["hooks"].items():
        group["hooks"][0]["command"] = f"{locations.launcher} codex {event_name}"
    path.write_text(json.dumps(settings))
    assert "Next: Start `codex` and trust" in cli("install", "codex").stdout
    assert all(len(groups) == 1 for groups in json.loads(path.read_text())["hooks"].values())
    assert "Next:" not in cli("install", "codex").stdout
