"""The packages that a write would have brought in later: as a dependency, or by a command in a file."""

import re
from collections.abc import Iterator

from sentinel_core.actions.analysis import Written
from sentinel_core.checks.provenance.installs import Package, commanded_in, normal
from sentinel_core.support.files import start_of
from sentinel_core.support.paths import to_disk
from sentinel_core.support.word_lists import word_list

_MAX_FILE_BYTES = 1_000_000
_REQUIREMENTS = re.compile(r"/requirements[\w.-]*\.(?:txt|in)$")
_REGISTRIES = {
    **dict.fromkeys(("pyproject.toml", "pipfile"), "pypi"),
    "package.json": "npm",
    "cargo.toml": "crates",
    "gemfile": "gems",
    "composer.json": "composer",
}
_FIRST_WORD = re.compile(r"(?m)^([a-z][\w.-]*+)")
# A name followed by a version, or a line of a Python list or a Gemfile.
_DEPENDENCY = re.compile(
    r"""(?m)(?:^|["'])(@?[a-z][\w/.-]*+)(?:\[[\w,-]*\])?"""
    r"""(?:["']? ?[:=] ?(?:\{|["'](?:[\^~<>=*\d]|latest))| ?[=<>~]=|(?<=[\w\]])["'],?$)"""
)
_HOLDS_COMMANDS = word_list(".json .jsonc .toml .yml .yaml .sh /dockerfile /makefile /justfile")
# How an agent's settings start a server.
_SERVER = re.compile(r"""command"? ?[:=] ?"([\w-]++)",?\s*+"?args"? ?[:=] ?\[([^\]]{0,1000}+)""")


def registry_of(path: str) -> str:
    """Empty for a file that is no manifest."""
    path = path.lower()
    return "pypi" if _REQUIREMENTS.search(path) else _REGISTRIES.get(path.rpartition("/")[2], "")


def listed(path: str, text: str) -> Iterator[str]:
    if registry_of(path):
        text = text[:_MAX_FILE_BYTES].lower()
        if path.lower().endswith(".json"):
            text = re.sub(r'(?m)(?<=")(,?)$', r"\1 ", text)  # There, a bare string is no dependency.
        pattern = _FIRST_WORD if _REQUIREMENTS.search(path.lower()) else _DEPENDENCY
        yield from map(normal, pattern.findall(text))


def commanded(written: Written) -> Iterator[Package]:
    if written.path.lower().endswith(_HOLDS_COMMANDS):
        text = (written.text or "")[:_MAX_FILE_BYTES].lower()
        yield from commanded_in(text)
        for program, arguments in _SERVER.findall(text):
            yield from commanded_in(" ".join([program, *re.findall('"([^"]+)"', arguments)]))


def added(written: Written) -> list[Package]:
    if not (names := list(listed(written.path, written.text or ""))):
        return []
    before = set(listed(written.path, start_of(to_disk(written.path), _MAX_FILE_BYTES)))
    return [Package(registry_of(written.path), name) for name in names if name not in before]
