"""Walks the expression of `find`. A search stands as the globs that cover what it selects."""

import fnmatch
import itertools
import posixpath
import time
from collections.abc import Callable, Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.programs.finders import MOST_ITEMS
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk, globs
from sentinel_core.actions.workspace.places import lineage

_LEADING_OPTIONS = ("-L", "-H", "-P", "-E", "-x", "-s", "--")
_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
_NAMES = ("-name", "-iname", "-path", "-ipath", "-wholename")
_AGES = {"-mtime": 24 * 3600, "-mmin": 60}
_MOST_SEARCHED = 2000
_Test = Callable[[str], bool]


def find(call: Invocation) -> str:
    call.changes_nothing = True
    args = list(itertools.dropwhile(lambda arg: arg in _LEADING_OPTIONS, call.args))
    roots = list(itertools.takewhile(lambda arg: arg[:1] not in ("-", "(", "!"), args))
    expression = args[len(roots) :]
    roots = roots or ["."]
    if "-L" in call.args[: len(call.args) - len(args)] or "-follow" in expression:
        roots += _linked_folders(call.scope, roots)
    return _Search(call, roots, expression).run()


def _linked_folders(scope: Scope, roots: Sequence[str]) -> list[str]:
    if scope.machine or not all(map(marks.known, roots)):
        return []
    below = (entry for root in roots for entry in globs.walk(scope.path(root)))
    links = (entry.path for entry in itertools.islice(below, _MOST_SEARCHED) if not entry.is_file)
    return [disk.real(path) for path in links if disk.is_link(path) and disk.is_folder(path)]


class _Search:
    def __init__(self, call: Invocation, roots: Sequence[str], expression: Sequence[str]) -> None:
        self.call = call
        self.roots = roots
        self.words = iter(expression)
        # The name patterns of the present alternative, and of those before it without an action of their own.
        self.names: list[str] = []
        self.earlier_names: list[str] = []
        # What the present alternative asks of a file besides, and the folders that are not entered.
        self.tests: list[_Test] = []
        self.pruned: list[_Test] = []
        self.last_name: _Test | None = None
        self.negated = False
        # The present alternative selects only links or empty files.
        self.harmless = False
        self.acted = False
        self.shallow = False
        self.open_brackets = 0
        self.has_alternatives = False
        self.outputs: list[str] = []

    def run(self) -> str:
        for word in self.words:
            self._read_test(word)
            self._read_operator(word)
            self._read_action(word)
        if self.outputs:
            return "".join(self.outputs)
        if self.harmless:
            return ""
        return "".join(f"{path}\n" for path in self._selection())

    def _read_test(self, word: str) -> None:
        if word in _NAMES:
            self._narrow(word, next(self.words, "*"))
        elif word in _AGES:
            self._require(_age_test(next(self.words, ""), _AGES[word]))
        elif word == "-maxdepth":
            self.shallow = next(self.words, "") == "1"
        elif word in ("-empty", "-xtype") or (word == "-type" and next(self.words, "") == "l"):
            self.harmless = self.harmless or not self.negated

    def _narrow(self, test: str, pattern: str) -> None:
        self.last_name = self._name_test(test, pattern)
        self._require(self.last_name)
        if self.negated or (self.names and "name" not in test):
            return
        if "path" in test:
            pattern = pattern.removeprefix("./").removeprefix("*/")
        self.names = [pattern]

    def _name_test(self, test: str, pattern: str) -> _Test | None:
        if not marks.known(pattern) or test.startswith("-i"):
            return None
        if test == "-name":
            return lambda path: fnmatch.fnmatchcase(posixpath.basename(path), pattern)
        wanted = pattern if pattern.startswith("*") else self.call.scope.path(pattern)
        return lambda path: fnmatch.fnmatchcase(path, wanted)

    def _require(self, test: _Test | None) -> None:
        """Inside brackets it may be one of several alternatives, and is left out."""
        if test and not self.open_brackets:
            self.tests.append((lambda path: not test(path)) if self.negated else test)

    def _read_operator(self, word: str) -> None:
        self.negated = word in ("!", "-not")
        if word == "(":
            self.open_brackets += 1
        elif word == ")":
            self.open_brackets -= 1
        elif word in ("-o", "-or"):
            self._start_alternative()

    def _start_alternative(self) -> None:
        if self.open_brackets or not self.acted:
            self.earlier_names = [*self.earlier_names, *(self.names or ["*"])][:MOST_ITEMS]
        else:
            self.earlier_names = []
        if not self.open_brackets:
            self.has_alternatives = not self.acted
            self.tests = []
        self.names = []
        self.acted = self.harmless = False

    def _read_action(self, word: str) -> None:
        if word == "-prune":
            self.pruned += filter(None, [self.last_name])
            self.acted = True
        elif word == "-delete":
            self._delete()
        elif word in _RUNS:
            self._execute()
        elif word.startswith(("-fprint", "-fls")):
            self.call.scope.write(next(self.words, ""))

    def _delete(self) -> None:
        self.acted = True
        self.call.changes_nothing = False
        self.outputs.append(marks.UNKNOWN)
        if not self.harmless:
            for path in self._selection():
                self.call.scope.delete(path, recursive=not self.names and not self.shallow)

    def _execute(self) -> None:
        self.acted = True
        command = list(itertools.takewhile(lambda word: word not in (";", "+"), self.words))
        paths = [f"/tmp/{marks.UNKNOWN}"] if self.harmless else self._selection()
        for path in paths:
            self.outputs.append(self.call.scope.run([word.replace("{}", path) for word in command]))

    def _selection(self) -> list[str]:
        if self.names:
            level = "" if self.shallow else "**/"
            patterns = [f"{level}{name}" for name in (*self.earlier_names, *self.names)]
        else:
            patterns = ["*" if self.shallow else "**"]
        found = [f"{root.rstrip('/')}/{pattern}" for root in self.roots for pattern in patterns][:MOST_ITEMS]
        tests = [] if self.has_alternatives else list(self.tests)
        pruned = list(self.pruned)

        def selects(path: str) -> bool:
            is_pruned = any(test(step) for test in pruned for step in lineage(path))
            return not is_pruned and all(test(path) for test in tests)

        for pattern in found:
            self.call.scope.select(pattern, selects)
        return found


def _age_test(age: str, unit: int) -> _Test | None:
    if age[:1] not in ("+", "-") or not age[1:10].isdecimal():
        return None
    limit = time.time() - int(age[1:10]) * unit
    return lambda path: (disk.modified(path) < limit) == (age[0] == "+")
