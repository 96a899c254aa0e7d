"""Splits a program's arguments into options and operands, as getopt and its kin do."""

from collections.abc import Sequence
from functools import lru_cache


class Options:
    """`valued` lists, space-separated, the options that take a value: "-C -o --output".

    `in_order` stops at the first operand, as wrappers and programs with subcommands do. Without `clusters`,
    `-force` is one option, as in Go and Java programs. With `abbreviated`, `--har` stands for `--hard`.
    """

    __slots__ = ("_abbreviated", "dashes_at", "given", "operands")

    def __init__(
        self,
        args: Sequence[str],
        valued: str = "",
        *,
        in_order: bool = False,
        clusters: bool = True,
        abbreviated: bool = False,
    ) -> None:
        self.given: list[tuple[str, str | None]] = []
        self.operands: list[str] = []
        # How many operands came before `--`; None without one.
        self.dashes_at: int | None = None
        self._abbreviated = abbreviated
        takes_value = _names(valued)
        rest = iter(args)
        for arg in rest:
            if arg == "--":
                self.dashes_at = len(self.operands)
                self.operands.extend(rest)
            elif len(arg) < 2 or arg[0] != "-":
                self.operands.append(arg)
                if in_order:
                    self.operands.extend(rest)
            elif arg[1] == "-" or not clusters or arg in takes_value:
                name, equals, value = arg.partition("=")
                if equals:
                    self.given.append((name, value))
                else:
                    self.given.append((name, next(rest, "") if name in takes_value else None))
            else:
                for end, letter in _first_letters(arg):
                    if f"-{letter}" in takes_value:
                        self.given.append((f"-{letter}", arg[end:] or next(rest, "")))
                        break
                    self.given.append((f"-{letter}", None))

    def has(self, *names: str) -> bool:
        return any(self._is(given, names) for given, _ in self.given)

    def values(self, *names: str) -> list[str]:
        return [value for given, value in self.given if value is not None and self._is(given, names)]

    def value(self, *names: str) -> str:
        """The last value given, or nothing."""
        return (self.values(*names) or [""])[-1]

    def _is(self, given: str, names: tuple[str, ...]) -> bool:
        if given in names:
            return True
        return self._abbreviated and len(given) > 3 and any(name.startswith(given) for name in names)


@lru_cache(maxsize=1024)
def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def _first_letters(cluster: str) -> list[tuple[int, str]]:
    """Each letter once, with the offset after it."""
    return [(cluster.index(letter, 1) + 1, letter) for letter in dict.fromkeys(cluster[1:])]
