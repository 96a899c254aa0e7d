"""Finds and reads a host's settings."""

import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from harnesses.host import Fault
from sentinel_core.errors import SentinelError
from sentinel_core.support.files import read_start

_MOST_BYTES = 16 * 1024 * 1024


def configured_path(environment: Mapping[str, str], name: str, home: Path) -> Path | None:
    """The path in a variable. These hosts expand a leading `~` themselves."""
    value = environment.get(name, "").strip()
    if value == "~" or value.startswith("~/"):
        return home / value[2:]
    return Path(value).absolute() if value else None


def whole_file(path: Path) -> bytes:
    data = read_start(path, _MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise SentinelError(f"{path} is larger than 16 MiB")
    return data


def read_settings(path: Path, *, strict: bool = False) -> Any:
    """A YAML, TOML or JSON5 (if `strict`, JSON) file's value; None if the file is absent or empty."""
    import tomllib

    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    from harnesses.reading import lenient_json

    try:
        text = whole_file(path).decode("utf-8-sig")
        if path.suffix == ".yaml":
            return YAML(typ="safe").load(text)
        if path.suffix == ".toml":
            return tomllib.loads(text)
        if strict and text.strip():
            return json.loads(text)
        return None if lenient_json.is_blank(text) else lenient_json.load(text)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, YAMLError, RecursionError):
        raise SentinelError(f"{path} cannot be read or parsed") from None


def faults_in(
    path: Path, off_switches: Callable[[Any], Iterable[str]], *, strict: bool = False
) -> list[Fault]:
    """`off_switches` names each setting in the parsed file that keeps Sentinel from running."""
    try:
        settings = read_settings(path, strict=strict)
    except SentinelError as error:
        return [Fault("broken config", str(error), "mend that file")]
    return [
        Fault("switched off", f"{path} has {switch}", "remove that setting")
        for switch in off_switches(settings)
    ]


def switches_in(paths: Iterable[Path], off_switches: Callable[[Any], Iterable[str]]) -> list[Fault]:
    """For files that the host can do without if they are broken."""
    found = (fault for path in dict.fromkeys(paths) for fault in faults_in(path, off_switches))
    return [fault for fault in found if fault.kind == "switched off"]
