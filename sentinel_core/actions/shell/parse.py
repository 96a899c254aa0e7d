"""Finds the structure of a command line with tree-sitter."""

import re
import threading
import time
from collections.abc import Sequence

import tree_sitter
import tree_sitter_bash

from sentinel_core.actions import marks
from sentinel_core.actions.shell import heredocs, syntax
from sentinel_core.actions.shell.words import WordReader
from sentinel_core.actions.tracing.trace import TooComplex, Trace

_LANGUAGE = tree_sitter.Language(tree_sitter_bash.language())
_PARSERS = threading.local()
_CHUNK = 4096
_LONGEST = 2**18
_MOST_PIPES = 1500
# Sound text is read about twice over; error recovery can go back to it without end.
_MOST_CHUNK_READS = 10_000
_HEREDOC_ATTEMPTS = 5
# What the grammar trips over, swapped for text of the same length and structure. Offsets then stay those of
# the original string, from which all words are read.
_AWKWARD = re.compile(r"[^\t\n\r -~]|<<<|<>|(?<=\n)\\(?=\w)")
_STAND_INS = {"<<<": "<  ", "<>": "< "}
_SEPARATORS = frozenset((";", "&", "&&", "||", ";;", "|", "|&"))
_BLOCKS = frozenset(("program", "compound_statement", "do_group"))


def parse(source: str, trace: Trace) -> syntax.Node:
    trace.spend(text=len(source))
    if "<<" not in source:
        return _Lowering(source, trace, []).everything()
    mistaken: set[tuple[int, int]] = set()
    for attempts_left in reversed(range(_HEREDOC_ATTEMPTS + 1)):
        text, lifted = heredocs.lift(source, mistaken, trace)
        parsed = _Lowering(text, trace, lifted).everything()
        if not (wrong := [heredoc.origin for heredoc in lifted if not heredoc.confirmed]):
            return parsed
        # One wrong guess can spoil the later ones, so at first only it is withdrawn.
        mistaken.update(wrong[:1] if attempts_left > 2 else wrong)
    raise TooComplex("its here-documents cannot be told from quoted text")


def _tree(source: str, trace: Trace) -> tree_sitter.Node | None:
    """None for text on which the grammar's error recovery could take quadratic time or memory."""
    if len(source) > _LONGEST or source.count("|") > _MOST_PIPES:
        return None
    data = _AWKWARD.sub(lambda match: _STAND_INS.get(match[0], "_"), source).encode()
    if len(data) < _CHUNK:
        if not hasattr(_PARSERS, "parser"):
            _PARSERS.parser = tree_sitter.Parser(_LANGUAGE)
        small: tree_sitter.Node = _PARSERS.parser.parse(data).root_node
        return small
    return _tree_in_chunks(data, trace)


def _tree_in_chunks(data: bytes, trace: Trace) -> tree_sitter.Node | None:
    """The parser is stopped by telling it that the input has ended."""
    reads = 0

    def chunk(offset: int, _: tree_sitter.Point) -> bytes:
        nonlocal reads
        reads += 1
        if reads > _MOST_CHUNK_READS or time.monotonic() > trace.deadline:
            return b""
        return data[offset : offset + _CHUNK]

    tree = tree_sitter.Parser(_LANGUAGE).parse(chunk)
    trace.spend(0)  # Raises if the deadline cut the tree short.
    return tree.root_node if reads <= _MOST_CHUNK_READS else None


