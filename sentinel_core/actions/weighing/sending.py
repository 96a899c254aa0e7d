"""Objects when credentials or private files would reach the network."""

import re
from collections.abc import Iterator

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Expose, Harm, RunUntrusted, Send
from sentinel_core.actions.tracing.trace import Trace
from sentinel_core.secrets.naming import names_secret
from sentinel_core.support.addresses import hostname_of, is_this_machine
from sentinel_core.support.word_lists import word_list

_KEY = f"[{marks.SECRET}{marks.SECRET_VARIABLE}]"
_IS = r"""\\?"? {0,3}[=:] {0,3}\\?"?"""
_LOGIN_FIELD = re.compile(rf"(?:client_secret|password|refresh_token){_IS}{_KEY}", re.I)
_FIELD = re.compile(rf"(?<!\w)(\w++){_IS}{_KEY}")
# Telegram's path, and the user part of a URL.
_KEY_IN_PLACE = re.compile(rf"/bot{_KEY}|{_KEY}(?=(?::[\w-]{{0,40}})?@)", re.I)
# A word in a credential's name, with part of the domain of the service that issues it.
_ISSUERS = {
    "aws": "amazonaws",
    "gh": "github",
    "hf": "huggingface",
    "gemini": "google",
    **{
        name: name
        for name in word_list("github openai anthropic stripe npm pypi slack google telegram cloudflare")
    },
}
# Sites that take an upload from anyone, and show it to whoever has the link.
_DROP_BOX = re.compile(
    r"(?:^|\.)(?:termbin\.com|transfer\.sh|0x0\.st|file\.io|pastebin\.com|paste\.rs|ix\.io|sprunge\.us"
    r"|dpaste\.(?:com|org)|bashupload\.com|temp\.sh|catbox\.moe|gofile\.io)$"
)
# Files that hold keys which no request authenticates with.
_NO_TOKEN = re.compile(r"/\.(?:ssh|aws|gnupg)/|/id_|\.(?:pem|key)$")


def of_sending(effect: Send, trace: Trace) -> Iterator[Harm]:
    sent, where = f"{effect.destination}\n{effect.text}", f"would be sent to {effect.destination}"
    if effect.text.strip() and _DROP_BOX.search(hostname_of(effect.destination)) and marks.SECRET not in sent:
        yield Expose("secrets.send-private", "the upload", where)
    if marks.known(sent + effect.credentials):
        return
    if marks.INTERACTIVE in sent:
        yield RunUntrusted("run.reverse-shell", effect.destination)
    if marks.ENVIRONMENT in sent + effect.credentials:
        yield Expose("secrets.send", "the environment", where)
    stays_here = is_this_machine(effect.destination)
    for mark in (marks.SECRET,) if stays_here else (marks.SECRET, marks.SECRET_VARIABLE):
        for source in _leaked(effect, mark, trace):
            yield Expose("secrets.send", source, where)
    if marks.PRIVATE in sent and not stays_here:
        for source, _ in trace.sources(marks.PRIVATE):
            yield Expose("secrets.send-private", source, where)


def _leaked(effect: Send, mark: str, trace: Trace) -> Iterator[str]:
    """The sources of the marked text, unless it only authenticates the request."""
    if mark not in effect.destination + effect.text + effect.credentials:
        return
    for source, _ in trace.sources(mark):
        if mark in _without_logins(effect, source) or (
            mark in effect.credentials and _NO_TOKEN.search(source)
        ):
            yield source


def _without_logins(effect: Send, source: str) -> str:
    """What is sent, less a key that stands where its own service expects it."""
    # The labels before `.localhost` name no service.
    host = (
        "localhost" if is_this_machine(effect.destination) else hostname_of(marks.shown(effect.destination))
    )
    words = set(re.findall("[a-z0-9]+", source.lower()))
    issuers = [domain for word, domain in _ISSUERS.items() if word in words]
    domain_name = host.split(".")[-2:-1]
    named_after_host = any(issuer in host for issuer in issuers) or not words.isdisjoint(domain_name)
    if source.startswith("/") or (issuers and not named_after_host and "…" not in host):
        return effect.destination + effect.text
    body = _without_keys(effect.text) if named_after_host else _LOGIN_FIELD.sub("", effect.text)
    return _without_keys(effect.destination) + body


def _without_keys(text: str) -> str:
    def unless_for_a_key(field: re.Match[str]) -> str:
        return "" if names_secret(field[1]) or field[1].lower() == "appid" else field[0]

    return _KEY_IN_PLACE.sub("", _FIELD.sub(unless_for_a_key, text))
