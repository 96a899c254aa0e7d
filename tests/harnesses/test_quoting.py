import ast
import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harnesses import quoting
from sentinel_core.errors import SentinelError

words = st.lists(st.text("a é😀'\"$`\\/*{}()!;&|<>~#=%", max_size=8), min_size=1, max_size=4)


@given(words)
def test_a_shell_reads_back_the_same_words(words):
    line = quoting.posix(words)
    printed = subprocess.run(["sh", "-c", f"printf '%s\\0' {line}"], capture_output=True, check=True).stdout
    assert printed.decode().split("\0")[:-1] == words == shlex.split(line)
    assert not re.search(r"\$[\w{]|//|/\*", line)


def test_a_plain_command_stays_plain():
    assert quoting.posix([Path("/a/sentinel-hook"), "acme", "before"]) == "/a/sentinel-hook acme before"
    assert quoting.posix("one word") == "'one word'"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (r"C:\Users\Zoë B\h.cmd", r"& 'C:\Users\Zoë B\h.cmd' acme"),
        (r"C:\O'Neil’s\h.cmd", r"& 'C:\O''Neil’’s\h.cmd' acme"),
        (r"C:\$HOME\h.cmd", r"& ('C:\$' + 'HOME\h.cmd') acme"),
    ],
)
def test_powershell(path, expected):
    assert quoting.command([path, "acme"], windows=True) == expected


def test_cmd():
    assert quoting.cmd([r"C:\a & b\p.exe", "acme", "C:\\", ""]) == r'"C:\a & b\p.exe" acme "C:\\" ""'


@pytest.mark.parametrize(
    ("quote", "characters"),
    [(quoting.posix, "\0\n\udc80"), (quoting.cmd, '"%!\r'), (quoting.powershell, '"%!^&|<>\n')],
)
def test_what_cannot_be_quoted_is_refused(quote, characters):
    for character in characters:
        with pytest.raises(SentinelError, match="cannot be quoted safely"):
            quote(f"a{character}b")


@given(st.dictionaries(st.text(), st.text() | st.booleans() | st.none()))
def test_literals_are_ascii_and_read_back(value):
    as_json, as_python = quoting.json_literal(value), quoting.python_literal(value)
    assert json.loads(as_json) == value == ast.literal_eval(as_python)
    assert (as_json + as_python).isascii()
