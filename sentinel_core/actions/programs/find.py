"""Walks the expression of `find`. A search stands as the globs that cover what it selects."""

import itertools
from collections.abc import Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.programs.finders import MOST_ITEMS
from sentinel_core.actions.tracing.invocation import Invocation

_LEADING_OPTIONS = ("-L", "-H", "-P", "-E", "-x", "-s", "--")
_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
_NAMES = ("-name", "-iname", "-path", "-ipath", "-wholename")


def find(call: Invocation) -> str:
    call.changes_nothing = True
    args = list(itertools.dropwhile(lambda arg: arg in _LEADING_OPTIONS, call.args))
    roots = list(itertools.takewhile(lambda arg: arg[:1] not in ("-", "(", "!"), args))
    return _Search(call, roots or ["."], args[len(roots) :]).run()


class _Search:
    def __init__(self, call: Invocation, roots: Sequence[str], expression: Sequence[str]) -> None:
        self.call = call
        self.roots = roots
        self.words = iter(expression)
        # The name patterns of the present alternative, and of those before it without an action of their own.
        self.names: list[str] = []
        self.earlier_names: list[str] = []
        self.negated = False
        # The present alternative selects only links or empty files.
        self.harmless = False
        self.acted = False
        self.shallow = False
        self.open_brackets = 0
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
        elif word == "-maxdepth":
            self.shallow = next(self.words, "") == "1"
        elif word in ("-empty", "-xtype") or (word == "-type" and next(self.words, "") == "l"):
            self.harmless = self.harmless or not self.negated

    def _narrow(self, test: str, pattern: str) -> None:
        if self.negated or (self.names and "name" not in test):
            return
        if "path" in test:
            pattern = pattern.removeprefix("./").removeprefix("*/")
        self.names = [pattern]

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
        self.names = []
        self.acted = self.harmless = False

    def _read_action(self, word: str) -> None:
        if word == "-prune":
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
        return [f"{root.rstrip('/')}/{pattern}" for root in self.roots for pattern in patterns][:MOST_ITEMS]
