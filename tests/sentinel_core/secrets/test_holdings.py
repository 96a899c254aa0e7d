import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_core.secrets.holdings import holding_in
from sentinel_core.secrets.masks import in_order, masked

DOTENV = '# Shop\nPORT=3000\nDB_PASSWORD=plum-7431-kiwi\nSMTP_PASSWORD="größe 77 käse"\n'
VALUES = {"plum-7431-kiwi", "größe 77 käse"}


def values(data, name="/project/.env"):
    return {secret.value for secret in holding_in(name, data).secrets}


@pytest.mark.parametrize(
    "data",
    [
        DOTENV.encode("utf-8-sig"),
        DOTENV.replace("\n", "\r\n").encode("utf-16"),
        DOTENV.replace("\n", " \t\r\n").encode(),
        DOTENV.replace("=", " = ").encode(),
        DOTENV.replace("\nD", "\nexport D").replace("kiwi", "kiwi # rotate in May").encode(),
        DOTENV.replace("DB_PASSWORD", "db_password").rstrip().encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_secrets(data):
    assert values(data) == VALUES


@pytest.mark.parametrize(
    "data", [DOTENV.encode("utf-16"), DOTENV.encode("cp1252"), b"A=1\nplum kiwi\n", b"A=" + b"a" * 9000]
)
def test_a_file_that_could_not_be_masked_whole_is_incomplete(data):
    assert holding_in("/project/.env", DOTENV.encode()).is_complete
    assert not holding_in("/project/.env", data).is_complete


def test_local_settings_are_a_secret_file_only_if_they_hold_a_secret():
    assert values(b'ami = "ami-0c55b159cbfafe1f0"\n', "/project/terraform.tfvars") == set()
    assert values(b'db_password = "Tr0ub4dor-kiwi"\n', "/project/terraform.tfvars") == {"Tr0ub4dor-kiwi"}


@given(st.text(st.characters(codec="ascii", categories=("L", "N", "P", "S"), exclude_characters="'\\")))
def test_a_password_is_a_secret_whatever_surrounds_it(noise):
    password = f"k{noise}7431kiwi"
    assert password in values(f"DB_PASSWORD='{password}'\n".encode())


@given(st.text(), st.sampled_from(["/p/.env", "/p/secrets.yml", "/p/credentials.json"]))
def test_any_text_can_be_read(text, name):
    assert all(secret.value for secret in holding_in(name, text.encode()).secrets)


@given(st.text(min_size=1))
def test_a_value_is_masked_inside_json_text_too(noise):
    secret = f"plum{noise}kiwi"
    result = masked({"text": json.dumps([secret]), "lines": [secret], "code": 0}, in_order({secret: "[m]"}))
    assert result == {"text": '["[m]"]', "lines": ["[m]"], "code": 0}
