"""Matches the user's own rules and exceptions."""

import fnmatch
import os
import posixpath
import shlex
from collections.abc import Iterator, Sequence
from functools import lru_cache
from urllib.parse import urlsplit

from sentinel_core.actions import handlers, marks
from sentinel_core.actions.analysis import Analysis
from sentinel_core.actions.effects import Delete, Read, Send, Write
from sentinel_core.actions.workspace import globs, places
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.policy.rules import CustomRule, Exemption

_ACCESS = {Read: "read", Write: "write", Delete: "delete"}


def matches(rule: CustomRule, analysis: Analysis) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each operand that the rule objects to, with the command that it came from."""
    if rule.command:
        wanted = _words(rule.command)
        for command in analysis.trace.commands:
            if _has_words(command, wanted):
                yield " ".join(command), command
        return
    for effect, command in analysis.trace.effects:
        if isinstance(effect, Send):
            if rule.destination and fnmatch.fnmatchcase(
                host_of(effect.destination), rule.destination.lower()
            ):
                yield effect.destination, command
        elif rule.path and isinstance(effect, Read | Write | Delete) and _ACCESS[type(effect)] in rule.access:
            if not effect.host and _touches(effect, _absolute(rule.path, analysis.workspace)):
                yield effect.path, command


def exempts(exception: Exemption, target: str, command: Sequence[str], workspace: Workspace) -> bool:
    if exception.project and not places.is_within(workspace.cwd, _absolute(exception.project, workspace)):
        return False
    if exception.command and not _is_command(command, _words(exception.command)):
        return False
    if not exception.target:
        return True
    if target.startswith("/"):
        return marks.known(target) and _covers(_absolute(exception.target, workspace), target)
    return fnmatch.fnmatchcase(target, exception.target)


def host_of(destination: str) -> str:
    try:
        return urlsplit(destination if "://" in destination else f"//{destination}").hostname or ""
    except ValueError:
        return ""


@lru_cache(maxsize=512)
def _words(command: str) -> tuple[str, ...]:
    program, *rest = shlex.split(command)
    return handlers.program_name(program), *rest


def _has_words(command: Sequence[str], wanted: Sequence[str]) -> bool:
    """A rule is generous: its words may come in any order, among others."""
    return fnmatch.fnmatchcase(command[0], wanted[0]) and all(
        any(fnmatch.fnmatchcase(word, pattern) or word.startswith(f"{pattern}=") for word in command[1:])
        for pattern in wanted[1:]
    )


def _is_command(command: Sequence[str], wanted: Sequence[str]) -> bool:
    """An exception is exact: word for word, unless it ends in a lone `*`."""
    if wanted[-1] == "*":
        wanted, command = wanted[:-1], command[: len(wanted) - 1]
    return len(command) == len(wanted) and all(
        word == pattern or fnmatch.fnmatchcase(word, pattern)
        for word, pattern in zip(command, wanted, strict=True)
    )


def _absolute(pattern: str, workspace: Workspace) -> str:
    if f"{pattern}/".startswith("~/"):
        pattern = workspace.home + pattern[1:]
    return os.path.realpath(posixpath.join(workspace.project or workspace.cwd, pattern))


def _covers(pattern: str, path: str) -> bool:
    return places.is_within(path, pattern) or any(
        fnmatch.fnmatchcase(path, form) for form in (pattern, f"{pattern}/*", pattern.replace("/**/", "/"))
    )


def _touches(effect: Read | Write | Delete, pattern: str) -> bool:
    if not effect.path.startswith("/"):
        return False
    paths = [effect.path, *((globs.matches(effect.path) or ()) if globs.is_glob(effect.path) else ())]
    takes_all = isinstance(effect, Delete) and effect.recursive
    return any(
        _covers(pattern, path) or (takes_all and places.is_within(pattern, path))
        for path in map(os.path.realpath, paths)
    )
