import json
import os
import shutil
import subprocess
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harnesses import installed, registry
from installers import ownership
from installers.editors.toml_document import TomlDocument
from installers.entries import hooks_in
from sentinel_core.checks.hard_rules import CANARY
from sentinel_core.evaluation.evaluator import Evaluator
from sentinel_core.event import Context, Event
from sentinel_core.policy.sources import Policies

IN_PROJECTS = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "copilot": ".github/hooks/sentinel.json",
    "cursor": ".cursor/hooks.json",
    "gemini": ".gemini/settings.json",
}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def test_staged_files_name_their_final_places_and_come_out_again(cli, tmp_path, locations):
    stage = tmp_path / "image"
    (stage / "etc/codex").mkdir(parents=True)
    (stage / "etc/codex/requirements.toml").write_text("[features] # ours\nhooks = false\n")
    before = contents(stage)
    assert "+hooks = true" in cli("install", "--managed", "--root", stage, "--dry-run").stdout
    assert contents(stage) == before
    assert cli("install", "--managed", "--root", stage, "--mode", "enforce").returncode == 0
    written = contents(stage)
    assert not any(os.fsencode(tmp_path) in data for data in written.values())
    assert tomllib.loads(written["etc/sentinel/policy.toml"].decode())["mode"] == "enforce"
    private = {path.name for path in stage.rglob("*") if not path.stat().st_mode & 0o004}
    assert all(name == "install.lock" or name.endswith("-requirements.toml") for name in private)
    assert not locations.state.exists()
    assert cli("install", "--managed", "--root", stage).stdout.count("already installed") == 3
    assert cli("uninstall", "--managed", "--root", stage, "--purge").returncode == 0
    assert contents(stage) == before


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("gemini --managed --dry-run", "untrusted folder"),
        ("pi --managed --dry-run", "`sentinel install pi`"),
        ("pi --project", "one machine's paths"),
        ("claude --root image", "add --managed"),
        ("claude --managed --project", "pass one"),
        ("claude --config-dir /etc/claude-code --dry-run", "--managed"),
        ("claude --config-dir .claude", "--project"),
    ],
)
def test_refusals(cli, project, home, words, said):
    before = contents(home)
    done = cli("install", *words.split(), cwd=project)
    assert done.returncode == 2 and said in done.stderr
    assert contents(home) == before


def test_the_home_is_no_project(cli):
    assert "no project's folder" in cli("install", "claude", "--project").stderr


def test_a_python_that_users_could_change_or_not_run_is_found(tmp_path):
    assert ownership.first_flaw(["/bin/sh"]) is None
    assert ownership.first_flaw([tmp_path])
    assert "users can change" in ownership.first_flaw(["/tmp"]).cause


def test_mode_is_set_by_the_same_run(cli, locations):
    assert '+mode = "enforce"' in cli("install", "claude", "--mode", "enforce", "--dry-run").stdout
    assert "Mode: enforce" in cli("install", "claude", "--mode", "enforce").stdout
    assert "Mode: shadow" in cli("install", "claude", "--mode", "shadow").stdout


