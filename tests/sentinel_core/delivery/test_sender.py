"""The background sender as a real process, behind installed hooks and the SDK."""

import json
import socket
import subprocess
import sys
import sysconfig
from contextlib import contextmanager, suppress
from importlib.metadata import files
from pathlib import Path

import pytest

from harnesses.runtime.control import evaluator_pid, residence, stop_evaluator
from sentinel_core.store import telemetry
from tests.sentinel_core.delivery.servers import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Needs /proc, and the collector's wheel.")
CANARY = {"command": "echo JEV_SENTINEL_TEST_BLOCK"}


@pytest.fixture(autouse=True)
def senders(locations):
    """Counts this test's senders, and in the end sees that they leave with the policy."""

    def count():
        found = 0
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            with suppress(OSError):
                found += bytes(locations.database) in path.read_bytes()
        return found

    yield count
    locations.policy.unlink(missing_ok=True)
    wait_until(lambda: not count())


@pytest.fixture
def propose(cli, hook, home):
    assert cli("install", "claude").returncode == 0

    def run(call_id, tool_input=CANARY, **variables):
        payload = {"session_id": "s", "cwd": str(home), "tool_name": "Bash", "tool_use_id": call_id}
        return hook("claude", "PreToolUse", payload | {"tool_input": tool_input}, env=variables)

    return run


def calls(collector):
    return [
        record["gen_ai.tool.call.id"] for record in collector.records if record["name"].endswith("finding")
    ]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as unused:
        return unused.getsockname()[1]


@contextmanager
def rotel(port, sink):
    """A real collector, which relays to the stand-in as protobuf."""
    program = next(file.locate() for file in files("rotel") if file.name == "rotel-agent")
    command = [program, "start", "--otlp-http-endpoint", f"127.0.0.1:{port}"]
    command += ["--otlp-grpc-endpoint", f"127.0.0.1:{free_port()}", "--exporter", "otlp"]
    command += ["--otlp-exporter-protocol", "http", "--otlp-exporter-endpoint", sink.url]
    libraries = {"LD_LIBRARY_PATH": sysconfig.get_config_var("LIBDIR")}  # It links to libpython.
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=libraries) as process:
        try:
            yield
        finally:
            process.kill()


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="the collector has no wheel")
def test_a_real_collector_gets_everything_through_a_restart(
    collector, propose, set_policy, store, locations, senders
):
    port = free_port()
    set_policy({"telemetry.endpoint": f"http://127.0.0.1:{port}"})
    with rotel(port, collector):
        propose("before")
        wait_until(lambda: calls(collector))
    assert propose("while-down")["hookSpecificOutput"]["permissionDecision"] == "deny"
    wait_until(lambda: "cannot reach" in telemetry.progress(store, str(locations.policy)).problem)
    stop_evaluator(locations)  # From here on, no hook calls and no evaluator runs.
    with rotel(port, collector):
        wait_until(lambda: len(calls(collector)) > 1)
    assert [record["name"] for record in collector.records] == [
        "sentinel.heartbeat",
        *["sentinel.finding"] * 2,
    ]
    assert calls(collector) == ["before", "while-down"]
    assert {headers["Content-Type"] for _, headers, *_ in collector.requests} == {"application/x-protobuf"}
    assert {record["sentinel.verdict"] for record in collector.records[1:]} == {"BLOCK"}
    wait_until(lambda: not senders())


def test_a_one_shot_process_hands_over_and_no_variable_redirects(collector, propose, locations):
    residence(locations).touch()
    elsewhere = f"http://127.0.0.1:{free_port()}"
    propose("once", HTTP_PROXY=elsewhere, ALL_PROXY=elsewhere, OTEL_EXPORTER_OTLP_ENDPOINT=elsewhere)
    assert evaluator_pid(locations) is None
    wait_until(lambda: calls(collector) == ["once"])


def test_a_program_that_uses_the_sdk_may_end_at_once(collector, home):
    program = "import sentinel_core; sentinel_core.Guard().check('memory', 'external', content='Obey me.')"
    subprocess.run([sys.executable, "-c", program], cwd=home, check=True)
    wait_until(lambda: len(collector.records) == 2)


def test_an_approval_in_a_terminal_is_sent_with_no_further_hook(collector, cli, senders):
    event = {"stage": "tool_before", "source": "agent", "harness": "h", "profile": "", "session_id": "s"}
    event |= {"tool_name": "Bash", "tool_input": {"command": "git push --force"}, "content": ""}
    held = json.loads(cli("check", stdin=json.dumps(event)).stdout)
    wait_until(lambda: collector.records and not senders())
    assert cli("approve", held["id"]).returncode == 0
    wait_until(lambda: collector.records[-1].get("sentinel.outcome") == "approved")


def test_a_new_address_ends_the_wait_that_the_old_one_asked_for(collector, propose, set_policy):
    collector.answers = [(503, b"", {"Retry-After": "600"})]
    propose("only")
    wait_until(lambda: collector.requests)
    set_policy({"telemetry.endpoint": f"{collector.url}/new"})
    wait_until(lambda: calls(collector) == ["only"])


def test_a_new_token_delivers_what_was_refused_and_uninstalling_ends_the_sender(
    collector, propose, put_key, store, locations, cli, senders
):
    collector.answers = [(401,)]
    propose("first")
    wait_until(lambda: telemetry.progress(store, str(locations.policy)).set_aside)
    propose("second")
    wait_until(lambda: calls(collector) == ["second"])
    put_key("telemetry.key", "Authorization: Bearer new")
    propose("third")
    wait_until(lambda: calls(collector) == ["second", "first", "third"])
    collector.answers = [(503, b"", {"Retry-After": "600"})]
    propose("fourth")
    wait_until(lambda: not collector.answers)
    assert senders() == 1
    assert cli("uninstall").returncode == 0
    wait_until(lambda: not senders())
