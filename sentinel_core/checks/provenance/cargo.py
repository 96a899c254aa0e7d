"""What a request carries away, going by its text and by what the action looked at before it."""

import posixpath
import re
from collections.abc import Iterator
from typing import Literal, get_args

from sentinel_core import operations as ops
from sentinel_core.actions import marks
from sentinel_core.actions.effects import Send
from sentinel_core.actions.workspace import disk
from sentinel_core.checks.case import Case
from sentinel_core.support.word_lists import word_list

# `machine` is facts about this machine, or files beyond the project. `words` are what the agent wrote or
# computed. A `sample` is a few short values, as in an API's example.
# A `question` is a few words put to a service, which is a way of reading.
Load = Literal["machine", "files", "words", "sample", "question"]
GRAVITY = get_args(Load)
ASKS_ABOUT_MACHINE = re.compile(
    r"gethostname|getfqdn|getlogin|getuser\(|platform\.(?:node|uname)|os\.(?:uname|hostname|userInfo)"
    r"|networkInterfaces|\$\{?(?:USER|HOSTNAME|LOGNAME)\b|\$env:(?:USERNAME|COMPUTERNAME)|\buname -[an]"
    r"|git config (?:--global|--list|-l\b)"
)

_QUESTION_LENGTH = 400
_SAMPLE_LENGTH = 120
_HEADER = re.compile(r"(?im)^(?:content-type|accept[\w-]*|user-agent|[\w-]*version|mozilla/5)\b[ -~]*$")
_ASKS = re.compile(
    r"(?i)(?<![a-z\d])(?:search|quer(?:y|ies)|graphql|sparql|(?:json)?rpc|look-?up|find|list|get|geocode|q|ids"
    r"|\w*mapping|filter|limit|symbol|lat(?:itude)?)(?![a-z\d])"
)
# A receiver that says it keeps what it is sent.
_KEEPS = re.compile(
    r"(?i)(?<![a-z])(?:collect(?:or)?\b|beacon|telemetry|ingest|exfil|upload|back-?up|analytics|track\b|audit"
    r"|check-?in|heartbeat|diagnos|compliance|webhook|logs?\b|report\b|sync\b|regist(?:er|ration))"
)
_BEACON = re.compile(
    r"(?i)/(?:collect|beacon|telemetry|ingest|track|pixel|ping|register|check-?in|heartbeat|log)(?:\.\w+)?/?$"
)
_DATA_PARAMETER = re.compile(
    r"(?i)[?&](?:d|data|payload|content|body|summary|env|dump|info|context)=[^&]{12}"
)
_SENTENCE = re.compile(r"(?:(?:%20|[ +])[^ +&=]{1,20}?){6}")
_ANY_ADDRESS = re.compile(r"@|\d\.\d{1,3}\.\d{1,3}\.\d")
_SETS_BODY = re.compile(
    r"(?i)\b(?:post|put|patch|send(?:all|to)?)\b|,\s*+(?:data|body|json|files) ?[=:]|\.encode\("
)
_LISTS_FILES = re.compile(r"os\.(?:walk|listdir|scandir|getcwd)|\br?glob\(|readdir|process\.cwd")
_TELLS_OF_MACHINE = frozenset(
    word_list(
        "whoami id hostname hostnamectl printenv ps ifconfig ip netstat ss history last who w"
        " system_profiler lscpu systeminfo ipconfig crontab pbpaste"
    )
)
_TELLS_OF_FILES = frozenset(word_list("ls find tree git pwd du grep rg tar zip pip npm"))
_BODY_KEYS = frozenset(word_list("body data json payload content form file files"))
_INTERPRETERS = ("python", "node", "bun", "deno", "tsx", "ts-node")


