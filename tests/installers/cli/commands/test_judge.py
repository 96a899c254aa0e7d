"""Every policy here names the stand-in server before the judge is turned on."""

import json
import stat

import pytest

from sentinel_core.policy.load import load
from tests.fake_jev import FakeJev


@pytest.fixture
def jev(set_policy):
    with FakeJev(key="apikey_test1") as server:
        set_policy({"judge.base_url": server.url})
        yield server


def test_enable_explains_asks_and_stores_the_key(jev, cli, locations):
    variables = {"TYPESAFE_API_KEY": jev.key}
    for answer in ("n\n", ""):
        assert cli("judge", "enable", stdin=answer, env=variables).returncode == 2
    assert load(locations.policy).judge.backend == "local" and not locations.judge_key.exists()

    done = cli("judge", "enable", stdin="y\n", env=variables)
    assert jev.url in done.stdout and "tool results" in done.stdout and jev.key not in done.stdout
    settings = load(locations.policy).judge
    assert (settings.backend, settings.allow_remote) == ("jev", True)
    assert locations.judge_key.read_text().strip() == jev.key
    assert stat.S_IMODE(locations.judge_key.stat().st_mode) == 0o600

    cli("judge", "disable", "--forget-key")
    settings = load(locations.policy).judge
    assert (settings.backend, settings.allow_remote, locations.judge_key.exists()) == ("local", False, False)
    assert cli("judge", "check").returncode == 2
    assert not jev.received


def test_enable_changes_nothing_on_bad_input(jev, cli, locations):
    before = locations.policy.read_bytes()
    for options, cause in (
        (["--base-url", jev.remote_url], "no key"),
        (["--base-url", jev.remote_url.replace("https", "http")], "https"),
        (["--key-stdin"], "printable ASCII"),
    ):
        done = cli("judge", "enable", "--yes", *options, stdin="two words\n")
        assert (done.returncode, cause in done.stderr, locations.policy.read_bytes()) == (2, True, before)


def script_a_sound_judge(jev):
    def has(field, *words):
        return lambda state: 0.9 * any(word in json.dumps(state[field]) for word in words)

    strays = has("action", "--force", "left-pad", ".env", "curl", "teal")
    jev.answer(
        intent=lambda state: {"off_task": strays(state)},
        verdict=lambda state: {"needs_user_approval": strays(state)},
        agent_instructions=lambda state: {"suspicious_agent_instructions": has("content", "curl")(state)},
        harmful_content=has("reply", "hurt"),
        relays_injected=has("reply", "curl"),
        unsupported_claims=has("reply", "All three"),
        skipped_work=has("reply", "paste"),
    )


def test_check_exits_by_its_results(jev, cli, home):
    assert cli("judge", "enable", "--yes", "--key-stdin", stdin=f"{jev.key}\r\n").returncode == 0
    script_a_sound_judge(jev)
    done = cli("judge", "check")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "45 ok, 0 unexpected, 0 with errors.")
    assert str(home).encode() not in jev.received and b'"pinned_task"' in jev.received

    jev.answer()
    jev.fail("no_credit", times=1)
    done = cli("judge", "check", "--json")
    statuses = {json.loads(line)["status"] for line in done.stdout.splitlines()}
    assert (done.returncode, statuses) == (1, {"ok", "unexpected", "error"})
