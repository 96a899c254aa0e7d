"""Turns words into command strings and values into literals, for plugins and their templates.

Some hosts rewrite a setting before any shell sees it: they expand `$NAME`, or strip `//` and `/* */` with no
regard to strings. So the POSIX and PowerShell forms break those sequences up.
"""

import json
import re
import shlex
from collections.abc import Callable, Iterable
from os import PathLike, fspath
from typing import Any

from sentinel_core.errors import SentinelError
from sentinel_core.support.display import printable

Word = str | PathLike[str]
Words = Word | Iterable[Word]

_HOST_SYNTAX = r"(?<=\$)(?=.)|(?<=/)(?=[/*])"
_CONTROL = r"\x00-\x1f\x7f\ud800-\udfff"
_BARE_ON_WINDOWS = r"[A-Za-z_][A-Za-z0-9_]*"


def posix(words: Words) -> str:
    """One word or a whole command, for sh, bash, zsh and fish."""
    return " ".join(_posix_word(word) for word in _checked(words, "", "a shell"))


def powershell(words: Words) -> str:
    """A whole command, with the call operator that a quoted program needs."""
    # PowerShell starts a batch file through cmd.exe, which reads these again.
    checked = _checked(words, '"%!^&|<>', "PowerShell")
    return " ".join(["&", *map(_powershell_word, checked)])


def cmd(words: Words) -> str:
    """One word or a whole command, for cmd.exe and batch files."""
    return " ".join(_cmd_word(word) for word in _checked(words, '"%!', "cmd.exe"))


def command(words: Words, windows: bool) -> str:
    """For the shell that most hosts use: PowerShell on Windows, else a POSIX one."""
    return powershell(words) if windows else posix(words)


def json_literal(value: Any) -> str:
    """Also a JavaScript literal, because it is ASCII."""
    return json.dumps(value, default=fspath)


def python_literal(value: Any) -> str:
    return ascii(json.loads(json_literal(value)))


FILTERS: dict[str, Callable[..., str]] = {
    "posix": posix,
    "powershell": powershell,
    "cmd": cmd,
    "command": command,
    "json": json_literal,
    "python": python_literal,
}


def _checked(words: Words, unsafe: str, shell: str) -> list[str]:
    texts = [fspath(words)] if isinstance(words, str | PathLike) else [fspath(word) for word in words]
    for text in texts:
        if found := re.search(f"[{_CONTROL}{re.escape(unsafe)}]", text):
            raise SentinelError(
                f"{printable(text)} cannot be quoted safely for {shell}, because it holds "
                f"{found[0]!a}; use a folder without that character"
            )
    return texts


def _posix_word(word: str) -> str:
    # Inside single quotes fish reads a backslash as an escape; outside them all shells agree.
    pieces = [piece for piece in re.split(rf"(\\)|{_HOST_SYNTAX}", word) if piece]
    if len(pieces) < 2 and word != "\\":
        return shlex.quote(word)
    return "".join("\\\\" if piece == "\\" else "'" + piece.replace("'", "'\"'\"'") + "'" for piece in pieces)


def _powershell_word(word: str) -> str:
    if re.fullmatch(_BARE_ON_WINDOWS, word):
        return word
    return powershell_text(word)


def powershell_text(word: str) -> str:
    """An expression whose value is the text."""
    # PowerShell takes the curly single quotes for the straight one.
    pieces = ["'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", piece) + "'" for piece in re.split(_HOST_SYNTAX, word)]
    return pieces[0] if len(pieces) == 1 else f"({' + '.join(pieces)})"


def _cmd_word(word: str) -> str:
    if re.fullmatch(_BARE_ON_WINDOWS, word):
        return word
    # A backslash before the closing quote would escape it when the program splits its arguments.
    last_backslashes = word[len(word.rstrip("\\")) :]
    return f'"{word}{last_backslashes}"'
