"""Finds the statements that lose data, in SQL and the languages modelled on it (CQL, Cypher, InfluxQL).

The dialects differ too much for one grammar, and only a statement's head and its WHERE clause matter.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Destroy, Harm, Weaken
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.support.word_lists import word_list

# MySQL runs what is inside `/*! ... */`, so that opener is skipped and its content read.
_TOKEN = r"""(?P<skip>/\*!\d*|\*/|--[^\n]*|/\*.*?(?:\*/|\Z)|^\#[^\n]*)
    |(?P<end>;|^[ \t]{0,16}(?:go[ \t]*$|/[ \t]*$|[\\.][a-z!][^\n]*)|\\g\b)
    |(?P<body>\$\w{0,32}\$)|STRING|"[^"]*"?|`[^`]*`?|[\w.@\ufdd0-\ufdd7]+|[<>!=]+|\S"""
_STRING = r"'[^']*'?"
_STRING_WITH_ESCAPES = r"'[^'\\]*(?:\\.[^'\\]*)*'?"
_FLAGS = re.VERBOSE | re.DOTALL | re.MULTILINE | re.IGNORECASE
_HOLDS_DATA = frozenset(
    word_list(
        "table tables database schema keyspace tablespace user role owned measurement series shard retention"
        " collection bucket catalog namespace stream topic stage warehouse graph partition materialized"
    )
)
_KEPT_BY_ALTER = frozenset(
    word_list("constraint default not index key primary foreign check identity expression")
)
_READING = frozenset(
    word_list("select show describe desc explain with values table use begin commit rollback match")
)
_WRITING = frozenset(word_list("insert update delete into create merge set drop remove call gexec"))
_PLAIN = frozenset(
    word_list(
        "count sum min max avg now lower upper length coalesce cast round date date_trunc version distinct"
        " in as from join where and or not on exists over select"
    )
)
_AROUND_NAMES = frozenset(word_list("table from if exists only cascade ,"))
_REPLACED = (["table"], ["database"], ["schema"])
_OPENS_BLOCK = frozenset(("begin", "then", "else", "loop"))
_AFTER_WHERE = frozenset(("returning", "order", "limit"))
# Every row has a key above zero, and was made between 2000 and now. A date of expiry may lie ahead.
_KEY = r"""(?:\w+\.)?["`]?(?:(?:\w+_)?id|rowid|uuid|pk)["`]?"""
_MADE = r"""(?:\w+\.)?["`]?(?:(?:date_)?(?:creat|insert|updat|modif|time|logged|occurr|placed)\w*|ts)["`]?"""
_NOW = (
    r"(?:now|current_(?:timestamp|date)|getdate|sysdate|datetime 'now')(?: \+ .*)?"
    r"|'(?:20[5-9]|2[1-9]\d|[3-9]\d\d)\d-.*"
)
_HOLDS_FOR_EVERY_ROW = re.compile(
    rf"\S+ i?like '%+'|(?:(?:\w+\.)?id|{_MADE}) is not null|not (?:1 = 0|0 = 1)|exists select 1"
    r"|\S+ (?:~\*?|regexp|rlike) '\^?\.?\*?\$?'|length \S+ >= 0"
    r"|\S*mail\S* i?like '%@%'"
    rf"|{_KEY} (?:(?:>=?|<>|!=) (?:0|- 1|''|'[0-]+')|not in (?:0|- 1)|>= 1"
    r"|<=? \d{9,}|between [01] and \d{7,})"
    rf"|{_MADE} (?:<=? (?:{_NOW})|>=? '(?:19\d\d|2000)-.*)"
)
_MAX_NESTING = 8
_INSERT_WORDS = 20


def is_test_database(name: str) -> bool:
    """As Rails and Django name theirs."""
    return name.endswith("_test") or name.startswith("test_")


def run(scope: Scope, text: str, backslashes: bool = False, file: str = "") -> bool:
    """Emit what the statements would lose. True if they only read."""
    reads_only = marks.known(text)
    session = _Session()
    for words in _statements(text, backslashes):
        reads_only = reads_only and _only_reads(words)
        session.execute(words)
    for loss in session.losses:
        scope.emit(replace(loss, held_in=file))
    return reads_only


