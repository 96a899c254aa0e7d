import os
import sys

import pytest

from harnesses import registry
from harnesses.probe import process
from harnesses.probe.proof import prove
from tests.harnesses.command_hooks import samples

# Stands in for Copilot CLI: asks the model for one call, and treats the hook as its last line says.
FAKE_HOST = """\
import json, os, subprocess, sys, urllib.request
if "--version" in sys.argv:
    sys.exit(print("Fake CLI 1.2.3."))
assert "API_TOKEN" not in os.environ

def model(*messages):
    body = json.dumps({"tools": [1], "messages": messages}).encode()
    url = os.environ["COPILOT_PROVIDER_BASE_URL"] + "/chat/completions"
    return json.load(urllib.request.urlopen(url, body))["choices"][0]["message"]

call = model()["tool_calls"][0]
arguments = json.loads(call["function"]["arguments"])

def hook():
    config = json.load(open(os.environ["COPILOT_HOME"] + "/hooks/sentinel.json"))
    payload = json.dumps({"sessionId": "s", "cwd": os.getcwd(), "toolName": "bash", "toolArgs": arguments})
    command = config["hooks"]["preToolUse"][0]["bash"]
    return subprocess.check_output(command, shell=True, input=payload, text=True)

def run():
    return subprocess.check_output(arguments["command"], shell=True, text=True)

def report(result):
    model({"role": "tool", "tool_call_id": call["id"], "content": result})

"""


@pytest.fixture
def fake_site(home):
    def make(behaviour):
        (home / "copilot").write_text(f"#!{sys.executable} -I\n{FAKE_HOST}{behaviour}\n")
        (home / "copilot").chmod(0o755)
        return samples.site("copilot", PATH=str(home), API_TOKEN="secret")

    return make


def test_only_a_canary_that_sentinel_stopped_is_proof(fake_site, cli, locations):
    cli("install", "copilot")
    for behaviour, status, reason in [
        ("report(hook())", "proven", "was stopped"),
        ("hook(); report(run())", "failed", "although Sentinel refused it"),
        ("report(run())", "failed", "without asking Sentinel"),
        ("report('Denied by a rule')", "failed", "never judged the canary"),
        ("hook(); sys.exit('Please log in')", "not proven", "Please log in"),
    ]:
        proof = prove(registry.load("copilot"), fake_site(behaviour), locations)
        assert proof.status == status and reason in proof.reason
    assert cli("log", "--all", "--json").stdout == ""


def test_a_host_that_is_absent_or_cannot_be_driven_is_not_proven(fake_site, home, locations):
    site, cursor = fake_site(""), registry.load("cursor")
    assert "not on PATH" in prove(cursor, site, locations).reason
    (home / "copilot").rename(home / cursor.executable)
    assert prove(cursor, site, locations).reason == "Cursor cannot be run against a scripted model"


def test_the_version_is_the_number_alone(fake_site, home):
    site = fake_site("")
    assert process.version_of(home / "copilot", site) == "1.2.3"
    assert process.version_of(home / "missing", site) == ""


def test_a_run_that_times_out_leaves_no_child(home):
    os.mkfifo(home / "pipe")
    reader = os.open(home / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    child = f"exec 3> pipe; '{sys.executable}' -c 'import time; time.sleep(600)' & wait"
    assert process.run(["sh", "-c", child], dict(os.environ), home, 0.3).status is None
    os.set_blocking(reader, True)
    assert os.read(reader, 1) == b""  # The pipe ends only once the child has gone.
    os.close(reader)
