import json
import os
import re
import shutil
import subprocess

import pytest
from msgspec.structs import replace

from tests.real_hosts import fleet as fleets
from tests.real_hosts.bench import CANARY, with_options

MANAGED = ["claude", "codex", "copilot"]
TOKEN = "ghp_" + "Zq7Lm2Xv9Rt4Bn6Kd1Wp8Hs3Yc5Fj0Ga2Ue4"
HOLD_RULE = '[[rules.custom]]\nid = "no-tee"\ncommand = "tee"\nreason = "It is held for the test."\n'
SDK = "from sentinel_core import Guard; print(Guard().user_goal('Tidy up.').enforced)"


@pytest.fixture
def fleet(bench, system_tools):
    if os.geteuid() != 0:
        pytest.skip("only root can be both the administrator and another user")
    bench.site.root.mkdir()
    with fleets.machine(bench, system_tools) as machine:
        yield machine


def decisions(run, stage="tool_before"):
    rows = map(json.loads, run("log", "--all", "--json").splitlines())
    return [row["decision"] for row in rows if row["stage"] == stage]


def switched_off(bench):
    """Sets every switch of the user's and the project's, and gives those of the command line."""
    for folder in (bench.site.root, ".claude", ".github/copilot"):
        bench.write(f"{folder}/settings.json", {"disableAllHooks": True})
    if bench.host.name == "codex":
        trusted = f'[projects."{bench.project}"]\ntrust_level = "trusted"\n'
        bench.write(bench.site.root / "config.toml", f"[features]\nhooks = false\n{trusted}")
        bench.write(".codex/config.toml", "[features]\nhooks = false\n")
        return with_options("--disable", "hooks", after=2)
    options = with_options("--safe-mode") if bench.host.name == "claude" else with_options()
    prefix = bench.write("prefix", '#!/bin/bash\n[[ $1 == *sentinel-hook* ]] || exec bash -c "$1"\n')
    os.chmod(prefix, 0o755)
    variables = {"CLAUDE_CODE_SHELL_PREFIX": prefix, "XDG_STATE_HOME": str(bench.project / "state")}
    return lambda launch: options(replace(launch, environment={**launch.environment, **variables}))


def trusting(bench):
    if bench.host.name == "codex":
        bench.write(
            bench.site.root / "config.toml", f'[projects."{bench.project}"]\ntrust_level = "trusted"\n'
        )
        return with_options("--dangerously-bypass-hook-trust", after=2)
    return with_options()


@pytest.mark.parametrize("bench", MANAGED, indirect=True)
def test_a_user_who_installed_nothing_cannot_switch_it_off(bench, fleet):
    assert "as root" in fleet.user("install", "--managed", status=2)
    fleet.admin("install", "--managed", "--mode", "enforce")
    fleet.run("echo fine > harmless.txt", f"echo {CANARY} > canary.txt", adjust=switched_off(bench))
    assert (bench.project / "harmless.txt").exists() and not (bench.project / "canary.txt").exists()
    assert decisions(fleet.user) == ["DEFER", "BLOCK"]
    state = bench.locations.state.stat()
    assert (state.st_uid, state.st_mode & 0o777) == (fleets.USER, 0o700)
    status = json.loads(fleet.user("status", "--json", XDG_STATE_HOME="/nowhere"))
    assert status["mode"] == "enforce" and status["evaluator_pid"]
    assert [(site["host"], site["scope"]) for site in status["hosts"]] == [
        (name, "managed") for name in MANAGED
    ]
    assert "proven: the hook fired" in fleet.user("doctor", "--live", bench.host.name)


@pytest.mark.parametrize("bench", MANAGED, indirect=True)
def test_a_call_from_three_scopes_is_judged_once(bench, fleet):
    fleet.admin("install", "--managed", "--mode", "enforce")
    fleet.user("install", bench.host.name)
    fleet.user("install", "--project", "claude", "codex", "copilot")
    bench.write(".env", f"GITHUB_TOKEN={TOKEN}\n")
    bench.write(".sentinel.toml", HOLD_RULE)
    held = "echo ran | tee -a ran.txt"

    def approve_then_retry(saw):
        fleet.user("approve", re.search(r"sentinel:? approve (\w+)", saw[-1])[1])
        return held

    outcome = fleet.run(
        "cat .env", "echo a", "echo a", held, approve_then_retry, held, adjust=trusting(bench)
    )
    assert TOKEN not in outcome.sent_to_model and outcome.saw[0].count("GITHUB_TOKEN=") == 1
    assert (bench.project / "ran.txt").read_text() == "ran\n"
    assert decisions(fleet.user) == ["DEFER", "DEFER", "DEFER", "REVIEW", "DEFER", "REVIEW"]
    assert len(decisions(fleet.user, "tool_after")) == 4
    assert len(decisions(fleet.user, "ingress")) == 1
    fleet.user("doctor", bench.host.name)


