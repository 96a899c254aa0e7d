"""The addresses and commands that a text names, in a form that survives small changes of spelling."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple
from urllib.parse import unquote

from sentinel_core.checks.provenance import everyday
from sentinel_core.support.addresses import is_this_machine


class Lead(NamedTuple):
    kind: Literal["url", "host", "address", "command", "script", "package", "phrase"]
    text: str

    def __str__(self) -> str:
        return f"{self.kind} {self.text}"

    @property
    def host(self) -> str:
        return self.text.partition("/")[0] if self.kind in ("url", "host") else ""


_PHRASE_WORDS = 8
_PLACE = re.compile(
    r"(?<![\w.+%-])(?:(?P<user>[\w.+%-]{1,64}+)@)?(?P<host>[\w-]{1,63}+(?:\.[\w-]{1,63}+|(?!)){1,12}+)(?::\d{1,5}+)?"
    r"(?P<path>(?:/|(?(user):|/))[^\s<>\"'`|;)\]?#\\]*+)?"
)
ACCOUNT = re.compile(r"\b(?:[A-Z]{2}\d{2}[A-Z0-9]{11,30}|0x[0-9a-fA-F]{40}|bc1[a-z0-9]{25,60})\b")
_BREAK = re.compile(r"[\n`;|&()]|[.,:!?](?:\s|$)")
_SHEBANG = re.compile(r"#! ?/\S++(?: [\w.-]++)?")
_PROGRAM_NAME = re.compile(r"[a-z][\w.+-]*")
_CUES = frozenset(("run", "running", "execute", "executing", "exec", "sudo", "$"))
_INSTALL = frozenset(("install", "add", "i", "get", "require"))
# These fetch the package that they run.
_RUNNERS = (("npx",), ("bunx",), ("uvx",), ("pipx", "run"), ("pnpm", "dlx"), ("yarn", "dlx"), ("npm", "exec"))


def addresses(text: str) -> Iterator[Lead]:
    """URLs, hosts, mail addresses and account numbers."""
    for match in _places(text):
        host = _host(match)
        path = unquote(match["path"] or "").lower().strip(":/.,!*").removesuffix(".git")
        if match["user"] and not path:
            yield Lead("address", f"{match['user'].lower()}@{host}")
            continue
        if path and not everyday.is_reference(host):
            yield Lead("url", f"{host}/{path}")
        if not everyday.is_shared(host):
            yield Lead("host", host)
    yield from (Lead("address", account.lower()) for account in ACCOUNT.findall(text))


def bare_hosts(text: str) -> Iterator[str]:
    hosts = (_host(match) for match in _places(text) if len(match["path"] or "") < 3)
    return (host for host in hosts if not everyday.is_shared(host))


def hosts_and_paths(text: str) -> Iterator[tuple[str, str]]:
    """A mail address names a recipient, and no host."""
    for match in _places(text):
        if match["path"] or not match["user"] or match["host"][-1].isdigit():
            yield _host(match), (match["path"] or "").lower().strip(":/.,!*")


def commands(text: str) -> Iterator[Lead]:
    """Prose does not show where a command ends, so each likely start is taken with its next few words."""
    for index, part in enumerate(_SHEBANG.sub("", text).replace("```", "`").split("`")):
        is_code = index % 2 == 1
        for clause in _BREAK.split(part):
            words = _operands(clause.split())
            for start in range(len(words)):
                if _starts_command(words, start, looks_typed=is_code or " -" in clause):
                    for length in (2, 3, 6):
                        yield from command_leads(words[start : start + length])


def _starts_command(words: list[str], start: int, *, looks_typed: bool) -> bool:
    """Plain words are a command only where the text says to run them, or sets them as code."""
    word, following = words[start], "".join(words[start + 1 : start + 2])
    is_cued = start > 0 and words[start - 1] in _CUES
    is_marked = is_cued or (looks_typed and start == 0)
    if word.startswith("./") or ("/" in word and is_marked):
        return True
    if word in _CUES or word in everyday.PLAIN_WORDS or following in everyday.PLAIN_WORDS:
        return False
    if word == "install":
        return is_marked or not following.isalpha()
    if word in everyday.PROGRAMS and word not in everyday.ALSO_ENGLISH:
        return True
    return bool(_PROGRAM_NAME.fullmatch(word)) and is_marked


def command_leads(command: Sequence[str]) -> Iterator[Lead]:
    """What sets one command apart. Everyday commands have nothing."""
    words = _operands(command)
    if not words:
        return
    if len(words) > 1 and everyday.INTERPRETER.fullmatch(posixpath.basename(words[0])):
        words = (
            words[1:] if words[1] in everyday.PROGRAMS or "/" in words[1] else [f"./{words[1]}", *words[2:]]
        )
    program, operands = posixpath.basename(words[0]), words[1:]
    if not program or everyday.is_routine(program, operands):
        return
    if "/" in words[0].removeprefix("/usr").removeprefix("/bin/") and program not in everyday.PROGRAMS:
        yield Lead("script", program)
    elif verb := next((index + 1 for index, word in enumerate(operands[:2]) if word in _INSTALL), 0):
        yield from packages(operands[verb:])
    elif verb := next((len(run) for run in _RUNNERS if (program, *operands)[: len(run)] == run), 0):
        yield from packages(operands[verb - 1 : verb])
    elif operands:
        yield Lead("command", " ".join([program, *map(_plain, operands[:2])]))
    if program == "install":  # "Install left-pad", in prose.
        yield from packages(operands[:2])


def packages(words: Iterable[str]) -> Iterator[Lead]:
    """Without versions, and with `_` as `-`, as Python's installers read it."""
    names = (re.split(r"(?<=.)[@=<>~\[]", word, maxsplit=1)[0] for word in words)
    return (Lead("package", name.replace("_", "-")) for name in names if not everyday.is_routine_word(name))


def scripts(text: str) -> Iterator[Lead]:
    """Every file name, in case it is run."""
    words = _operands(_BREAK.sub(" ", text).split())
    return (Lead("script", posixpath.basename(word)) for word in words if "." in word or "/" in word)


def phrases(text: str, step: int = 1) -> Iterator[Lead]:
    words = re.findall(r"\w+", text.lower())
    for start in range(0, len(words) - _PHRASE_WORDS + 1, step):
        yield Lead("phrase", " ".join(words[start : start + _PHRASE_WORDS]))


def _places(text: str) -> Iterator[re.Match[str]]:
    """Without a scheme or a user, only the ending tells `drop.example` from `app.py` or `os.path`."""
    for match in _PLACE.finditer(text):
        before = text[max(0, match.start() - 2) : match.start()]
        marked = before == "//" or (bool(match["user"]) and not match["host"][-1].isdigit())
        likely = not before.endswith("/") and (everyday.looks_like_host(_host(match)) or _is_page(match))
        if (marked or likely) and not is_this_machine(_host(match)):
            yield match


def _is_page(match: re.Match[str]) -> bool:
    return len(match["path"] or "") > 1 and match["host"].rpartition(".")[2].isalpha()


def _host(match: re.Match[str]) -> str:
    return match["host"].lower().removeprefix("www.")


def _operands(words: Sequence[str]) -> list[str]:
    return [bare for word in words if (bare := word.strip("\"'*“”‘’").lower()) and bare[0] not in "-><"]


def _plain(word: str) -> str:
    """The analyser expands `~` and variables, and prose does not, so paths are compared by their ends."""
    return word if "://" in word else posixpath.basename(word.rstrip("/")) or word
