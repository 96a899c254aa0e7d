"""The value of `$name` and of `${name...}` with its operators."""

import fnmatch
import re
from typing import TYPE_CHECKING

from sentinel_core.actions import marks
from sentinel_core.actions.shell.syntax import Parameter

if TYPE_CHECKING:
    from sentinel_core.actions.shell.interpreter import Shell

# Parts the items of an array, and the fields of a word.
ITEM_BREAK = "\ufde1"
_NUMBERS = frozenset(("$", "!", "?", "RANDOM", "PPID", "BASHPID", "UID", "EUID", "SECONDS", "LINENO"))
_SLICE = re.compile(r" *(-?\d{1,9})(?:: *(\d{1,9}))?")
_LONGEST_MATCHED = 512


def value_of(shell: "Shell", parameter: Parameter) -> str:
    value = _lookup(shell, parameter.name, parameter.index)
    if parameter.prefix == "!":
        value = _lookup(shell, value, "") if value and marks.known(value) else None
    operand = shell.expand(parameter.operand)
    if parameter.prefix == "#":
        return marks.UNKNOWN
    operator = parameter.operator
    if operator.lstrip(":") in ("-", "="):
        if value or (value == "" and operator[0] != ":" and parameter.name not in shell.unset):
            return value
        if operator.endswith("="):
            shell.scope.variables[parameter.name] = operand
        # The agent's shell may have a variable that the hook cannot see.
        return operand or ("" if value is not None else marks.UNKNOWN)
    if operator.endswith("+"):
        return "" if value == "" and (operator[0] == ":" or parameter.name in shell.unset) else operand
    if value is None:
        return marks.UNKNOWN
    if not operator or operator.endswith("?"):
        return value
    if operator == ":" and value == marks.SECRET_VARIABLE and (bounds := _SLICE.fullmatch(operand)):
        # A few characters are shown to tell keys apart.
        return marks.UNKNOWN if int(bounds[2] or 99) <= 12 or -12 <= int(bounds[1]) < 0 else value
    if not marks.known(value + operand) or len(value) + len(operand) > _LONGEST_MATCHED:
        return marks.derived_from(value, operand)
    return _transformed(value, operator, operand)


def _lookup(shell: "Shell", name: str, index: str) -> str | None:
    if name in _NUMBERS:
        return "4242"
    if name in ("@", "*", "#") or name.isdecimal() or name == "BASH_SOURCE":
        return _positional(shell.arguments, name)
    value = shell.scope.variable(name)
    if value is None or index in ("@", "*") or ITEM_BREAK not in value:
        return value
    items = value.split(ITEM_BREAK)
    if index and not (index.isdecimal() and len(index) < 9):
        return value
    return items[int(index or 0)] if int(index or 0) < len(items) else ""


def _positional(arguments: list[str], name: str) -> str | None:
    if not arguments:
        return None
    if name in ("@", "*"):
        return ITEM_BREAK.join(arguments[1:])
    if name == "#":
        return str(len(arguments) - 1)
    position = int(name[:9]) if name.isdecimal() else 0
    return arguments[position] if position < len(arguments) else ""


def _transformed(value: str, operator: str, operand: str) -> str:
    if operator[0] in "#%":
        sizes = range(len(value) + 1)
        for size in reversed(sizes) if len(operator) == 2 else sizes:
            cut = size if operator[0] == "#" else len(value) - size
            removed, kept = (value[:cut], value[cut:]) if operator[0] == "#" else (value[cut:], value[:cut])
            if fnmatch.fnmatchcase(removed, operand):
                return kept
        return value
    if operator[0] == "/":
        pattern, _, replacement = operand.partition("/")
        if pattern and not any(special in pattern for special in "*?[#%"):
            return value.replace(pattern, replacement, -1 if operator == "//" else 1)
    if operator in ("^^", ",,"):
        return value.upper() if operator == "^^" else value.lower()
    if operator == ":" and (bounds := _SLICE.fullmatch(operand)):
        return value[int(bounds[1]) :][: int(bounds[2] or len(value))]
    return marks.UNKNOWN
