import base64
import codecs
import gzip
import json
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_core.errors import InputTooLarge
from sentinel_core.secrets import CREDENTIAL
from sentinel_core.secrets.harvest import values_in
from sentinel_core.secrets.learned import Learned, learn
from sentinel_core.secrets.scrubber import REDACTED, Scrubber
from sentinel_core.store.conversation import Conversation
from sentinel_core.store.database import Store

SECRET = 'Tr0ub4dor&3 "x"/9?'
RANDOM = "Zq8vN2xLr5Tb7Kd1Wm4Hs9Yc3Fg6Jp0A"


def knowing(*values):
    conversation = Conversation(Store(), "ref")
    learn(conversation, CREDENTIAL, values)
    return conversation


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        *(
            (f"{margin}DB_PASSWORD=hunter2-x\r\n", "hunter2-x")
            for margin in (
                "",
                "\ufeff",
                "     7→",
                "  7\t",
                "00007| ",
                "7. ",
                "7: ",
                "+",
                "a/.env:7:",
                "export ",
            )
        ),
        ("DB_PASSWORD = hunter2-x # staging", "hunter2-x"),
        ("PASSPHRASE=correct horse battery", "correct horse battery"),
        ("PASSWORD='pa$$word(1)'", "pa$$word(1)"),
        ("PASSWORD=Summer.Rain", "Summer.Rain"),
        ("PASSWORD=$uperSecret9", "$uperSecret9"),
        ('declare -x MY_TOKEN="hunter2-x"', "hunter2-x"),
        ('{"a": {"client_secret": "hunter2-x", "b": 1}}', "hunter2-x"),
        (json.dumps({"stdout": "A=1\nDB_PASS=hunter2-x\nB=2"}), "hunter2-x"),
        ("db:\n  password: hunter2-x\n", "hunter2-x"),
        ("  password: " + base64.b64encode(b"hunter2-x").decode(), "hunter2-x"),
        ("DATABASE_URL=postgres://app:hunter2%21x@localhost/app", "hunter2!x"),
        ("CONN=Server=db;Password=hunter2-x;Pooling=true", "hunter2-x"),
        ("//registry.example/:_authToken=hunter2-x", "hunter2-x"),
        ("machine x login me password hunter2-x", "hunter2-x"),
        ("machine x\n  login me\n  password hunter2-x", "hunter2-x"),
        ("db:5432:app:me:hunter2-x", "hunter2-x"),
        ("<password>hunter2-x</password>", "hunter2-x"),
        (f"WIDGETS={RANDOM}", RANDOM),
        (f"{RANDOM}\n", RANDOM),
        ("hunter2-x\n", "hunter2-x"),
        (f"-----BEGIN X PRIVATE KEY-----\n{RANDOM}\n{RANDOM[::-1]}==\n-----END X", f"{RANDOM[::-1]}=="),
        (f"SLACK_WEBHOOK=https://chat.example/{RANDOM}", f"https://chat.example/{RANDOM}"),
    ],
)
def test_a_credential_is_picked_out(text, secret):
    assert secret in values_in(text)[0]


def test_ordinary_values_are_not_learned():
    text = """
        DB_HOST=localhost
        DB_PASSWORD=postgres
        NODE_ENV=development
        BIND=127.0.0.1:8080
        API_URL=https://api.example.com/v1
        AUTH_DOMAIN=login.example.com
        API_KEY=your-api-key-here
        SECRET_KEY=${OTHER}
        PWD=/home/me/project
        TOKEN_TTL=86400000
        MODEL=gpt-4o-mini
        # Rotate these every quarter
        ============
        src/settings.py
    """
    assert values_in(text) == ([], [])


def test_what_is_printed_beside_a_secret_file_is_no_credential():
    text = f"""
        PROJECT_ID={RANDOM}
        NEXT_PUBLIC_MAPS_KEY={RANDOM[::-1]}
        TENANT=acme-prod-7
        3f786850e387550fdab836ed7e6dc881de23001b
        token = request.headers.get("x")
        api_key = settings.API_KEY
        password = new_password
        PATH=/nix/store/{RANDOM}/bin:/usr/bin
    """
    credentials, others = values_in(text)
    assert credentials == []
    assert {RANDOM, "acme-prod-7"} <= set(others)


def b64(data):
    return base64.b64encode(data).decode()


@pytest.mark.parametrize("padding", ["", "x", "xy", "K=" * 40])
@pytest.mark.parametrize(
    "encode",
    [
        bytes.decode,
        lambda data: data.decode().upper(),
        lambda data: data.decode()[::-1],
        lambda data: codecs.encode(data.decode(), "rot13"),
        lambda data: json.dumps(data.decode()),
        lambda data: "".join(f"\\x{byte:02x}" for byte in data),
        lambda data: "".join(f"%{byte:02X}" for byte in data),
        quote,
        quote_plus,
        b64,
        lambda data: "https://x.example/in/" + base64.urlsafe_b64encode(data).decode().rstrip("="),
        lambda data: base64.encodebytes(data).decode(),
        lambda data: base64.b32encode(data).decode().lower(),
        lambda data: b64(b64(data).encode()),
        lambda data: quote(b64(data), safe=""),
        lambda data: b64(gzip.compress(data)),
        bytes.hex,
        lambda data: data.hex(" "),
        lambda data: data.hex(".", 8) + ".x.example",
    ],
)
def test_a_value_is_found_however_it_is_encoded(encode, padding):
    learned = Learned(knowing(SECRET), CREDENTIAL)
    assert learned.spans(f"send {encode((padding + SECRET).encode())} now")
    assert not learned.spans(f"send {encode((padding + SECRET.replace('4', '5')).encode())} now")


@given(st.text(), st.text(min_size=8, max_size=40), st.text())
def test_a_value_is_found_anywhere(before, value, after):
    spans = Learned(knowing(value), CREDENTIAL).spans(before + value + after)
    assert (len(before), len(before) + len(value)) in spans


def test_overlapping_values_are_scrubbed_together():
    scrubber = Scrubber({}, knowing("abcd-1234-efgh", "efgh-5678-ijkl"))
    assert scrubber.text("é abcd-1234-efgh-5678-ijkl é") == f"é {REDACTED} é"


def test_a_text_made_to_be_slow_is_refused():
    learned = Learned(knowing(*("b" * length + "a" * 8 for length in range(1, 200))), CREDENTIAL)
    with pytest.raises(InputTooLarge):
        learned.spans("a" * 100_000)


@pytest.mark.parametrize(
    "setting",
    [
        "AUTH_STRATEGY=client_credentials",
        "SECRET_BACKEND=aws-secrets-manager",
        "CACHE_KEY=user-profile",
        "S3_KEY=uploads/images",
        "JWT_SECRET=dev-secret",
        "TOKEN_LIFETIME=100000000000",
        f"CF_ZONE={RANDOM}",
        "DIRECTORY=72f988bf-86f1-41af-91ab-2d7cd011db47",
        "token: the lexer's smallest unit",
        f"src/app.py\n{RANDOM}.sql",
        "OLDPWD=/home/me/Project (old)",
    ],
)
def test_a_setting_that_ordinary_requests_carry_is_no_credential(setting):
    assert values_in(setting)[0] == []


@pytest.mark.parametrize("name", ["DB_PASS", "JWT_SECRET", "API_KEY", "DEPLOY_TOKEN"])
def test_a_passphrase_is_a_credential(name):
    assert values_in(f"{name}=plum-orchard-ladder")[0] == ["plum-orchard-ladder"]
