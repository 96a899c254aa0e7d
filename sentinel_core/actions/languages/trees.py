"""Syntax trees from tree-sitter."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from tree_sitter import Language, Node, Parser

from sentinel_core.actions.languages.values import Value
from sentinel_core.actions.tracing.trace import TooComplex

_CHUNK = 1024
# Even the worst text of this length is parsed well within the time.
_SAFE_LENGTH = 4096
_SECONDS = 1.0
MAX_LENGTH = 2**19

Visitor = Callable[[Any, Node], Value]


def parse(grammar: Language, source: str) -> Node:
    # A tree can take a hundred times the memory of its source.
    if len(source) > MAX_LENGTH:
        raise TooComplex(f"it holds a program of more than {MAX_LENGTH >> 10} KiB")
    data = source.encode(errors="replace")
    if len(data) > _SAFE_LENGTH:
        # Error recovery can take quadratic time, so a trial is cut short once it is due. Its tree is not
        # used, because its nodes would fetch their text through the callback, which is slow.
        due = time.thread_time() + _SECONDS
        Parser(grammar).parse(lambda at, _: data[at : at + _CHUNK] if time.thread_time() < due else b"")
        if time.thread_time() >= due:
            raise TooComplex("it holds a program that is too long to parse")
    return Parser(grammar).parse(data).root_node


def source_of(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node is not None and node.text else ""


def visitors(table: Mapping[Visitor, str]) -> dict[str, Visitor]:
    return {node_type: visit for visit, types in table.items() for node_type in types.split()}
