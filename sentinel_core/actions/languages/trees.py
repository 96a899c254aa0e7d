"""Syntax trees from tree-sitter."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from tree_sitter import Language, Node, Parser

from sentinel_core.actions.languages.values import Value
from sentinel_core.actions.tracing.trace import TooComplex, Trace

_CHUNK = 1024
# Even the worst text of this length is parsed in a moment.
_SAFE_LENGTH = 4096
MAX_LENGTH = 2**19

Visitor = Callable[[Any, Node], Value]


def parse(grammar: Language, source: str, trace: Trace) -> Node:
    # A tree can take a hundred times the memory of its source.
    if len(source) > MAX_LENGTH:
        raise TooComplex(f"it holds a program of more than {MAX_LENGTH >> 10} KiB")
    data = source.encode(errors="replace")
    if len(data) > _SAFE_LENGTH:
        _try_parsing(grammar, data, trace.deadline)
    return Parser(grammar).parse(data).root_node


def _try_parsing(grammar: Language, data: bytes, deadline: float) -> None:
    """Error recovery can take quadratic time, and only a parse that reads through a callback can be stopped.

    Its nodes would fetch their text through the callback too, which is slow, so the tree is dropped.
    """
    due = (time.monotonic() + deadline) / 2  # The parse that follows takes as long again.
    Parser(grammar).parse(lambda at, _: data[at : at + _CHUNK] if time.monotonic() < due else b"")
    if time.monotonic() >= due:
        raise TooComplex("it holds a program that takes too long to parse")


def source_of(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node is not None and node.text else ""


def visitors(table: Mapping[Visitor, str]) -> dict[str, Visitor]:
    return {node_type: visit for visit, types in table.items() for node_type in types.split()}
