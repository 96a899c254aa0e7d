"""Lays out text for people. Every value passes through `printable`, so none can drive the terminal."""

import os
import shutil
import sys
import textwrap
import time
from collections.abc import Mapping, Sequence

import typer

from sentinel_core.support.display import printable

_COLOURS = {"BLOCK": "red", "QUARANTINE": "magenta", "REVIEW": "yellow", "WARNING": "cyan", "DEFER": "green"}


def _coloured() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def bold(text: str) -> str:
    return typer.style(text, bold=True) if _coloured() else text


def cell(value: object, width: int = 0) -> str:
    """Numbers go to the right, and the name of a decision gets its colour."""
    if isinstance(value, int | float):
        return _plain(value).rjust(width)
    text = _plain(value)
    padding = " " * (width - len(text))
    return (typer.style(text, fg=_COLOURS[text]) if text in _COLOURS and _coloured() else text) + padding


def row(values: Sequence[object], widths: Sequence[int]) -> str:
    return "  ".join(map(cell, values, widths)).rstrip()


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    widths = [max(len(_plain(value)) for value in column) for column in zip(header, *rows, strict=True)]
    numeric = [isinstance(value, int | float) for value in rows[0]]
    titles = (
        title.rjust(width) if right else title.ljust(width)
        for title, width, right in zip(header, widths, numeric, strict=True)
    )
    print(bold("  ".join(titles).rstrip()))
    for values in rows:
        print(row(values, widths))


def print_fields(fields: Mapping[str, Sequence[str]]) -> None:
    """Each label beside its lines. A label with no lines is left out."""
    width = max(map(len, fields)) + 2
    for label, lines in fields.items():
        for index, line in enumerate(filter(None, lines)):
            print(bold(("" if index else label).ljust(width)) + cell(line))


def print_wrapped(label: str, text: str, indent: int) -> None:
    margin = indent + len(label) + 2
    width = max(30, min(shutil.get_terminal_size((100, 24)).columns, 110) - margin)
    lines = textwrap.wrap(printable(text), width, break_long_words=False, break_on_hyphens=False)
    print(f"{' ' * indent}{cell(label)}  " + f"\n{' ' * margin}".join(lines))


def note(text: str) -> None:
    """Advice goes to standard error, so that a pipe gets only the rows."""
    print(printable(text), file=sys.stderr)


def moment(when: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(when))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _plain(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.1f}"
    return printable(str(value))
