"""Follows PowerShell statements. Every value is a list of strings, and every branch is taken."""

import re
from collections.abc import Sequence
from itertools import chain

from sentinel_core.actions import marks
from sentinel_core.actions.languages import windows
from sentinel_core.actions.languages.powershell import cmdlets, dotnet, filters
from sentinel_core.actions.languages.powershell.syntax import Command, Piece, Pipeline, Word, parse
from sentinel_core.actions.languages.run import Run
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.support.paths import WINDOWS
from sentinel_core.support.word_lists import word_list

_EXPANSION = re.compile(r"`(.)|\$\(([^()]{0,400})\)|\$\{([^}]{1,80})\}|\$(\w+(?::\w+)?)", re.DOTALL)
_PROPERTY = re.compile(r"(\$[\w:]+)?((?:\.\w+)*)")
_METHOD = re.compile(r"(?:\.|::)(\w+)$")
_KEYWORDS = frozenset(
    word_list("if elseif else try catch finally while do for switch function param return begin process")
)
_HIDES_CONTENT = (".length", ".count", ".name", ".statuscode", ".keys")
_PROFILES = "Documents/PowerShell" if WINDOWS else ".config/powershell"
_MAX_ITEMS = 200


def read(scope: Scope, source: str, stdin: str | None, argv: Sequence[str]) -> str:
    run = Run(scope, "powershell", stdin, argv)
    run.printed += _Interpreter(run).block(parse(source, scope.trace))
    return run.finish()


