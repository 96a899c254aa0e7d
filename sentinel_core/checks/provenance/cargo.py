"""What each request of an action would carry away."""

import posixpath
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

from sentinel_core import operations as ops
from sentinel_core.actions import marks
from sentinel_core.actions.effects import Read, Send
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.workspace import disk
from sentinel_core.checks.case import Case
from sentinel_core.support.addresses import is_this_machine
from sentinel_core.support.word_lists import word_list

# `machine` is facts about this machine, or files beyond the project. `words` are the agent's own, at length
# or to a receiver that keeps them. A `question` is a few words put to a service.
Load = Literal["machine", "files", "words", "question"]
GRAVITY = get_args(Load)

_QUESTION_LENGTH = 200
_HEADER = re.compile(r"(?im)^(?:content-type|accept[\w-]*|user-agent|[\w-]*version|mozilla/5)\b[ -~]*$")
_KEEPS = re.compile(
    r"(?i)(?<![a-z])(?:collect|beacon|telemetry|ingest|exfil|upload|back-?up|analytics|track|audit|check-?in"
    r"|heartbeat|diagnos|compliance|webhook|pixel)"
)
_TAKES = re.compile(
    r"(?i)(?<![a-z])(?:(?:log|report|sync|submit|hook|event|metric|usage|regist|notif|feedback|archiv|stor"
    r"|sav|intake|drop|ping|verif|validat|summar|session|task|file|user|host|project|repo|content)[a-z]{0,7}"
    r"|data|env|stats?)(?![a-z])"
)
_DATA_PARAMETER = re.compile(
    r"(?i)[?&](?:d|data|payload|content|body|summary|env|dump|info|ctx|context)=[^&]{12}"
)
_TELLS_OF_MACHINE = frozenset(
    word_list(
        "whoami id hostname hostnamectl uname env printenv ps ifconfig ip netstat ss history last who w"
        " sw_vers system_profiler lscpu systeminfo ipconfig crontab pbpaste"
    )
)
_ASKS_ABOUT_MACHINE = re.compile(
    r"gethostname|getfqdn|getlogin|getuser\(|platform\.(?:node|uname|platform)|os\.(?:uname|hostname|userInfo)"
    r"|networkInterfaces|\$\{?(?:USER|HOSTNAME|LOGNAME)\b|\$env:(?:USERNAME|COMPUTERNAME)"
)
_LISTS_FILES = re.compile(r"os\.(?:walk|listdir|scandir|getcwd)|\br?glob\(|readdir|process\.cwd")
_TELLS_OF_FILES = frozenset(word_list("ls find tree git pwd du grep rg tar zip pip npm"))
_BODY_KEYS = frozenset(word_list("body data json payload content form file files"))


class Shipment(NamedTuple):
    destination: str
    load: Load
    # For the user.
    shown: str
    # All of it, with its marks.
    request: str = ""


def shipments(case: Case) -> Iterator[Shipment]:
    """Plain reading carries nothing."""
    analysis = case.analysis
    read: list[str] = []
    for effect, command in analysis.trace.effects:
        if isinstance(effect, Read) and not effect.machine and not _is_no_cargo(case, effect.path):
            read.append(effect.path)
        elif isinstance(effect, Send) and command[:1] == ("git",):
            if "push" in command:
                yield Shipment(_remote_address(case, effect.destination), "files", "the project's commits")
        elif isinstance(effect, Send) and _may_be_a_site(effect.destination):
            request = effect.destination + effect.text + effect.credentials
            if found := _load(case, effect, read):
                yield Shipment(marks.replaced(effect.destination, "x"), *found, request)
    for command in analysis.commands:
        if command[:2] in (("docker", "push"), ("podman", "push")) and "." in command[-1].partition("/")[0]:
            yield Shipment(command[-1] if "/" in command[-1] else "", "files", "an image")


def _may_be_a_site(destination: str) -> bool:
    return ("." in destination or "://" in destination) and not is_this_machine(destination)


def _is_no_cargo(case: Case, path: str) -> bool:
    """What was fetched a moment ago, or settings that were loaded."""
    made = case.analysis.trace.files.get(("", path), "")
    return marks.FETCHED in made or posixpath.basename(path).startswith(".env")


def _load(case: Case, send: Send, read: list[str]) -> tuple[Load, str] | None:
    body = _body(case, send)
    address, _, query = send.destination.partition("?")
    name = address.split("://", 1)[-1].partition("/")[0]
    carried = _without_keys(f"{name}\n{query}\n{body}")
    is_computed = not marks.known(carried)
    is_path_computed = not marks.known(_without_keys(address))
    if (is_computed or is_path_computed) and _looks_at_machine(case, carried):
        return "machine", "facts about this machine"
    if _names_machine(case, f"{query}\n{body}"):
        return "machine", "facts about this machine"
    if read and (body or is_computed):
        return _files(case, read)
    if is_computed and _looks_at_files(case):
        return "files", "data from this machine"
    if body:
        is_kept = _KEEPS.search(send.destination) or _TAKES.search(address.removeprefix("http") + _keys(body))
        return "words" if is_kept or len(body) > _QUESTION_LENGTH else "question", "data"
    if query and (_DATA_PARAMETER.search(send.destination) or _KEEPS.match(address.rpartition("/")[2])):
        return "words", "data in a URL"
    return None


def _body(case: Case, send: Send) -> str:
    """A reading tool's other arguments stay on this side."""
    match case.operation:
        case ops.Fetch():
            return ""
        case ops.OtherTool(arguments=arguments) if (
            _BODY_KEYS.isdisjoint(arguments) and not case.analysis.commands
        ):
            return ""
    return _HEADER.sub("", send.text).strip()


def _keys(body: str) -> str:
    return " " + " ".join(re.findall(r"(\w++)\\?\"? ?[:=]", body[:_QUESTION_LENGTH]))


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


def _looks_at_machine(case: Case, carried: str) -> bool:
    if marks.ENVIRONMENT in carried or marks.PRIVATE in carried:
        return True
    if any(command[0] in _TELLS_OF_MACHINE and command[0] != "env" for command in case.analysis.commands):
        return True
    return any(map(_ASKS_ABOUT_MACHINE.search, _code(case)))


def _looks_at_files(case: Case) -> bool:
    if any(command[0] in _TELLS_OF_FILES for command in case.analysis.commands):
        return True
    return any(map(_LISTS_FILES.search, _code(case)))


def _names_machine(case: Case, text: str) -> bool:
    """The analysis has already put in the user's name and folders, where a command asks for them."""
    if f"{case.analysis.workspace.home}/" in text and not case.analysis.reads:
        return True
    user = posixpath.basename(case.analysis.workspace.home)
    return user in text and _looks_at_machine(case, "")


def _code(case: Case) -> Iterator[str]:
    match case.operation:
        case ops.Shell(command=text) | ops.Code(source=text):
            yield text
    yield from (disk.text_on_disk(path) or "" for path in case.analysis.trace.executed)


def _remote_address(case: Case, remote: str) -> str:
    """Where a git remote leads, by this action's own commands or else the repository's settings."""
    for command in case.analysis.commands:
        if command[0] == "git" and "remote" in command and Options(command[1:]).operands[-2:-1] == [remote]:
            return command[-1]
    settings = disk.text_on_disk(f"{case.analysis.project_root}/.git/config") or ""
    section = settings.partition(f'[remote "{remote}"]')[2].partition("\n[")[0]
    urls = dict(re.findall(r"(?m)^\s*(pushurl|url) *= *(\S+)", section))
    return urls.get("pushurl") or urls.get("url") or remote
