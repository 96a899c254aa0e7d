import json

import json5
import pytest
from hypothesis import given
from hypothesis import strategies as st

from installers.editors.document import Document, same
from installers.editors.tree import ConfigError
from tests.installers.editors.strategies import grown, objects


def edit(text, wanted, syntax="json"):
    return Document(text.encode(), syntax).with_value(wanted).decode()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{\n\t"a": 1\n}\n', '{\n\t"a": 1,\n\t"b": [\n\t\t2\n\t]\n}\n'),
        ('{\r\n "a": 1\r\n}', '{\r\n "a": 1,\r\n "b": [\r\n  2\r\n ]\r\n}'),
        ('\ufeff{"a":1}', '\ufeff{"a":1, "b": [2]}'),
        ('{"a": 1, "b": null}', '{"a": 1, "b": [2]}'),
        ('{\n  "a": 1,\n  "b": []\n}', '{\n  "a": 1,\n  "b": [\n    2\n  ]\n}'),
        ("", '{\n  "a": 1,\n  "b": [\n    2\n  ]\n}\n'),
        ("{}", '{\n  "a": 1,\n  "b": [\n    2\n  ]\n}'),
    ],
)
def test_an_addition_follows_the_layout_of_the_file(before, after):
    assert edit(before, {"a": 1, "b": [2]}) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{\n  a: 1, // é😀\n}", '{\n  a: 1, // é😀\n  "b": 2,\n}'),
        ("{\n  'a': 0x1 // one, two\n}", "{\n  'a': 0x1, // one, two\n  \"b\": 2\n}"),
        ("/* top */ {a: +1 /* , */,} // end", '/* top */ {a: +1, "b": 2 /* , */,} // end'),
    ],
)
def test_json5_keeps_comments_and_spelling(before, after):
    assert edit(before, {"a": 1, "b": 2}, "json5") == after
    assert json5.loads(edit(after, {"a": 1}, "json5")) == {"a": 1}


def test_mixed_line_ends_come_back_as_they_were():
    text = '{\r\n "a": 1\n}\r\n'
    assert edit(edit(text, {"a": 1, "b": 2}), {"a": 1}) == text


def test_a_file_of_comments_alone_keeps_them():
    assert edit("// later", {"a": 1}, "jsonc") == '// later\n{\n  "a": 1\n}\n'


@pytest.mark.parametrize(
    ("data", "syntax", "cause"),
    [
        (b'{\n// note\n"a": 1}', "json", "line 2: a comment"),
        (b'{"a": 1,\n}', "json", "trailing comma"),
        (b'{/* x */"a": [1,]}', "jsonc", "trailing comma"),
        (b"{a: 1}", "jsonc", "not valid JSON"),
        (b'{"a": 1,\n"\\u0061": 2}', "json", "repeats the key 'a' on line 2"),
        (b"{a: 1,\n'a': 2}", "json5", "repeats the key 'a'"),
        (b"{\n\na: f()}", "json5", "near line 3"),
        (b'{"a": NaN}', "json", "NaN"),
        (b"[]", "json", "object of settings"),
        ("{}".encode("utf-16"), "json", "UTF-8"),
        (b"[" * 100_000, "json", "levels deep"),
        (b"[" * 100_000, "json5", "levels deep"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_broken_file_is_refused_with_the_cause(data, syntax, cause):
    with pytest.raises(ConfigError, match=cause):
        Document(data, syntax)


@st.composite
def json5_texts(draw, value):
    """The value with a numbered comment, a line break or nothing between any two tokens."""
    comments = []

    def gap():
        form = draw(st.sampled_from(["", "", " ", "\n  ", "\r\n\t", "/*{},]*/", "//{},}}\n"]))
        if "{}" in form:
            comments.append(f"<{len(comments)}>")
            return form.format(comments[-1])
        return form

    def write(item):
        if isinstance(item, dict):
            parts = [f"{gap()}{json.dumps(key)}{gap()}:{write(each)}" for key, each in item.items()]
        elif isinstance(item, list):
            parts = [write(each) for each in item]
        else:
            return gap() + json.dumps(item) + gap()
        inner = ",".join(parts) + ("," if parts and draw(st.booleans()) else "") + gap()
        return gap() + (f"{{{inner}}}" if isinstance(item, dict) else f"[{inner}]") + gap()

    return write(value), comments


@given(st.data(), objects)
def test_adding_and_removing_keeps_every_comment(data, value):
    text, comments = data.draw(json5_texts(value))
    larger = data.draw(grown(value))
    added = edit(text, larger, "json5")
    removed = edit(added, value, "json5")
    assert same(json5.loads(added), larger)
    assert same(json5.loads(removed), value)
    assert all(comment in added and comment in removed for comment in comments)


@given(st.data(), objects, st.sampled_from([None, 2, 4, "\t"]), st.sampled_from(["\n", "\r\n"]))
def test_removing_an_addition_gives_back_the_text(data, value, indent, newline):
    text = json.dumps(value, indent=indent, ensure_ascii=False).replace("\n", newline)
    assert edit(edit(text, data.draw(grown(value))), value) == text


@given(st.data(), objects, objects)
def test_any_value_can_become_any_other(data, one, other):
    text, _ = data.draw(json5_texts(one))
    assert same(json5.loads(edit(text, other, "json5")), other)
