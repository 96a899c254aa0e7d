import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_core import operations as ops
from sentinel_core.actions.tool_names import _READERS, operation_of
from sentinel_core.errors import InputTooLarge, InvalidInput
from sentinel_core.event import Event
from sentinel_core.support import strict_json

FIELDS = {
    "stage": "tool_before",
    "source": "agent",
    "harness": "h",
    "profile": "",
    "session_id": "s",
    "tool_name": "Bash",
    "tool_input": {"command": "ls"},
    "content": "",
}
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@pytest.mark.parametrize(
    "change",
    [
        {"stage": "later"},
        {"source": ["user"]},
        {"tool_name": ""},
        {"harness": "x" * 513},
        {"tool_input": "ls"},
        {"content": None},
        {"cwd": "/"},
    ],
)
def test_a_wrong_field_rejects_the_event(change):
    with pytest.raises(InvalidInput):
        Event.from_fields(FIELDS | change)


@pytest.mark.parametrize("name", FIELDS)
def test_a_missing_field_is_named(name):
    with pytest.raises(InvalidInput, match=name):
        Event.from_fields({key: value for key, value in FIELDS.items() if key != name})


def test_the_session_reference_tells_its_parts_apart():
    refs = {
        Event("reply", "agent", *parts).session_ref
        for parts in [("a", "b", "c"), ("ab", "", "c"), ("a", "", "bc")]
    }
    assert {len(ref) for ref in refs} == {64}
    assert len(refs) == 3
    assert Event("reply", "agent", "a", "b", "").session_ref == ""


@pytest.mark.parametrize("text", ['{"a":1,"a":2}', '{"a":NaN}', '{"a":1e999}', "[]", "", "{", '{"a":1}x'])
def test_lax_json_is_refused(text):
    with pytest.raises(InvalidInput):
        strict_json.load_object(text.encode())


@pytest.mark.parametrize("depth", [201, 100_000])
def test_deep_json_is_refused(depth):
    with pytest.raises(InputTooLarge):
        strict_json.load_object(b'{"a":' + b"[" * depth + b"]" * depth + b"}")


@given(st.dictionaries(st.text(), JSON_VALUES, max_size=4), st.integers(0, 2), st.booleans())
def test_any_object_is_read_back_whatever_marks_precede_it(value, marks, escaped):
    text = "\ufeff" * marks + json.dumps(value, ensure_ascii=escaped)
    assert strict_json.load_object(text.encode()) == value


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("run_shell_command", {"command": "ls", "dir_path": "src"}, ops.Shell("ls", cwd="src")),
        ("shell", {"command": ["sh", "-c", "rm x"]}, ops.Shell("sh -c 'rm x'")),
        ("PowerShell", {"command": "dir"}, ops.Shell("dir", "powershell")),
        ("edit", {"path": "a", "edits": [{"oldText": "x", "newText": "y"}]}, ops.EditFile("a", "x", "y")),
        ("apply_patch", {"command": "*** Begin Patch"}, ops.Patch("*** Begin Patch")),
        ("web_fetch", {"prompt": "sum up https://a.invalid/x now"}, ops.Fetch(("https://a.invalid/x",))),
        ("mcp__db__drop", {"t": 1}, ops.OtherTool("drop", {"t": 1}, "db")),
        ("read", {"table": "users"}, ops.OtherTool("read", {"table": "users"})),
    ],
)
def test_conventional_tools_are_understood(name, arguments, expected):
    assert operation_of(name, arguments) == expected


@given(
    st.sampled_from(sorted(_READERS)),
    st.dictionaries(
        st.sampled_from(["command", "path", "edits", "urls", "code", "content", "input"]), JSON_VALUES
    ),
)
def test_any_arguments_give_an_operation(name, arguments):
    assert isinstance(operation_of(name, arguments), ops.Operation)
