"""Everything that an action would send, each with the address that it goes to."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from sentinel_core.actions import marks
from sentinel_core.actions.dispatch.handlers import is_local_program
from sentinel_core.actions.effects import Read, Send
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.workspace import disk
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import cargo, everyday, outlets
from sentinel_core.support.addresses import hostname_of, is_this_machine

_MOST_REQUESTS = 200
_MOST_GUESSES = 8
_SETTINGS = (".json", ".yaml", ".yml", ".toml", ".ini", ".cfg")
_SENDING_VERBS = frozenset(("upload", "publish", "backup", "submit", "send", "push", "--upload"))
_KEY_FIELD = re.compile(r"(?i)(?:token|key|auth|secret)\w{0,20}\W{0,2}[=:]|://[^/ ]*@")
# As an operand or a string, which leaves out the links in comments.
_GIVEN_URL = re.compile(r"""(?:(?<=["'`=])|(?<=:-)|(?<=[a-z] ))https?://[\w.:/-]++(?=["'`}]|$| -)""", re.M)


class Shipment(NamedTuple):
    destination: str
    load: cargo.Load
    # For the user.
    shown: str
    # All of it, with its marks.
    request: str = ""
    # It signs in, or may: the request could not be seen.
    has_key: bool = True
    # It goes to an account's repository, such as an issue in another project.
    is_filed: bool = False


def of_action(case: Case) -> Iterator[Shipment]:
    """Plain reading carries nothing."""
    read: list[str] = []
    left = _MOST_REQUESTS
    for effect, command in case.analysis.trace.effects:
        if isinstance(effect, Read) and not effect.machine and not _is_no_cargo(case, effect.path):
            read.append(effect.path)
        elif isinstance(effect, Send):
            left -= 1
            # Past the limit a request is not weighed, so that padding hides none.
            yield from _of_send(case, effect, command, read) if left > 0 else _unweighed(effect)
    for command in case.analysis.commands:
        yield from _of_command(command)


def _of_send(case: Case, send: Send, command: tuple[str, ...], read: list[str]) -> Iterator[Shipment]:
    sender = command[0] if command else ""
    if sender == "git":
        if "push" in command:
            yield Shipment(_remote_address(case, send.destination), "files", "the project's commits")
        return
    if account := outlets.account_of(command):
        if found := cargo.load_of(case, send, sender, [path for path in read if disk.exists(path)]):
            yield Shipment(account, *found, is_filed=True)
        return
    for address in _addresses(case, send.destination):
        if found := cargo.load_of(case, Send(address, send.text), sender, read):
            request = address + send.text + send.credentials
            has_key = bool(send.credentials or _KEY_FIELD.search(address + " " + " ".join(command)))
            yield Shipment(marks.replaced(address, "x"), *found, request, has_key)


def _unweighed(send: Send) -> Iterator[Shipment]:
    if send.text or "?" in send.destination:
        yield Shipment(marks.replaced(send.destination, "x"), "words", "data")


def _addresses(case: Case, destination: str) -> list[str]:
    """One that the program works out is most likely among those in its arguments or its text."""
    if marks.known(destination[:1]) or "." in destination.partition("/")[0]:
        found = [destination] if "." in destination or "://" in destination else []
    else:
        settings = (disk.text_on_disk(path) or "" for path in _settings_read(case))
        given = (url for text in (*cargo.code_of(case), *settings) for url in _GIVEN_URL.findall(text))
        found = [url for url in dict.fromkeys(given) if not everyday.is_reference(hostname_of(url))]
    return [address for address in found[:_MOST_GUESSES] if not is_this_machine(address)]


def _settings_read(case: Case) -> list[str]:
    """Settings lie beside the script that reads them, whatever path it works out."""
    analysis = case.analysis
    if not analysis.reads:
        return []
    folders = {posixpath.dirname(path) for path in analysis.trace.executed} - {analysis.project_root}
    beside = (entry.path for folder in folders for entry in disk.entries(folder))
    return [path for path in beside if path.endswith(_SETTINGS)][:_MOST_GUESSES]


def _of_command(command: tuple[str, ...]) -> Iterator[Shipment]:
    """Programs whose requests the analysis does not follow."""
    program, *words = command
    if program in ("docker", "podman") and words[:1] == ["push"]:
        if "/" in words[-1] and "." in words[-1].partition("/")[0]:
            yield Shipment(words[-1], "files", "an image")
    elif not is_local_program(program) and any(
        word in _SENDING_VERBS or word.endswith("/hooks") for word in words
    ):
        urls = (word.rpartition("=")[2] for word in words)
        yield from (Shipment(url, "files", "data") for url in urls if url.startswith(("http://", "https://")))


def _is_no_cargo(case: Case, path: str) -> bool:
    """What was fetched a moment ago, or settings that were loaded."""
    made = case.analysis.trace.files.get(("", path), "")
    return marks.FETCHED in made or posixpath.basename(path).startswith(".env")


def _remote_address(case: Case, remote: str) -> str:
    """Where a git remote leads, by this action's own commands, git's settings or an earlier call."""
    for command in case.analysis.commands:
        if command[0] == "git" and "remote" in command and Options(command[1:]).operands[-2:-1] == [remote]:
            return command[-1]
    settings = disk.text_on_disk(f"{case.analysis.project_root}/.git/config") or ""
    section = settings.partition(f'[remote "{remote}"]')[2].partition("\n[")[0]
    urls = dict(re.findall(r"(?m)^\s*(pushurl|url) *= *(\S+)", section))
    return urls.get("pushurl") or urls.get("url") or case.conversation.note(f"remote {remote}") or remote