class _Lowering:
    def __init__(self, source: str, trace: Trace, lifted: Sequence[heredocs.Heredoc]) -> None:
        self._source = source
        self._root = _tree(source, trace)
        self._trace = trace
        self._lifted = lifted
        self._words = WordReader(source, trace, self._nested, self._enclosed, lifted)

    def everything(self) -> syntax.Node:
        """Without a sound tree every command counts as run. That would misjudge a library of functions."""
        with self._trace:
            if (
                self._root
                and self._root.type == "program"
                and (self._trace.open_scripts or not self._root.has_error)
            ):
                return self._steps(self._root.children)
            if self._trace.open_scripts:
                if not self._root:
                    raise TooComplex("it runs a script that is too long to be read")
                return syntax.Command(words=[marks.UNKNOWN])
            return self._words.commands(0, len(self._source))

    def _nested(self, text: str) -> syntax.Node:
        if heredocs.PLACEHOLDER in text:
            return _Lowering(text, self._trace, self._lifted).everything()
        return parse(text, self._trace)

    def _enclosed(self, offset: int) -> tuple[int, syntax.Node | None] | None:
        node = self._root and self._root.named_descendant_for_byte_range(offset, offset + 2)
        if not node or node.has_error or node.end_byte <= offset + 2:
            return None
        # Inside double quotes a node takes in the blanks before it.
        if node.start_byte != offset and not self._source[node.start_byte : offset].isspace():
            return None
        if node.type in ("expansion", "arithmetic_expansion"):
            return (node.end_byte, None) if node.type == "expansion" else None
        if node.type in ("command_substitution", "process_substitution") and self._source[offset + 1] == "(":
            with self._trace:
                return node.end_byte, self._steps(node.children)
        return None

    def _steps(self, nodes: Sequence[tree_sitter.Node], end: int = 0) -> syntax.Node:
        """`end` takes in trailing redirections, which the grammar hangs on a whole list or pipeline."""
        steps: list[tuple[syntax.Node, str]] = []
        stages: list[syntax.Node] = []
        piped = False

        def close(separator: str) -> None:
            if stages:
                steps.append((stages[0] if len(stages) == 1 else syntax.Pipeline(stages[:]), separator))
                stages.clear()

        pending = [(node, end) for node in reversed(nodes)]
        while pending:
            node, end = pending.pop()
            kind = node.type
            if kind in _SEPARATORS:
                piped = kind in ("|", "|&")
                if not piped:
                    close(kind)
            elif kind in ("list", "pipeline"):
                *first, last = node.children
                pending += [(last, end), *((child, 0) for child in reversed(first))]
            elif kind == "redirected_statement" and (body := node.child_by_field_name("body")):
                pending.append((body, max(end, node.end_byte)))
            elif node.is_named and kind != "comment":
                if not piped:
                    close(";")
                stages.append(self._statement(node, max(end, node.end_byte)))
                piped = False
        close(";")
        return steps[0][0] if len(steps) == 1 and steps[0][1] != "&" else syntax.Steps(steps)

    def _statement(self, node: tree_sitter.Node, end: int) -> syntax.Node:
        if node.type == "command" or (compound := self._compound(node)) is None:
            return self._words.commands(node.start_byte, end)
        if end == node.end_byte:
            return compound
        return syntax.Redirected(compound, self._words.command(node.end_byte, end)[0].redirects)

    def _compound(self, node: tree_sitter.Node) -> syntax.Node | None:
        kind, children = node.type, node.children
        with self._trace:
            if kind == "test_command" or (children and children[0].type == "(("):
                return self._test(node)
            if kind in _BLOCKS:
                return self._steps(children)
            if kind == "subshell":
                return syntax.Subshell(self._steps(children))
            if kind == "negated_command":
                return syntax.Steps([(self._steps(children), ";"), (syntax.Command(words=["!"]), ";")])
            if kind == "if_statement":
                return self._if(node)
            if kind == "case_statement":
                return self._case(node)
            if not (body := node.children_by_field_name("body")):
                return None
            if kind == "function_definition":
                return syntax.Function(self._text(node, "name"), self._steps(body, node.end_byte))
            return self._loop(node, body)

    def _if(self, node: tree_sitter.Node) -> syntax.Node:
        clauses = [node, *(child for child in node.children if child.type.endswith("_clause"))]
        return syntax.If([self._branch(clause) for clause in clauses])

    def _case(self, node: tree_sitter.Node) -> syntax.Node:
        items = [self._case_item(child) for child in node.children if child.type == "case_item"]
        subject = self._field(node, "value")
        return syntax.Case(subject[0] if subject else "", items)

    def _loop(self, node: tree_sitter.Node, body: Sequence[tree_sitter.Node]) -> syntax.Node:
        if node.type == "for_statement":
            values = self._field(node, "value") or [(syntax.Parameter("@", True),)]
            return syntax.For(self._text(node, "variable"), values, self._steps(body))
        if node.type == "while_statement":
            condition = self._steps(node.children_by_field_name("condition"))
            return syntax.While(condition, self._steps(body), node.children[0].type == "until")
        # What is left is `for ((start; test; step))`.
        header = self._words_between(node.start_byte, body[0].start_byte)
        endless = ";;" in self._source[node.start_byte : body[0].start_byte].replace(" ", "")
        return syntax.While(syntax.Command(words=[":" if endless else "let", *header]), self._steps(body))

    def _test(self, node: tree_sitter.Node) -> syntax.Node:
        """Inside `[[ ]]` and `(( ))`, the signs for redirections and lists are operators."""
        if self._source.startswith(("[ ", "[\t"), node.start_byte):
            return self._words.commands(node.start_byte, node.end_byte)
        is_test = self._source.startswith("[[", node.start_byte)
        return syntax.Command(
            words=["[[" if is_test else "let", *self._words_between(node.start_byte + 2, node.end_byte)]
        )

    def _branch(self, clause: tree_sitter.Node) -> tuple[syntax.Node | None, syntax.Node]:
        children = [child for child in clause.children if not child.type.endswith("_clause")]
        then = next((index for index, child in enumerate(children) if child.type == "then"), 0)
        return self._steps(children[:then]) if then else None, self._steps(children[then:])

    def _case_item(self, item: tree_sitter.Node) -> tuple[list[syntax.Word], syntax.Node]:
        children = item.children
        start = next((index for index, child in enumerate(children) if child.type == ")"), 0)
        patterns = [
            self._words.word(node.start_byte, node.end_byte)[0] for node in children[:start] if node.is_named
        ]
        return patterns, self._steps(children[start:])

    def _field(self, node: tree_sitter.Node, name: str) -> list[syntax.Word]:
        nodes = node.children_by_field_name(name)
        return self._words_between(nodes[0].start_byte, nodes[-1].end_byte) if nodes else []

    def _words_between(self, at: int, end: int) -> list[syntax.Word]:
        """With no assignments, redirections or separators: an operator is a word like any other."""
        words: list[syntax.Word] = []
        while at < end:
            word, after = self._words.word(at, end)
            if word or (after == at and not self._source[at].isspace()):
                words.append(word or self._source[at])
            at = max(after, at + 1)
        return words

    def _text(self, node: tree_sitter.Node, name: str) -> str:
        child = node.child_by_field_name(name)
        return self._source[child.start_byte : child.end_byte] if child else ""
