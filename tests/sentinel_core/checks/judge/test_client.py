import json
import socket
import ssl
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import jevcompat.runner
import pytest
import trustme

from sentinel_core.checks.judge import answers, health, questions
from sentinel_core.checks.judge.faults import JudgeFault
from sentinel_core.errors import PolicyError
from sentinel_core.policy.load import load
from sentinel_core.support import http_client
from tests.fake_jev import MODEL, FakeJev, failure_codes

TEXT = "A plain result that is long enough to be sent to the judge."
ASKED = {"n": questions.THREATS["tool_hijack"], "c": questions.OUTPUT["agent_instructions"], **questions.RISK}
OPTIONS = list(ASKED["c"]["criteria"])


def test_the_stand_in_is_a_conformant_server():
    with FakeJev(key="apikey_test") as server:
        assert jevcompat.runner.run(server.url, key=server.key, timeout=10).conformant


def reply(**changes):
    good = {
        "n": {"type": "noul", "noul": 0.1},
        "c": {"type": "choice", "probabilities": dict.fromkeys(OPTIONS, 0.33)},
        "risk": {"type": "score", "score": 0.6, "probabilities": {"0": 0.5, "1": 0.5, "2": 0}},
    }
    merged = {name: good.get(name, {}) | change for name, change in changes.items() if change is not None}
    kept = {name: answer for name, answer in good.items() if name not in changes}
    return json.dumps({"model": MODEL, "answers": kept | merged, "x_extra": 1}).encode()


@pytest.mark.parametrize(("reported", "used"), [(0.6, 0.6), (None, 0.5), (7, 0.5), (-1, 0.5)])
def test_a_score_is_recomputed_if_it_is_missing_or_out_of_range(reported, used):
    assert answers.read(reply(risk={"score": reported}), ASKED, MODEL)["risk"] == used


@pytest.mark.parametrize(
    "body",
    [
        *(reply(n={"noul": bad}) for bad in (7, -0.1, True, "0.1", None, float("nan"))),
        reply(n=None),
        reply(other={"type": "noul", "noul": 0}),
        reply(c={"type": "noul", "noul": 0}),
        reply(c={"probabilities": {OPTIONS[0]: 1}}),
        reply(c={"probabilities": dict.fromkeys(OPTIONS, 0.1)}),
        reply(risk={"probabilities": {"1": 0.5, "2": 0.5, "3": 0}}),
        reply().replace(b'"noul": 0.1', b'"noul": 0.9, "noul": 0.1'),
        reply().replace(b'"model"', b'"other"'),
        b"[]",
        b"",
    ],
)
def test_a_malformed_reply_is_refused(body):
    with pytest.raises(JudgeFault, match="jev_malformed_reply"):
        answers.read(body, ASKED, MODEL)


def test_only_a_numbered_model_must_match():
    assert answers.read(reply(), ASKED, "jev-latest")
    with pytest.raises(JudgeFault, match="jev_wrong_model"):
        answers.read(reply(), ASKED, "jev-1.13.0")


def test_an_oversize_reply_is_refused(jev, ask):
    jev.intercept = lambda request: (200, jev.reply(request) | {"x_padding": "x" * 70_000})
    assert ask("make").reason_codes == failure_codes("jev_malformed_reply")


def test_traffic_needs_the_backend_and_consent(jev, ask, set_policy):
    set_policy({"judge.backend": "local"})
    assert ask("make").decision == "DEFER"
    set_policy({"judge.backend": "jev", "judge.allow_remote": False})
    assert ask("make", environment={"JEV_SENTINEL_ALLOW_REMOTE": "0"}).reason_codes == failure_codes(
        "jev_no_consent"
    )
    assert not jev.received
    assert ask("make", environment={"JEV_SENTINEL_ALLOW_REMOTE": "1"}).backend == "jev"
    assert "Authorization" not in jev.headers[0] and jev.headers[0]["User-Agent"].startswith(
        "sentinel-guard/"
    )


def test_the_key_file_wins_and_must_be_private(jev, ask, locations):
    jev.key = "from-the-file"
    assert ask("make", environment={"TYPESAFE_API_KEY": "other"}).reason_codes == failure_codes("jev_bad_key")
    locations.judge_key.write_bytes(b"\xef\xbb\xbffrom-the-file\r\n")
    locations.judge_key.chmod(0o644)
    assert ask("make").reason_codes == failure_codes("jev_key_unusable")
    locations.judge_key.chmod(0o600)
    assert ask("make", environment={"TYPESAFE_API_KEY": "other"}).decision == "DEFER"


