"""Both bridges, each in its own interpreter, against evaluators and launchers that misbehave."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from harnesses import quoting, registry
from harnesses.call import Reply
from harnesses.host import OwnFile
from harnesses.runtime.client import SOCKET
from harnesses.runtime.control import residence
from harnesses.runtime.handler import read_message
from installers.rendering import render
from sentinel_core.locations import Locations

CALLERS = {
    "js": """
const { event, payload } = JSON.parse(fs.readFileSync(0, "utf8"));
const describe = () => ({ ...payload.members });
const history = () => ({ history: recent(payload.history, (message) => message.user) });
console.log(JSON.stringify(await consult(event, describe, history)));
""",
    "py": """
import sys
given = json.load(sys.stdin)
history = lambda: {"history": recent(given["payload"]["history"], lambda message: "user" in message)}
print(json.dumps(consult(given["event"], lambda: given["payload"]["members"], history)._asdict()))
""",
}


def answer(action="none", **members):
    fields = json.loads(registry.load("pi").encode("before_tool", Reply(action), None))
    return json.dumps(fields | members).encode() + b"\n"


class Rig:
    def __init__(self, language, folder):
        self.language = language
        self.places = Locations(folder, folder / "config/policy.toml", folder)
        self.places.policy.parent.mkdir()
        self.socket = residence(self.places) / SOCKET
        self.socket.parent.mkdir()
        self.places.standby.touch()
        self.received = []
        self.listener = socket.socket(socket.AF_UNIX)
        self.finished = threading.Event()
        self.server = None

    def evaluator(self, behave):
        """`behave` is the bytes to answer, or a function of the connection."""

        def serve():
            with suppress(OSError, ValueError), self.listener.accept()[0] as connection:
                self.received.append(read_message(connection.makefile("rb")))
                behave(connection) if callable(behave) else connection.sendall(behave)

        self.listener.bind(str(self.socket))
        self.listener.listen()
        self.server = threading.Thread(target=serve, daemon=True)
        self.server.start()

    def close(self):
        self.finished.set()
        if self.server:
            # A thread left in `accept` could take a later test's connection, once its descriptor is reused.
            with socket.socket(socket.AF_UNIX) as waker, suppress(OSError):
                waker.connect(str(self.socket))
            self.server.join(5)
        self.listener.close()

    def launcher(self, body=None):
        """By default it denies, naming its arguments and whether it got the payload."""
        said = answer("deny", to_agent="launcher: %s").decode()
        body = body or f'grep -q session_id && printf {quoting.posix(said.strip())}"\\n" "$1 $2 $3"'
        self.places.launcher.write_text(f"#!/bin/sh\n{body}\n")
        self.places.launcher.chmod(0o700)

    def consult(self, event="before_tool", deadline=20, history=(), **members):
        file = OwnFile(Path(), f"bridge/bridge.{self.language}.j2", {"deadline_seconds": deadline})
        script = self.places.state / ("caller.mjs" if self.language == "js" else "caller.py")
        script.write_text(render(file, self.places, registry.load("pi")) + CALLERS[self.language])
        payload = {"members": {"session_id": "s", **members}, "history": history}
        done = subprocess.run(
            ["node", script] if self.language == "js" else [sys.executable, "-I", "-S", script],
            input=json.dumps({"event": event, "payload": payload}).encode(),
            capture_output=True,
            env=os.environ | {"SOME_TOKEN": "a=b"},
            timeout=60,
        )
        assert (done.returncode, done.stderr) == (0, b"")
        return json.loads(done.stdout)


@pytest.fixture(params=["js", "py"])
def rig(request):
    if request.param == "js" and not shutil.which("node"):
        pytest.skip("needs Node")
    # Short, since a socket's path is limited.
    with tempfile.TemporaryDirectory(prefix="a b'\"$HOME é`") as folder:
        made = Rig(request.param, Path(folder))
        yield made
        made.close()


def test_a_call_goes_straight_to_the_socket(rig):
    rig.evaluator(answer("ask", to_agent="Held é"))

    assert rig.consult(text="é\ud800")["to_agent"] == "Held é"
    (message,) = rig.received
    assert (message.host, message.event_name) == ("pi", "before_tool")
    assert message.environment["SOME_TOKEN"] == "a=b"
    assert json.loads(message.payload) == {"can_mask": True, "session_id": "s", "text": "é\ud800"}


def test_without_a_socket_the_launcher_answers(rig):
    rig.launcher()
    assert rig.consult()["to_agent"] == "launcher: pi before_tool again"


def test_a_large_payload_goes_to_the_launcher(rig):
    rig.evaluator(answer())
    rig.launcher()
    assert rig.consult(text="x" * 300_000)["action"] == "deny"
    assert not rig.received


@pytest.mark.parametrize(
    "lie",
    [
        b"",
        b"null\n",
        b"{}\n",
        answer()[:-1],
        answer() * 2,
        answer("allow"),
        answer("withhold", to_agent="Not for a call."),
        answer("deny"),
        answer(to_user=1),
        answer(extra=1),
    ],
)
def test_an_unsound_answer_does_not_count(rig, lie):
    rig.evaluator(lie)
    rig.launcher()
    assert rig.consult()["to_agent"] == "launcher: pi before_tool again"


@pytest.mark.parametrize("drips", [False, True])
def test_the_launcher_is_told_of_a_hung_evaluator(rig, drips):
    def hang(connection):
        while not rig.finished.wait(0.05):
            connection.sendall(b" " * drips)

    rig.evaluator(hang)
    rig.launcher()
    assert rig.consult(deadline=0.6)["to_agent"] == "launcher: pi before_tool overdue"


@pytest.mark.parametrize(
    "body", ["exit 1", "echo garbage", f"exec {sys.executable} -c 'import time; time.sleep(99)'"]
)
def test_a_broken_launcher_fails_closed_and_names_the_cure(rig, body):
    rig.launcher(body)
    verdict = rig.consult(deadline=0.3, text="x" * 100_000)
    assert verdict["action"] == "deny"
    assert "sentinel doctor" in verdict["to_agent"]


@pytest.mark.parametrize(
    ("policy", "event", "action"),
    [
        ('mode = "enforce"', "prompt", "deny"),
        ('mode = "enforce"', "after_tool", "withhold"),
        ('mode = "enforce"', "reply", "none"),
        ('# mode = "shadow"\nmode = "enforce"', "before_tool", "deny"),
        ('mode = "shadow"', "after_tool", "none"),
        ("\ufeffmode\t='shadow' # mine\r\n", "before_tool", "none"),
        ('mode = "shadow"', "command", "answer"),
    ],
)
def test_when_nothing_answers(rig, policy, event, action):
    rig.places.policy.write_text(policy)
    assert rig.consult(event)["action"] == action


@pytest.mark.parametrize(
    ("policy", "record", "action"),
    [("mdoe = 1", "shadow", "none"), ("mdoe = 1", "enforce", "deny"), ('mode = "enforce"', "shadow", "deny")],
)
def test_a_policy_that_names_no_mode_leaves_it_to_the_record(rig, policy, record, action):
    rig.places.policy.write_text(policy)
    rig.places.mode_record.write_text(record + "\n")
    assert rig.consult()["action"] == action


def test_where_sentinel_is_not_installed_everything_passes(rig):
    rig.places.policy.write_text('mode = "enforce"')
    rig.places.standby.unlink()
    assert rig.consult()["action"] == "none"


def test_the_second_try_has_the_id_of_the_first(rig):
    rig.evaluator(b"")
    rig.launcher(f'printf {quoting.posix(answer("deny", to_agent="%s").decode().strip())}"\\n" "$4"')
    assert rig.consult()["to_agent"] == rig.received[0].event_id != ""


def test_history_is_sent_only_for_the_judge(rig):
    rig.places.policy.write_text('[judge]\n# backend = "jev"\nbackend = "local"')
    rig.evaluator(answer())
    rig.consult(history=[{"user": 1}])
    assert "history" not in json.loads(rig.received[0].payload)


def test_history_is_bounded_and_keeps_the_users_prompt(rig):
    rig.places.policy.write_text('[judge]\nbackend = "jev"')
    rig.evaluator(answer())
    outputs = [{"output": number} for number in range(100)]
    rig.consult(history=[{"user": 1}, *outputs, {"output": "x" * 200_000}])
    assert json.loads(rig.received[0].payload)["history"] == [{"user": 1}, *outputs[-39:]]
