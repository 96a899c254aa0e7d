"""Finds the calls in a script of Codex's code mode. Only they raise events, and the script does not."""

import json
import re
from collections.abc import Mapping
from typing import Any

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

_LANGUAGE = Language(tree_sitter_javascript.language())
_STEPS = Query(
    _LANGUAGE,
    """
    (variable_declarator name: (identifier) @name value: (_) @value)
    (call_expression
      function: (member_expression object: (identifier) @owner property: (_) @tool (#eq? @owner "tools"))
      arguments: (arguments . (_)? @value))
    """,
)
# Stands for what only running the script would tell. A shell reads it as an unknown value too.
_UNKNOWN = "${computed}"
_MOST_DEPTH = 20
_MOST_CHARS = 1_000_000


def tool_calls(script: str) -> list[tuple[str, Any]]:
    """Each tool's name and argument, in the order written. A call in a loop counts once."""
    root = Parser(_LANGUAGE).parse(script.encode(errors="replace")).root_node
    constants: dict[str, Any] = {}
    calls = []
    for _, found in QueryCursor(_STEPS).matches(root):
        value = _value(found["value"][0], constants, _MOST_DEPTH) if "value" in found else {}
        if "tool" in found:
            calls.append((_source(found["tool"][0]), value))
        else:
            constants[_source(found["name"][0])] = value
    return calls


def _value(node: Node | None, constants: Mapping[str, Any], depth: int) -> Any:
    if node is None or not depth:
        return _UNKNOWN
    parts = node.named_children
    match node.type:
        case "object":
            return dict(_member(part, constants, depth - 1) for part in parts if part.type != "comment")
        case "array":
            return [_value(part, constants, depth - 1) for part in parts]
        case "string" | "template_string" | "template_substitution" | "binary_expression":
            pieces = [_value(part, constants, depth - 1) for part in parts]
            texts = [piece if isinstance(piece, str) else _UNKNOWN for piece in pieces]
            return "".join(texts) if sum(map(len, texts)) <= _MOST_CHARS else _UNKNOWN
        case "escape_sequence":
            return _unescaped(_source(node))
        case "identifier" | "shorthand_property_identifier":
            return constants.get(_source(node), _UNKNOWN)
        case "string_fragment" | "property_identifier" | "number" | "true" | "false":
            return _source(node)
    return _UNKNOWN


def _member(node: Node, constants: Mapping[str, Any], depth: int) -> tuple[str, Any]:
    if node.type != "pair":
        return _source(node), _value(node, constants, depth)
    key, value = (_value(node.child_by_field_name(field), constants, depth) for field in ("key", "value"))
    return key if isinstance(key, str) else _UNKNOWN, value


def _unescaped(escape: str) -> str:
    if code := re.fullmatch(r"\\(?:x|u\{?)((?:10|[0-9a-fA-F])?[0-9a-fA-F]{1,4})\}?", escape):
        return chr(int(code[1], 16))
    if escape[1:] in ("b", "f", "n", "r", "t"):
        return str(json.loads(f'"{escape}"'))
    return escape[1:].strip("\r\n")


def _source(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")
