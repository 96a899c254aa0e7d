"""Finds the code for a program or language by name, importing it on first use."""

import importlib
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from sentinel_core.actions import languages, programs, services
from sentinel_core.actions.tracing.invocation import Handler

_VERSION = re.compile(r"(?<=[a-z])-?[\d.]{1,12}$")
# Where package managers put the tools that a project depends on.
_TOOL_FOLDERS = ("/.bin/", "venv/")
_LAUNCHER_PATHS = (*_TOOL_FOLDERS, *(f"/{name}" for name in services.LAUNCHERS))
_PROGRAMS = {
    name: f"{package.__name__}.{place}"
    for package in (services, languages, programs)
    for place, names in package.PROGRAMS.items()
    for name in names.split()
}


def program_name(word: str) -> str:
    name = word.rpartition("/")[2].lower()
    return name[:-4] if name.endswith((".exe", ".cmd")) else name


def handler_for(name: str) -> Handler | None:
    place = _place_of(name)
    return _load(place) if place else None


def is_local_program(name: str) -> bool:
    return _place_of(name).startswith(programs.__name__)


def launches_installed_tool(path: str) -> bool:
    return any(part in path for part in _LAUNCHER_PATHS)


def reader_for(language: str) -> Callable[..., str | None] | None:
    place = languages.READERS.get(language)
    return _load(f"{languages.__name__}.{place}") if place else None


def _place_of(name: str) -> str:
    """`python3.12` is `python`, and `mkfs.ext4` is `mkfs.*`."""
    spellings = (name, _VERSION.sub("", name), f"{name.partition('.')[0]}.*")
    return next((_PROGRAMS[spelling] for spelling in spellings if spelling in _PROGRAMS), "")


@cache
def _load(place: str) -> Callable[..., Any]:
    module, _, function = place.partition(":")
    found: Callable[..., Any] = getattr(importlib.import_module(module), function)
    return found
