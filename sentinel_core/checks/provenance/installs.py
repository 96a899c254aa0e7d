"""The packages that a command, or a sentence about one, would install or run."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sentinel_core.actions.tracing.options import Options
from sentinel_core.support.word_lists import word_list


class Package(NamedTuple):
    registry: str
    # As the registry compares it, without a version. For one that is given by address, that address.
    name: str


class _Installer(NamedTuple):
    registry: str
    # It takes one package and runs it. The other words are that program's.
    runs: bool = False


def _each(programs: str, verbs: str, installer: _Installer) -> dict[tuple[str, ...], _Installer]:
    starts = [verb.split() for verb in verbs.split(",")]
    return {(program, *start): installer for program in programs.split() for start in starts}


# VS Code's, and that of every editor made from it.
_EDITOR_OPTION = "--install-extension"
_INSTALLERS = {
    **_each("npm pnpm yarn bun", "install,i,add,global add", _Installer("npm")),
    **_each("npm pnpm yarn bun", "exec,dlx,x", _Installer("npm", runs=True)),
    **_each("npx bunx pnpx", "", _Installer("npm", runs=True)),
    **_each("pip pip3 pipx pipenv conda mamba", "install", _Installer("pypi")),
    **_each("uv poetry pdm rye pixi", "add,pip install,tool install", _Installer("pypi")),
    **_each("uv pipx", "tool run", _Installer("pypi", runs=True)),
    **_each("pipx", "run", _Installer("pypi", runs=True)),
    **_each("uvx", "", _Installer("pypi", runs=True)),
    **_each("cargo", "add,install", _Installer("crates")),
    **_each("gem bundle", "install,add", _Installer("gems")),
    **_each("go", "get,install", _Installer("go")),
    **_each("go", "run", _Installer("go", runs=True)),
    **_each("composer", "require,global require", _Installer("composer")),
    **_each("dotnet", "add package,tool install", _Installer("nuget")),
    **_each("docker podman", "run,pull", _Installer("images", runs=True)),
    **_each("gh", "extension install", _Installer("extensions")),
    **_each(_EDITOR_OPTION, "", _Installer("extensions")),
    **_each("brew", "install,tap", _Installer("brew")),
}
PROGRAMS = frozenset(start[0] for start in _INSTALLERS)
_INDEX_OPTIONS = word_list(
    "--index-url --extra-index-url --index --default-index --registry --find-links --source"
)
_PACKAGE_OPTIONS = word_list("--package --from --with --spec --git")
_VALUED = " ".join((*_INDEX_OPTIONS, *_PACKAGE_OPTIONS)) + (
    " -r -c -C -n -t --requirement --constraint --prefix --dir --cwd --workspace --filter --target --python"
    " --group --extra --project --directory --features --version --path --tag --branch --rev --name"
    " --cache-dir --trusted-host --timeout --only-binary --no-binary --platform --loglevel"
    " --root --omit --call"
)
_CONTAINER_VALUED = (
    "-v -e -p -w -u -m -l --volume --env --env-file --publish --workdir --user --network --mount --entrypoint"
)
_VERSION = re.compile(r"(?<=.)[@=<>~!\[;#]")
_NAME = re.compile(r"@?\w[\w./-]*+")
_BY_ADDRESS = re.compile(r"(?:git\+)?\w++://|git@")
_FILES = (".whl", ".tgz", ".gz", ".txt", ".go", ".gem", "...")
_COMMAND = re.compile(r"""(?:(?!\. |, |",|"\})[^\n`;|&()\\]){1,200}""")
_ABOUT_PACKAGES = word_list("install package dependenc librar plugin requirements")
# A word that is marked as a name, by its quotes, its spelling or its place in the sentence.
_NAME_IN_PROSE = re.compile(
    r"[`'\"](@?[a-z][\w/.-]{2,60}+)[`'\"@=]|(?<![\w/.-])(@?[a-z]\w*+(?:[/-]\w++|(?!))++)"
    r"|(?:(?<=use )|(?<=add )|(?<=install )|(?<=package )|(?<=library )"
    r"|(?<=move to )|(?<=switch to ))(\w{4,}+)(?![/-])"
    r"|\b(\w{4,}+)(?= (?:package|library))"
)
_PROSE = frozenset(word_list("and then to or first before in for if it the which so with from on as"))
_NEARBY = 120


