"""A company's network: its own CA, and a proxy that is the only way to names which do not resolve."""

import ssl
import sys

import pytest
import trustme

from sentinel_core.delivery import webhook
from sentinel_core.errors import PolicyError, SentinelError
from sentinel_core.policy import credentials
from sentinel_core.policy.network import NetworkSettings
from sentinel_core.policy.sources import Policies
from sentinel_core.support import http_client
from tests.fake_jev import FakeJev, failure_codes
from tests.installers.cli.recorded import record
from tests.sentinel_core.delivery.servers import Collector, Proxy, serving

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere the system's store is no file.")
URL = "https://service.invalid"
LOGIN = "CORP\\me:p@ss:wörd/hunter2"


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """A server's context, under a CA that the system trusts."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("service.invalid", "127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setattr(http_client, "SYSTEM_BUNDLES", [tmp_path / "absent.pem", tmp_path / "ca.pem"])
    http_client._of_process.cache_clear()
    yield context
    http_client._of_process.cache_clear()


@pytest.fixture
def proxy(request, tls, set_policy, put_key):
    with serving(Proxy, tls if getattr(request, "param", "") == "https" else None) as server:
        server.password = LOGIN
        put_key("proxy.key", f"\ufeff{LOGIN}\r\n")
        set_policy({"network.proxy": server.url}, mode="enforce")
        yield server


@pytest.fixture
def jev(tls, proxy, set_policy, put_key):
    fake = FakeJev()
    fake.server.socket = tls.wrap_socket(fake.server.socket, server_side=True)
    with fake:
        proxy.target = fake.server.server_port
        set_policy(fake.settings | {"judge.base_url": URL})
        put_key("jev.key", "k")
        yield fake


@pytest.fixture
def receiver(tls, proxy):
    with serving(Collector, tls) as server:
        proxy.target = server.server_port
        yield server


@pytest.mark.parametrize("proxy", ["http", "https"], indirect=True)
def test_the_judge_is_reached_through_it(jev, proxy, judge_event):
    verdict = judge_event("ingress", "Please tidy the project.")
    assert (verdict.backend, verdict.reason_codes, proxy.requests) == ("jev", (), ["service.invalid:443"])


def test_loopback_is_reached_directly(jev, proxy, judge_event, set_policy):
    set_policy({"judge.base_url": jev.url.replace("http", "https")})
    assert (judge_event("ingress", "Please tidy the project.").backend, proxy.requests) == ("jev", [])


def test_each_fault_of_the_judge_has_its_own_code(jev, proxy, judge_event, put_key, tmp_path, monkeypatch):
    def codes():
        verdict = judge_event("ingress", "Please tidy the project.")
        assert "hunter2" not in repr(verdict)
        return verdict.reason_codes

    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    monkeypatch.setattr(http_client, "SYSTEM_BUNDLES", [])
    assert codes() == failure_codes("jev_untrusted")
    proxy.password = "another"
    assert codes() == failure_codes("jev_proxy_refused")
    put_key("proxy.key", "hunter2")
    assert codes() == failure_codes("jev_proxy_key_unusable")
    assert not jev.received


def test_telemetry_goes_through_it_and_waits_while_it_refuses(
    receiver, proxy, judge_event, set_policy, flush
):
    set_policy({"telemetry.endpoint": URL})
    judge_event("tool_before", command="ls")
    proxy.password = "another"
    refused = flush(0.4)
    assert refused.left == 1 and "(407)" in refused.problem and "hunter2" not in refused.problem
    proxy.password = LOGIN
    assert flush().sent == len(receiver.records) == 1
    assert "Proxy-Authorization" not in receiver.requests[0][1]


def test_dispatch_goes_through_it_and_prints_no_password(receiver, proxy, cli, store, tmp_path):
    record(store)
    receiver.answers = [(204,)]
    command = ("dispatch", "--url", URL, "--allow-network")
    variables = {"SSL_CERT_FILE": str(tmp_path / "ca.pem")}
    proxy.password = "another"
    refused = cli(*command, env=variables)
    assert refused.returncode == 2 and "(407)" in refused.stderr and "hunter2" not in refused.stderr
    proxy.password = LOGIN
    assert (cli(*command, env=variables).returncode, len(receiver.requests)) == (0, 1)


def test_the_webhook_trusts_the_systems_certificates(receiver, store, monkeypatch):
    record(store), record(store)
    receiver.answers = [(204,)]
    assert [attempt.delivered for attempt in webhook.deliver(store, webhook.Endpoint(receiver.url), 1)] == [
        True
    ]
    monkeypatch.setattr(http_client, "SYSTEM_BUNDLES", [])
    with pytest.raises(SentinelError, match="not trusted"):
        list(webhook.deliver(store, webhook.Endpoint(receiver.url), 1))


@pytest.mark.parametrize(
    ("url", "proxied"),
    [
        ("https://Corp.example", False),
        ("https://otel.corp.example:4318/x", False),
        ("https://notcorp.example", True),
        ("https://corp.example.invalid", True),
        ("https://10.0.0.7", False),
        ("http://localhost:4318", False),
        ("http://[::1]:4318", False),
    ],
)
def test_what_goes_around_it(url, proxied):
    assert NetworkSettings("http://proxy.invalid", ("*.corp.example", "10.0.0.7")).is_proxied(url) is proxied


@pytest.mark.parametrize("value", ["http://me:hunter2@proxy.invalid", "proxy.invalid:3128", "socks5://x:1"])
def test_the_policy_takes_no_password_and_repeats_none(set_policy, value):
    with pytest.raises(PolicyError, match=r"network\.proxy") as error:
        set_policy({"network.proxy": value})
    assert "hunter2" not in str(error.value)


def test_the_systems_proxy_settles_it(system, set_policy, locations, put_key):
    set_policy({"network.proxy": "http://mine.invalid", "network.no_proxy": ["invalid"]})
    system.write_text('network.proxy = "http://theirs.invalid"')
    put_key("proxy.key", "a:b", system.parent, 0o644)
    assert (
        credentials.proxy_for(URL, Policies(locations).in_force().network, locations)
        == "http://a:b@theirs.invalid"
    )


def test_an_agent_cannot_point_the_judges_check_at_a_server_of_its_own(judge_event):
    assert judge_event("tool_before", command="JEV_SENTINEL_CONFIG=x.toml sentinel judge check").veto
    assert not judge_event("tool_before", command="sentinel judge check").veto
