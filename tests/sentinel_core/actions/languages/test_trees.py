import time

import pytest
import tree_sitter_python
from tree_sitter import Language

from sentinel_core.actions.languages.trees import parse
from sentinel_core.actions.tracing.trace import TooComplex, Trace
from sentinel_core.protections import Protections


def test_a_long_program_is_parsed_only_while_the_case_has_time():
    grammar, source = Language(tree_sitter_python.language()), "x = 1\n" * 2000
    trace = Trace("/project", "/home/user", {}, Protections(), time.monotonic() + 60)
    assert parse(grammar, source, trace).named_child_count == 2000
    trace.deadline = time.monotonic() - 1
    with pytest.raises(TooComplex, match="too long to parse"):
        parse(grammar, source, trace)