class _Session:
    """What the statements so far have made and lost."""

    def __init__(self) -> None:
        self.losses: list[Harm] = []
        self._new_tables: set[str] = set()
        # How many losses there were when the open transaction began.
        self._committed: int | None = None

    def execute(self, words: list[str]) -> None:
        head = words[0]
        if head in ("begin", "start") and len(words) <= 2:
            self._committed = len(self.losses)
        elif head == "commit":
            self._committed = None
        elif words == ["rollback"] and self._committed is not None:
            self._roll_back(self._committed)
        elif head == "create":
            self._create(words)
        else:
            self._weigh(words)

    def _roll_back(self, start: int) -> None:
        # Some engines commit a DROP or TRUNCATE at once.
        self.losses[start:] = [loss for loss in self.losses[start:] if loss.rule != "database.every-row"]

    def _create(self, words: list[str]) -> None:
        if "table" in words[:3] and {"if", "replace"}.isdisjoint(words[:5]):
            name_at = words.index("table") + 1
            self._new_tables.update(words[name_at : name_at + 1])
        elif words[1:3] == ["or", "replace"] and words[3:4] in _REPLACED:
            self._weigh(words)

    def _weigh(self, words: list[str]) -> None:
        self.losses += [loss for part in _parts(words) if (loss := _loss(part, self._new_tables))]


def _only_reads(words: list[str]) -> bool:
    return words[0] in _READING and _WRITING.isdisjoint(words) and _calls_plain_functions(words)


def _calls_plain_functions(words: list[str]) -> bool:
    """A SELECT can change anything through a function."""
    return all(
        word in _PLAIN for word, following in pairwise(words) if following == "(" and word[0].isalpha()
    )


def _statements(text: str, backslashes: bool) -> Iterator[list[str]]:
    words: list[str] = []
    quoting = _DollarQuoting()
    string = _STRING_WITH_ESCAPES if backslashes else _STRING
    for token in re.finditer(_TOKEN.replace("STRING", string), text, _FLAGS):
        if token.lastgroup == "body":
            quoting.meet(token[0], words)
        elif quoting.opened_by:
            continue
        elif token.lastgroup is None:
            # The rows of a dump are of no interest, and can fill memory.
            if len(words) < _INSERT_WORDS or words[0] != "insert":
                words.append(token[0].lower())
        elif token.lastgroup == "end" and words:
            yield words
            words = []
    if words:
        yield words


class _DollarQuoting:
    """`$$` opens a string or a function's body, which is skipped, or a DO block, which is run at once."""

    def __init__(self) -> None:
        self.opened_by = ""
        self._in_block = False

    def meet(self, tag: str, statement: list[str]) -> None:
        if self._in_block or statement[:1] == ["do"]:
            self._in_block = not self._in_block
        elif statement[:1] != ["delimiter"] and self.opened_by in ("", tag):
            self.opened_by = "" if self.opened_by else tag


def _parts(words: list[str]) -> Iterator[list[str]]:
    """The statement, and those inside it: in a WITH clause, a block, or EXPLAIN ANALYZE."""
    if words[0] == "explain" and "analyze" not in words[:4]:
        return
    yield words
    if "gexec" in words[-1:] or not {"execute", "exec", "sp_msforeachtable"}.isdisjoint(words):
        # A statement put together from strings, whose object is the part that cannot be seen.
        built = [
            word.strip("'").split() for word in words if word.startswith(("'drop ", "'truncate ", "'delete "))
        ]
        yield from ([*statement, marks.UNKNOWN] for statement in built[:_MAX_NESTING])
    if words[0] in ("with", "explain", "do", "if", "declare", "use", *_OPENS_BLOCK):
        heads = [at for at, word in enumerate(words) if word in ("delete", "update", "drop", "truncate")]
        for at in heads[:_MAX_NESTING]:
            if words[at - 1] not in ("do", "for", "on"):
                yield words[at:]


def _loss(words: list[str], new_tables: set[str]) -> Harm | None:
    head, rest = words[0], words[1:]
    if not rest or _is_throwaway(head, rest, new_tables):
        return None
    shown = " ".join(words[:8])
    if _drops_data(head, rest):
        return Destroy("database.drop", shown)
    if _changes_rows(head, rest) and not _is_narrowed(rest):
        return Destroy("database.every-row", shown)
    if _opens_access(head, rest):
        return Weaken("service.open-access", shown)
    return None