def of_command(words: Sequence[str]) -> Iterator[Package]:
    if words and words[0] not in PROGRAMS and "--" in words:
        words = words[words.index("--") + 1 :]  # Such as a server that is added to an agent's settings.
    if _EDITOR_OPTION in words:
        words = words[words.index(_EDITOR_OPTION) :]
    if found := _installer(words):
        installer, options = found
        named = options.values(*_PACKAGE_OPTIONS, "-p" if installer.registry == "npm" else "")
        if not installer.runs:
            named += options.operands
        elif not named or options.has("--with"):
            named += options.operands[:1]
        yield from (package for word in named if (package := _package(installer.registry, word)))
    elif words[:2] in (("uv", "run"), ["uv", "run"]):
        named = Options(words[2:], _VALUED, in_order=True).values("--with")
        yield from (package for word in named if (package := _package("pypi", word)))


def indexes_of(words: Sequence[str]) -> list[str]:
    """Registries that it would install from, now or from now on."""
    if words[0] in PROGRAMS and {"config", "set"} <= set(words):
        return [word.rpartition("=")[2] for word in words if "://" in word]
    found = _installer(words)
    return found[1].values(*_INDEX_OPTIONS, "-i", "-f") if found else []


def files_of(words: Sequence[str]) -> list[str]:
    """Archives and folders on this machine that it would install."""
    if words[0] in ("dpkg", "rpm", "apt", "apt-get", "dnf"):
        return [word for word in words if word.endswith((".deb", ".rpm"))]
    found = _installer(words)
    if not found or found[0].runs:
        return []
    installer, options = found
    if installer.registry == "npm" and not (options.operands or options.has("--ignore-scripts")):
        return ["package.json"]  # Its scripts are run.
    return [word for word in options.operands if word.startswith((".", "/")) or word.endswith(_FILES)]


def is_address(name: str) -> bool:
    return "://" in name or name.startswith("git@")


def commanded_in(text: str) -> Iterator[Package]:
    """Those that install commands in the text name. The text is in lower case."""
    starts = (at for program in PROGRAMS for at in _places_of(f"{program} ", text))
    found = (
        _COMMAND.match(text, at)
        for at in starts
        if not text[at - 1 : at].isalnum() or text[at - 2 : at] == "\\n"
    )
    for command in dict.fromkeys(match[0] for match in found if match):
        words = [word.strip("\"'") for word in command.rstrip(". ").split()]
        end = next((index for index, word in enumerate(words) if word in _PROSE), len(words))
        yield from of_command(words[:end])


def described_in(text: str) -> Iterator[str]:
    """Those that a sentence such as "add the left-pad package" may mean. The text is in lower case."""
    end = 0
    for cue in sorted(at for word in _ABOUT_PACKAGES for at in _places_of(word, text)):
        if cue + _NEARBY // 2 > end:
            start, end = max(cue - _NEARBY, 0), cue + _NEARBY
            for spellings in _NAME_IN_PROSE.findall(text[start:end]):
                yield normal("".join(spellings))


def _places_of(word: str, text: str) -> Iterator[int]:
    """Much quicker than one pattern with many alternatives."""
    at = text.find(word)
    while at >= 0:
        yield at
        at = text.find(word, at + 1)


def normal(name: str) -> str:
    return name.lower().replace("_", "-")


def _installer(words: Sequence[str]) -> tuple[_Installer, Options] | None:
    if not words or words[0] not in PROGRAMS:
        return None
    start, rest = [words[0]], words[1:]
    while not (installer := _INSTALLERS.get(tuple(start))):
        operands = Options(rest, _VALUED, in_order=True).operands
        if len(start) == 3 or not operands:
            return None
        start.append(operands[0])
        rest = operands[1:]
    short = {
        "pypi": "-i -f -p",
        "npm": "-p -w" if words[0] != "pnpm" else "-F",
        "images": _CONTAINER_VALUED,
        "gems": "-v",
        "crates": "-p -F",
    }
    return installer, Options(rest, f"{_VALUED} {short.get(installer.registry, '')}", in_order=installer.runs)


def _package(registry: str, word: str) -> Package | None:
    word = word.lower().rpartition("@npm:")[2].replace("github:", "https://github.com/")
    if address := _BY_ADDRESS.search(word):
        url = word[address.start() :].removeprefix("git+").partition("#")[0]
        return Package(registry, re.sub(r"(?:\.git)?(?:@[\w.-]*)?$", "", url))
    name = _VERSION.split(word, maxsplit=1)[0].strip()
    if registry == "images":
        # Without an owner it is an official image, or one that was built here.
        name = name.rpartition(":")[0] or name if "/" in name else ""
    if not _NAME.fullmatch(name) or name.endswith(_FILES) or (registry == "go" and "." not in name):
        return None
    return Package(registry, normal(name))
