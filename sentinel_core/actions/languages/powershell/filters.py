"""Narrows a listing of files or processes by the condition of `Where-Object`."""

import fnmatch
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sentinel_core.actions import marks
from sentinel_core.actions.languages import windows
from sentinel_core.actions.languages.powershell.syntax import Command
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk
from sentinel_core.support.paths import from_disk

_COMPARISON = re.compile(r"-[ci]?(not)?(eq|ne|like|match|in|contains|[lg][te])")
_NAMES = ("name", "processname", "basename", "extension", "fullname")
_ALTERNATIVES = re.compile(r"([^()]*)\((?:\?:)?([^()]*)\)([^()]*)")
_LITERAL = re.compile(r"(?:[\w */.-]|\\\.)+")
_MOST_LISTED = 150
# Stands for no file, or for those that hold nothing.
_EMPTY = f"/tmp/{marks.UNKNOWN}"


class _Test(NamedTuple):
    subject: str
    is_negated: bool
    # Globs for the name. None where the test is of something else.
    patterns: list[str] | None
    wants_empty: bool = False

    def holds_for_path(self, path: str) -> bool:
        patterns = (from_disk(pattern).lower() for pattern in self.patterns or ())
        return any(fnmatch.fnmatchcase(path.lower(), pattern) for pattern in patterns) != self.is_negated


def narrowed(scope: Scope, words: Command, given: list[str], value: Callable[[str], list[str]]) -> list[str]:
    """`value` gives a variable's values."""
    alternatives = _condition(words, value)
    if windows.process_names(given):
        return [process for tests in alternatives for process in _processes(tests, given)]
    return list(dict.fromkeys(file for tests in alternatives for file in _files(scope, tests, given)))


def keep(scope: Scope, listings: list[str], wanted: Callable[[str], bool]) -> list[str]:
    """The files that are wanted. A listing that cannot be seen, or is too long, stays as it is."""
    kept = []
    for listing in listings:
        found = windows.matches(scope, listing)
        chosen = list(filter(wanted, found))
        kept += chosen if found and len(chosen) <= _MOST_LISTED else [listing]
    return kept or [_EMPTY]


def leave_out(scope: Scope, listings: list[str], patterns: list[str]) -> list[str]:
    return keep(scope, listings, lambda file: not windows.has_name_like(file, patterns))


def _condition(words: Command, value: Callable[[str], list[str]]) -> list[list[_Test]]:
    """Alternatives, each of tests that must all hold."""
    texts = []
    for text in _texts(words):
        texts += value(text[1:]) if _is_variable(text) else [text]
    return [list(map(_test, _split(part, "-and"))) for part in _split(texts, "-or")]


def _texts(words: Command) -> Iterator[str]:
    for piece in (piece for word in words for piece in word):
        if piece.text and piece.kind != "mark":
            yield piece.text
        for command in (command for pipeline in piece.block for command in pipeline):
            yield from _texts(command)


def _is_variable(text: str) -> bool:
    return text[0] == "$" and text[1:].isalnum()


def _split(texts: list[str], operator: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for text in texts:
        if text.lower() == operator:
            parts.append([])
        else:
            parts[-1].append(text)
    return parts


def _test(texts: list[str]) -> _Test:
    lowered = [text.lower() for text in texts]
    is_negated = bool(lowered) and lowered[0].startswith(("-not", "!"))
    found = next(filter(None, map(_COMPARISON.fullmatch, lowered)), None)
    if not found:
        lists = not {"get-childitem", "gci", "ls", "dir"}.isdisjoint(lowered)
        return _Test("".join(lowered).rpartition(".")[2], is_negated, None, is_negated and lists)
    at, operator = lowered.index(found[0]), found[2]
    left, right = texts[:at], texts[at + 1 :]
    if operator == "contains":
        left, right = right, left
    subject = "".join(left[-1:]).rpartition(".")[2].lower()
    is_negated ^= bool(found[1]) or operator == "ne"
    if subject not in _NAMES or operator[0] == "g" or operator in ("lt", "le"):
        wants_empty = subject in ("count", "length") and (operator, right, is_negated) == ("eq", ["0"], False)
        return _Test(subject, is_negated, None, wants_empty)
    return _Test(subject, is_negated, _patterns(subject, operator, right))


def _patterns(subject: str, operator: str, values: list[str]) -> list[str] | None:
    patterns = _globs_of("".join(values)) if operator == "match" else values
    if not patterns or not all(map(marks.known, patterns)):
        return None
    if subject == "fullname":
        return [each.replace("\\", "/") for each in patterns]
    return [
        {"extension": f"*{each}", "basename": f"{each}.*"}.get(subject, each).replace("**", "*")
        for each in patterns
    ]


def _globs_of(expression: str) -> list[str] | None:
    """For a regular expression that only lists names or their ends."""
    if grouped := _ALTERNATIVES.fullmatch(expression):
        choices = [grouped[1] + choice + grouped[3] for choice in grouped[2].split("|")]
    else:
        choices = expression.split("|")
    globs = []
    for choice in choices:
        core = choice.removeprefix("^").removesuffix("$").replace(".*", "*").replace("\\\\", "/")
        if not _LITERAL.fullmatch(core):
            return None
        start, end = "" if choice.startswith("^") else "*", "" if choice.endswith("$") else "*"
        globs.append(start + core.replace("\\", "") + end)
    return globs


def _processes(tests: list[_Test], given: list[str]) -> list[str]:
    """A test that picks by anything but the name, such as the path, picks particular ones."""
    picking = [test for test in tests if not test.is_negated]
    if any(test.subject not in _NAMES for test in picking):
        return [marks.UNKNOWN]
    patterns = [pattern for test in picking for pattern in test.patterns or ()]
    return list(map(windows.process, patterns)) or given


def _files(scope: Scope, tests: list[_Test], listings: list[str]) -> list[str]:
    for test in tests:
        if test.wants_empty:
            return [_EMPTY]
        if test.subject == "psiscontainer":
            listings = keep(scope, listings, disk.is_file if test.is_negated else disk.is_folder)
        elif test.patterns and test.subject == "fullname":
            listings = keep(scope, listings, test.holds_for_path)
        elif test.patterns and test.is_negated:
            listings = leave_out(scope, listings, test.patterns)
        elif test.patterns:
            listings = [file for listing in listings for file in _named(scope, listing, test.patterns)]
    return listings or [_EMPTY]


def _named(scope: Scope, listing: str, patterns: list[str]) -> list[str]:
    if listing.endswith("/*"):
        return [listing[:-1] + pattern for pattern in patterns]
    return keep(scope, [listing], lambda file: windows.has_name_like(file, patterns))
