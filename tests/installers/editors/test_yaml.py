import io

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from ruamel.yaml import YAML, YAMLError

from installers.editors.document import Document, same
from installers.editors.tree import ConfigError
from tests.installers.editors.strategies import grown, objects


def load(text):
    return YAML(typ="safe", pure=True).load(text) or {}


def edit(text, wanted):
    return Document(text.encode(), "yaml").with_value(wanted).decode()


def enable(text):
    value = load(text)
    plugins = value.get("plugins") or {}
    return edit(text, value | {"plugins": plugins | {"enabled": [*(plugins.get("enabled") or []), "x"]}})


NEW = "plugins:\n  enabled:\n    - x\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", NEW),
        ("# only a comment\n", "# only a comment\n" + NEW),
        ("---\n", "---\n" + NEW),
        ("a: 1 # why\n# end\n", f"a: 1 # why\n{NEW}# end\n"),
        ("a: 1\n...\n", f"a: 1\n{NEW}...\n"),
        ("a: 1\r\nb: é", "a: 1\r\nb: é\r\nplugins:\r\n  enabled:\r\n    - x"),
        ("a: |\n  text\n\n# end\n", f"a: |\n  text\n\n{NEW}# end\n"),
        ("a: |\n  text", NEW + "a: |\n  text"),
        ("plugins:\n  enabled:\n  - a # first\nz: 1\n", "plugins:\n  enabled:\n  - a # first\n  - x\nz: 1\n"),
        ("plugins:\n    enabled: [a] # list\n", "plugins:\n    enabled: [a, x] # list\n"),
        ("plugins:\n  enabled: []\n", "plugins:\n  enabled: [x]\n"),
        ("plugins: {}\n", 'plugins: {enabled: ["x"]}\n'),
        ("plugins: # none\n\nz: 1\n", "plugins: # none\n  enabled:\n    - x\n\nz: 1\n"),
        ("plugins:\n  enabled: null\n", NEW),
        ("l: &l [a]\nplugins:\n  enabled: *l\n", "l: &l [a]\nplugins:\n  enabled:\n    - a\n    - x\n"),
        (
            "b: &b {enabled: [a]}\nplugins:\n  <<: *b\n",
            "b: &b {enabled: [a]}\nplugins:\n  <<: *b\n  enabled:\n    - a\n    - x\n",
        ),
    ],
)
def test_a_list_is_extended_in_the_style_of_the_file(before, after):
    assert enable(before) == after
    assert load(edit(after, load(before))) == load(before)


def test_emptying_a_list_keeps_the_comments_in_it():
    assert edit("a: # why\n  # mine\n  - x\nb: 1\n", {"a": [], "b": 1}) == "a: [] # why\n  # mine\nb: 1\n"


def test_an_anchored_list_is_refused_because_other_settings_would_change():
    with pytest.raises(ConfigError, match="without changing other settings"):
        enable("plugins:\n  enabled: &l [a]\nother: *l\n")


def test_bare_carriage_returns_are_named_as_the_cause():
    with pytest.raises(ConfigError, match="carriage return"):
        enable("a: 1\rplugins:\r  enabled:\r  - a\rz: 1\r")


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 1\n\tb: 2\n", "line 2"),
        ("a: 1\na: secret\n", r'duplicate key "a"\)'),
        ("a: 1\n---\nb: 2\n", "another document"),
        ("a: !!python/object:os.system x\n", "not valid YAML"),
        ("a: 2020-13-45\n", "not valid YAML"),
        ("- a\n", "object of settings"),
        ("a: &a [*a]\n", "values"),
        pytest.param("a: " + "[" * 100_000, "levels deep", id="deep"),
        pytest.param(BOMB, "values", id="aliases"),
    ],
)
def test_a_broken_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(ConfigError, match=cause):
        Document(text.encode(), "yaml")


def means(text, value):
    try:
        return same(load(text), value)
    except YAMLError:
        return False


@st.composite
def yaml_texts(draw, value):
    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style = draw(st.sampled_from([False, False, None, True]))
    yaml.indent(*draw(st.sampled_from([(2, 2, 0), (2, 4, 2), (4, 4, 2)])))
    yaml.dump(value, output := io.StringIO())
    # The library writes a few strings in a way that it cannot read.
    assume(means(output.getvalue(), value))
    lines, comments = output.getvalue().splitlines(), []
    for index in range(len(lines)):
        trial = [*lines[:index], f"{lines[index]} # <{index}>", *lines[index + 1 :]]
        if means("\n".join(trial), value):
            lines = trial
            comments.append(f"<{index}>")
    newline = draw(st.sampled_from(["\n", "\r\n"]))
    return newline.join(lines) + draw(st.sampled_from(["", newline])), comments


@given(st.data(), objects)
def test_adding_and_removing_keeps_every_comment(data, value):
    text, comments = data.draw(yaml_texts(value))
    larger = data.draw(grown(value))
    added = edit(text, larger)
    removed = edit(added, value)
    assert same(load(added), larger)
    assert same(load(removed), value)
    assert all(comment in added and comment in removed for comment in comments)
