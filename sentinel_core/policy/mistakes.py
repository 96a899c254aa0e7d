"""Words a validation error for the person who wrote the file: the line, the key and the cure."""

import json
import re
import tomllib
from typing import Any

import msgspec
from msgspec import inspect

from sentinel_core.policy import keys

_MOST_LINES_TRIED = 200


def describe(error: msgspec.ValidationError, text: str) -> str:
    path, problem = explain(error)
    return f"line {_line_of(path, text)}: {problem}"


def explain(error: msgspec.ValidationError) -> tuple[keys.KeyPath, str]:
    problem, _, where = str(error).partition(" - at `$")
    path: list[str | int] = [name or int(index) for name, index in re.findall(r"\.(\w+)|\[(\d+)\]", where)]
    if unknown := re.match(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        path.append(unknown[1])
        return path, keys.unknown(path)
    if path == ["schema_version"]:
        return path, "this Sentinel reads `schema_version = 1`; upgrade Sentinel if the file is newer"
    in_table = "[...]" in where  # Of a free-form table, the error does not say which key.
    if isinstance(kind := keys.kind_at([*path, ""] if in_table else path), inspect.LiteralType):
        choices = " or ".join(map(json.dumps, kind.values))
        subject = f"each value in `{keys.dotted(path)}`" if in_table else f"`{keys.dotted(path)}`"
        return path, f"{subject} must be {choices}"
    return path, f"`{keys.dotted(path) or 'policy'}`: {problem[:1].lower()}{problem[1:]}"


def _line_of(path: keys.KeyPath, text: str) -> int:
    """TOML parsers give no positions, so find the last mention of the key before which it is still unset."""
    name = next((step for step in reversed(path) if isinstance(step, str)), "")
    lines = text.splitlines(keepends=True)
    mentions = [n for n, line in enumerate(lines) if name in line and not line.lstrip().startswith("#")]
    found = 0
    for number in mentions[:_MOST_LINES_TRIED]:
        try:
            value: Any = tomllib.loads("".join(lines[:number]))
            for step in path:
                value = value[step]
        except tomllib.TOMLDecodeError:
            continue
        except (LookupError, TypeError):
            found = number
        else:
            break
    return found + 1
