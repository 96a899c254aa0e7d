"""JSON, JSON with comments, and JSON5. All three are JavaScript, whose parser gives the positions."""

import json
import re
from typing import Any

import tree_sitter
import tree_sitter_javascript

from harnesses.reading import lenient_json
from installers.editors import brackets
from installers.editors.tree import (
    MAX_DEPTH,
    ConfigError,
    Key,
    Member,
    Node,
    indent_at,
    line_number,
    newline_of,
    too_deep,
)

_LANGUAGE = tree_sitter.Language(tree_sitter_javascript.language())


class JsonSyntax:
    def __init__(self, dialect: str) -> None:
        self.dialect = dialect

    def parse(self, text: str) -> tuple[Any, Node | None]:
        if not text.strip() or (self.dialect != "json" and lenient_json.is_blank(text)):
            return None, None
        # The widest dialect goes first, so that the forgiving JavaScript parser never sees a broken text.
        value = _load_strict(text) if self.dialect == "json" else _load_json5(text)
        root = _syntax_tree(text)
        if self.dialect == "jsonc":
            value = _load_strict(_without_comments(text, root))
        return value, _node(text, _parts(_parts(_parts(root)[0])[0])[0], 0)

    def start(self, text: str, value: dict[str, Any]) -> str:
        lines = ("\n" if text.strip() and not text.endswith("\n") else "") + _dump(value, "  ") + "\n"
        return text + lines.replace("\n", newline_of(text))

    def append(self, text: str, parent: Node, key: Key, value: Any) -> str:
        label = f"{_dump(key, None)}: " if parent.kind == "object" else ""
        return brackets.append(text, parent, lambda unit: label + _dump(value, unit), _indent_unit(text))

    def replace(self, text: str, parent: Node, member: Member, value: Any) -> str:
        written = _dump(value, _indent_unit(text))
        lines = written.replace("\n", newline_of(text) + indent_at(text, member.start))
        return text[: member.value.start] + lines + text[member.value.end :]

    def remove(self, text: str, parent: Node, member: Member) -> str:
        return brackets.remove(text, parent, member)


def _dump(value: Any, unit: str | None) -> str:
    return json.dumps(value, indent=unit, ensure_ascii=False)


def _indent_unit(text: str) -> str | None:
    """None for a file that is written on one line."""
    if found := re.search(r"^[ \t]+(?=[\w\"'$])", text, re.MULTILINE):
        return found[0]
    return "  " if "\n" in text.strip() or ":" not in text else None


def _load_strict(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        cause = error.msg
        if text.startswith(("//", "/*"), error.pos):
            cause = "a comment, which the host does not accept here"
        elif text[: error.pos + 1].rstrip("]}").rstrip().endswith(","):
            cause = "a trailing comma, which the host does not accept"
        raise ConfigError(f"is not valid JSON (line {error.lineno}: {cause})") from None
    except ValueError as error:
        raise ConfigError(f"is not valid JSON ({error})") from None


def _refuse_constant(name: str) -> None:
    raise ValueError(f"it holds {name}")


def _load_json5(text: str) -> Any:
    try:
        return lenient_json.load(text)
    except RecursionError:
        raise ConfigError("is nested more than about 40 levels deep") from None
    except ValueError as error:
        line = re.match(r"<string>:(\d+)", str(error))
        where = f" near line {line[1]}" if line else ""
        raise ConfigError(f"has a syntax error{where}") from None


def _syntax_tree(text: str) -> tree_sitter.Node:
    # One byte for each character, so that positions in the tree are positions in the text.
    narrow = re.sub(r"[^\x01-\x7f]", "_", re.sub(r"[^\S\r\n]|\ufeff", " ", text))
    root = tree_sitter.Parser(_LANGUAGE).parse(f"({narrow}\n)".encode()).root_node
    if root.has_error:
        raise ConfigError("is written in a form that Sentinel cannot edit")
    return root


def _span(node: tree_sitter.Node) -> tuple[int, int]:
    """Less the parenthesis that was put in front."""
    return node.start_byte - 1, node.end_byte - 1


def _parts(node: tree_sitter.Node) -> list[tree_sitter.Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _without_comments(text: str, root: tree_sitter.Node) -> str:
    characters = list(text)
    cursor = tree_sitter.QueryCursor(tree_sitter.Query(_LANGUAGE, "(comment) @comment"))
    for comment in cursor.captures(root).get("comment", []):
        start, end = _span(comment)
        characters[start:end] = re.sub(r"[^\n]", " ", text[start:end])
    return "".join(characters)


def _node(text: str, node: tree_sitter.Node, depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise too_deep()
    if node.type == "array":
        items = [_node(text, item, depth + 1) for item in _parts(node)]
        return Node("list", *_span(node), [Member(i, item.start, item) for i, item in enumerate(items)])
    if node.type != "object":
        return Node("scalar", *_span(node))
    members: dict[str, Member] = {}
    for pair in _parts(node):
        name, value = _parts(pair)
        start, end = _span(name)
        (key,) = _load_json5(f"{{{text[start:end]}:0}}")
        if key in members:
            raise ConfigError(f"repeats the key {key!r} on line {line_number(text, start)}")
        members[key] = Member(key, start, _node(text, value, depth + 1))
    return Node("object", *_span(node), list(members.values()))
