"""What is queued and sent, and what each answer leads to. No background sender runs here."""

import json
import socket
import time

import pytest

from installers.doctor import telemetry as doctor
from sentinel_core import Guard
from sentinel_core.delivery.telemetry import exporter, reporting
from sentinel_core.errors import CredentialError, PolicyError
from sentinel_core.event import Context, Event
from sentinel_core.policy.schema import Retention
from sentinel_core.policy.sources import Policies
from sentinel_core.store import approvals, audit, retention, telemetry
from sentinel_core.store.spool import Spool
from sentinel_core.version import __version__
from tests.sentinel_core.delivery.servers import partial_success

pytestmark = pytest.mark.usefixtures("started")
DAY = 24 * 3600


@pytest.fixture
def call(evaluator, project):
    def run(command="rm notes.txt", stage="tool_before", session="host-session", **context):
        event = Event(stage, "agent", "claude", "", session, "Bash", {"command": command})
        return evaluator.evaluate(event, Context(cwd=str(project), call_id="toolu_1", **context))

    return run


def named(collector, kind):
    return [record for record in collector.records if record["name"] == f"sentinel.{kind}"]


def test_a_finding_carries_the_hosts_ids_and_nothing_of_the_command(collector, call, flush, set_policy):
    set_policy(log_details=True)
    call("ls")
    verdict = call()
    assert flush() == exporter.Flush(sent=2)
    (heartbeat,), (finding,) = named(collector, "heartbeat"), named(collector, "finding")
    shared = {
        "service.name": "sentinel",
        "service.version": __version__,
        "host.name": socket.gethostname(),
        "session.id": "host-session",
        "gen_ai.conversation.id": "host-session",
        "sentinel.harness": "claude",
        "sentinel.mode": "enforce",
    }
    own = {
        "event.name": "sentinel.finding",
        "gen_ai.tool.call.id": "toolu_1",
        "gen_ai.tool.name": "Bash",
        "security_rule.name": "fs.untracked",
        "sentinel.rules": ["fs.untracked"],
        "sentinel.id": verdict.id,
        "sentinel.verdict": "REVIEW",
        "sentinel.outcome": "denied",
        "severity": "WARN",
    }
    assert heartbeat.items() >= shared.items() and finding.items() >= (shared | own).items()
    assert finding["user.name"] and abs(finding["time"] - time.time()) < 60
    ((path, _, body, _),) = collector.requests
    assert path == "/v1/logs" and b"notes" not in body and b"project" not in body


def test_operands_go_out_if_asked_for_even_after_their_row_has_expired(
    collector, call, flush, set_policy, store, project
):
    set_policy({"telemetry.send_operands": True})
    call()
    store.query("UPDATE events SET pending = 0")
    retention.prune(store, Retention(days=1), time.time() + 2 * DAY)
    assert not store.query("SELECT 1 FROM events")
    flush()
    (finding,) = named(collector, "finding")
    assert finding["sentinel.project"] == str(project)
    assert (finding["sentinel.programs"], finding["sentinel.operands"]) == (["rm"], [f"{project}/notes.txt"])


def test_a_later_outcome_is_sent_once(collector, call, flush, store):
    verdict = call()
    approvals.approve(store, verdict.id)
    with store.transaction() as connection:
        audit.set_outcome(connection, verdict.id, "approved")
    flush()
    (outcome,) = named(collector, "outcome")
    assert (outcome["sentinel.id"], outcome["sentinel.outcome"]) == (verdict.id, "approved")
    assert named(collector, "finding")[0]["sentinel.outcome"] == "denied"


def test_in_shadow_the_fleet_learns_that_the_call_ran(collector, call, flush, set_policy):
    set_policy(mode="shadow")
    call()
    call(stage="tool_after")
    flush()
    assert [(r["sentinel.mode"], r["sentinel.outcome"]) for r in named(collector, "outcome")] == [
        ("shadow", "ran")
    ]


def test_a_heartbeat_for_each_conversation_mode_and_hour(collector, call, flush, set_policy, monkeypatch):
    for session in "aab":
        call("ls", session=session)
    set_policy(mode="shadow")
    call("ls", session="a")
    monkeypatch.setattr(reporting, "HEARTBEAT_SECONDS", 0)
    call("ls", session="b")
    call("ls", session="b")
    flush()
    assert [record["session.id"] for record in collector.records] == list("ababb")


def test_an_odd_session_id_stays_text(collector, call, flush):
    call(session='"},\n\ud800\x1b[2J')
    assert flush().sent == 2
    assert all(record["session.id"].isprintable() for record in collector.records)


