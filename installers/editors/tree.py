"""Where each value stands in a config file's text, and what every syntax must offer."""

from typing import Any, Literal, Protocol

from msgspec import Struct

MAX_DEPTH = 100

Key = str | int


class ConfigError(Exception):
    """Its text continues a sentence that starts with the file's name."""


class Node(Struct):
    kind: Literal["object", "list", "scalar"]
    start: int
    end: int
    members: list["Member"] = []
    # Laid out by indentation, not by brackets.
    block: bool = False


class Member(Struct):
    key: Key
    start: int
    value: Node


class Syntax(Protocol):
    def parse(self, text: str) -> tuple[Any, Node | None]:
        """The value and its positions. There is no node if the text holds only comments and space."""

    def start(self, text: str, value: dict[str, Any]) -> str:
        """Write the first value into a text that has none."""

    def append(self, text: str, parent: Node, key: Key, value: Any) -> str: ...

    def replace(self, text: str, parent: Node, member: Member, value: Any) -> str: ...

    def remove(self, text: str, parent: Node, member: Member) -> str: ...


def too_deep() -> ConfigError:
    return ConfigError(f"is nested more than {MAX_DEPTH} levels deep")


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def line_number(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def line_start(text: str, position: int) -> int:
    return text.rfind("\n", 0, position) + 1


def line_end(text: str, position: int) -> int:
    """Just past the line break, or the end of the text."""
    return text.find("\n", position) + 1 or len(text)


def indent_at(text: str, position: int) -> str:
    line = text[line_start(text, position) : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def starts_line(text: str, position: int) -> bool:
    return not text[line_start(text, position) : position].strip(" \t")
