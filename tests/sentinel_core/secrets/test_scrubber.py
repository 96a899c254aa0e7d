import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_core.secrets.scrubber import REDACTED, Scrubber

# Tokens are put together here, so that no scanner takes this file for a leak.
BODY = "Zq8vN2xLr5Tb7Kd1Wm4Hs9Yc3Fg6Jp0AeUo2"
PEM = "PRIVATE KEY-----"
scrub = Scrubber({}).text


@pytest.mark.parametrize(
    "token",
    [
        *(prefix + BODY for prefix in ("sk-", "sk-ant-api03-", "ghp_", "github_pat_", "glpat-", "AIza")),
        *(prefix + BODY for prefix in ("xoxb-", "hf_", "sk_live_", "apikey_", "npm_", "whsec_")),
        "AKIA" + BODY[:16].upper(),
        f"eyJ{BODY}.eyJ{BODY}.{BODY}",
    ],
)
@pytest.mark.parametrize("around", ["see {} here", '"{}"', "line\\n{}", "?q=a%20{}"])
def test_a_token_is_known_by_its_shape(token, around):
    assert scrub(around.format(token)) == around.format(REDACTED)


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("API_KEY={}", "abc123def456"),
        ("export DB_PASSWORD='{}'", "correct horse battery"),
        ("password: {}", "hunter"),
        ('{{"clientSecret": "{}"}}', "s3cr3t-value"),
        ('{{\\"token\\": \\"{}\\"}}', "t0ken-value-1"),
        ('config["auth_token"] = "{}"', "abcdefgh"),
        ("deploy --token {} --yes", "tok-12345678"),
        ("deploy --password={} --yes", "p@ss!word"),
        ("https://x.example/a?access_token={}&page=2", "abcdef123456"),
        ("postgres://app:{}@db.example/app", "pw"),
        ("postgres://app:{}@db.example/app", "p@ss:w0rd"),
        ("https://{}@git.example/a.git", BODY),
        ("curl -H 'Authorization: Bearer {}' x", "abc.def.ghi"),
        ("Authorization: Basic {}", "dXNlcjpwYXNz"),
        ("curl -H 'Cookie: {}' x", "a=1; sid=abcdef"),
        ("curl -u admin:{} x", "hunter2"),
        ("mysql -u root -p{} app", "hunter22"),
        ("docker login -u me -p {} registry.example", "hunter22"),
        ("redis-cli -h db -a {} ping", "hunter22"),
        ("CREATE USER a WITH PASSWORD '{}';", "hunter-22"),
        ("CREATE USER a IDENTIFIED BY '{}';", "hunter"),
        ("<db><password>{}</password></db>", "hunter-22"),
        ('<add key="ApiKey" value="{}"/>', "hunter-22"),
        ("- name: DB_PASSWORD\n  value: {}", "hunter-22"),
        ('{{"name": "API_TOKEN", "value": "{}"}}', "hunter-22"),
        ("define('DB_PASSWORD', '{}');", "hunter-22"),
        ("the password for the admin user is {}, thanks", "hunter-22"),
        ("use the key {}.", BODY),
        ("machine x login me password {}", "hunter22"),
        ("{}\nafter", f"-----BEGIN RSA {PEM}\n{BODY}\nabc=\n-----END RSA {PEM}"),
        ("{}\nafter", f"-----BEGIN {PEM}\n     2\t{BODY}\n     3\t{BODY}"),
        ('"{}"', f"-----BEGIN {PEM}\\n{BODY}\\n-----END {PEM}"),
    ],
)
def test_a_value_is_known_by_what_introduces_it(template, secret):
    assert scrub(template.format(secret)) == template.format(REDACTED)


@pytest.mark.parametrize(
    "text",
    [
        "API_KEY=$OTHER_KEY",
        'PASSWORD="$(pass show db | head -1)"',
        "token = os.environ['TOKEN_2']",
        "password = get_password()",
        "password: Optional[str] = None",
        "secret: ${{ secrets.DEPLOY }}",
        "api_key = settings.api_key",
        "max_tokens=100000",
        "SSH_KEY_PATH=/home/me/.ssh/id_ed25519",
        "author: someone1234",
        "if password == expected1: return",
        "the bearer authentication scheme",
        "task-management-service-client risk-assessment-2024-final",
        "docker run -u 1000:1000 image",
        "git commit 3f786850e387550fdab836ed7e6dc881de23001b",
        "https://example.com:8080/a@b",
        "tests/test_auth.py:1234:def test_login",
        "kubectl delete secret prod-db-2",
        'fields = ["password", "address_line"]',
        "the password is incorrect",
        "12 passed: tests/test_a1.py",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert scrub(text) == text


def test_key_markers_cannot_hide_a_command():
    assert "; wipe ~ ;" in scrub(f"echo -----BEGIN {PEM}; wipe ~ ; echo -----END {PEM}")


def test_the_environment_is_scrubbed_by_name():
    environment = {
        "MY_TOKEN": "plain-looking value",
        "SSH_AUTH_SOCK": "agent.1234567",
        "XAUTHORITY": "xauth-12345",
        "GIT_AUTHOR_NAME": "Some Body",
        "AUTH_HOST": "localhost",
        "SHORT_KEY": "a1b2",
        "PWD": "/home/me/Project (old)",
        "EDITOR": "editor-1234",
    }
    text = " ".join(environment.values())
    assert Scrubber(environment).text(text) == text.replace("plain-looking value", REDACTED)


def test_everything_under_a_secret_name_goes():
    value = {"a": [{"Api-Key": {"x": 1}, "cookie": "c"}], "max_tokens": 5, "note": f"ghp_{BODY}"}
    expected = {"a": [{"Api-Key": REDACTED, "cookie": REDACTED}], "max_tokens": 5, "note": REDACTED}
    assert Scrubber({}).value(value) == expected


@given(st.text(), st.text(), st.integers(1, 40), st.integers(0, 30))
def test_a_cut_never_shows_part_of_a_secret(before, after, limit, tail):
    scrubbed = Scrubber({"A_KEY": BODY}).ends(before + BODY + after, limit, tail)
    assert BODY[:4] not in scrubbed and BODY[-4:] not in scrubbed


@given(
    st.lists(st.sampled_from(["key", "=", '"', "'", " ", "\n", "\\", "://", "@", ":", "1a", "\ud800", BODY]))
)
def test_a_token_goes_whatever_surrounds_it(pieces):
    noise = "".join(pieces)
    assert "ghp_" not in scrub(f"{noise} ghp_{BODY} {noise}")


@given(st.recursive(st.none() | st.integers() | st.text("abc xyz"), st.lists))
def test_a_value_without_secrets_is_unchanged(value):
    assert json.dumps(Scrubber({}).value(value)) == json.dumps(value)