def test_a_project_install_is_portable_and_comes_out_again(cli, project, home, tmp_path):
    (project / ".claude").mkdir()
    (project / ".claude/settings.json").write_text('{\r\n\t"model": "opus"\r\n}')
    before = contents(project)
    assert cli("install", "--project", "--all", cwd=project / "src").returncode == 0
    assert not any(os.fsencode(home) in data for data in contents(project).values())
    (stranger := tmp_path / "stranger").mkdir()
    cli("mode", "enforce")
    for name, path in IN_PROJECTS.items():
        event_name, payload = registry.load(name).sample(f"echo {CANARY}", project)
        (hook,) = hooks_in(json.loads((project / path).read_text())["hooks"][event_name])
        for user_home, is_guarded in ((home, True), (stranger, False)):
            done = subprocess.run(
                ["sh", "-c", hook.get("bash") or hook["command"]],
                input=json.dumps(payload).encode(),
                env=os.environ | {"HOME": str(user_home)},
                capture_output=True,
            )
            assert (done.returncode, done.stderr, b"deny" in done.stdout) == (0, b"", is_guarded)
    hosts = json.loads(cli("status", "--json", cwd=project).stdout)["hosts"]
    assert {site["host"] for site in hosts if site["scope"] == "project"} == IN_PROJECTS.keys()
    assert cli("doctor", cwd=project).returncode == 0
    committed = contents(project)
    assert "launcher stays" in cli("uninstall", cwd=project).stdout
    assert contents(project) == committed

    clone = shutil.copytree(project, home / "clone")
    assert cli("install", "--project", "--all", cwd=clone).returncode == 0
    assert contents(clone) == committed
    for folder in (project, clone):
        cli("uninstall", "--project", cwd=folder)
        assert contents(folder) == before


@pytest.mark.parametrize(
    "command",
    [
        "echo '{}' > .claude/settings.json",
        "rm -r .claude",
        "mv .github/hooks/sentinel.json /tmp",
        "rm .codex/*",
        "sed -i /sentinel/d .gemini/settings.json",
    ],
)
def test_an_agent_may_not_take_a_projects_hooks_out(cli, project, locations, command):
    def rules():
        evaluator = Evaluator(locations, Policies(locations), protections=installed.protections(locations))
        event = Event("tool_before", "agent", "test", "", "s", "Bash", {"command": command})
        found = evaluator.evaluate(event, Context(cwd=str(project))).rules
        return [rule for rule in found if rule.startswith("sentinel.")]

    for path in map(Path, IN_PROJECTS.values()):
        (project / path.parent).mkdir(parents=True)
        if path.name != "sentinel.json":
            (project / path).write_text("{}")
    assert not rules()
    cli("install", "--project", "--all", cwd=project)
    assert rules()


@pytest.mark.parametrize("size", [10, 300_000])
def test_an_export_and_two_scopes_at_once_leave_one_record(cli, project, home, size):
    cli("install", "claude", "--mode", "enforce")
    cli("install", "claude", "--project", cwd=project)
    cli("plugin", "export", home / "market")
    event_name, payload = registry.load("claude").sample(f"echo {CANARY} {'x' * size}", project)

    def send(config):
        (hook,) = hooks_in(json.loads(config.read_text())["hooks"][event_name])
        sent = json.dumps(payload).encode()
        return subprocess.run(["sh", "-c", hook["command"]], input=sent, capture_output=True).stdout

    configs = [".claude/settings.json", "project/.claude/settings.json", "market/claude/hooks/hooks.json"]
    with ThreadPoolExecutor() as pool:
        assert all(b'"deny"' in answer for answer in pool.map(send, map(home.joinpath, configs)))
    assert len(cli("log", "--json").stdout.splitlines()) == 1


def test_doctor_knows_a_user_install_in_a_projects_folder(cli, project):
    cli("install", "claude", "--config-dir", project / "elsewhere")
    assert "does not read it" in cli("doctor", cwd=project).stdout
    cli("install", "claude", env={"CLAUDE_CONFIG_DIR": str(project / ".claude")})
    done = cli("doctor", cwd=project)
    assert done.returncode == 1 and "is a project's folder" in done.stdout


@given(
    st.lists(
        st.sampled_from(["# note", "", "a = 1", "b.c = 'x'", "[features]", "other = true", "[[rules]]"]),
        unique=True,
    ),
    st.sampled_from(["\n", "\r\n"]),
)
def test_a_toml_edit_keeps_every_line(lines, newline):
    document = TomlDocument("".join(line + newline for line in lines).encode())
    wanted = document.value | {"features": document.value.get("features", {}) | {"hooks": True}}
    text = document.with_value(wanted).decode()
    assert tomllib.loads(text) == wanted
    assert [line for line in text.split(newline) if line and line in lines] == list(filter(None, lines))