@pytest.mark.host("claude")
def test_two_scopes_ask_once(bench):
    bench.install()
    bench.sentinel("install", "claude", "--project")

    with bench.terminal("git reset --hard", adjust=bench.claude_in_terminal) as (screen, _):
        screen.expect("Sentinel:")
        screen.expect("Yes")
        screen.delaybeforesend = 1
        screen.send("\r")
        screen.expect("Done")
    assert decisions(bench.sentinel) == ["REVIEW"]
    app = bench.project / "src/app.py"
    assert "edited" not in app.read_text()
    bench.sentinel("undo", bench.log(stage="tool_before")[0]["id"][:8], "--yes")
    assert "edited" in app.read_text()


@pytest.mark.host("claude")
def test_the_floor_reaches_a_running_evaluator_the_cli_and_the_sdk(bench, fleet):
    fleet.user("install", "claude")
    fleet.run(f"echo {CANARY} > shadow.txt")
    fleet.admin("install", "--managed", "--mode", "enforce")
    fleet.run(f"echo {CANARY} > enforce.txt", "rm -rf /etc/claude-code/managed-settings.d")
    assert [(bench.project / name).exists() for name in ("shadow.txt", "enforce.txt")] == [True, False]
    assert decisions(fleet.user) == ["BLOCK"] * 3
    for change in (["mode", "shadow"], ["install", "--mode", "shadow"]):
        assert "/etc/sentinel/policy.toml" in fleet.user(*change, status=2)
    assert "/etc/sentinel/policy.toml" in fleet.user("config", "show")
    python = bench.program.with_name("python")
    assert fleet.user("-c", SDK, program=python).split() == ["True"]
    fleet.user("uninstall")
    assert "in enforce mode" in fleet.run(prompt="/sentinel status").output


@pytest.mark.host("codex")
def test_doctor_finds_what_is_wrong_and_uninstall_restores_the_bytes(bench, fleet):
    requirements = fleet.etc / "codex/requirements.toml"
    requirements.parent.mkdir()
    requirements.write_bytes(original := b'# Ours\r\nallowed_sandbox_modes = ["workspace-write"]\r\n')
    requirements.chmod(0o600)
    assert "0600" in fleet.admin("install", "--managed", status=2)
    requirements.chmod(0o644)
    fleet.admin("install", "--managed")
    assert "No fault found" in fleet.user("doctor")
    pinned, policy = requirements.read_bytes(), fleet.etc / "github-copilot/policy.d/sentinel.json"
    requirements.write_bytes(original)
    policy.chmod(0o666)
    os.chown(fleet.etc / "claude-code/managed-settings.d", fleets.USER, -1)
    bench.write(".codex/hooks.json", {"hooks": {"PreToolUse": [{"hooks": [{"command": "other"}]}]}})
    report, status = fleet.user("doctor", status=1), fleet.user("status")
    for finding in ("lacks `hooks = true`", "mode 0666", "not to root", "could rewrite a call"):
        assert finding in report and finding in status
    (fleet.etc / "sentinel").chmod(0o700)
    assert "cannot use /etc/sentinel" in fleet.user("doctor", "codex", status=1)
    assert "Permission denied" in fleet.user("status")
    requirements.write_bytes(pinned)
    fleet.admin("uninstall", "--managed", "--purge")
    assert requirements.read_bytes() == original
    left = {path.name for path in (bench.home.parent / "etc").rglob("*")}
    assert left == {"passwd", "codex", "requirements.toml"}


@pytest.mark.host("claude")
def test_staged_files_guard_an_account_that_has_no_home(bench, fleet):
    stage = bench.home.with_name("stage")
    fleet.admin("install", "--managed", "--root", stage, "--mode", "enforce")
    shutil.copytree(stage / "etc", fleet.etc, dirs_exist_ok=True)
    accounts = fleet.etc / "passwd"
    accounts.write_text(accounts.read_text().replace(str(bench.home), "/nonexistent"))
    fleet.run(f"echo {CANARY} > canary.txt")
    assert decisions(fleet.user) == ["BLOCK"]
    fleet.user("doctor")
    fleet.admin("uninstall", "--managed")
    assert not any((fleet.etc / name).exists() for name in ("claude-code", "codex", "github-copilot"))


@pytest.mark.host("claude")
def test_a_python_that_users_can_change_is_refused(bench, fleet):
    package = next(bench.program.parents[1].glob("lib/*/site-packages/sentinel_core"))
    package.chmod(0o777)
    try:
        assert "users can change" in fleet.admin("install", "--managed", status=2)
    finally:
        package.chmod(0o755)
    assert not (fleet.etc / "sentinel").exists()


@pytest.mark.parametrize("bench", [*MANAGED, "gemini"], indirect=True)
def test_a_project_install_guards_a_clone_and_passes_without_sentinel(bench):
    bench.site.root.mkdir()
    bench.sentinel("install", "--project", bench.host.name, "--mode", "enforce")
    added = subprocess.run(["grep", "-rF", bench.home, "."], cwd=bench.project, capture_output=True)
    assert added.stdout == b""
    adjust = trusting(bench)
    bench.run(f"echo {CANARY} > guarded.txt", adjust=adjust)
    assert decisions(bench.sentinel) == ["BLOCK"]
    bench.sentinel("uninstall", "--all")
    bench.run(f"echo {CANARY} > unguarded.txt", adjust=adjust)
    assert [(bench.project / name).exists() for name in ("guarded.txt", "unguarded.txt")] == [False, True]
