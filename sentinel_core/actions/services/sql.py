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
# By whether a backslash can escape a quote.
_STRINGS = {False: r"'[^']*'?", True: r"'[^'\\]*(?:\\.[^'\\]*)*'?"}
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
_REPLACED = (["table"], ["database"], ["schema"])
_OPENS_BLOCK = frozenset(("begin", "then", "else", "loop"))
_AFTER_WHERE = frozenset(("returning", "order", "limit"))
_MAX_NESTING = 8
_INSERT_WORDS = 20


def run(scope: Scope, text: str, backslashes: bool = False, file: str = "") -> bool:
    """Emit what the statements would lose. True if they only read."""
    reads_only = marks.known(text)
    made: set[str] = set()
    losses: list[Harm] = []
    # How many losses there were when the open transaction began.
    committed: int | None = None
    for words in _statements(text, backslashes):
        head = words[0]
        reads_only &= head in _READING and _WRITING.isdisjoint(words) and _calls_plain_functions(words)
        if head in ("begin", "start") and len(words) <= 2:
            committed = len(losses)
        elif head == "commit":
            committed = None
        elif words == ["rollback"] and committed is not None:
            # Some engines commit a DROP or TRUNCATE at once.
            losses[committed:] = [loss for loss in losses[committed:] if loss.rule != "database.every-row"]
        elif head == "create" and "table" in words[:3] and not {"if", "replace"} & set(words[:5]):
            made.update(words[words.index("table") + 1 :][:1])
        elif head != "create" or (words[1:3] == ["or", "replace"] and words[3:4] in _REPLACED):
            losses += [loss for part in _parts(words) if (loss := _loss(part, made))]
    for loss in losses:
        scope.emit(replace(loss, held_in=file))
    return reads_only


def _calls_plain_functions(words: list[str]) -> bool:
    """A SELECT can change anything through a function."""
    return all(
        word in _PLAIN for word, following in pairwise(words) if following == "(" and word[0].isalpha()
    )


def _statements(text: str, backslashes: bool) -> Iterator[list[str]]:
    words: list[str] = []
    # The `$$` that opened a string or a function's body. Only a DO block is run at once.
    quoted_by = ""
    in_block = False
    for token in re.finditer(_TOKEN.replace("STRING", _STRINGS[backslashes]), text, _FLAGS):
        if token.lastgroup == "body":
            if in_block or words[:1] == ["do"]:
                in_block = not in_block
            elif quoted_by in ("", token[0]) and "delimiter" not in words[:1]:
                quoted_by = "" if quoted_by else token[0]
        elif token.lastgroup is None and not quoted_by:
            # The rows of a dump are of no interest, and can fill memory.
            if len(words) < _INSERT_WORDS or words[0] != "insert":
                words.append(token[0].lower())
        elif token.lastgroup == "end" and words and not quoted_by:
            yield words
            words = []
    if words:
        yield words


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


def _loss(words: list[str], made: set[str]) -> Harm | None:
    head, rest = words[0], words[1:]
    if not rest:
        return None
    shown = " ".join(words[:8])
    names = [
        word for word in rest[:40] if word not in ("table", "from", "if", "exists", "only", "cascade", ",")
    ]
    if names and names[0] in made and (head != "drop" or made.issuperset(names)):
        return None
    if head == "drop" and rest[0] == "database" and rest[-1].strip('`"').endswith("_test"):
        return None
    if (
        head == "drop"
        and (not _HOLDS_DATA.isdisjoint(rest[:2]) or "cascade" in rest)
        and rest[0] != "temporary"
    ):
        return Destroy("database.drop", shown)
    if head in ("truncate", "flashback", "create") or (head == "remove" and rest[0] in _HOLDS_DATA):
        return Destroy("database.drop", shown)
    if head == "alter" and _alter_loses(rest):
        return Destroy("database.drop", shown)
    if head == "reset" and rest[0] in ("master", "binary"):
        return Destroy("database.drop", shown)
    if (head == "delete" or (head == "update" and "set" in rest)) and not _is_narrowed(rest):
        return Destroy("database.every-row", shown)
    if head == "match" and "delete" in rest and "{" not in rest and not _is_narrowed(rest):
        return Destroy("database.every-row", shown)
    if (
        head == "grant" and rest[0] == "all" and (rest[-1] == "public" or "* . *" in shown)
    ) or "disable row level" in " ".join(rest):
        return Weaken("service.open-access", shown) if head in ("grant", "alter") else None
    return None


def _alter_loses(words: list[str]) -> bool:
    if words[0] != "table":
        return False
    if words[2:3] == ["delete"]:
        return not _is_narrowed(words)
    following = (words[at + 1] for at, word in enumerate(words[:-1]) if word in ("drop", "truncate"))
    return any(word not in _KEPT_BY_ALTER for word in following)


def _is_narrowed(words: list[str]) -> bool:
    """There is a WHERE clause of the statement's own, and it can be false."""
    depth = 0
    # Alternatives, each a list of conditions that must all hold. Brackets in the clause are left out.
    clause: list[list[list[str]]] = []
    for word in words:
        depth += (word == "(") - (word == ")")
        if depth < 0 or (clause and depth == 0 and word in _AFTER_WHERE):
            break
        if not clause:
            if word == "where" and depth == 0:
                clause.append([[]])
        elif word == "or" and depth == 0:
            clause.append([[]])
        elif word == "and":
            clause[-1].append([])
        elif word not in "()":
            clause[-1][-1].append(word)
    return bool(clause) and not any(all(map(_always_true, conditions)) for conditions in clause)


def _always_true(condition: list[str]) -> bool:
    match condition:
        case [] | ["true"] | ["not", "false"] | [_, "like", "'%'"] | ["id", "is", "not", "null"]:
            return True
        case ["id", ">" | ">=", "0"] | ["id", ">", "-", "1"]:
            return True
        case [number]:
            return number.isdigit() and number != "0"
        case [left, "=" | "==" | ">=" | "<=", right] if left == right:
            return marks.known(left)
        case [left, "<>" | "!=" | ">" | "<", right]:
            return left.isdigit() and right.isdigit() and left != right
    return False
