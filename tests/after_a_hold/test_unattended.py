import json
import sys
import time


def test_away_denies_with_the_safer_way_and_back_tells_what_happened(week):
    assert "no duration" in week.sentinel("away", "soon", status=2)
    week.sentinel("away", "8h")
    assert week.bash("git push --force") == "deny"
    assert "Push a new branch" in week.answer["hookSpecificOutput"]["permissionDecisionReason"]
    held = week.id
    back = week.sentinel("away", "--back")
    assert str(week.project) in back and held in back and "denied" in back
    assert f"cd {week.project} && claude --resume scenario" in week.sentinel("approve", held)
    assert (week.bash("git push --force"), week.bash("git push --force")) == (None, "ask")


def test_an_absence_ends_by_itself(week, monkeypatch):
    week.sentinel("away", "1h")
    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    assert week.bash("git push --force") == "ask"


def wait_for(condition):
    give_up = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.02)


def test_the_users_command_is_told_of_a_hold_ended_in_time_and_protected(week):
    script, told = week.home / "tell.py", week.home / "told.json"
    script.write_text(
        "import json, os, sys, time\n"
        "about = json.load(sys.stdin) | {'pid': os.getpid()}\n"
        f"open('draft', 'w').write(json.dumps(about)); os.rename('draft', {str(told)!r})\n"
        "time.sleep(60)"
    )
    week.sentinel("config", "set", "notify.command", f"{sys.executable},{script}")
    week.sentinel("config", "set", "notify.timeout_seconds", "2")
    week.bash("ls")
    assert week.bash("git push --force origin zanzibar") == "ask"
    wait_for(told.exists)
    about = json.loads(told.read_text())
    assert (about["id"][:8], about["rules"]) == (week.id, ["git.force-push"])
    assert "zanzibar" not in told.read_text()
    wait_for(lambda: not week.home.joinpath(f"/proc/{about['pid']}").exists())
    script.write_text("")
    assert week.bash(f"echo 'import os' >> {script}") == "deny"


def test_a_project_cannot_name_a_command(week):
    (week.project / ".sentinel.toml").write_text('[notify]\ncommand = ["touch", "ran"]')
    assert "ignored: notify.command" in week.sentinel("config", "validate")
    assert week.handler._evaluator.policies.in_force(str(week.project)).notify.command == ()