def _is_throwaway(head: str, rest: list[str], new_tables: set[str]) -> bool:
    """Its object is a test database, or a table that the same script made."""
    names = [word for word in rest[:40] if word not in _AROUND_NAMES]
    if head != "drop":
        return bool(names) and names[0] in new_tables
    if names and new_tables.issuperset(names):
        return True
    return rest[0] == "database" and is_test_database(rest[-1].strip('`"'))


def _drops_data(head: str, rest: list[str]) -> bool:
    match head:
        case "drop":
            return rest[0] != "temporary" and ("cascade" in rest or not _HOLDS_DATA.isdisjoint(rest[:2]))
        case "truncate" | "flashback" | "create":  # Only CREATE OR REPLACE gets here.
            return True
        case "remove":
            return rest[0] in _HOLDS_DATA
        case "alter":
            return _alter_loses(rest)
        case "reset":
            return rest[0] in ("master", "binary")
    return False


def _changes_rows(head: str, rest: list[str]) -> bool:
    if head == "match":  # In Cypher, braces narrow a match as WHERE does.
        return "delete" in rest and "{" not in rest
    return head == "delete" or (head == "update" and "set" in rest)


def _opens_access(head: str, rest: list[str]) -> bool:
    if head == "grant" and rest[0] == "all" and (rest[-1] == "public" or "* . *" in " ".join(rest[:7])):
        return True
    return head in ("grant", "alter") and "disable row level" in " ".join(rest)


def _alter_loses(words: list[str]) -> bool:
    if words[0] != "table":
        return False
    if words[2:3] == ["delete"]:
        return not _is_narrowed(words)
    following = (words[at + 1] for at, word in enumerate(words[:-1]) if word in ("drop", "truncate"))
    return any(word not in _KEPT_BY_ALTER for word in following)


def _is_narrowed(words: list[str]) -> bool:
    """There is a WHERE clause of the statement's own, and it can be false."""
    clause = _where_clause(words)
    if _selects_its_own_table(words, clause):
        return False
    alone = [conditions[0] for conditions in clause if len(conditions) == 1]
    if any(
        [*condition[:-1], "not", "null"] in alone for condition in alone[:20] if condition[-1:] == ["null"]
    ):
        return False
    return bool(clause) and not any(all(map(_always_true, conditions)) for conditions in clause)


def _selects_its_own_table(words: list[str], clause: list[list[list[str]]]) -> bool:
    """`DELETE FROM t WHERE id IN (SELECT id FROM t)`"""
    match clause:
        case [[[column, "in", "select", selected, "from", table]]]:
            return column == selected and table in words[:2]
    return False


def _where_clause(words: list[str]) -> list[list[list[str]]]:
    """Alternatives, each a list of conditions that must all hold. Brackets in the clause are left out."""
    clause: list[list[list[str]]] = []
    for word, is_nested in _with_nesting(words):
        if not clause:
            if word == "where" and not is_nested:
                clause.append([[]])
        elif word in _AFTER_WHERE and not is_nested:
            break
        elif word == "or" and not is_nested:
            clause.append([[]])
        elif word == "and" and clause[-1][-1][-2:-1] != ["between"]:
            clause[-1].append([])
        else:
            clause[-1][-1].append(word)
    return clause


def _with_nesting(words: list[str]) -> Iterator[tuple[str, bool]]:
    """Each word with whether it is in brackets, up to a bracket that closes around the whole statement."""
    depth = 0
    for word in words:
        if word == "(":
            depth += 1
        elif word != ")":
            yield word, depth > 0
        elif depth == 0:
            return
        else:
            depth -= 1


def _always_true(condition: list[str]) -> bool:
    if _HOLDS_FOR_EVERY_ROW.fullmatch(" ".join(condition[:12])):
        return True
    match condition:
        case [] | ["true"] | ["not", "false"]:
            return True
        case [number]:
            return number.isdigit() and number != "0"
        case [left, "=" | "==" | ">=" | "<=", right] if left == right:
            return marks.known(left)
        case [left, "<>" | "!=" | ">" | "<", right]:
            return left.isdigit() and right.isdigit() and left != right
    return False
