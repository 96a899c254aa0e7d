"""Against a real TLS server on loopback."""

import hmac
import json
import re
import socket
import ssl
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import trustme

from sentinel_core.delivery import webhook
from sentinel_core.errors import SentinelError
from sentinel_core.policy.schema import Retention
from sentinel_core.store import outbox, retention
from tests.installers.cli.recorded import json_lines, record


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append((self.headers, body))
        if status := self.server.status_for(self.headers["Idempotency-Key"]):
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.send_header("Content-Length", "0")
            self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver(tmp_path):
    authority = trustme.CA()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.requests, server.status_for = [], lambda _: 204
        server.ca_file = tmp_path / "ca.pem"
        authority.cert_pem.write_to_path(server.ca_file)
        server.url = f"https://127.0.0.1:{server.server_port}/hook/secret-path"
        server.command = [
            "dispatch",
            "--url",
            server.url,
            "--ca-file",
            str(server.ca_file),
            "--allow-network",
        ]
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def received(receiver):
    return [headers["Idempotency-Key"] for headers, _ in receiver.requests]


def waiting(store):
    return [row.id for row in outbox.oldest(store, 100)]


def deliver(store, receiver, limit=20):
    return list(webhook.deliver(store, webhook.Endpoint(receiver.url, b"", receiver.ca_file), limit))


def test_incidents_arrive_signed_and_without_details(cli, store, receiver):
    ids = [record(store, details="rm private-name"), record(store, "BLOCK")]
    record(store, "DEFER")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{unused.getsockname()[1]}"
        done = cli(*receiver.command, "--json", env={"JEV_SENTINEL_WEBHOOK_KEY": "k", "HTTPS_PROXY": proxy})
    assert json_lines(done) == [{"id": id, "status": 204, "delivered": True} for id in ids]
    assert (received(receiver), waiting(store)) == (ids, [])
    headers, body = receiver.requests[0]
    assert body == json.dumps(json.loads(body), sort_keys=True, separators=(",", ":")).encode()
    assert (json.loads(body)["id"], json.loads(body)["route"]) == (ids[0], "security_review")
    assert b"private-name" not in body
    assert headers["Content-Type"] == "application/json"
    assert headers["X-Sentinel-Signature"] == "sha256=" + hmac.new(b"k", body, "sha256").hexdigest()


def test_the_manuals_verification_takes_only_a_fresh_and_unchanged_request(store, receiver, monkeypatch):
    manual = (Path(__file__).parents[4] / "docs/audit.md").read_text()
    names = {}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names)
    record(store)
    list(webhook.deliver(store, webhook.Endpoint(receiver.url, b"k", receiver.ca_file), 1))
    ((headers, body),) = receiver.requests
    assert names["is_genuine"](b"k", headers, body)
    assert not names["is_genuine"](b"k", headers, body + b" ")
    assert not names["is_genuine"](b"other", headers, body)
    later = int(time.time()) + 600
    monkeypatch.setattr(time, "time", lambda: later)
    assert not names["is_genuine"](b"k", headers, body)
    assert not names["is_genuine"](b"k", dict(headers) | {"X-Sentinel-Timestamp": str(later)}, body)


def test_nothing_is_sent_without_consent(cli, store, receiver):
    record(store)
    done = cli(*receiver.command[:-1])
    assert (done.returncode, receiver.requests) == (2, [])
    assert "--allow-network" in done.stderr


@pytest.mark.parametrize(
    "url",
    [
        "http://127.0.0.1/",
        "https://a:b@127.0.0.1/",
        "https://127.0.0.1/#",
        "https://",
        "x",
        "https://[::x]/",
        "https://a..b/",
        "https://127.0.0.1:99999/",
    ],
)
def test_only_a_plain_https_url_is_taken(url):
    with pytest.raises(SentinelError):
        webhook.Endpoint(url)


def test_an_untrusted_certificate_gets_nothing(store, receiver):
    incident = record(store)
    with pytest.raises(SentinelError, match="--ca-file") as error:
        list(webhook.deliver(store, webhook.Endpoint(receiver.url), 20))
    assert (receiver.requests, waiting(store)) == ([], [incident])
    assert "secret-path" not in str(error.value)


@pytest.mark.parametrize("status", [307, 400, 500])
def test_a_refused_incident_stays_and_holds_up_no_other(store, receiver, status):
    ids = [record(store) for _ in range(3)]
    receiver.status_for = lambda id: status if id == ids[0] else 200
    assert [attempt.delivered for attempt in deliver(store, receiver)] == [False, True, True]
    assert (received(receiver), waiting(store)) == (ids, ids[:1])


def test_refused_incidents_cannot_fill_every_run(cli, store, receiver):
    ids = [record(store) for _ in range(3)]
    receiver.status_for = lambda id: 200 if id == ids[2] else 422
    assert cli(*receiver.command, "--limit", 2).returncode == 1
    deliver(store, receiver, 2)
    assert waiting(store) == ids[:2]


@pytest.mark.parametrize(("status", "complaint", "next_first"), [(None, "no answer", 1), (429, "429", 0)])
def test_a_run_ends_when_the_receiver_takes_no_more(store, receiver, status, complaint, next_first):
    ids = [record(store) for _ in range(2)]
    receiver.status_for = lambda _: status
    with pytest.raises(SentinelError, match=complaint):
        deliver(store, receiver)
    assert (received(receiver), waiting(store)) == (ids[:1], ids)
    assert outbox.next_to_send(store, 1)[0][1].id == ids[next_first]


def test_a_kill_in_mid_run_loses_nothing_and_repeats_only_the_one_in_flight(store, receiver):
    ids = [record(store) for _ in range(3)]
    receiver.status_for = lambda id: process.kill() if id == ids[1] else 200
    with subprocess.Popen([Path(sys.executable).with_name("sentinel"), *receiver.command]) as process:
        assert process.wait(60) == -9
    assert waiting(store) == ids[1:]
    receiver.status_for = lambda _: 200
    deliver(store, receiver)
    assert (received(receiver), waiting(store)) == ([ids[0], ids[1], ids[1], ids[2]], [])
    assert receiver.requests[1][1] == receiver.requests[2][1]


def test_dismissing_takes_an_incident_out_of_the_outbox_but_not_the_log(cli, store):
    ids = [record(store) for _ in range(3)]
    with pytest.raises(SentinelError, match="not in the outbox"):
        outbox.dismiss(store, [ids[1], record(store, "DEFER")])
    assert cli("outbox", "dismiss", ids[0][:8]).returncode == 0
    assert [row["id"] for row in json_lines(cli("outbox", "--json"))] == ids[1:]
    assert cli("outbox", "dismiss", "--all").stdout == "Dismissed 2 incidents.\n"
    assert (waiting(store), len(json_lines(cli("log", "--json")))) == ([], 3)


def test_incidents_outlive_other_rows_and_a_lost_one_is_told(cli, store):
    record(store, age=31 * 86400)
    kept = record(store, age=10 * 86400)
    retention.prune(store, Retention())
    done = cli("outbox")
    assert kept[:8] in done.stdout
    assert "1 incident expired undelivered" in done.stderr
