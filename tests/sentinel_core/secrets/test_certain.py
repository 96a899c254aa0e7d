import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_core.secrets import issuers
from sentinel_core.secrets.certain import found_in

BODY = "Zq8vN2xLr5Tb7Kd1Wm4Hs9Yc3Fg6Jp0AeUo2"
PEM = "PRIVATE KEY-----"


def values(text):
    return [text[found.start : found.end] for found in found_in(text)]


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("see {} here", f"ghp_{BODY}"),
        ("id = {}", "AKIA" + BODY[:16].upper()),
        ("https://{}", f"hooks.slack.com/services/T04AB7QKD/B07XM2PRW/{BODY}"),
        ('{{"env": {{"AUTH_TOKEN": "{}"}}}}', BODY),
        ("const apiKey = '{}';", BODY),
        ('db_password = "{}"', "Tr0ub4dor-kiwi77"),
        ("- name: DB_PASSWORD\n  value: {}\n- name: BUILD\n  value: h8Zr4Lm2Xv9Tb6Nc1Hk6", BODY),
        ('"db": {{\n  "sensitive": true,\n  "type": "string",\n  "value": "{}"\n}}', "plum-7431-kiwi"),
        ('"Type": "SecureString",\n  "Value": "{}"', BODY),
        ("postgres://app:{}@db.shop.io/app", "plum-7431-kiwi"),
        ("é\n{}\nafter", f"-----BEGIN RSA {PEM}\n{BODY}{BODY}\n-----END RSA {PEM}"),
    ],
)
def test_credentials(template, secret):
    assert values(template.format(secret)) == [secret]


@pytest.mark.parametrize(
    "text",
    [
        "AKIA" + "IOSFODNN7EXAMPLE",
        "ghp_" + "x" * 36,
        "ghp_" + "1234567890abcdefghijklmnopqrstuvwxyz",
        f"STRIPE_PUBLISHABLE_KEY=pk_live_{BODY}",
        f'{{apiKey: "AIza{BODY}", authDomain: "shop.firebaseapp.com"}}',
        f'"sensitive": false, "type": "string", "value": "{BODY}"',
        "- name: DB_PASSWORD\n  value: postgres",
        f"cache_key = '{BODY}'",
        f"password_hash = '{BODY}'",
        "postgres://app:plum-7431-kiwi@localhost/app",
        "postgres://app:plum-7431-kiwi@db:5432/app",
        "postgres://app:${PASSWORD1}@db.shop.io/app",
        f'if line == "-----BEGIN {PEM}":',
        "api_key = os.environ['SHOP_API_KEY_2024_V2']",
    ],
)
def test_what_unlocks_nothing(text):
    assert values(text) == []


@given(
    st.lists(st.sampled_from(["key", "=", " ", "\n", "é", "://", "@", "a" * 700, "password: 1"])), st.data()
)
def test_a_token_is_found_once_wherever_it_stands(pieces, data):
    at = data.draw(st.integers(0, len(pieces)))
    text = "".join([*pieces[:at], f" ghp_{BODY} ", *pieces[at:]])
    assert values(text).count(f"ghp_{BODY}") == 1


@pytest.mark.parametrize(
    ("name", "host", "is_own"),
    [
        ("$STRIPE_KEY", "api.stripe.com", True),
        ("$STRIPE_KEY", "stripe.drop.net", False),
        ("$STRIPE_KEY", "api.stripe.top", False),
        ("gh auth token", "uploads.github.com", True),
        ("$GITHUB_TOKEN", "github-status.net", False),
        ("OPEN_ROUTER_KEY", "openrouter.ai", True),
        ("acmeToken", "api.acme.co.uk", True),
        ("$POSTMARK_TOKEN", "api.postmarkapp.com", True),
        ("$API_KEY", "api.key.io", False),
        (issuers.issuer_of(f"sk-ant-{BODY}"), "api.anthropic.com", True),
    ],
)
def test_a_keys_own_service(name, host, is_own):
    assert issuers.is_named_for(name, host) == is_own


def test_a_very_long_line_hides_nothing():
    filler = "a key, some words " * 200
    text = f"{filler}postgres://app:Zq8vN2xLr5@db.shop.io {filler} api_token={BODY}\n"
    assert values(text) == ["Zq8vN2xLr5", BODY]
