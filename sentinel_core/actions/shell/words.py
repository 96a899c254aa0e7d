"""Splits the text of simple commands into words and redirections, by the shell's quoting rules.

The grammar is trusted for structure only: it breaks words at line continuations, backticks and `$`, which
would hide commands.
"""

import re
from collections.abc import Callable, Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.shell import syntax
from sentinel_core.actions.shell.heredocs import PLACEHOLDER, Heredoc
from sentinel_core.actions.shell.quoting import unescape
from sentinel_core.actions.shell.syntax import Literal, Part, Word
from sentinel_core.actions.tracing.trace import Trace

# Given the offset of `$(`, `<(`, `>(` or `${`: its end, and the parsed commands if it holds any.
Enclosed = Callable[[int], tuple[int, syntax.Node | None] | None]

_TOKEN = re.compile(
    r"""(?:[ \t\r]|\\\n|(?!))*+(?:
      (?P<redirect>(?P<descriptor>\d{1,9}|\{\w{1,99}\})?(?P<operator><<<|<<-?|&>>?|>>|>\||[<>]&|<>|[<>](?!\()))
    | (?P<separator>&&|\|\||\|&|[;&|\n()])
    | (?P<comment>\#[^\n]*)
    | (?P<assignment>[A-Za-z_]\w*+)(?:\[[^]\s]{0,99}\])?(?P<appends>\+?)=
    | (?P<plain>(?:[^\s;&|<>()'"`$\\{~]++|\{))(?=[ \t\n;&|)]|$)
    | )""",
    re.X,
)
_BARE = re.compile(r"""[^ \t\r\n;&|<>()'"`$\\]+""")
_IN_QUOTES = re.compile(r'[^"`$\\]+')
_IN_OPERAND = re.compile(r"""[^'"`$\\]+""")
_IN_HEREDOC = re.compile(r"[^`$\\]+")
_BACKTICKS = re.compile(r"`((?:[^`\\]++|\\.|(?!))*+)`?", re.S)
_ANSI_C = re.compile(r"\$'((?:[^'\\]++|\\.|(?!))*+)'?", re.S)
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*|[0-9@*#?$!-]")
_BRACED = re.compile(
    r"([#!](?=[\w@]))?(\w+|[@*#?$!-])?(?:\[([^]]{0,99})\])?(:?[-=?+]|##?|%%?|//?|\^\^?|,,?|[:@])?"
)
_BRACKETS = {"(": re.compile(r"""\\.|'[^'\n]*'|[()]"""), "{": re.compile(r"\\.|[{}]")}
_PATTERN_GROUP = re.compile(r"\(([^()\s]{0,200})\)")
_PIPES = ("|", "|&")
_DECLARATIONS = ("export", "declare", "local", "readonly", "typeset")
_BLOCK_WORDS: dict[str, int] = {
    **dict.fromkeys(("if", "case", "while", "until", "for", "{"), 1),
    **dict.fromkeys(("fi", "esac", "done", "}"), -1),
}
# Reading a word, quote or expansion counts as much as this many characters of plain text.
_SPECIAL_COST = 512
_LARGE_HEREDOC = 65_536


class WordReader:
    def __init__(
        self,
        source: str,
        trace: Trace,
        parse: Callable[[str], syntax.Node],
        enclosed: Enclosed = lambda _: None,
        heredocs: Sequence[Heredoc] = (),
    ) -> None:
        self._source = source
        self._trace = trace
        self._parse = parse
        self._enclosed = enclosed
        self._heredocs = heredocs

    def commands(self, at: int, end: int) -> syntax.Node:
        """Usually one command. Text that the grammar could not structure is read as a flat list of them."""
        found = _FlatCommands()
        separator = ""
        while at < end:
            after_pipe = separator in _PIPES
            command, separator, at = self.command(at, end)
            if command.words or command.assignments or command.redirects:
                found.add(command)
            elif separator == "\n" and at < end and after_pipe:
                separator = "|"
            if separator == "(":
                # After a name, as in `f()`, nothing is piped in.
                found.open_subshell(piped_into=after_pipe and not command.words)
            elif separator not in _PIPES:
                found.end_pipeline(separator)
            if separator == ")":
                found.close_subshell()
        return found.everything()

    def command(self, at: int, end: int) -> tuple[syntax.Command, str, int]:
        """The command at this offset, the separator that ends it, and the offset after that."""
        command = syntax.Command()
        self._trace.spend()
        while at < end and (token := _TOKEN.match(self._source, at, end)):
            at = token.end()
            self._trace.spend(0, _SPECIAL_COST)
            if token["plain"]:
                command.words.append(token["plain"])
            elif token["separator"]:
                return command, token["separator"], at
            elif token["redirect"]:
                at = self._redirect(command, token, end)
            elif token["assignment"] and (not command.words or command.words[0] in _DECLARATIONS):
                at = self._assignment(command, token, end)
            elif not token["comment"] and (at < end or token["assignment"]):
                word, at = self.word(token.start("assignment") if token["assignment"] else at, end)
                command.words.append(word)
        return command, ";", end

    def word(self, at: int, end: int) -> tuple[Word, int]:
        parts: list[Part] = []
        after = self._parts(parts, at, end, _BARE)
        return (tuple(parts), after) if after > at else ("", at)

    def _assignment(self, command: syntax.Command, token: re.Match[str], end: int) -> int:
        at = token.end()
        is_array = self._source.startswith("(", at, end)
        values: list[Word] = []
        if is_array:
            at, separator = at + 1, "\n"
            while separator == "\n" and at < end:
                items, separator, at = self.command(at, end)
                values += items.words
        else:
            value, at = self.word(at, end)
            values.append(value)
        assignment = syntax.Assignment(token["assignment"], tuple(values), is_array, bool(token["appends"]))
        command.assignments.append(assignment)
        return at

    def _redirect(self, command: syntax.Command, token: re.Match[str], end: int) -> int:
        at, operator = token.end(), token["operator"]
        while self._source.startswith((" ", "\t", "\\\n"), at, end):
            at += 2 if self._source[at] == "\\" else 1
        target, after = self.word(at, end)
        index = self._source[at + 1 : after]
        if (
            self._source.startswith(PLACEHOLDER, at)
            and index.isdecimal()
            and int(index) < len(self._heredocs)
        ):
            operator, target = "<<<", self._heredoc(self._heredocs[int(index)])
        elif operator in ("<<", "<<-"):  # Never closed: its lines are read as commands.
            operator, target = "<<<", marks.UNKNOWN
        command.redirects.append(syntax.Redirect(token["descriptor"] or "", operator, target))
        return after

    def _heredoc(self, heredoc: Heredoc) -> Word:
        heredoc.confirmed = True
        body = heredoc.body
        if not heredoc.expands or (len(body) > _LARGE_HEREDOC and "$(" not in body and "`" not in body):
            return body
        parts: list[Part] = []
        WordReader(body, self._trace, self._parse)._parts(parts, 0, len(body), _IN_HEREDOC)
        return tuple(parts)

    def _parts(self, parts: list[Part], at: int, end: int, ordinary: re.Pattern[str]) -> int:
        source, quoted = self._source, ordinary in (_IN_QUOTES, _IN_HEREDOC)
        while at < end:
            if run := ordinary.match(source, at, end):
                parts.append(Literal(run[0], quoted))
                at = run.end()
                continue
            self._trace.spend(0, _SPECIAL_COST)
            character = source[at]
            if character == "\\":
                _add_escaped(parts, source[at + 1 : min(at + 2, end)], ordinary)
                at += 2
            elif character == "$":
                at = self._dollar(parts, at, end, quoted)
            elif character == "`" and (ticks := _BACKTICKS.match(source, at, end)):
                inner = re.sub(r"\\([`$\\])", r"\1", ticks[1])
                parts.append(syntax.Substitution(self._parse(inner), "$(", quoted))
                at = ticks.end()
            elif quoted:
                break
            elif character == "'":
                at = self._single_quoted(parts, at, end)
            elif character == '"':
                parts.append(Literal("", True))
                at = self._parts(parts, at + 1, end, _IN_QUOTES) + 1
            elif source.startswith(("<(", ">("), at, end):
                at = self._substitution(parts, at, end, quoted=True)
            elif parts and source[at - 1] in "@?*+!" and (group := _PATTERN_GROUP.match(source, at, end)):
                _widen_pattern(parts, source[at - 1], group[1])
                at = group.end()
            else:
                break
        return min(at, end)

    def _single_quoted(self, parts: list[Part], at: int, end: int) -> int:
        close = self._source.find("'", at + 1, end)
        if close < 0:
            close = end
        parts.append(Literal(self._source[at + 1 : close], True))
        return close + 1

    def _dollar(self, parts: list[Part], at: int, end: int, quoted: bool) -> int:
        source = self._source
        if name := _NAME.match(source, at + 1, end):
            parts.append(syntax.Parameter(name[0], quoted))
            return name.end()
        if source.startswith("$(", at, end):
            return self._substitution(parts, at, end, quoted)
        if source.startswith("${", at, end):
            close = (self._enclosed(at) or (self._closing(at + 1, end), None))[0]
            head = _BRACED.match(source, at + 2, max(close - 1, at + 2))
            assert head  # Every part of the pattern is optional.
            prefix, variable, index, operator = head.groups("")
            operand = self._inner(head.end(), close - 1)
            parts.append(syntax.Parameter(variable, quoted, prefix, index, operator, operand))
            return close
        if not quoted and (text := _ANSI_C.match(source, at, end)):
            parts.append(Literal(unescape(text[1]), True))
            return text.end()
        if quoted or not source.startswith('$"', at, end):
            parts.append(Literal("$", True))
        return at + 1

    def _substitution(self, parts: list[Part], at: int, end: int, quoted: bool) -> int:
        source = self._source
        close, body = self._enclosed(at) or (self._closing(at + 1, end), None)
        if body is None and source.startswith("$((", at) and self._closing(at + 2, end) == close - 1:
            parts.append(syntax.Arithmetic(self._inner(at + 3, close - 2)))
        else:
            body = body or self._parse(source[at + 2 : close].removesuffix(")"))
            parts.append(syntax.Substitution(body, source[at : at + 2], quoted))
        return close

    def _inner(self, at: int, end: int) -> Word:
        parts: list[Part] = []
        with self._trace:
            self._parts(parts, at, end, _IN_OPERAND)
        return tuple(parts)

    def _closing(self, at: int, end: int) -> int:
        """The offset after the bracket that closes the one here, where the grammar cannot say."""
        opener, depth = self._source[at], 0
        for bracket in _BRACKETS[opener].finditer(self._source, at, end):
            if len(bracket[0]) == 1:
                depth += 1 if bracket[0] == opener else -1
                if not depth:
                    return bracket.end()
        return end


class _FlatCommands:
    """Gathers commands into pipelines and subshells, by their separators alone."""

    def __init__(self) -> None:
        self._steps: list[tuple[syntax.Node, str]] = []
        self._stages: list[syntax.Node] = []
        self._enclosing: list[tuple[list[tuple[syntax.Node, str]], list[syntax.Node]]] = []
        self._open_blocks = 0

    def add(self, command: syntax.Command) -> None:
        """Inside an `if`, a loop or braces, a command may be skipped."""
        change = sum(_BLOCK_WORDS.get(word, 0) for word in command.words[:2] if isinstance(word, str))
        self._open_blocks = max(0, self._open_blocks + change)
        self._stages.append(syntax.If([(None, command)]) if self._open_blocks else command)

    def end_pipeline(self, separator: str) -> None:
        if self._stages:
            self._steps.append((_piped(self._stages), separator))
            self._stages = []

    def open_subshell(self, piped_into: bool) -> None:
        if not piped_into:
            self._steps.append((_piped(self._stages), ";"))
            self._stages = []
        self._enclosing.append((self._steps, self._stages))
        self._steps, self._stages = [], []

    def close_subshell(self) -> None:
        if self._enclosing:
            inner = syntax.Subshell(syntax.Steps([*self._steps, (_piped(self._stages), ";")]))
            self._steps, self._stages = self._enclosing.pop()
            self._stages.append(inner)

    def everything(self) -> syntax.Node:
        while self._enclosing:
            self.close_subshell()
        self.end_pipeline(";")
        return self._steps[0][0] if len(self._steps) == 1 else syntax.Steps(self._steps)


def _piped(stages: list[syntax.Node]) -> syntax.Node:
    if not stages:
        return syntax.Steps([])
    return stages[0] if len(stages) == 1 else syntax.Pipeline(stages)


def _add_escaped(parts: list[Part], character: str, ordinary: re.Pattern[str]) -> None:
    """In double quotes and here-documents, the backslash stays unless it escapes something."""
    if character == "\n":
        return
    in_quotes = ordinary is _IN_QUOTES and character not in '$`\\"'
    in_heredoc = ordinary is _IN_HEREDOC and character not in "$`\\"
    parts.append(Literal(f"\\{character}" if in_quotes or in_heredoc else character, True))


def _widen_pattern(parts: list[Part], kind: str, alternatives: str) -> None:
    """An extended glob such as `@(a|b)` or `!(a)`, as the braces or plain glob that covers it."""
    if isinstance(last := parts[-1], Literal):
        listed = f"{{{alternatives.replace('|', ',')}}}" if "|" in alternatives else alternatives
        parts[-1] = Literal(last.text[:-1] + ("*" if kind == "!" else listed), False)
