"""Reads the settings of a file that may hold secrets: dotenv, JSON, or a name and a value on each line."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

# YAML, TOML, INI, properties, HCL and .npmrc agree on this much.
_LINE = re.compile(
    r"""[\s-]*+["']?(?://\S{1,200}:(?=_))?(?P<name>[\w.-]{1,200}+)["']?[ \t]*+(?:=>|=|:(?!//))[ \t]*+"""
    r"""(?:"(?P<double>(?:[^"\\]|\\.|(?!))*+)"|'(?P<single>[^']*+)'|(?P<bare>\S*+(?:\s++(?!#|//)\S++|(?!))*+))"""
    r"[,;]?(?:\s++(?:#|//).*)?"
)
# A line of .netrc or .pgpass.
_POSITIONAL = re.compile(
    r"(?:(?:(?:machine|default|login)\s.*\s)?password\s++(?![=:])|[\w.*-]++:(?:\d++|\*)(?::[^\s:]++){2}:)(\S++)"
)
_STRUCTURE = re.compile(r"\s*+(?:\[[^\]]*+\]++|[\w\s\"]*+\{|[\]}),;-]*+)\s*+")
_COMMENT = re.compile(r"^\s*+(?:#++|;|//)\s*+")
_LONE_VALUE = re.compile(r"[^\s=:\[#]++=*+")
_VARIABLE_NAME = re.compile(r"[\w.-]{1,200}+")


class Setting(NamedTuple):
    """What could not be read as a setting, such as a comment or a line of a key, has no name."""

    name: str
    value: str
    is_comment: bool = False


def decoded(data: bytes) -> str:
    """Windows PowerShell's `>` writes UTF-16."""
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")


def settings_in(text: str, *, dotenv: bool) -> list[Setting]:
    if dotenv:
        return list(_from_dotenv(text))
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        document = None
    if _LONE_VALUE.fullmatch(text.strip()) and not isinstance(document, dict):
        return [Setting("secret", text.strip())]
    return list(_from_json("", document) if isinstance(document, dict) else _from_lines(text))


def _from_dotenv(text: str) -> Iterator[Setting]:
    from dotenv.parser import parse_stream  # Slow to load.

    for binding in parse_stream(io.StringIO(text)):
        written = binding.original.string.strip()
        if not (binding.key and binding.value is not None and _VARIABLE_NAME.fullmatch(binding.key)):
            yield from _from_lines(written)
            continue
        yield Setting(binding.key, binding.value)
        as_written = written.partition("=")[2].strip()
        if binding.value not in as_written:  # It has escapes, which `cat` shows and a program does not.
            yield Setting(binding.key, as_written[1 : as_written.rindex(as_written[0])])
        elif remark := as_written.partition(binding.value or "#")[2].strip("\"'# \t"):
            yield Setting("", remark, is_comment=True)


def _from_json(name: str, value: Any) -> Iterator[Setting]:
    if isinstance(value, dict):
        for key, item in value.items():
            # As in {"name": "DB_PASSWORD", "value": …} and {"db_password": {"value": …}}.
            yield from _from_json(str(value.get("name", name)) if key == "value" else key, item)
    elif isinstance(value, list):
        for item in value:
            yield from _from_json(name, item)
    elif value is not None:
        yield Setting(name, value if isinstance(value, str) else json.dumps(value))


def _from_lines(text: str) -> Iterator[Setting]:
    for line in text.splitlines():
        line, is_comment = _COMMENT.subn("", line)
        line = line.strip().removeprefix("export ").removeprefix("set ").removeprefix("$env:")
        if not is_comment and (password := _POSITIONAL.fullmatch(line)):
            yield Setting("password", password[1])
        elif (match := _LINE.fullmatch(line)) and match["bare"] != "=":
            value = match["double"] or match["single"] or (match["bare"] or "").rstrip(",;")
            yield Setting(match["name"], value, bool(is_comment))
            if match["bare"] == "" and len(line) > 40:  # The last line of some base64.
                yield Setting("", line, bool(is_comment))
        elif not _STRUCTURE.fullmatch(line):
            yield Setting("", line, bool(is_comment))
