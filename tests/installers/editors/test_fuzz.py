from hypothesis import given, settings
from hypothesis import strategies as st

from installers.editors.document import Document, same
from installers.editors.tree import ConfigError
from installers.entries import Entries

ENTRIES = Entries({"plugins": {"enabled": ["sentinel"], "entries": {"sentinel": {"on": True}}}})
JSON = '{\n  "a": [1, {"b": "é"}],\n  "plugins": {"enabled": ["x"], "entries": {}}\n}\n'
SEEDS = [
    ("json", JSON),
    ("jsonc", f"// one\n{JSON}/* two */"),
    ("json5", "{a: 'x', /* c */ plugins: {\n enabled: ['x',], // d\n entries: {e: +.5},\n},}"),
    ("yaml", "# c\na: &n\n  b: |\n    text\nplugins:\n  enabled:\n  - x # d\n  entries: {e: *n}\nz: ~\n"),
]
PIECES = [
    *"{}[],:'\"#&*!|>-?%\\/ \t\r\n\x00\x85\u2028\ufeff😀",
    "//",
    "/*",
    "*/",
    "- ",
    ": ",
    "---\n",
    "null",
]
PIECES += ["<<: ", "*n", "&n ", "!!set ", "!!binary ", "!!omap ", "\\ud800", "1e999", "plugins:", "\n  "]
mutations = st.lists(st.tuples(st.integers(0, 100), st.integers(0, 6), st.sampled_from(PIECES)), max_size=4)


@settings(max_examples=settings().max_examples * 3)
@given(st.sampled_from(SEEDS), mutations)
def test_a_mangled_file_is_edited_rightly_or_refused(seed, mutations):
    syntax, text = seed
    for position, cut, piece in mutations:
        text = text[:position] + piece + text[position + cut :]
    try:
        document = Document(text.encode(), syntax)
        wanted = ENTRIES.merged(document.value, document.value)
        data = document.with_value(wanted)
    except ConfigError:
        assert mutations
        return
    installed = Document(data, syntax)
    assert same(installed.value, wanted)
    removed = installed.with_value(ENTRIES.removed(installed.value, ENTRIES.displaced(document.value)))
    assert same(Document(removed, syntax).value, document.value)
