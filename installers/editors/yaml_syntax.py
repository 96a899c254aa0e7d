"""YAML, in block and flow style."""

import io
import json
import re
import warnings
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from installers.editors import brackets
from installers.editors.tree import (
    MAX_DEPTH,
    ConfigError,
    Key,
    Member,
    Node,
    line_end,
    line_start,
    newline_of,
    too_deep,
)

# With aliases written out: a few lines can stand for billions of values.
MAX_VALUES = 200_000
_DASH = re.compile(r"^ *(-)(?=\s|$)", re.MULTILINE)


class YamlSyntax:
    def parse(self, text: str) -> tuple[Any, Node | None]:
        try:
            with warnings.catch_warnings(action="ignore"):
                root = _Reader(text).root()
                return YAML(typ="safe", pure=True).load(text), root
        # The library lets Python's own errors through for a bad date, tag or version.
        except (YAMLError, ValueError, TypeError, LookupError, AssertionError, OverflowError) as error:
            mark = getattr(error, "problem_mark", None)
            where = f"line {mark.line + 1}: " if mark else ""
            # The words after these quote the file's values, which may be secrets.
            problem = re.split(" with value|\n", getattr(error, "problem", None) or "a value is malformed")[0]
            raise ConfigError(f"is not valid YAML ({where}{problem})") from None

    def start(self, text: str, value: dict[str, Any]) -> str:
        return _insert_lines(text, len(text), value, 0)

    def append(self, text: str, parent: Node, key: Key, value: Any) -> str:
        if not parent.block:
            label = f"{_flow(key)}: " if parent.kind == "object" else ""
            return brackets.append(text, parent, lambda _: label + _flow(value), None)
        last = parent.members[-1]
        position = line_end(text, parent.end - 1)
        if parent.kind == "list":
            return _insert_lines(text, position, [value], _column(text, last))
        if not text.endswith("\n", 0, position) and "\n" in text[_last_scalar(parent).start :]:
            # A line break after a block of text at the end of the file would become part of that text.
            position = line_start(text, last.start)
        return _insert_lines(text, position, {key: value}, _column(text, last))

    def replace(self, text: str, parent: Node, member: Member, value: Any) -> str:
        old = member.value
        if not parent.block or parent.kind == "list":
            return text[: old.start] + _flow(value) + text[old.end :]
        colon = text.index(":", member.start) + 1
        if old.block:
            # Line by line, so that comments between the members stay.
            for each in reversed(old.members):
                text = _cut_lines(text, each)
        elif old.end > old.start:
            text = text[: old.start].rstrip(" ") + text[old.end :]
        if value and isinstance(value, dict | list):
            return _insert_lines(text, line_end(text, colon), value, _column(text, member) + 2)
        return text if value is None else f"{text[:colon]} {_flow(value)}{text[colon:]}"

    def remove(self, text: str, parent: Node, member: Member) -> str:
        return _cut_lines(text, member) if parent.block else brackets.remove(text, parent, member)


class _Reader:
    """Builds positions from the parser's events, where an alias still stands at its own place."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.events: Iterator[Any] = YAML(typ="safe", pure=True).parse(text)
        self.values = 0
        self.anchored_values: dict[str, int] = {}

    def root(self) -> Node | None:
        for event in self.events:
            if isinstance(event, events.NodeEvent):
                node = self._node(event, 0)
                return node if node.end > node.start else None
        return None

    def _node(self, event: Any, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise too_deep()
        values_before = self.values
        is_alias = isinstance(event, events.AliasEvent)
        self.values += self.anchored_values.get(event.anchor, 1) if is_alias else 1
        if self.values > MAX_VALUES:
            raise ConfigError(f"holds more than {MAX_VALUES:,} values")
        if event.anchor and not is_alias:
            # An alias inside its own anchor never ends.
            self.anchored_values[event.anchor] = MAX_VALUES
        node = Node("scalar", event.start_mark.index, event.end_mark.index)
        if isinstance(event, events.CollectionStartEvent):
            node.kind = "object" if isinstance(event, events.MappingStartEvent) else "list"
            node.block = not event.flow_style
            self._read_members(node, depth + 1)
        if event.anchor and not is_alias:
            self.anchored_values[event.anchor] = self.values - values_before
        return node

    def _read_members(self, node: Node, depth: int) -> None:
        searched = line_start(self.text, node.start) if node.block else 0
        while not isinstance(event := next(self.events), events.CollectionEndEvent):
            first = self._node(event, depth)
            if node.kind == "object":
                value = self._node(next(self.events), depth)
                if value.start == value.end:
                    # The parser places a missing value at whatever comes next.
                    value.start = value.end = first.end + 1
                node.members.append(Member(getattr(event, "value", ""), first.start, value))
            else:
                dash = _DASH.search(self.text, searched, first.start + 1) if node.block else None
                node.members.append(Member(len(node.members), dash.start(1) if dash else first.start, first))
                searched = first.end
        node.end = node.members[-1].value.end if node.block else event.end_mark.index


def _last_scalar(node: Node) -> Node:
    return _last_scalar(node.members[-1].value) if node.block else node


def _column(text: str, member: Member) -> int:
    return member.start - line_start(text, member.start)


def _flow(value: Any) -> str:
    if isinstance(value, str) and _block([value]) == f"- {value}\n" and re.fullmatch(r"[\w-]+", value):
        return value
    return json.dumps(value, ensure_ascii=False)


def _block(value: Any) -> str:
    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style = False
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.width = 2**30
    if isinstance(value, dict):
        yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(value, output := io.StringIO())
    return output.getvalue()


def _insert_lines(text: str, position: int, value: Any, column: int) -> str:
    newline = newline_of(text)
    lines = newline.join(" " * column + line for line in _block(value).splitlines())
    if position and not text.endswith("\n", 0, position):
        return text + newline + lines
    return text[:position] + lines + newline + text[position:]


def _cut_lines(text: str, member: Member) -> str:
    before, end = text[: line_start(text, member.start)], line_end(text, member.value.end - 1)
    if not text.endswith("\n", 0, end):
        return before.removesuffix("\n").removesuffix("\r")
    return before + text[end:]