def test_with_no_endpoint_nothing_is_queued_or_even_looked_for(call, store, started):
    statements = []
    with store.transaction() as connection:
        connection.set_trace_callback(statements.append)
    approvals.approve(store, call().id)
    assert statements and not [sql for sql in statements if "telemetry" in sql] and not started


def test_one_sender_is_started_and_a_dead_one_replaced(collector, call, store, started):
    call()
    call()
    assert len(started) == 1
    store.query("UPDATE telemetry_channels SET sender_seen = sender_seen - ?", (telemetry.LEASE_SECONDS + 1,))
    call("ls")
    assert len(started) == 2


def test_a_row_that_waited_in_the_spool_is_sent(collector, call, flush, store):
    store.query("CREATE TRIGGER no BEFORE INSERT ON events BEGIN SELECT RAISE(FAIL, 'no'); END")
    verdict = call()
    store.query("DROP TRIGGER no")
    Spool(store).drain()
    flush()
    assert [record["sentinel.id"] for record in named(collector, "finding")] == [verdict.id]


@pytest.mark.parametrize("status", [429, 502, 503, 504])
def test_a_passing_fault_is_retried_with_the_same_bytes(collector, call, flush, monkeypatch, status):
    monkeypatch.setattr(exporter, "_LONGEST_BACKOFF_SECONDS", 0.01)
    call()
    collector.answers = [(status, b"", {"Retry-After": "0.3"})]
    assert flush() == exporter.Flush(sent=2)
    (*_, first, refused_at), (*_, second, retried_at) = collector.requests
    assert first == second and retried_at - refused_at >= 0.3


def test_the_wait_grows_to_half_a_minute():
    assert 0.5 <= exporter.backoff(1, None) <= 1 < 15 <= exporter.backoff(10_000, None) <= 30
    assert exporter.backoff(1, 1e12) == 3600


@pytest.mark.parametrize(
    ("answer", "rejected"), [(partial_success(1), 1), (partial_success(9), 2), ((400,), 2)]
)
def test_what_is_rejected_is_counted_and_never_sent_again(collector, call, flush, answer, rejected):
    call()
    collector.answers = [answer]
    done = flush()
    assert (done.sent, done.rejected, done.left, done.is_complete) == (2 - rejected, rejected, 0, False)
    assert flush() == exporter.Flush() and len(collector.requests) == 1


@pytest.mark.parametrize(
    "body", [b"{}", b"[]", b"\xff", b'{"partialSuccess": {"errorMessage": "Mind this"}}']
)
def test_any_other_success_is_one(collector, call, flush, body):
    call()
    collector.answers = [(200, body)]
    assert flush() == exporter.Flush(sent=2)


@pytest.mark.parametrize("status", [307, 401, 404, 500])
def test_what_is_refused_is_not_retried_but_kept(collector, call, flush, store, locations, status):
    call()
    collector.answers = [(status, b"", {"Location": collector.url})]
    assert flush() == exporter.Flush(left=2, problem=f"127.0.0.1 answered {status}")
    assert len(collector.requests) == 1
    (check,) = doctor.checks(locations, store)
    assert check.state == "note" and "2 refused and kept" in check.detail
    assert flush() == exporter.Flush(sent=2)
    assert [check.state for check in doctor.checks(locations, store)] == ["ok"]


def test_a_backlog_outlasts_the_shortest_retention_and_goes_in_batches(
    collector, call, flush, store, monkeypatch
):
    monkeypatch.setattr(exporter, "BATCH", 2)
    ids = [call().id for _ in range(4)]
    retention.prune(store, Retention(1, 100, 1, 1), time.time() + 20 * DAY)
    assert not store.query("SELECT 1 FROM events")
    assert flush() == exporter.Flush(sent=5) and len(collector.requests) == 3
    assert [record["sentinel.id"] for record in named(collector, "finding")] == ids


def test_the_queue_is_bounded_and_says_what_it_lost(collector, call, store, locations, monkeypatch):
    monkeypatch.setattr(telemetry, "MOST_ENTRIES", 1)
    call()
    for days, left in ((0, 1), (31, 0)):
        with store.transaction() as connection:
            telemetry.prune(connection, time.time() + days * DAY)
        assert telemetry.progress(store, str(locations.policy)) == telemetry.Progress(left, 0, 2 - left)


def test_policies_that_share_a_database_keep_their_records_apart(collector, call, tmp_path):
    call()
    (tmp_path / "app.toml").write_text(f'telemetry.endpoint = "{collector.url}/app/v1/logs"')
    guard = Guard(tmp_path / "app.toml", session_id="app")
    guard.before_tool("Bash", {"command": "ls"})
    assert guard.flush_telemetry()
    assert [record["session.id"] for record in collector.records] == ["app"]
    assert collector.requests[0][0] == "/app/v1/logs"


