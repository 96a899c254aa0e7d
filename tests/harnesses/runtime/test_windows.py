"""Install, launcher, evaluator, doctor and uninstall on Windows. `ci/wine.sh` runs these on Linux."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from harnesses.runtime import client
from harnesses.runtime.control import evaluator_pid, residence, stop_evaluator
from installers import engine
from installers.sites import Machine
from sentinel_core.checks.hard_rules import CANARY
from sentinel_core.locations import Locations
from sentinel_core.policy.edit import set_values
from sentinel_core.store.database import Store

pytestmark = [pytest.mark.skipif(sys.platform != "win32", reason="needs Windows"), pytest.mark.real_deadlines]


def sentinel(*arguments):
    program = Path(sys.executable).with_name("sentinel.exe")
    done = subprocess.run([program, *arguments], input=b"", capture_output=True, timeout=120)
    assert done.returncode == 0, done
    return done.stdout.decode(errors="replace")


@pytest.fixture
def places(tmp_path, monkeypatch, request):
    profile = tmp_path / getattr(request, "param", "Ann Lee")
    (profile / "AppData/Local").mkdir(parents=True)
    for name in set(os.environ) - {"SYSTEMROOT", "COMSPEC", "TEMP", "PATHEXT"}:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", os.path.join(os.environ["SYSTEMROOT"], "System32"))
    monkeypatch.setenv("USERPROFILE", str(profile))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(profile / "AppData/Local"))
    places = Locations.for_user()
    assert places.state.is_relative_to(tmp_path) and places.policy.is_relative_to(tmp_path)
    # The launcher alone. A process takes long to start under Wine.
    engine.install([], Machine(places, os.environ))
    set_values(places.policy, {"mode": "enforce"})
    yield places
    stop_evaluator(places)


def ask(script, event_name, **members):
    common = {"session_id": "s", "transcript_path": "", "cwd": str(script.parent), "tool_name": "Bash"}
    payload = json.dumps({**common, "hook_event_name": event_name, **members}).encode()
    done = subprocess.run([script, "claude", event_name], input=payload, capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout)


def decision(script, command):
    answer = ask(script, "PreToolUse", tool_input={"command": command})
    return answer.get("hookSpecificOutput", {}).get("permissionDecision")


def rows(places):
    with closing(Store(places.database)) as store:
        return [json.loads(row[0]) for row in store.query("SELECT reason_codes FROM events")]


@pytest.mark.parametrize("places", ["Ann Lee", "Zoë 李"], indirect=True, ids=["ascii", "other"])
def test_one_evaluator_serves_every_call_until_uninstall(places):
    sentinel("install", "pi", "codex")
    assert decision(places.launcher, f"echo {CANARY}") == "deny"
    pid = evaluator_pid(places)
    assert decision(places.launcher, "echo hello") is None
    assert evaluator_pid(places) == pid is not None
    assert "blocks the canary" in sentinel("doctor", "pi")
    sentinel("uninstall")
    assert evaluator_pid(places) is None and not residence(places).exists()
    assert decision(places.launcher, f"echo {CANARY}") is None  # For a session of Codex that still runs.
    sentinel("uninstall", "--all")
    assert not places.launcher.exists()


def test_calls_and_large_results_at_once_from_a_cold_start(places):
    result = {"tool_input": {"command": "make"}, "tool_response": {"stdout": "A test passed.\n" * 30_000}}
    with ThreadPoolExecutor(8) as pool:
        results = [pool.submit(ask, places.launcher, "PostToolUse", **result) for _ in range(2)]
        calls = [pool.submit(decision, places.launcher, f"echo {word}") for word in ["hello", CANARY] * 3]
    assert [each.result() for each in results + calls] == [{}, {}] + [None, "deny"] * 3
    assert sorted(rows(places)) == [[]] * 5 + [["installation_test_canary"]] * 3


def test_a_killed_evaluator_leaves_no_pipes_name_and_is_replaced(places):
    decision(places.launcher, "echo hello")
    os.kill(evaluator_pid(places), 9)
    give_up = time.monotonic() + 10
    while (residence(places) / client.LOCK).exists():
        assert time.monotonic() < give_up
        time.sleep(0.05)
    assert decision(places.launcher, f"echo {CANARY}") == "deny"
    assert evaluator_pid(places)


def test_a_stall_changes_no_verdict(places):
    import ctypes

    decision(places.launcher, "echo hello")
    pid = evaluator_pid(places)
    process = ctypes.windll.kernel32.OpenProcess(0x800, False, pid)
    assert ctypes.windll.ntdll.NtSuspendProcess(process) == 0
    try:
        assert decision(places.launcher, "echo hello") is None
    finally:
        ctypes.windll.ntdll.NtResumeProcess(process)
    assert evaluator_pid(places) not in (pid, None)
    assert rows(places) == [[], []]


def test_the_pipe_is_open_to_its_user_alone(places, monkeypatch):
    import ctypes
    from ctypes import byref, wintypes

    decision(places.launcher, "echo hello")
    monkeypatch.chdir(places.state)
    advapi, descriptor, text = ctypes.windll.advapi32, wintypes.LPVOID(), wintypes.LPWSTR()
    with open(client.read_lock(residence(places).name)[1], "r+b", 0) as pipe:
        handle = wintypes.HANDLE(ctypes.cdll.ucrtbase._get_osfhandle(pipe.fileno()))
        assert advapi.GetSecurityInfo(handle, 6, 4, None, None, None, None, byref(descriptor)) == 0
    advapi.ConvertSecurityDescriptorToStringSecurityDescriptorW(descriptor, 1, 4, byref(text), None)
    (entry,) = text.value.split("(")[1:]
    assert entry.startswith("A;") and ";S-1-5-21-" in entry


def test_without_python_or_launcher_the_mode_decides(places):
    places.launcher.write_bytes(places.launcher.read_bytes().replace(b"python.exe", b"gone.exe"))
    for script in (places.launcher, places.standby):
        assert decision(script, "echo hello") == "deny"
    places.policy.write_bytes(b"# mode = 'enforce'\r\n\tmode='shadow' # mine\r\n")
    assert decision(places.launcher, "echo hello") is None
    places.policy.write_bytes(b'# mode = "shadow"\nmode = "enforce"\n')
    places.mode_record.write_bytes(b"shadow\n")
    assert decision(places.launcher, "echo hello") == "deny"
    places.policy.unlink()
    assert decision(places.standby, "echo hello") is None
