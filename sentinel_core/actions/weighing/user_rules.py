"""Matches the user's own rules."""

import fnmatch
import posixpath
import shlex
from collections.abc import Iterator, Sequence
from functools import lru_cache

from sentinel_core.actions.analysis import Analysis
from sentinel_core.actions.dispatch import handlers
from sentinel_core.actions.effects import Delete, Read, Send, Write
from sentinel_core.actions.workspace import disk, globs
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.policy.rules import CustomRule
from sentinel_core.support.addresses import hostname_of
from sentinel_core.support.paths import from_disk, is_within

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
                hostname_of(effect.destination), rule.destination.lower()
            ):
                yield effect.destination, command
        elif isinstance(effect, Read | Write | Delete) and rule.path and not effect.machine:
            pattern = absolute(rule.path, analysis.workspace)
            if _ACCESS[type(effect)] in rule.access and _touches(effect, pattern):
                yield effect.path, command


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


def _touches(effect: Read | Write | Delete, pattern: str) -> bool:
    if not effect.path.startswith("/"):
        return False
    paths = [effect.path]
    if globs.is_glob(effect.path):
        paths += globs.matches(effect.path) or ()
    takes_all = isinstance(effect, Delete) and effect.recursive
    return any(
        covers(pattern, path) or (takes_all and is_within(pattern, path)) for path in map(disk.real, paths)
    )


def at_home(word: str, workspace: Workspace) -> str:
    return workspace.home + word[1:] if f"{word}/".startswith("~/") else word


def absolute(pattern: str, workspace: Workspace) -> str:
    return disk.real(
        posixpath.join(workspace.project or workspace.cwd, at_home(from_disk(pattern), workspace))
    )


def covers(pattern: str, path: str) -> bool:
    return is_within(path, pattern) or any(
        fnmatch.fnmatchcase(path, form) for form in (pattern, f"{pattern}/*", pattern.replace("/**/", "/"))
    )
