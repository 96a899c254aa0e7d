"""Very popular packages, and names that are one slip from them."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files

# Among shorter names nearly every slip is another real package.
_SHORTEST = 5
_SHORTEST_FOR_ANY_LETTER = 7
_LOOK_ALIKES = ("l1", "li", "i1", "o0", "nm", "uv", "sz", "ck", "iy", "ae", "ao", "ei", "gq", "ou")


def is_known(registry: str, name: str) -> bool:
    lists = _lists()
    name = name.removeprefix("types-") if registry == "pypi" else name
    if name in lists.get(registry, ()) or name in lists.get(f"{registry} known", ()):
        return True
    return any(start in lists.get(f"{registry} owners", ()) for start in _starts(name))


def imitated(registry: str, name: str) -> str:
    """The very popular package that the name could be taken for; empty if there is none."""
    if is_known(registry, name):
        return ""
    if registry == "pypi":
        name = name.replace(".", "-")
    popular = _lists().get(registry, frozenset())
    if name in popular:
        return ""
    return min(
        (each for each in popular if abs(len(each) - len(name)) < 2 and _is_slip(name, each)), default=""
    )


def _is_slip(name: str, meant: str) -> bool:
    """Two letters swapped, or one dropped, added or changed."""
    if len(meant) < _SHORTEST:
        return False
    at = next((index for index, (a, b) in enumerate(zip(name, meant, strict=False)) if a != b), None)
    at = min(len(name), len(meant)) if at is None else at
    typed, wanted = name[at:], meant[at:]
    if len(typed) == len(wanted) and typed[:2] == wanted[1::-1] and typed[2:] == wanted[2:]:
        return True
    # A number added at the end marks a fork or a successor.
    if (typed.isdigit() and not wanted) or (wanted.isdigit() and not typed):
        return False
    return _is_one_letter_off(name[:at], typed, wanted)


def _is_one_letter_off(start: str, typed: str, wanted: str) -> bool:
    """The two names share the start. A new first letter makes a pun, such as `preact`, and no slip."""
    length = len(start + wanted)
    takes_any = length >= _SHORTEST_FOR_ANY_LETTER and bool(start)
    if typed[1:] == wanted:
        return takes_any or typed[0] in (start[-1:], "-") or (typed == "s" and length > _SHORTEST)
    if typed == wanted[1:]:
        return bool(start)
    if typed[1:] == wanted[1:]:
        return takes_any or any({typed[0], wanted[0]} == set(pair) for pair in _LOOK_ALIKES)
    return False


def _starts(name: str) -> Iterator[str]:
    parts = name.split("/")
    return ("/".join(parts[:count]) for count in range(1, min(len(parts), 3)))


@cache
def _lists() -> dict[str, frozenset[str]]:
    text = files(__package__).joinpath("popular_packages.txt").read_text(encoding="utf-8")
    sections = (section.partition("]") for section in text.split("\n[")[1:])
    return {title: frozenset(names.split()) for title, _, names in sections}
