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
    r"""(?:[ \t\r]|\\\n)*+(?:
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
_BACKTICKS = re.compile(r"`((?:[^`\\]++|\\.)*+)`?", re.S)
_ANSI_C = re.compile(r"\$'((?:[^'\\]++|\\.)*+)'?", re.S)
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*|[0-9@*#?$!-]")
_BRACED = re.compile(
    r"([#!](?=[\w@]))?(\w+|[@*#?$!-])?(?:\[([^]]{0,99})\])?(:?[-=?+]|##?|%%?|//?|\^\^?|,,?|[:@])?"
)
_BRACKETS = {"(": re.compile(r"""\\.|'[^'\n]*'|[()]"""), "{": re.compile(r"\\.|[{}]")}
_PATTERN_GROUP = re.compile(r"\(([^()\s]{0,200})\)")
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
        steps: list[tuple[syntax.Node, str]] = []
        stages: list[syntax.Node] = []
        enclosing = []
        in_doubt, separator = 0, ""
        while at < end:
            after_pipe = separator in ("|", "|&")
            command, separator, at = self.command(at, end)
            if command.words or command.assignments or command.redirects:
                in_doubt = max(
                    0,
                    in_doubt
                    + sum(_BLOCK_WORDS.get(word, 0) for word in command.words[:2] if isinstance(word, str)),
                )
                stages.append(syntax.If([(None, command)]) if in_doubt else command)
            elif separator == "\n" and at < end and after_pipe:
                separator = "|"
            if separator == "(":
                if not after_pipe or command.words:  # After a name, as in `f()`, nothing is piped in.
                    steps.append((_piped(stages), ";"))
                    stages = []
                enclosing.append((steps, stages))
                steps, stages = [], []
            elif stages and separator not in ("|", "|&"):
                steps.append((_piped(stages), separator))
                stages = []
            while enclosing and (separator == ")" or at >= end):
                inner = syntax.Subshell(syntax.Steps([*steps, (_piped(stages), ";")]))
                steps, stages = enclosing.pop()
                stages.append(inner)
                separator = ";"
        if stages:
            steps.append((_piped(stages), ";"))
        return steps[0][0] if len(steps) == 1 else syntax.Steps(steps)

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
        return (tuple(parts), after) if (after := self._parts(parts, at, end, _BARE)) > at else ("", at)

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
                escaped = source[at + 1 : min(at + 2, end)]
                if escaped != "\n":
                    kept = quoted and escaped not in ('$`\\"' if ordinary is _IN_QUOTES else "$`\\")
                    parts.append(Literal(f"\\{escaped}" if kept else escaped, True))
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
                close = source.find("'", at + 1, end)
                close = end if close < 0 else close
                parts.append(Literal(source[at + 1 : close], True))
                at = close + 1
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


def _piped(stages: list[syntax.Node]) -> syntax.Node:
    return stages[0] if len(stages) == 1 else syntax.Pipeline(stages) if stages else syntax.Steps([])


def _widen_pattern(parts: list[Part], kind: str, alternatives: str) -> None:
    """An extended glob such as `@(a|b)` or `!(a)`, as the braces or plain glob that covers it."""
    if isinstance(last := parts[-1], Literal):
        listed = f"{{{alternatives.replace('|', ',')}}}" if "|" in alternatives else alternatives
        parts[-1] = Literal(last.text[:-1] + ("*" if kind == "!" else listed), False)