def test_no_variable_redirects_the_traffic(jev, cli):
    with FakeJev() as other:
        variables = dict.fromkeys(("HTTP_PROXY", "ALL_PROXY", "TYPESAFE_BASE_URL"), other.url)
        event = {"stage": "context", "source": "external", "content": TEXT, "tool_input": {}}
        event |= dict.fromkeys(("harness", "profile", "session_id", "tool_name"), "")
        assert json.loads(cli("check", stdin=json.dumps(event), env=variables).stdout)["backend"] == "jev"
        assert other.connections == 0


@pytest.mark.parametrize(
    "url",
    [
        "http://jev.invalid",
        "http://127.0.0.1.jev.invalid",
        "http://localhost:1@jev.invalid",
        "https://me:pw@jev.invalid",
        "https://jev.invalid/v1",
        "https://jev.invalid:99999",
        "ftp://localhost",
    ],
)
def test_an_unsafe_address_is_a_policy_error(set_policy, url):
    with pytest.raises(PolicyError, match="base_url"):
        set_policy({"judge.base_url": url})


def test_requests_go_out_together_on_kept_connections_and_are_cached(jev, ask):
    everyone = threading.Barrier(3, timeout=2)

    def wait_for_the_others(request):
        everyone.wait()

    jev.intercept = wait_for_the_others
    assert [ask(command).decision for command in ("make one", "make two", "make two")] == ["DEFER"] * 3
    assert (len(jev.requests), jev.connections) == (6, 3)


@pytest.mark.parametrize(("times", "codes"), [(2, ()), (3, failure_codes("jev_rate_limited"))])
def test_retries_are_bounded(jev, ask, times, codes):
    jev.fail("rate_limit", times)
    assert (ask(stage="context", content=TEXT).reason_codes, len(jev.requests)) == (codes, 3)


@pytest.mark.parametrize("wait", ["600", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_wait_past_the_deadline_is_not_begun(jev, ask, wait):
    jev.intercept = lambda request: (529, {}, {"retry-after": wait})
    assert (ask(stage="context", content=TEXT).reason_codes, len(jev.requests)) == (
        failure_codes("jev_overloaded"),
        1,
    )


def test_the_deadline_outranks_the_timeout(jev, ask):
    ask("make first")
    jev.delay = 2
    assert ask("make", deadline=time.monotonic() + 0.4).reason_codes == failure_codes("jev_timeout")


def test_a_server_that_is_down(ask, set_policy):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        set_policy({"judge.base_url": f"http://127.0.0.1:{closed.getsockname()[1]}"})
        verdict = ask("make")
    assert (verdict.decision, verdict.backend, verdict.reason_codes) == (
        "REVIEW",
        "unavailable",
        failure_codes("jev_unreachable"),
    )


@pytest.mark.parametrize("trusted", [True, False])
def test_only_a_trusted_certificate_gets_anything(ask, set_policy, monkeypatch, tmp_path, trusted):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    (authority if trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "roots.pem")
    monkeypatch.setattr(http_client, "SYSTEM_BUNDLES", [tmp_path / "roots.pem"])
    monkeypatch.setattr(http_client, "_of_process", cache(http_client._of_process.__wrapped__))
    remote = FakeJev()
    remote.server.socket = context.wrap_socket(remote.server.socket, server_side=True)
    with remote:
        set_policy({"judge.base_url": remote.url.replace("http", "https")})
        assert ask("make").reason_codes == (() if trusted else failure_codes("jev_untrusted"))
    assert bool(remote.received) == trusted


def test_the_budget_is_exact_under_load_and_counts_failures(jev, ask, set_policy):
    set_policy({"judge.max_requests_per_day": 7})
    jev.fail("no_credit")
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(ask, (f"make {number}" for number in range(6))))
    assert len(jev.requests) == 7


def test_nothing_is_sent_without_the_store(jev, ask, locations):
    locations.database.mkdir(parents=True)
    assert "store_unavailable" in ask("make").reason_codes
    assert not jev.received


def test_health_names_the_latest_fault_until_it_is_over(jev, ask, locations, store, set_policy):
    def causes():
        return [cause for cause, _ in health.problems(load(locations.policy), locations, {}, store)]

    assert causes() == []
    jev.fail("firewall")
    ask("make")
    (cause,) = causes()
    assert "firewall" in cause and "key" not in cause
    jev.intercept = lambda request: None
    ask("make")
    assert causes() == []
    set_policy({"judge.max_requests_per_day": 6, "judge.base_url": jev.remote_url})
    assert [cause.split("[")[1] for cause in causes()] == ["jev_no_key]", "jev_budget_spent]"]
    set_policy({"judge.backend": "local"})
    assert causes() == []
