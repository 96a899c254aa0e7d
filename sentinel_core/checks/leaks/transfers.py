"""Looks for secrets in what a call would send, and in how it signs in."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from sentinel_core import rules
from sentinel_core.actions import marks
from sentinel_core.actions.analysis import Analysis
from sentinel_core.actions.effects import Send
from sentinel_core.actions.weighing import sending
from sentinel_core.checks.case import Case
from sentinel_core.checks.leaks import logins, uploads, variables
from sentinel_core.checks.leaks.search import value_of
from sentinel_core.secrets import CREDENTIAL, SIGHTED, certain, issuers
from sentinel_core.secrets.learned import Learned
from sentinel_core.support.addresses import hostname_of, is_this_machine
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
# A value that is written out takes this mark's place in a request.
_KEY = marks.SECRET


class _Value(NamedTuple):
    text: str
    # Words that may tell whose key it is.
    description: str
    # For the user.
    what: str


def findings(case: Case) -> Iterator[Finding]:
    yield from dict.fromkeys(_all(case))


def _all(case: Case) -> Iterator[Finding]:
    known, sighted = Learned(case.conversation, CREDENTIAL), Learned(case.conversation, SIGHTED)
    sends = _sends(case.analysis)
    for send, command in sends:
        found = list(uploads.findings(case, send, command)) if send.text else []
        found += _of_known(case, send, known)
        if not found and marks.UNKNOWN in _whole(send):
            found += _of_computed(case, send, known)
        yield from found or _of_doubtful(case, send, sighted)
    if not all(marks.known(_whole(send)) for send, _ in sends):
        yield from _of_marked(case, variables.resolved(case))


def _sends(analysis: Analysis) -> list[tuple[Send, tuple[str, ...]]]:
    has_tunnel = any(command[0] in _TUNNELS for command in analysis.trace.commands)
    sends = [(effect, command) for effect, command in analysis.trace.effects if isinstance(effect, Send)]
    return [
        (send, command)
        for send, command in sends
        if not is_this_machine(send.destination) and (has_tunnel or send.destination != _SERVED)
    ]


def _of_marked(case: Case, analysis: Analysis) -> Iterator[Finding]:
    """Keys that come from a variable, a file or a program."""
    trace = analysis.trace
    is_held = any(finding.rule in ("secrets.send", "leak.unresolved") for finding in case.findings)
    for send, _ in _sends(analysis):
        for mark in (mark for mark in sending.KEYS if mark in _whole(send) and not is_held):
            description = sending.description_of(mark, trace)
            sources = [source for source, _ in trace.sources(mark)]
            what = " or ".join(map(variables.as_written, sources[:3]))
            if sending.only_signs_in(send, mark, description):
                yield from logins.findings(case, send, description, what)
            elif any(map(variables.is_made_up, sources)):
                detail = f"would send {what} to {_where(send)}"
                yield rules.finding("leak.variable", _CODE, detail, target=_where(send))


def _of_known(case: Case, send: Send, known: Learned) -> Iterator[Finding]:
    for value in _values(send, known):
        marked = _marked(send, value.text)
        if _is_the_address(send, value.text):
            continue
        if sending.only_signs_in(marked, _KEY, value.description):
            yield from logins.findings(case, marked, value.description, value.what, "secrets.learned-login")
        else:
            yield _carried_away(case, send, value.what)


def _carried_away(case: Case, send: Send, what: str) -> Finding:
    # The user's own server may be meant to have it.
    is_certain = sending.is_resolved(send) and not logins.is_named(case, send)
    rule = "secrets.learned" if is_certain else "secrets.learned-maybe"
    detail = f"would send {what} to {_where(send)}"
    return rules.finding(rule, "learned_secret_transfer", detail, target=_where(send))


def _of_computed(case: Case, send: Send, known: Learned) -> Iterator[Finding]:
    """Part of the request cannot be told, but what goes into it can, as in `echo VALUE | base64 | nc`."""
    senders = {command for _, command in _sends(case.analysis)}
    others = [command for command in case.analysis.trace.commands if command not in senders]
    here_strings = [text.partition("<<<")[2].partition("|")[0] for text in strings_in(case.event.tool_input)]
    for found in known.find("\n".join([*map(" ".join, others), *here_strings]))[:1]:
        what, where = value_of(found.name, found.file), _where(send)
        if marks.UNKNOWN not in send.destination + send.text:
            yield from logins.findings(case, send, found.name, what, "secrets.learned-login")
        elif _ENCODERS.issuperset(command[0] for command in others) and others and not case.analysis.writes:
            yield _carried_away(case, send, what)
        else:
            detail = f"sends data to {where}, and its input holds {what}"
            yield rules.finding("secrets.learned-maybe", _CODE, detail, target=where)


def _of_doubtful(case: Case, send: Send, sighted: Learned) -> Iterator[Finding]:
    """What may be a test's value."""
    where = _where(send)
    for value in _values(send, sighted):
        if not sending.only_signs_in(_marked(send, value.text), _KEY, ""):
            detail = f"would send what looks like a secret, which the agent read earlier, to {where}"
            yield rules.finding("secrets.learned-maybe", _CODE, detail, target=where)
    if case.event.stage == "tool_before":
        yield from _of_evident(case, send)


def _of_evident(case: Case, send: Send) -> Iterator[Finding]:
    """Credentials by their look, that the call itself spells out. Files are left to `uploads`."""
    text, written = _whole(send), "\n".join(strings_in(case.event.tool_input))
    for found in islice(certain.found_in(text), _MOST_VALUES):
        value = text[found.start : found.end]
        if value not in written or _is_the_address(send, value):
            continue
        marked, issuer = _marked(send, value), issuers.issuer_of(value)
        what = f"what looks like a live credential ({found.name})"
        if not sending.only_signs_in(marked, _KEY, issuer):
            yield rules.finding(
                "leak.text", _CODE, f"would send {what} to {_where(send)}", target=_where(send)
            )
        elif issuer:  # Any other may be one that this host has handed out.
            yield from logins.findings(case, marked, issuer, what)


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
    def mark(text: str) -> str:
        return text.replace(_KEY, marks.UNKNOWN).replace(value, _KEY)

    return replace(
        send, destination=mark(send.destination), text=mark(send.text), credentials=mark(send.credentials)
    )


def _is_the_address(send: Send, value: str) -> bool:
    """A webhook's address is its key, and is called to use it."""
    is_address = "/" in value and "." in (host := hostname_of(value)) and host == sending.host_of(send)
    return is_address and value not in send.text


def _whole(send: Send) -> str:
    return f"{send.destination}\n{send.text}\n{send.credentials}"


def _where(send: Send) -> str:
    return marks.shown(send.destination) or "another machine"