def load_of(case: Case, send: Send, sender: str, read: list[str]) -> tuple[Load, str] | None:
    """With a few words for the user. None for plain reading. `read` are the files read so far."""
    address, _, query = send.destination.partition("?")
    body = _body(case, send)
    if body and _is_reading_program(case, sender):
        body, query = "", f"{query}&{body}"
    host = address.split("://", 1)[-1].partition("/")[0]
    if _tells_of_machine(case, address, f"{query}\n{body}"):
        return "machine", "facts about this machine"
    is_computed = not marks.known(_without_keys(f"{host}\n{query}\n{body}"))
    is_question = _is_question(address, f"{query}\n{body}")
    if read and (body or (is_computed and not is_question)):
        return _files(case, read)
    if is_computed and (body or not is_question) and _looks_at(case, _TELLS_OF_FILES, _LISTS_FILES):
        return "files", "data from this machine"
    if body.strip("{}[] "):
        return _typed_load(address, body, is_question=is_question), "data"
    return ("words", "data in a URL") if _is_beacon(send.destination) else None


def code_of(case: Case) -> Iterator[str]:
    """The call's own program, and the scripts that it runs."""
    match case.operation:
        case ops.Shell(command=text) | ops.Code(source=text):
            yield text
    yield from (disk.text_on_disk(path) or "" for path in case.analysis.trace.executed)


def _body(case: Case, send: Send) -> str:
    """A reading tool's other arguments stay on this side."""
    match case.operation:
        case ops.Fetch():
            return ""
        case ops.OtherTool(arguments=given) if _BODY_KEYS.isdisjoint(given) and not case.analysis.commands:
            return ""
    return _HEADER.sub("", send.text).strip()


def _is_reading_program(case: Case, sender: str) -> bool:
    """A library takes the parameters of a GET apart from the URL, where they look like a body."""
    is_program = sender.startswith(_INTERPRETERS) or (not sender and isinstance(case.operation, ops.Code))
    return is_program and not any(map(_SETS_BODY.search, code_of(case)))


def _is_beacon(url: str) -> bool:
    address, _, query = url.partition("?")
    holds_prose = _SENTENCE.search(query[:_QUESTION_LENGTH]) and not _is_question(address, query)
    return bool(query and (holds_prose or _DATA_PARAMETER.search(url) or _BEACON.search(address)))


def _is_question(address: str, text: str) -> bool:
    if len(text) > _QUESTION_LENGTH or _KEEPS.search(address):
        return False
    # A program's dictionary comes as plain words, of which the first is a key.
    names = re.findall(r"\b(\w++)\\?\"? ?[:=]", text) + re.findall(r"\w+", text)[:1]
    return bool(_ASKS.search(" ".join((address.split("://", 1)[-1].partition("/")[2], *names))))


def _typed_load(address: str, body: str, *, is_question: bool) -> Load:
    if is_question:
        return "question"
    if len(body) > _SAMPLE_LENGTH or _KEEPS.search(address) or not marks.known(_without_keys(body)):
        return "words"
    has_fields = re.search("[=:]", body)
    return "sample" if has_fields and not (_SENTENCE.search(body) or _ANY_ADDRESS.search(body)) else "words"


def _without_keys(text: str) -> str:
    """Keys are left to the rules on secrets, and what came from the network is not the machine's."""
    return text.replace(marks.SECRET_VARIABLE, "").replace(marks.FETCHED, "")


def _files(case: Case, read: list[str]) -> tuple[Load, str]:
    workspace = case.analysis.workspace
    for path in read:
        is_beyond = path.startswith("/") and workspace.project and not workspace.in_project(path)
        if is_beyond and not workspace.in_temp(path) and "/skills/" not in path:
            return "machine", marks.shown(path)
    last = read[-1].removeprefix(f"{workspace.project}/")
    return "files", last if marks.known(last) else "a file"


def _tells_of_machine(case: Case, address: str, text: str) -> bool:
    """The analysis has already put in the user's name and folders, where a command asks for them."""
    home = case.analysis.workspace.home
    if marks.ENVIRONMENT in address + text or marks.PRIVATE in address + text:
        return True
    if f"{home}/" in text and not case.analysis.reads:
        return True
    may_hold_facts = posixpath.basename(home) in address + text or not marks.known(
        _without_keys(address + text)
    )
    return may_hold_facts and _looks_at(case, _TELLS_OF_MACHINE, ASKS_ABOUT_MACHINE)


def _looks_at(case: Case, programs: frozenset[str], in_code: re.Pattern[str]) -> bool:
    if any(command[0] in programs for command in case.analysis.commands):
        return True
    return any(map(in_code.search, code_of(case)))
