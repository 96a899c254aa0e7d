"""Expands words: braces, `~`, variables, substitutions and field splitting. Globs are left to their users."""

import posixpath
import re
from typing import TYPE_CHECKING

from sentinel_core.actions import marks
from sentinel_core.actions.effects import ANY_NUMBER
from sentinel_core.actions.shell import parameters
from sentinel_core.actions.shell.parameters import ITEM_BREAK
from sentinel_core.actions.shell.syntax import Arithmetic, Literal, Parameter, Part, Word

if TYPE_CHECKING:
    from sentinel_core.actions.shell.interpreter import Shell

# Unquoted characters that still have a meaning while a word is being put together.
_OPEN, _COMMA, _CLOSE, _TILDE, _KEEP = "\ufde2\ufde3\ufde4\ufde5\ufde6"
_ACTIVE = str.maketrans("{,}~", _OPEN + _COMMA + _CLOSE + _TILDE)
_INERT = str.maketrans(_OPEN + _COMMA + _CLOSE + _TILDE, "{,}~", _KEEP)
_INNERMOST = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*+){_CLOSE}")
_RANGE = re.compile(r"(\d{1,9})\.\.(\d{1,9})(?:\.\.\d+)?|[a-zA-Z]\.\.[a-zA-Z]")
_HOME = re.compile(f"^((?:[a-z]+=)?){_TILDE}([\\w.+-]*)(?=/|$)")
_BLANKS = re.compile(r"[ \t\n]+")
_STEP = re.compile(r"(\w{1,40}) {0,9}([-+]) {0,9}(\d{1,3})")
_COUNTED = re.compile(r"\b([A-Za-z_]\w*) *(?:\+\+|--|[-+]?=(?!=))|(?:\+\+|--) *([A-Za-z_]\w*)")
_LONGEST_RANGE = 20


def fields(shell: "Shell", word: Word) -> list[str]:
    if isinstance(word, str):
        return [word]
    text = "".join([_piece(shell, part, split=True) for part in word])
    shell.trace.spend(0, len(text))
    if text.isascii():
        return [text] if text else []
    variants = _braces(shell, text) if _OPEN in text else [text]
    return [_finish(shell, field) for variant in variants for field in variant.split(ITEM_BREAK) if field]


def joined(shell: "Shell", word: Word) -> str:
    """Without splitting or braces, as for an assignment or a here-document."""
    if isinstance(word, str):
        return word
    text = "".join([_piece(shell, part, split=False) for part in word])
    shell.trace.spend(0, len(text))
    return text if text.isascii() else _finish(shell, text.replace(ITEM_BREAK, " "))


def calculate(shell: "Shell", expression: str) -> str:
    """Only one step up or down is worked out, as in a renumbering. A counter loses its old value."""
    if step := _STEP.fullmatch(expression.strip()):
        start = step[1] if step[1].isdecimal() else shell.scope.assigned(step[1]) or ""
        if start.isdecimal() and len(start) < len(ANY_NUMBER):
            return str(int(start) + int(step[2] + step[3]))
    for names in _COUNTED.findall(expression[:200]):
        shell.assign("".join(names), ANY_NUMBER)
    return ANY_NUMBER


def _piece(shell: "Shell", part: Part, split: bool) -> str:
    if isinstance(part, Literal):
        return (part.text or _KEEP) if part.quoted else part.text.translate(_ACTIVE)
    if isinstance(part, Arithmetic):
        return calculate(shell, joined(shell, part.inner))
    value = parameters.value_of(shell, part) if isinstance(part, Parameter) else shell.substitute(part)
    shell.trace.spend(0, len(value))
    if part.quoted or not split:
        return value
    separators = shell.scope.assigned("IFS")
    if separators is None:
        return _BLANKS.sub(ITEM_BREAK, value)
    return value.translate(dict.fromkeys(map(ord, separators[:16]), ITEM_BREAK))


def _braces(shell: "Shell", text: str) -> list[str]:
    done: dict[str, None] = {}
    pending = [text]
    while pending:
        text = pending.pop()
        shell.trace.spend(1, len(text) * 16)
        if not (group := _INNERMOST.search(text)):
            done[text] = None
            continue
        before, after = text[: group.start()], text[group.end() :]
        pending += [before + choice + after for choice in reversed(_choices(group[1]))]
    return list(done)


def _choices(inner: str) -> list[str]:
    if _COMMA in inner:
        return inner.split(_COMMA)
    if not (bounds := _RANGE.fullmatch(inner)):
        return [f"{{{inner}}}"]
    if bounds[1] and 0 <= int(bounds[2]) - int(bounds[1]) <= _LONGEST_RANGE:
        return [str(number) for number in range(int(bounds[1]), int(bounds[2]) + 1)]
    return ["[0-9]*" if bounds[1] else f"[{inner[0]}-{inner[-1]}]"]


def _finish(shell: "Shell", text: str) -> str:
    if home := _HOME.match(text):
        text = home[1] + _folder_of(shell, home[2]) + text[home.end() :]
    return text.translate(_INERT)


def _folder_of(shell: "Shell", user: str) -> str:
    scope = shell.scope
    if user in ("", "+", "-"):
        return scope.variable({"": "HOME", "+": "PWD", "-": "OLDPWD"}[user]) or marks.UNKNOWN
    if user == posixpath.basename(scope.home):
        return scope.home
    return "/root" if user == "root" else f"/home/{user}"
