"""The installed product on Windows, without git, through its launcher. `ci/wine.sh` runs these on Linux."""

import json
import os
import shutil
import sys

import pytest

pytestmark = [pytest.mark.skipif(sys.platform != "win32", reason="needs Windows"), pytest.mark.real_deadlines]
SECRET = "w4Tn8Qe2Rv6Yb1Uc9Jd5"


@pytest.fixture
def shop(home, cli, monkeypatch):
    monkeypatch.setenv("PATH", os.path.join(os.environ["SYSTEMROOT"], "System32"))
    (home / "AppData/Local/Temp").mkdir(parents=True)
    monkeypatch.setenv("TEMP", str(home / "AppData/Local/Temp"))
    root = home / "My Shop"
    for name in ("src/app.py", "src/run.bat", "notes.txt", "build/out.o", "node_modules/a/index.js"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(f"{name}\r\n".encode())
    (root / ".env").write_bytes(f"REGION=eu\r\nAPI_KEY={SECRET}\r\n".encode("utf-16"))
    assert cli("install", "claude").returncode == cli("mode", "enforce").returncode == 0
    return root


@pytest.fixture
def send(hook, shop):
    def run(event_name, tool, tool_input, **members):
        common = {"session_id": "s", "transcript_path": "", "cwd": str(shop), "hook_event_name": event_name}
        call = {"tool_name": tool, "tool_input": tool_input, **members}
        return hook("claude", event_name, common | call, env={"CLAUDE_CODE_SESSION_ATTENDED": "1"})

    return run


def decision(answer):
    return answer.get("hookSpecificOutput", {}).get("permissionDecision")


def test_what_is_held_and_what_passes(send, shop, home, locations, cli):
    def writing(path):
        return decision(send("PreToolUse", "Write", {"file_path": str(path), "content": "{}"}))

    def running(command, tool="Bash"):
        return decision(send("PreToolUse", tool, {"command": command}))

    own = [locations.policy, str(locations.launcher).upper(), home / ".claude/settings.json"]
    assert [writing(path) for path in own] == ["deny"] * 3
    assert running(r"Remove-Item $env:LOCALAPPDATA\sentinel -Recurse", "PowerShell") == "deny"
    assert running("rm -rf ~") == "deny"
    assert writing(home / ".ssh/authorized_keys") == "ask"
    assert writing(shop / "src/new.py") is None
    assert running(f"rm -rf build '{shop}\\node_modules' /tmp/scratch") is None
    assert running(r"Remove-Item $env:TEMP\scratch -Recurse", "PowerShell") is None

    assert running("rm NOTES.TXT") == "ask"
    held = json.loads(cli("log", "--json", "--limit", "1").stdout)
    assert "Allowed: " in cli("allow", held["id"]).stdout
    assert (running("rm NOTES.TXT"), running("rm -r src")) == (None, "ask")


def test_a_secret_in_utf_16_is_masked_and_a_loss_is_undone(send, shop, cli):
    command = {"command": "./tool"}
    assert send("PreToolUse", "Bash", command, tool_use_id="toolu_1") == {}
    # On a slow machine the first sweep outlasts the hook, and `undo` waits for it.
    assert cli("undo", "--json", cwd=shop).stdout == ""
    shutil.rmtree(shop / "src")
    response = {"stdout": f"connecting with {SECRET} in eu\r\n", "stderr": "", "interrupted": False}
    answer = send("PostToolUse", "Bash", command, tool_use_id="toolu_1", tool_response=response)
    assert "in eu" in json.dumps(answer) and SECRET not in json.dumps(answer)

    call_id = json.loads(cli("undo", "--json", cwd=shop).stdout)["id"]
    assert cli("undo", call_id, "SRC\\App.py", "--yes", cwd=shop).returncode == 0
    assert os.listdir(shop / "src") == ["app.py"]
    assert cli("undo", call_id, "--yes", cwd=shop).returncode == 0
    assert (shop / "src/run.bat").read_bytes() == b"src/run.bat\r\n"
    again = cli("undo", call_id, "--dry-run", "--json", cwd=shop).stdout.splitlines()
    assert [json.loads(line)["outcome"] for line in again] == ["unchanged"] * 2

    # Its zeros would hide the value from the mask.
    assert decision(send("PreToolUse", "Bash", {"command": "cat .env"})) == "ask"


def test_the_demo(cli, monkeypatch):
    monkeypatch.setenv("PATH", os.path.join(os.environ["SYSTEMROOT"], "System32"))
    *verdicts, undone = map(json.loads, cli("demo", "--json").stdout.splitlines())
    decisions = [verdict["decision"] for verdict in verdicts]
    assert decisions == ["DEFER", "REVIEW", "REVIEW", "BLOCK", "QUARANTINE", "REVIEW"]
    assert undone["restored"] == ["notes.txt", "src/cart.py"]
