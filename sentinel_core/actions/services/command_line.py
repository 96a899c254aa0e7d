"""Matches the arguments of a program with subcommands against short patterns.

Patterns are separated by commas. Each is a row of terms:

    db drop|reset     subcommands, in order from the start; `|` separates alternatives and `*` is a wildcard
    ...               any number of other words
    --force  -o=json  an option that must be given, anywhere
    !--check  !plan   an option or word that must not be
"""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache

from msgspec import Struct

from sentinel_core.support.word_lists import word_list

CONFIRMATIONS = "--force|-force|-f|--yes|-y|--confirm|--no-confirm|--auto-approve|--no-input|--noinput|--all"
_SWITCHES = frozenset(
    word_list(
        "--force --yes -y --all -A --json --debug --verbose --quiet --insecure --recursive --auto-approve"
        " -auto-approve --non-interactive --dry-run --prod --silent --public --rm -it -ti --"
    )
)
_DRY_RUNS = (
    "--dry-run|--dryrun|-dry-run|--dry_run|--dry|--what-if|-whatif|--noop|--no-op|--pretend|--simulate"
    "|--preview|--preview-only|--validate-only|--generate-cli-skeleton|-ddryrun|--help|-help"
)
_OFF = ("false", "none", "0", "no")


class Word(Struct, frozen=True):
    # In lower case.
    text: str
    # Its place among the arguments.
    at: int
    # It follows an option that is not known to be a switch, so it may be that option's value.
    doubtful: bool


class CommandLine:
    """`valued` lists the options that are known to take a value."""

    def __init__(self, args: Sequence[str], valued: str = "") -> None:
        self.args = args
        self.words: list[Word] = []
        # Each option with what may be its value. Only single letters keep their case.
        self.options: list[tuple[str, str]] = []
        takes_value = valued.split()
        pending = ""
        for at, arg in enumerate(args):
            if len(arg) > 1 and arg[0] == "-":
                name, equals, value = arg.partition("=")
                name = name.lower() if len(name) > 2 else name
                if not (equals and value.lower() in _OFF):
                    self.options.append((name, value))
                elif value == "0":
                    self.options.append((f"{name}=0", value))
                pending = "" if equals or (name in _SWITCHES and name not in takes_value) else name
                continue
            if pending:
                self.options[-1] = (pending, arg)
            if pending not in takes_value:
                self.words.append(Word(arg.lower(), at, bool(pending)))
            pending = ""

    @property
    def only_rehearses(self) -> bool:
        """A dry run, or a request for help."""
        if not self.args:
            return False
        asks_help = self.args[0] == "help" or self.args[-1] == "-h"
        return asks_help or self.has(_DRY_RUNS)

    def has(self, alternatives: str) -> bool:
        names, valued = _options(alternatives)
        for name, value in self.options:
            if name in names or (valued and _any_fits(f"{name}={value.lower()}", valued)):
                return True
            is_cluster = 2 < len(name) < 5 and name[1:].isalpha()
            if is_cluster and any(f"-{letter}" in names for letter in name[1:]):
                return True
        return False

    def values(self, names: str) -> list[str]:
        wanted = names.split("|")
        return [value for name, value in self.options if value and name in wanted]

    def fits(self, patterns: str) -> bool:
        return self.end_of(patterns) is not None

    def end_of(self, patterns: str) -> int | None:
        """The place of the argument after the subcommands of the first pattern that fits."""
        for subcommands, conditions in _parsed(patterns):
            end = self._follow(subcommands)
            if end is not None and all(map(self._holds, conditions)):
                return end
        return None

    def _holds(self, condition: str) -> bool:
        if condition[0] != "!":
            return self.has(condition)
        if condition[1] == "-":
            return not self.has(condition[1:])
        return not any(_any_fits(word.text, condition[1:].split("|")) for word in self.words)

    def _follow(self, subcommands: list[list[str]]) -> int | None:
        ends = {0}
        gap = False
        for alternatives in subcommands:
            if alternatives == ["..."]:
                gap = True
                continue
            starts, ends, reachable = ends, set(), False
            for index, word in enumerate(self.words):
                reachable = reachable or index in starts
                if reachable and _any_fits(word.text, alternatives):
                    ends.add(index + 1)
                reachable = reachable and (gap or word.doubtful)
            if not ends:
                return None
            gap = False
        return self.words[min(ends) - 1].at + 1 if min(ends) else 0


def _any_fits(text: str, alternatives: Sequence[str]) -> bool:
    return text in alternatives or any("*" in one and fnmatchcase(text, one) for one in alternatives)


@cache
def _options(alternatives: str) -> tuple[frozenset[str], list[str]]:
    names = alternatives.split("|")
    return frozenset(names), [name for name in names if "=" in name]


@cache
def _parsed(patterns: str) -> list[tuple[list[list[str]], list[str]]]:
    rows = [pattern.split() for pattern in patterns.split(",") if pattern.strip()]
    return [
        ([term.split("|") for term in row if term[0] not in "-!"], [term for term in row if term[0] in "-!"])
        for row in rows
    ]