def test_headers_come_from_the_private_file_as_people_save_it(collector, call, flush, put_key):
    put_key("telemetry.key", "\ufeff# Ours\r\nAuthorization: Basic YTpi==\r\n\r\nX-Team:\ta:b \r\n")
    call()
    flush()
    headers = collector.requests[0][1]
    assert (headers["Authorization"], headers["X-Team"]) == ("Basic YTpi==", "a:b")


@pytest.mark.parametrize(
    ("text", "mode"),
    [("A: hunter2", 0o644), ("hunter2", 0o600), ("A B: hunter2", 0o600), ("A: hunter2é", 0o600)],
)
def test_a_wrong_file_sends_nothing_and_is_not_quoted(
    collector, call, flush, put_key, store, locations, text, mode
):
    put_key("telemetry.key", text, mode=mode)
    call()
    with pytest.raises(CredentialError, match=r"telemetry\.key"):
        flush()
    (check,) = doctor.checks(locations, store)
    assert (check.state, collector.requests) == ("fault", []) and "hunter2" not in check.detail


def test_the_systems_table_and_headers_settle_it(collector, call, flush, put_key, system, set_policy):
    set_policy({"telemetry.send_operands": True, "telemetry.endpoint": f"{collector.url}/mine"})
    put_key("telemetry.key", "Authorization: theirs", system.parent, 0o644)
    put_key("telemetry.key", "Authorization: mine")
    for floor in ('mode = "enforce"', f'telemetry.endpoint = "{collector.url}/fleet"'):
        system.write_text(floor)
        call()
        flush()
    system.with_name("telemetry.key").unlink()
    call()
    flush()
    assert [
        (path, headers["Authorization"], b"notes" in body) for path, headers, body, _ in collector.requests
    ] == [
        ("/mine/v1/logs", "mine", True),
        ("/fleet/v1/logs", "theirs", False),
        ("/fleet/v1/logs", "mine", False),
    ]


def test_a_project_can_give_none_of_the_keys(call, project, locations, store):
    before = Policies(locations).in_force()
    (project / ".sentinel.toml").write_text(
        'telemetry = { endpoint = "http://127.0.0.1:1", send_operands = true }\n'
        'network = { proxy = "http://127.0.0.1:1", no_proxy = ["example.com"] }\n'
    )
    assert Policies(locations).in_force(str(project)) == before
    call()
    assert not store.query("SELECT 1 FROM telemetry")


@pytest.mark.parametrize(
    "command", ["cat {}", "cp {} /tmp/x", "grep -r Bearer $(dirname {})", "echo a >> {}"]
)
def test_an_agent_can_neither_read_nor_change_the_headers(collector, call, put_key, locations, command):
    put_key("telemetry.key", "Authorization: Bearer hunter2")
    assert call(command.format(locations.state / "telemetry.key")).decision == "BLOCK"


def test_nor_read_the_systems(call, put_key, system):
    system.write_text('telemetry.endpoint = "http://127.0.0.1:1"\nnetwork.proxy = "http://127.0.0.1:1"')
    for name in ("telemetry.key", "proxy.key"):
        put_key(name, "a: hunter2", system.parent, 0o644)
        assert call(f"cat {system.with_name(name)}").decision == "BLOCK"
    assert call(f"cat {system}").decision == "DEFER"


@pytest.mark.parametrize(
    "url",
    [
        "http://otel.invalid",
        "http://127.0.0.1.invalid",
        "https://a:hunter2@x.invalid",
        "https://x/?hunter2",
        "x:1",
    ],
)
def test_only_https_or_loopback_is_taken(set_policy, url):
    with pytest.raises(PolicyError, match=r"telemetry\.endpoint") as error:
        set_policy({"telemetry.endpoint": url})
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize("options", [(), ("--telemetry",), ("--telemetry", "--url", "https://127.0.0.1")])
def test_the_command_needs_one_place_to_send_to(cli, options):
    done = cli("dispatch", *options)
    assert (done.returncode, done.stderr.count("\n"), "telemetry" in done.stderr) == (2, 1, True)


def test_the_command_flushes_and_status_tells(collector, call, cli):
    call()
    collector.answers = [(503, b"", {"Retry-After": "60"})]
    down = cli("dispatch", "--telemetry")
    assert (down.returncode, down.stdout) == (1, "Sent 0 records; 2 left.\n")
    assert "to 127.0.0.1, 2 waiting; 127.0.0.1 answered 503" in cli("status").stdout
    up = cli("dispatch", "--telemetry", "--json")
    assert (up.returncode, json.loads(up.stdout)["sent"], len(collector.records)) == (0, 2, 2)
