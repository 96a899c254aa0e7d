import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_core.errors import PolicyError
from sentinel_core.policy.edit import default_text, set_values
from sentinel_core.policy.load import load
from sentinel_core.policy.schema import Policy
from sentinel_core.policy.section import plain
from sentinel_core.policy.sources import Policies


@pytest.fixture
def path(tmp_path):
    return tmp_path / "policy.toml"


def test_the_default_file_and_the_defaults_that_it_shows_are_the_default_policy(path):
    path.write_text(default_text())
    assert load(path) == Policy()
    path.write_text(re.sub(r"(?m)^# (\w+ = .*)\n(?=\n|\Z)", r"\1\n", default_text()))
    assert "\ndenied_tools = []" in path.read_text()
    assert load(path) == Policy()


def test_a_file_as_windows_saves_it_is_read_and_edited_in_kind(path):
    path.write_bytes(b'\xef\xbb\xbf# caf\xc3\xa9\r\n\tmode\t=\t"enforce" # why\r\n')
    assert load(path).mode == "enforce"
    set_values(path, {"mode": "shadow"})
    assert path.read_bytes() == b'\xef\xbb\xbf# caf\xc3\xa9\r\n\tmode\t=\t"shadow" # why\r\n'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('# mode\n\nMode = "shadow"', "line 3: unknown key `Mode`; did you mean `mode`?"),
        ('mode = "Enforce"', 'line 1: `mode` must be "enforce" or "shadow"'),
        ("[retention]\nrows = 500\ndays = 0", "line 3: `retention.days`"),
        ('[judge]\nmode = "enforce"', "line 2: unknown key `judge.mode`; it belongs above the first [table]"),
        ('backend = "jev"', "line 1: unknown key `backend`; it belongs in `judge.backend`"),
        ('\n[judg]\nbackend = "jev"', "line 2: unknown key `judg`; did you mean `judge`?"),
        ('\ndenied_tools = [\n"a",\n1,\n]', "line 2: `denied_tools`"),
        ('[rules.decisions]\n"git.discard" = "BLOCK"', 'each value in `rules.decisions` must be "block" or'),
        ("schema_version = 2", "upgrade Sentinel"),
        ("\nmode = enforce", "line 2"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("#" * 300_000, "larger than"),
    ],
    ids=range(12),
)
def test_a_mistake_is_named_with_its_line(path, text, expected):
    path.write_text(text)
    with pytest.raises(PolicyError, match=re.escape(expected)):
        load(path)


def test_utf16_is_named(path):
    path.write_text('mode = "shadow"', encoding="utf-16")
    with pytest.raises(PolicyError, match="save it as UTF-8"):
        load(path)


def test_a_bad_edit_changes_nothing_and_a_good_one_mends_the_file(path):
    path.write_text('mode = "loud"\n')
    with pytest.raises(PolicyError, match="line 1"):
        set_values(path, {"log_details": True})
    assert path.read_text() == 'mode = "loud"\n'
    set_values(path, {"mode": "enforce"})
    assert load(path).mode == "enforce"


def test_an_edit_goes_through_a_link_and_keeps_the_mode(path, tmp_path):
    real = tmp_path / "dotfiles.toml"
    real.write_text('mode = "shadow"\n')
    real.chmod(0o640)
    path.symlink_to(real)
    set_values(path, {"mode": "enforce"})
    assert (path.is_symlink(), load(real).mode, real.stat().st_mode & 0o777) == (True, "enforce", 0o640)


@given(tools=st.lists(st.text(), max_size=3), days=st.integers(1, 3650))
def test_what_is_set_is_read_back_and_comments_stay(path, tools, days):
    path.write_text('# one\nmode = "enforce" # two\n[retention]\n# three\n')
    set_values(path, {"denied_tools": tools, "retention.days": days})
    policy = load(path)
    assert (policy.denied_tools, policy.retention.days, policy.mode) == (
        tuple(map(plain, tools)),
        days,
        "enforce",
    )
    assert all(f"# {word}" in path.read_text() for word in ("one", "two", "three"))


def test_a_project_can_only_tighten(tmp_path, locations, set_policy):
    (tmp_path / "sub").mkdir()
    (tmp_path / ".sentinel.toml").write_text('mode = "enforce"\ndenied_tools = ["B"]')
    (tmp_path / "sub/.sentinel.toml").write_text(
        'mode = "shadow"\nlog_details = true\nread_only_tools = { claude = ["Bash"] }\n'
        '[content]\ntaint = false\n[judge]\nbackend = "jev"'
    )
    set_policy(denied_tools=["A"])
    resolved = Policies(locations).resolve(str(tmp_path / "sub"))
    assert resolved.policy == Policy(mode="enforce", denied_tools=("A", "B"))
    origins = {key: [layer.path for layer in layers] for key, layers in resolved.origins.items()}
    assert origins["mode"] == [tmp_path / ".sentinel.toml"]
    assert origins["denied_tools"] == [locations.policy, tmp_path / ".sentinel.toml"]
    assert "log_details" not in origins
    ignored = [key for _, key in resolved.ignored]
    assert ignored == ["log_details", "read_only_tools", "content.taint", "judge.backend"]
