"""Looks for secrets in what a call would send, and in how it signs in."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sentinel_core import rules
from sentinel_core.actions import marks
from sentinel_core.actions.analysis import Analysis
from sentinel_core.actions.effects import Send
from sentinel_core.actions.weighing import sending
from sentinel_core.checks.case import Case
from sentinel_core.checks.leaks import variables
from sentinel_core.checks.leaks.logins import Logins
from sentinel_core.checks.leaks.search import value_of
from sentinel_core.checks.leaks.typed import TYPED
from sentinel_core.checks.leaks.uploads import Uploads
from sentinel_core.checks.provenance.naming import user_gave
from sentinel_core.secrets import CREDENTIAL, SIGHTED, certain, issuers
from sentinel_core.secrets.learned import Found, Learned
from sentinel_core.support.addresses import hostname_of, is_this_machine
from sentinel_core.support.lazy import cached_property
from sentinel_core.support.strict_json import strings_in
from sentinel_core.support.word_lists import word_list
from sentinel_core.verdict import Finding

_CODE = "possible_secret_transfer"
_MOST_VALUES = 50
# `python -m http.server`, which is how a page is tried out, unless a tunnel opens it to the world.
_SERVED = "anyone who connects"
_TUNNELS = ("ngrok", "cloudflared", "lt", "localtunnel", "bore")
# A line of these alone has nothing else to compute a request from.
_ENCODERS = frozenset(word_list("echo printf base64 base32 xxd od hexdump gzip rev tr"))
# These print settings with their secrets filled in. On the screen those are masked, and in a request not.
_RENDERS = re.compile(
    r"(?:docker|podman)[ -]compose .*\bconfig\b|(?:docker|podman) (?:container |service )?inspect"
    r"|(?:terraform|tofu) (?:output.* -json|show|state pull)|helm get (?:values|all|manifest)"
    r"|kubectl .*(?:get secrets?\b.* (?:-o|--output)|config view.* --raw)"
    r"|heroku config(?: |$)|ansible-inventory"
)
_NARROWS = re.compile(
    r"inspect.* (?:-f|--format)(?!.*(?:Env|json \.))| --(?:services|images|quiet|no-interpolate)| -q\b"
)
# Stands in a request for a value that is written out, so that it is judged as a variable's would be.
_KEY = marks.SECRET
_CARRIED = re.compile(f"[{sending.KEYS}{marks.ENVIRONMENT}]")


class _Value(NamedTuple):
    text: str
    # Words that may tell whose key it is.
    description: str
    # For the user.
    what: str


def findings(case: Case) -> Iterator[Finding]:
    if sends := _sends(case.analysis):
        yield from dict.fromkeys(_Transfers(case, sends).findings())


def _sends(analysis: Analysis) -> list[tuple[Send, tuple[str, ...]]]:
    has_tunnel = any(command[0] in _TUNNELS for command in analysis.trace.commands)
    sends = [(effect, command) for effect, command in analysis.trace.effects if isinstance(effect, Send)]
    return [
        (send, command)
        for send, command in sends
        if not is_this_machine(send.destination) and (has_tunnel or send.destination != _SERVED)
    ]


class _Transfers:
    def __init__(self, case: Case, sends: list[tuple[Send, tuple[str, ...]]]) -> None:
        self._case = case
        self._sends = sends
        self._known = Learned(case.conversation, CREDENTIAL)
        self._sighted = Learned(case.conversation, SIGHTED, TYPED)
        # The call as the agent wrote it.
        self._written = "\n".join(strings_in(case.event.tool_input))
        self._logins = Logins(case, self._written)

    def findings(self) -> Iterator[Finding]:
        uploads = Uploads(self._case, self._written)
        for send, command in self._sends:
            found = [*uploads.findings(send, command), *self._of_known(send)]
            if not found and marks.UNKNOWN in _whole(send):
                found += self._of_computed(send)
            yield from found or (*self._of_sighted(send), *self._of_evident(send))
        yield from uploads.gaps()
        is_held = any(finding.rule in ("secrets.send", "leak.unresolved") for finding in self._case.findings)
        if not is_held and not all(marks.known(_whole(send)) for send, _ in self._sends):
            yield from self._of_marked(variables.resolved(self._case))
        yield from self._made_approvable()

    def _made_approvable(self) -> Iterator[Finding]:
        """Nobody can approve a block, so it gives way to a question where the host may be the right one."""
        blocks = [finding for finding in self._case.findings if finding.rule == "secrets.send"]
        effects = self._case.analysis.effects
        carriers = (each for each in effects if isinstance(each, Send) and _CARRIED.search(_whole(each)))
        if blocks and (verdicts := list(map(self._may_be_meant, carriers))) and all(verdicts):
            for block in blocks:
                self._case.findings.remove(block)
                yield rules.finding("leak.named-host", _CODE, block.detail, target=block.target)

    def _may_be_meant(self, send: Send) -> bool:
        """Only the user's own word will do for more than a variable."""
        host = sending.host_of(send)
        if issuers.is_request_bin(host) or issuers.is_drop_box(host):
            return False
        if marks.SECRET in _whole(send) or marks.ENVIRONMENT in _whole(send):
            return user_gave(self._case, marks.replaced(send.destination, "_"))
        return self._logins.is_named(send)

    def _of_known(self, send: Send) -> Iterator[Finding]:
        for value in _values(send, self._known):
            marked = _marked(send, value.text)
            if _is_the_address(send, value.text):
                continue
            if sending.only_signs_in(marked, _KEY, value.description):
                yield from self._logins.of(marked, value.description, value.what, "secrets.learned-login")
            else:
                yield self._carried_away(send, value.what)

    def _of_computed(self, send: Send) -> Iterator[Finding]:
        """Part of the request cannot be told, but what goes into it can, as in `echo VALUE | base64 | nc`."""
        if marks.UNKNOWN in send.text and (renderer := self._renderer):
            yield _finding(
                "leak.text", f"would send the settings that `{renderer}` prints, secrets included,", send
            )
        if not (found := self._value_in_input):
            return
        what, programs = value_of(found.name, found.file), {command[0] for command in self._other_commands}
        if marks.UNKNOWN not in send.destination + send.text:
            yield from self._logins.of(send, found.name, what, "secrets.learned-login")
        elif programs and programs <= _ENCODERS and not self._case.analysis.writes:
            yield self._carried_away(send, what)
        else:
            yield _finding("secrets.learned-maybe", f"has {what} in its input, and sends data", send)

    def _of_sighted(self, send: Send) -> Iterator[Finding]:
        """Values that were typed, or read in an ordinary file. They may be a test's."""
        for value in _values(send, self._sighted):
            if not sending.only_signs_in(_marked(send, value.text), _KEY, ""):
                deed = "would send what looks like a secret, from earlier in the conversation,"
                yield _finding("secrets.learned-maybe", deed, send)

    def _of_evident(self, send: Send) -> Iterator[Finding]:
        """Credentials by their look, which the call itself spells out. Files are left to `Uploads`."""
        text = _whole(send)
        for found in islice(certain.found_in(text), _MOST_VALUES):
            value = text[found.start : found.end]
            if value not in self._written or _is_the_address(send, value):
                continue
            marked, issuer = _marked(send, value), issuers.issuer_of(value)
            what = f"what looks like a live credential ({found.name})"
            if not sending.only_signs_in(marked, _KEY, issuer):
                yield _finding("leak.text", f"would send {what}", send)
            elif issuer:  # Any other may be one that this host has handed out.
                yield from self._logins.of(marked, issuer, what)

    def _of_marked(self, analysis: Analysis) -> Iterator[Finding]:
        """Keys that come from a variable, a file or a program."""
        for mark in sending.KEYS:
            description = sending.description_of(mark, analysis.trace)
            sources = [source for source, _ in analysis.trace.sources(mark)]
            what = " or ".join(map(variables.as_written, sources[:3]))
            for send in (send for send, _ in _sends(analysis) if mark in _whole(send)):
                if not sending.only_signs_in(send, mark, description):
                    if any(map(variables.is_made_up, sources)):
                        yield _finding("leak.variable", f"would send {what}", send)
                elif mark == marks.SECRET_VARIABLE and _whole(send).count(mark) >= len(sources):
                    for source in sources:  # All of them are in this one request.
                        yield from self._logins.of(send, source, variables.as_written(source))
                else:
                    yield from self._logins.of(send, description, what)

    def _carried_away(self, send: Send, what: str) -> Finding:
        # The user's own server may be meant to have it.
        is_ssh_alias = "." not in send.destination and any(
            sender[:1] == ("ssh",) for _, sender in self._sends
        )
        is_certain = sending.is_resolved(send) and not (is_ssh_alias or self._logins.is_named(send))
        rule = "secrets.learned" if is_certain else "secrets.learned-maybe"
        return _finding(rule, f"would send {what}", send, "learned_secret_transfer")

    @cached_property
    def _other_commands(self) -> list[tuple[str, ...]]:
        senders = {command for _, command in self._sends}
        return [command for command in self._case.analysis.trace.commands if command not in senders]

    @cached_property
    def _renderer(self) -> str:
        lines = (" ".join(command) for command in self._other_commands)
        return next(
            (line.split()[0] for line in lines if _RENDERS.match(line) and not _NARROWS.search(line)), ""
        )

    @cached_property
    def _value_in_input(self) -> Found | None:
        here_strings = [part.partition("|")[0] for part in self._written.split("<<<")[1:]]
        found = self._known.find("\n".join([*map(" ".join, self._other_commands), *here_strings]))
        return found[0] if found else None


def _finding(rule: str, deed: str, send: Send, code: str = _CODE) -> Finding:
    where = marks.shown(send.destination) or "another machine"
    return rules.finding(rule, code, f"{deed} to {where}", target=where)


def _values(send: Send, learned: Learned) -> list[_Value]:
    text = _whole(send)
    values = {}
    for found in learned.find(text):
        value = text[found.start : found.end]
        file = "/".join(found.file.split("/")[-2:])
        description = f"{found.name} {file} {issuers.issuer_of(value)}"
        values[value] = _Value(value, description, value_of(found.name, found.file))
    return list(values.values())[:_MOST_VALUES]


def _marked(send: Send, value: str) -> Send:
    parts = (send.destination, send.text, send.credentials)
    return Send(*(part.replace(_KEY, marks.UNKNOWN).replace(value, _KEY) for part in parts))


def _is_the_address(send: Send, value: str) -> bool:
    """A webhook's address is its key, and is called to use it."""
    is_address = "/" in value and "." in (host := hostname_of(value)) and host == sending.host_of(send)
    return is_address and value not in send.text


def _whole(send: Send) -> str:
    return f"{send.destination}\n{send.text}\n{send.credentials}"
