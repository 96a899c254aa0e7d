"""Through the installed hook and the CLI, as a new user meets them."""

import json
import re
import shutil

import pytest

from ci.undo_losses import tree
from tests.installers.cli.recorded import json_lines


@pytest.fixture
def send(cli, hook, project):
    assert cli("install", "claude").returncode == 0

    def run(event_name, **members):
        payload = {"session_id": "s", "cwd": str(project), "hook_event_name": event_name} | members
        return hook("claude", event_name, payload)

    return run


@pytest.fixture
def lose(send):
    """Returns the id that the user is told."""

    def run(effect, command="./tool"):
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "toolu_1"}
        send("PreToolUse", **call)
        effect()
        answer = send("PostToolUse", **call, tool_response={"stdout": "", "stderr": ""})
        return re.search(r"sentinel undo (\w{8})", answer["systemMessage"])[1]

    return run


def test_from_a_loss_to_a_purge(cli, lose, project, locations, home):
    before = tree(project)
    call_id = lose(lambda: shutil.rmtree(project / "src"))
    assert re.search(rf"{call_id} .* claude: tool\n +removed src/app.py", cli("undo", cwd=project).stdout)
    (listed,) = json_lines(cli("undo", "--json", cwd=project))
    assert listed["files"] == [{"path": "src/app.py", "change": "removed", "lost": True, "restorable": True}]

    (logged,) = json_lines(cli("log", "--json"))
    assert "restore: src/app.py" in cli("undo", logged["id"], "--dry-run").stdout
    assert "restore: src/app.py" in cli("undo", call_id, "--dry-run").stdout
    refused = cli("undo", call_id)
    assert (refused.returncode, "--yes" in refused.stderr) == (2, True)
    assert cli("undo", call_id, "src/app.py", "--to", "old", "--yes").returncode == 0
    assert (home / "old/src/app.py").exists() and not (project / "src").exists()
    assert "1 restored" in cli("undo", call_id, "--yes").stdout
    assert tree(project) == before

    assert "with 1 lost file" in cli("status").stdout
    assert "copies of unsaved work" in cli("uninstall").stdout
    assert cli("undo", "--forget").returncode == 0
    assert not locations.copies.exists()
    assert "no call" in cli("undo", call_id).stderr
    assert cli("uninstall", "--purge").returncode == 0
    assert not locations.state.exists() and not any(locations.policy.parent.iterdir())


def test_when_the_projects_folder_is_gone(cli, lose, project):
    before = tree(project, skip=("build",))
    call_id = lose(lambda: shutil.rmtree(project), f"rm -rf {project}")
    assert call_id in cli("undo").stdout
    assert cli("undo", call_id, "--yes").returncode == 0
    assert tree(project, skip=("build",)) == before


def test_inside_the_agent(send, lose, project):
    def typed(text):
        return json.dumps(send("UserPromptSubmit", prompt=f"/sentinel {text}"))

    call_id = lose((project / "notes.txt").unlink)
    assert call_id in typed("undo")
    assert "restore: notes.txt" in typed(f"undo {call_id} --dry-run")
    assert "needs a terminal" in typed("undo --forget")
    assert not (project / "notes.txt").exists()
    assert "1 restored" in typed(f"undo {call_id}")
    assert (project / "notes.txt").read_text() == "mine\n"


def test_a_purge_is_refused_while_another_host_stays(cli, locations):
    cli("install", "claude", "gemini")
    assert cli("uninstall", "claude", "--purge").returncode == 2
    assert len(locations.sites()) == 2
