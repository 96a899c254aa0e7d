"""The value of `$name` and of `${name...}` with its operators."""

import fnmatch
import re
from typing import TYPE_CHECKING

from sentinel_core.actions import marks
from sentinel_core.actions.effects import ANY_NUMBER
from sentinel_core.actions.shell.syntax import Parameter

if TYPE_CHECKING:
    from sentinel_core.actions.shell.interpreter import Shell

# Parts the items of an array, and the fields of a word.
ITEM_BREAK = "\ufde1"
_NUMBERS = frozenset(("$", "!", "?", "RANDOM", "PPID", "BASHPID", "UID", "EUID", "SECONDS", "LINENO"))
_SLICE = re.compile(r" *(-?\d{1,9})(?:: *(\d{1,9}))?")
_LONGEST_MATCHED = 512
# So few characters of a key are shown to tell keys apart.
_LONGEST_HINT = 12


def value_of(shell: "Shell", parameter: Parameter) -> str:
    value = _lookup(shell, parameter.name, parameter.index)
    if parameter.prefix == "!":
        value = _lookup(shell, value, "") if value and marks.known(value) else None
    operand = shell.expand(parameter.operand)
    if parameter.prefix == "#":
        return marks.UNKNOWN
    operator = parameter.operator
    if operator.lstrip(":") in ("-", "="):
        return _with_default(shell, parameter, value, operand)
    if operator.endswith("+"):
        return "" if _counts_as_unset(shell, parameter, value) else operand
    if value is None:
        # Whatever it holds, it holds the same in each round of a loop.
        return f"${parameter.name}" if shell.follows_files else marks.UNKNOWN
    if not operator or operator.endswith("?"):
        return value
    return _transformed(value, operator, operand)


def _counts_as_unset(shell: "Shell", parameter: Parameter, value: str | None) -> bool:
    """With a colon in the operator, an empty variable counts too."""
    return value == "" and (parameter.operator.startswith(":") or parameter.name in shell.unset)


def _with_default(shell: "Shell", parameter: Parameter, value: str | None, default: str) -> str:
    if value is not None and not _counts_as_unset(shell, parameter, value):
        return value
    if parameter.operator.endswith("="):
        shell.scope.variables[parameter.name] = default
    if value is None and not default:
        return marks.UNKNOWN  # The agent's shell may have a variable that the hook cannot see.
    return default


def _lookup(shell: "Shell", name: str, index: str) -> str | None:
    if name in _NUMBERS:
        return ANY_NUMBER
    if name in ("@", "*", "#") or name.isdecimal() or name == "BASH_SOURCE":
        return _positional(shell.arguments, name)
    value = shell.scope.variable(name)
    if value is None or index in ("@", "*") or ITEM_BREAK not in value:
        return value
    items = value.split(ITEM_BREAK)
    if index and not (index.isdecimal() and len(index) < 9):
        return value
    position = int(index or 0)
    return items[position] if position < len(items) else ""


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
    bounds = _SLICE.fullmatch(operand) if operator == ":" else None
    if bounds and value == marks.SECRET_VARIABLE:
        return marks.UNKNOWN if _is_hint(bounds) else value
    if not marks.known(value + operand) or len(value) + len(operand) > _LONGEST_MATCHED:
        return marks.derived_from(value, operand)
    if bounds:
        rest = value[int(bounds[1]) :]
        return rest[: int(bounds[2])] if bounds[2] else rest
    if operator[0] in "#%":
        return _trimmed(value, operator, operand)
    if operator[0] == "/":
        return _replaced(value, operator, operand)
    if operator == "^^":
        return value.upper()
    if operator == ",,":
        return value.lower()
    return marks.UNKNOWN


def _is_hint(bounds: re.Match[str]) -> bool:
    offset, length = bounds.groups()
    is_short_tail = -_LONGEST_HINT <= int(offset) < 0
    return is_short_tail or (length is not None and int(length) <= _LONGEST_HINT)


def _trimmed(value: str, operator: str, pattern: str) -> str:
    """`#` takes the shortest match off the start and `%` off the end; doubled, they take the longest."""
    sizes = range(len(value) + 1)
    for size in reversed(sizes) if len(operator) == 2 else sizes:
        if operator[0] == "#":
            removed, kept = value[:size], value[size:]
        else:
            cut = len(value) - size
            kept, removed = value[:cut], value[cut:]
        if fnmatch.fnmatchcase(removed, pattern):
            return kept
    return value


def _replaced(value: str, operator: str, operand: str) -> str:
    pattern, _, replacement = operand.partition("/")
    if not pattern or any(special in pattern for special in "*?[#%"):
        return marks.UNKNOWN
    return value.replace(pattern, replacement, -1 if operator == "//" else 1)