class _Interpreter:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.scope = run.scope
        self.variables: dict[str, list[str]] = {"args": list(run.argv), "input": [run.stdin or marks.UNKNOWN]}

    def block(self, pipelines: list[Pipeline]) -> list[str]:
        with self.scope.trace:
            values = [value for pipeline in pipelines for value in self.pipeline(pipeline)]
        self.scope.trace.spend(len(pipelines), sum(map(len, values)))
        return values if len(values) <= _MAX_ITEMS else [*values[:_MAX_ITEMS], marks.derived_from(*values)]

    def pipeline(self, pipeline: Pipeline) -> list[str]:
        commands = [[word for word in command if word] for command in pipeline]
        target = commands[0].pop(0)[0].text if commands[0] and commands[0][0][0].kind == "assign" else ""
        values: list[str] | None = None
        for command in filter(None, commands):
            values = self.redirected(command, values)
        if not target:
            return values or []
        name = target[1:].rstrip("+= \t")
        values = (self.variable(name) if "+" in target else []) + (values or [])[:_MAX_ITEMS]
        if name.lower().startswith("env:"):
            self.scope.variables[name[4:].upper()] = " ".join(values)
            self.scope.exported.add(name[4:].upper())
        else:
            self.variables[name.lower()] = values[:_MAX_ITEMS]
        return []

    def redirected(self, command: Command, given: list[str] | None) -> list[str]:
        words: Command = []
        targets: list[tuple[str, str]] = []
        rest = iter(command)
        for word in rest:
            if word[0].kind != "mark" or ">" not in word[0].text:
                words.append(word)
            elif "&" not in word[0].text:
                targets.append((word[0].text, "".join(self.word(next(rest, [])))))
        values = self.command(words, given) if words else []
        for operator, target in targets:
            text = marks.UNKNOWN if operator[0] == "2" else "\n".join(values)
            self.scope.write(
                windows.path(self.scope, target), text, "append" if ">>" in operator else "replace"
            )
            if operator[0] != "2":
                values = []
        return values

    def command(self, words: Command, given: list[str] | None) -> list[str]:
        first = words[0][0]
        head = first.text.lower() if first.kind in ("bare", "mark") else ""
        if head in ("foreach", "%", "foreach-object"):
            return (
                self.each(words, given)
                if any(word[-1].block for word in words)
                else self.member(words, given)
            )
        if head in ("?", "where", "where-object"):
            self.variables["_"] = given or []
            self.expression(words[1:])
            return filters.narrowed(self.scope, words[1:], given or [], self.variable)
        if head in _KEYWORDS:
            return self.keyword(head, words)
        if head in ("&", "."):
            words = words[1:]
            if len(words) < 2 and (not words or words[0][0].block):
                return self.expression(words)
        elif not head or head[0] in "$[-!,0123456789":
            return self.expression(words)
        return self.invoke(words, given)

    def keyword(self, head: str, words: Command) -> list[str]:
        """Conditions are followed too, but only the blocks in braces give values."""
        from_bodies: list[str] = []
        for piece in chain.from_iterable(words):
            if piece.block:
                values = self.block(piece.block)
                if piece.kind == "{":
                    from_bodies += values
        if head == "return" and len(words) > 1:
            return self.command(words[1:], None) + from_bodies
        return from_bodies

    def invoke(self, words: Command, given: list[str] | None) -> list[str]:
        name, *attached = words[0]
        if attached and attached[0].kind == "(" and name.kind == "bare":
            words = [[name], attached, *words[1:]]
        return cmdlets.run(self.run, "".join(self.word(words[0])), self.arguments(words[1:]), given)

    def each(self, words: Command, given: list[str] | None) -> list[str]:
        pieces = [piece for word in words for piece in word if piece.block]
        name, items = "_", given or [marks.UNKNOWN]
        if pieces and pieces[0].kind == "(":
            first, *rest = pieces[0].block[0]
            header = [word for word in first if word]
            name = header[0][0].text[1:].lower() if header else name
            items = self.pipeline([header[2:], *rest]) or [marks.UNKNOWN]
        values = []
        for item in items:
            self.variables[name] = [item]
            values += [value for piece in pieces if piece.kind == "{" for value in self.block(piece.block)]
        return values

    def member(self, words: Command, given: list[str] | None) -> list[str]:
        """As in `ForEach-Object Kill`, or `ForEach-Object FullName`."""
        name = words[-1][-1].text
        if name.lower() not in ("kill", "delete"):
            return _property(given or [], f".{name}")
        return [value for item in given or () for value in dotnet.call(self.run, "", name, item, [])]

    def arguments(self, words: Command) -> list[list[str]]:
        arguments: list[list[str]] = []
        continues = False
        for word in chain.from_iterable(map(_arguments_in, words)):
            is_comma = word[0].kind == "mark" and word[0].text == ","
            if continues and arguments and not is_comma:
                arguments[-1] += self.word(word)
            elif not is_comma:
                arguments.append(self.word(word))
            continues = is_comma
        return arguments

    def expression(self, words: Command) -> list[str]:
        values: list[str] = []
        operator = ""
        for word in words:
            text = word[0].text if word[0].kind in ("bare", "mark") else ""
            if text in ("+", ",") or (text.startswith("-") and text[1:].isalpha()):
                operator = text.lower()
                continue
            value = self.word(word)
            if operator == "+" and values:
                values[-1] += "".join(value)
                self.scope.trace.spend(0, len(values[-1]))
            elif operator == "-join":
                values = ["".join(value)[:8].join(values)]
            elif operator in ("", ","):
                values += value
            else:
                values = [
                    marks.derived_from(*values) if operator in ("-replace", "-split", "-f") else marks.UNKNOWN
                ]
        return values

    def word(self, word: Word) -> list[str]:
        values: list[str] = []
        at = 0
        while at < len(word):
            piece = word[at]
            at += 1
            called = _METHOD.search(piece.text[-80:]) if piece.kind == "bare" else None
            if called and at < len(word) and word[at].kind == "(":
                owner = piece.text[: -len(called[0])]
                subject = values if not owner or owner[0] == "." else self.bare(owner)
                if owner.lower().endswith("sockets"):  # `New-Object Net.Sockets.TcpClient(host, port)`
                    self.run.peer = " ".join(self.block(word[at].block))
                values = dotnet.call(self.run, owner, called[1], "".join(subject), self.block(word[at].block))
                at += 1
            elif values and piece.kind == "bare" and piece.text.startswith(".") and word[at - 2].block:
                values = _property(values, piece.text)
            else:
                value = self.piece(piece)
                values = [*values[:-1], values[-1].removesuffix("+") + "".join(value)] if values else value
        self.scope.trace.spend(1, sum(map(len, values)))
        return values

    def piece(self, piece: Piece) -> list[str]:
        if piece.block:
            return self.block(piece.block)
        if piece.kind == "bare":
            return self.bare(piece.text)
        return [self.expanded(piece.text) if piece.kind == "quoted" else piece.text]

    def bare(self, text: str) -> list[str]:
        found = _PROPERTY.fullmatch(text)
        if found and found[1]:
            return _property(self.variable(found[1][1:]), found[2])
        return [self.expanded(text)]

    def expanded(self, text: str) -> str:
        def value(found: re.Match[str]) -> str:
            if found[1]:
                return {"n": "\n", "t": "\t"}.get(found[1], found[1])
            if found[2] is not None:
                return " ".join(self.block(parse(found[2], self.scope.trace)))
            filled = " ".join(self.variable(found[3] or found[4]))
            self.scope.trace.spend(0, len(filled))
            return filled

        return _EXPANSION.sub(value, text)

    def variable(self, name: str) -> list[str]:
        name = name.lower()
        if name.startswith("env:"):
            return [windows.variable(self.scope, name[4:])]
        fixed = {
            "home": self.scope.home,
            "pwd": self.scope.cwd,
            "profile": f"{self.scope.home}/{_PROFILES}/Microsoft.PowerShell_profile.ps1",
            "null": "nul",
            "true": "true",
            "false": "false",
        }
        return (
            [fixed[name]]
            if name in fixed
            else self.variables.get(name.replace("psitem", "_"), [marks.UNKNOWN])
        )


def _arguments_in(word: Word) -> list[Word]:
    """An argument that starts with a quote ends with it. A backslash does not escape one."""
    first, *rest = word
    if first.kind in ("quoted", "literal") and rest and not rest[0].text.startswith((".", "[")):
        return [[first], rest]
    return [word]


def _property(values: list[str], name: str) -> list[str]:
    return [marks.UNKNOWN] if name.lower().endswith(_HIDES_CONTENT) else list(values)
