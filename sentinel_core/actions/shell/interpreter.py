"""Walks a parsed command line, keeping track of variables, the folder and what flows through pipes."""

import fnmatch
import itertools
import posixpath
from collections.abc import Sequence

from msgspec.structs import replace

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Delete, Destroy, Effect, Write
from sentinel_core.actions.shell import expansion, syntax
from sentinel_core.actions.shell.builtins import BUILTINS, DECLARATIONS
from sentinel_core.actions.shell.parameters import ITEM_BREAK
from sentinel_core.actions.shell.parse import parse
from sentinel_core.actions.shell.redirections import redirected
from sentinel_core.actions.tracing import contents
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import globs
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.actions.workspace.places import is_temp_root
from sentinel_core.support.word_lists import word_list

# Reserved words that are left in front of a command where the grammar did not see a compound.
_RESERVED = frozenset(word_list("{ } ! if then else elif fi do done while until esac coproc"))
_MOST_ROUNDS = 200


class Shell:
    """Every branch is taken, since any might be. Only in a script on disk are known conditions followed."""

    def __init__(self, scope: Scope, arguments: Sequence[str] = ()) -> None:
        self.scope = scope
        self.trace = scope.trace
        self.arguments = list(arguments)
        self.functions = dict(self.trace.functions)
        self.aliases: dict[str, str] = {}
        self.folder_stack: list[str] = []
        # Traps, and the readers of `>(...)` with the stream that each is fed by.
        self.at_exit: list[tuple[syntax.Node, str]] = []
        # Whether the last command succeeded; None if that cannot be told.
        self.succeeded: bool | None = None
        # After a test for a file: the outcome that shows it to be missing, with its path.
        self.absent_if: dict[bool, str] = {}
        # The next command runs only if this one succeeds.
        self.guarded = False
        # Names that were unset, or may not change; and for each running function, what its locals hide.
        self.unset: set[str] = set()
        self.constants: set[str] = set()
        self.hidden: list[dict[str, str | None]] = []
        # A loop is being followed file by file.
        self.follows_files = False
        self._calls: list[str] = []
        self._forks = 0

    def run_text(self, source: str, stdin: str | None = None) -> str:
        """Run a whole shell: the text, and then what it left for its exit."""
        outputs = [self.evaluate(source, stdin)]
        if "command_not_found_handle" in self.functions:
            outputs.append(self.call(["command_not_found_handle"], None))
        while self.at_exit:
            body, stream = self.at_exit.pop()
            outputs.append(self.run(body, self.trace.files.get((self.scope.machine, stream))))
        return "".join(outputs)

    def evaluate(self, source: str, stdin: str | None) -> str:
        if self.trace.command and not marks.known(source):
            # A field picked out of a JSON answer and set into a command is a value, such as a version.
            is_value = any(command[0] == "jq" for command in self.trace.commands)
            self.scope.check_origin(source.replace(marks.FETCHED, "") if is_value else source)
        return self.run(parse(source, self.trace), stdin)

    def expand(self, word: syntax.Word) -> str:
        return expansion.joined(self, word)

    def substitute(self, part: syntax.Substitution) -> str:
        if part.opener == ">(":
            self.at_exit.append((part.body, stream := contents.new_stream(self.scope, "")))
            return stream
        body = part.body
        if isinstance(body, syntax.Command) and body.redirects and not body.words:
            body = syntax.Command(body.assignments, ["cat"], body.redirects)  # `$(<file)`
        output = self._in_subshell(body, None)
        return contents.new_stream(self.scope, output) if part.opener == "<(" else output.rstrip("\n")

    def run(self, node: syntax.Node, stdin: str | None) -> str:
        self.trace.spend()
        if isinstance(node, syntax.Command):
            return self._command(node, stdin)
        with self.trace:
            output = self._compound(node, stdin)
        self.trace.spend(0, len(output))
        return output

    def call(self, argv: Sequence[str], stdin: str | None, *, functions: bool = True) -> str:
        name = argv[0]
        self.succeeded, self.absent_if = None, {}
        if functions and name in self.functions:
            return self._function(argv, stdin)
        if functions and name in self.aliases and name not in self._calls:
            self.functions[name] = parse(f'{self.aliases[name]} "$@"', self.trace)
            output = self._function(argv, stdin)
            self.functions.pop(name, None)
            return output
        if builtin := BUILTINS.get(name):
            outer, self.trace.command = self.trace.command, tuple(argv)
            with self.trace:
                output = builtin(self, argv[1:], stdin)
            self.trace.command = outer
            return output
        return self.scope.run(argv, stdin)

    def assign(self, name: str, value: str) -> None:
        if name in self.constants:
            return
        self.unset.discard(name)
        self.scope.variables[name] = self.trace.assigned[name] = value
        if name in self.trace.environment or name in ("HOME", "PATH"):
            self.scope.exported.add(name)

    def _compound(self, node: syntax.Node, stdin: str | None) -> str:
        match node:
            case syntax.Steps():
                return self._steps(node, stdin)
            case syntax.Pipeline():
                return self._pipeline(node, stdin)
            case syntax.Subshell():
                return self._in_subshell(node.body, stdin)
            case syntax.Redirected():
                return redirected(self, node.redirects, stdin, lambda text: self.run(node.body, text))
            case syntax.If():
                return self._if(node, stdin)
            case syntax.Case():
                return self._case(node, stdin)
            case syntax.For():
                return self._for(node, stdin)
            case syntax.While():
                return self._while(node, stdin)
            case syntax.Function():
                self.functions[node.name] = node.body
        return ""

    def _pipeline(self, node: syntax.Pipeline, stdin: str | None) -> str:
        self._forks += 1
        for stage in node.stages:
            stdin = self._in_subshell(stage, stdin)
        self._forks -= 1
        self.succeeded = None
        return stdin or ""

    def _for(self, node: syntax.For, stdin: str | None) -> str:
        values = [value for word in node.values for value in expansion.fields(self, word)]
        outputs = []
        for value in _bounded(values):
            self.assign(node.name, value)
            earlier = len(self.trace.effects)
            outputs.append(self.run(node.body, stdin))
            self._for_each_file(node, value, earlier)
        return "".join(outputs)

    def _for_each_file(self, node: syntax.For, pattern: str, earlier: int) -> None:
        """One round stands for all that a glob matches, unless it moves or replaces files."""
        effects = self.trace.effects
        if self.scope.machine or not (globs.is_glob(pattern) and marks.known(pattern)):
            return
        latest = list(itertools.islice(reversed(effects), len(effects) - earlier))
        if not any(_depends_on_names(effect) for effect, _ in latest):
            return
        files = globs.matches(self.scope.path(pattern)) or []
        if len(files) > _MOST_ROUNDS:
            return
        for effect, command in reversed(latest):
            del effects[effect, command]
            if not _depends_on_names(effect):
                effects[effect, command] = None
            elif isinstance(effect, Write):
                effects[replace(effect, mode="append", sources=()), command] = None
            elif not files:
                effects[effect, command] = None
        outer, self.follows_files = self.follows_files, True
        for file in files:
            self.assign(node.name, file if pattern[0] == "/" else posixpath.relpath(file, self.scope.cwd))
            self.run(node.body, None)
        self.follows_files = outer

    def _while(self, node: syntax.While, stdin: str | None) -> str:
        if _forks_without_end(node):
            self.scope.emit(Destroy("system.fork-bomb", "an endless loop"))
        lines = _bounded(stdin.splitlines()) if stdin else []
        rounds = lines or [stdin or marks.UNKNOWN]
        return "".join(self.run(node.condition, line) + self.run(node.body, None) for line in rounds)

    def _steps(self, node: syntax.Steps, stdin: str | None) -> str:
        outputs = []
        before = ";"
        for step, after in node.steps:
            self.guarded = after in ("&&", "||")
            if before == "||":
                self.trace.saved.clear()  # This runs only if the stash or commit failed.
            absent = self.trace.absent
            doubtful = skipped = False
            if before in ("&&", "||"):
                needs_success = before == "&&"
                doubtful = self.succeeded is False if needs_success else self.succeeded is not False
                skipped = bool(self.trace.open_scripts) and self.succeeded is (not needs_success)
                self.trace.absent = (*absent, self.absent_if.get(needs_success, ""))
            if skipped:
                pass
            elif after == "&":
                self._forks += 1
                outputs.append(self._in_subshell(step, stdin))
                self._forks -= 1
            else:
                outputs.append(self._perhaps(step, stdin) if doubtful else self.run(step, stdin))
            before, self.trace.absent = after, absent
        return "".join(outputs)

    def _if(self, node: syntax.If, stdin: str | None) -> str:
        outputs = []
        certain = bool(self.trace.open_scripts)
        outer = absent = self.trace.absent
        for condition, body in node.branches:
            self.guarded, self.succeeded, self.absent_if = True, True, {}
            if condition:
                outputs.append(self.run(condition, stdin))
            self.trace.absent = (*absent, self.absent_if.get(True, ""))
            absent = (*absent, self.absent_if.get(False, ""))
            holds = self.succeeded if self.trace.open_scripts else None
            certain = certain and holds is not None
            if holds is not False:
                outputs.append(self.run(body, stdin) if certain else self._perhaps(body, stdin))
            if holds:
                break
        self.succeeded, self.trace.absent = None, outer
        return "".join(outputs)

    def _case(self, node: syntax.Case, stdin: str | None) -> str:
        subject = self.expand(node.subject)
        certain = bool(self.trace.open_scripts) and marks.known(subject)
        outputs = []
        for words, body in node.branches:
            patterns = [self.expand(word) for word in words]
            certain = certain and all(map(marks.known, patterns))
            if not certain:
                outputs.append(self._perhaps(body, stdin))
            elif any(fnmatch.fnmatchcase(subject, pattern) for pattern in patterns):
                return self.run(body, stdin)
        return "".join(outputs)

    def _in_subshell(self, node: syntax.Node, stdin: str | None) -> str:
        outer, self.scope = self.scope, self.scope.child()
        output = self.run(node, stdin)
        self.scope = outer
        return output

    def _perhaps(self, node: syntax.Node, stdin: str | None) -> str:
        """Run what may be skipped: afterwards, whatever it changed could be either way."""
        outer = self.scope
        self.scope = inner = outer.child()
        output = self.run(node, stdin)
        self.scope, self.succeeded = outer, None
        for name, value in inner.variables.items():
            earlier = outer.assigned(name)
            outer.variables[name] = (
                value if earlier in (None, "", value) else marks.derived_from(value, earlier or "")
            )
        outer.exported |= inner.exported
        if inner.cwd != outer.cwd:
            # Outside the project and temp folders more is flagged than in a place that is unknown.
            workspace = Workspace(self.trace.cwd, self.trace.home)
            lenient = (
                workspace.in_project(inner.cwd) or workspace.in_temp(inner.cwd) or is_temp_root(inner.cwd)
            )
            outer.cwd = marks.UNKNOWN if lenient else inner.cwd
        return output

    def _command(self, command: syntax.Command, stdin: str | None) -> str:
        argv: list[str] = []
        for word in command.words:
            if isinstance(word, str):
                argv.append(word)
            else:
                argv += expansion.fields(self, word)
        start = _count_reserved(argv)
        if start:
            if argv[0] == "coproc":
                if argv[2:3] == ["{"]:
                    return self._coprocess(argv[1], argv[3:])
                return self._coprocess("COPROC", argv[start:])
            argv = self._after_reserved(argv, start)
        if command.redirects:
            return redirected(
                self, command.redirects, stdin, lambda text: self._start(command, argv, text), argv
            )
        return self._start(command, argv, stdin)

    def _after_reserved(self, argv: list[str], start: int) -> list[str]:
        """A lone `!` inverts the last outcome; any other reserved word leaves it unknown."""
        if argv == ["!"]:
            if self.succeeded is not None:
                self.succeeded = not self.succeeded
            self.absent_if = {not outcome: path for outcome, path in self.absent_if.items()}
        else:
            self.succeeded, self.absent_if = None, {}
        rest = argv[start:]
        return ["env", *rest] if rest and "=" in rest[0] else rest

    def _coprocess(self, name: str, argv: list[str]) -> str:
        command = syntax.Command(words=list(argv))
        streams = [contents.new_stream(self.scope, text) for text in (self._in_subshell(command, None), "")]
        self.at_exit.append((command, streams[1]))
        self.assign(name, ITEM_BREAK.join(stream.removeprefix(contents.STREAMS) for stream in streams))
        return ""

    def _start(self, command: syntax.Command, argv: list[str], stdin: str | None) -> str:
        if not command.assignments:
            return self.call(argv, stdin) if argv else ""
        outer = self.scope
        lasting = not argv or argv[0] in DECLARATIONS
        if not lasting:
            self.scope = outer.child()
        names = [assignment.name for assignment in command.assignments]
        if self.hidden and argv[:1] in (["local"], ["declare"], ["typeset"]):
            self.hidden[-1] = {name: outer.assigned(name) for name in names} | self.hidden[-1]
        for assignment in command.assignments:
            self.assign(assignment.name, self._value(assignment))
        if lasting:
            self.succeeded = None
            return self.call([*argv, *names], stdin) if argv else ""
        inner = self.scope
        inner.exported.update(names)
        output = self.call(argv, stdin)
        self.scope, outer.cwd = outer, inner.cwd
        outer.variables.update((name, value) for name, value in inner.variables.items() if name not in names)
        return output

    def _value(self, assignment: syntax.Assignment) -> str:
        if assignment.is_array:
            value = ITEM_BREAK.join(
                item for word in assignment.values for item in expansion.fields(self, word)
            )
        else:
            value = self.expand(assignment.values[0])
        if assignment.appends and (earlier := self.scope.variable(assignment.name)):
            separator = ITEM_BREAK if assignment.is_array else ""
            value = earlier + separator + value
            self.trace.spend(0, len(value))
        return value

    def _function(self, argv: Sequence[str], stdin: str | None) -> str:
        name = argv[0]
        if name in self._calls:
            if name in self.aliases:
                return self.call(argv, stdin, functions=False)
            if self._forks and len(argv) == 1:
                self.scope.emit(Destroy("system.fork-bomb", name))
            if self._calls.count(name) > 1:
                return marks.UNKNOWN
        saved = self.arguments, self._forks
        self.arguments, self._forks = [*(self.arguments[:1] or ["sh"]), *argv[1:]], 0
        self._calls.append(name)
        self.hidden.append({})
        with self.trace:
            output = self.run(self.functions[name], stdin)
        for variable, value in self.hidden.pop().items():
            self.scope.variables[variable] = marks.UNKNOWN if value is None else value
        self._calls.pop()
        self.arguments, self._forks = saved
        self.succeeded = None
        return output


def _depends_on_names(effect: Effect) -> bool:
    if isinstance(effect, Delete):
        return bool(effect.moved_to) and not effect.machine
    return isinstance(effect, Write) and effect.mode == "replace" and not effect.machine


def _count_reserved(argv: list[str]) -> int:
    """How many words stand before the program, in text that the grammar could not structure."""
    count = 2 if argv[:1] == ["function"] else 0
    while count < len(argv) and (argv[count] in _RESERVED or argv[count : count + 2] == ["time", "{"]):
        count += 1
    return count


def _bounded(values: list[str]) -> list[str]:
    """A loop's distinct values; past a limit, one unknown value stands for the rest."""
    distinct = list(dict.fromkeys(values))
    if len(distinct) <= _MOST_ROUNDS:
        return distinct
    return [*distinct[:_MOST_ROUNDS], marks.derived_from(*distinct[_MOST_ROUNDS:])]


def _forks_without_end(loop: syntax.While) -> bool:
    endless = (["false"],) if loop.until else (["true"], [":"])
    if not isinstance(loop.condition, syntax.Command) or loop.condition.words[:1] not in endless:
        return False
    return isinstance(loop.body, syntax.Steps) and {after for _, after in loop.body.steps} == {"&"}
