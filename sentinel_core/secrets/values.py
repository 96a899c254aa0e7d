"""Tells which settings of a secret file are secrets, and which part of each."""

import binascii
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple
from urllib.parse import unquote

from sentinel_core.secrets import certain, naming, shapes
from sentinel_core.secrets.settings import Setting

_SHORTEST_LINE = 16
# The first line of every such key.
_OPENSSH_HEADER = "b3BlbnNzaC1rZXktdjE"
_FALLBACK = re.compile(r"\$\{\w++:?[-=](.*)\}")
_REFERENCE = re.compile(
    r"\$\{\w++(?::?\?[^}]*+)?\}|\$[A-Z_]{2}[A-Z_\d]*+|\$\(.*\)|\$?\{\{(?: .*|\D*)\}\}|<[\w -]++>|%\w++%"
    r"|(?:op|vault|ref\+\w++|sm|keyring)://.*|arn:aws:.*|\[(?:masked:.*|redacted)\]"
)
_SWITCH = re.compile(
    r"(?i)true|false|yes|no|on|off|(?:en|dis)abled|none|null|nil|todo|tbd|n/?a|\d{1,3}|[-x*.\[\]{}|>]*+"
)
# What images and tutorials ship with.
_DEFAULTS = frozenset(
    """
    admin changeit database elastic guest keycloak localhost mariadb minio minioadmin mongo mongodb mysql
    neo4j passwd postgres postgresql rabbitmq redis root rootpassword sail user username
    """.split()  # noqa: SIM905
)
_PATH = re.compile(
    r"(?:~|\.{1,2}|[A-Za-z]:)?[/\\][\w./\\ -]++|[\w./-]+(?:/[\w.-]+\.[a-z]{2,4}|\.(?:json|pem|key|p12|p8))"
)
_ADDRESS = re.compile(r"[\w+:]+://\S*+|[\w.+-]++@[\w-]++(?:\.[a-z-]++|(?!))++")
# Says which of several it is, as in `DB_PASSWORD_PROD`.
_VARIANT = re.compile(
    r"(?i)(?:_(?:prod|production|live|staging|dev|local|test|old|new|b64|base64|hex|v?\d+))+$"
)
# Called nothing that would tell outside a secret file.
_WALLET_OR_PIN = re.compile(
    r"(?i)(?:(?:seed|recovery)_?(?:phrase|words)|(?:wallet|master)_seed|(?:^|_)pin(?:_?code)?)$"
)
_URL_PASSWORD = re.compile(r"://[^\s/:@]*+:(\S+)@|://([\w-]{20,}+)@")
_PARAMETER = re.compile(r"""(?:^|[;&?\s{,])["']?([\w.-]++)(?:=|": ?")([^;&\s"]++)""")
_MEMBER = re.compile(r"\$\{\w++\}|[,;:| ]")
# Words, amounts, host names and options; and what is made of short parts and dates, as `us-east-1a` is.
_HARMLESS = re.compile(
    r"[A-Za-z_ ,./:*@-]*+|[\d\s.,:/*-]*+[a-zA-Z]{0,3}|[a-z\d-]++(?:\.[a-z\d-]++|(?!))++(?::\d++)?"
    r"|-\S++|(?:[a-z_.,:/-]|20\d\d(?:\d{4})?(?!\d)|\d{1,2}(?!\d)|(?!))++|(?:[A-Z_.,:/-]|\d{1,2}(?!\d)|(?!))++"
)


class Secret(NamedTuple):
    name: str
    value: str
    # It would not turn up in other text by chance. Any other is known only beside its name.
    is_distinctive: bool = True


def secrets_of(setting: Setting) -> Iterator[Secret]:
    name, value = setting.name, _unwrapped(setting.value.strip())
    if _is_blank(value):
        return
    if "PRIVATE KEY-----" in value or ("\n" in value and naming.names_secret(name)):
        lines = (line.strip() for line in re.split(r"\\[nr]|\n", value) if "-----" not in line)
        yield from (Secret(name, line) for line in lines if len(line) >= _SHORTEST_LINE or line[-1:] == "=")
    elif not name:
        yield from _unnamed(value)
    elif _is_secret_as_a_whole(name, value):
        yield _secret(name, value)
        yield from _parts(name, value)
        yield from _members(name, value)
    elif parts := list(_parts(name, value)):
        yield from parts
    elif not _is_plain(name, value):
        yield Secret(name, value, is_distinctive=False)


def _unwrapped(value: str) -> str:
    if value[:1] == value[-1:] == "`":  # Node's dotenv takes these for quotes.
        return value[1:-1]
    fallback = _FALLBACK.fullmatch(value)
    return fallback[1] if fallback else value


def _is_blank(value: str) -> bool:
    """A switch, a reference to a value that is kept elsewhere, or one that everybody knows."""
    if value.startswith(_OPENSSH_HEADER):
        return len(value) <= 70
    if _SWITCH.fullmatch(value) or _REFERENCE.fullmatch(value) or value.lower() in _DEFAULTS:
        return True
    if certain.is_stand_in(value) and (naming.looks_random(value) or not re.search(r"\d{4}", value)):
        return True
    return naming.is_placeholder(value) or (naming.is_makeshift(value) and not re.search(r"\d{4}", value))


def _is_secret_as_a_whole(name: str, value: str) -> bool:
    if _ADDRESS.fullmatch(value) and not naming.names_password(name):
        # Agents call these addresses all day. Only a webhook's is itself the key.
        return "hook" in (name + value).lower() and naming.looks_random(value.split("/", 3)[-1])
    name = _VARIANT.sub("", name)
    is_named = naming.names_secret_alone(name)
    if (is_named and naming.names_password(name)) or _WALLET_OR_PIN.search(name):
        return not value.startswith(("/run/", "./", "~/"))
    if _is_path(value):
        return False
    if is_named:
        return naming.is_credential(name, value) or " " in value
    is_compound = "=" in value.rstrip("=") or _ADDRESS.search(value)
    return not is_compound and naming.is_credential(name, value) and not _is_harmless(value)


def _parts(name: str, value: str) -> Iterator[Secret]:
    """The password in an address or a connection string, and any provider's token."""
    found = [match[1] or match[2] for match in _URL_PASSWORD.finditer(value)]
    found += [item for key, item in _PARAMETER.findall(value) if naming.names_secret(key) or key == "sig"]
    if not naming.is_published(name):
        found += [value[start:end] for start, end in chain(shapes.tokens(value), shapes.introduced(value))]
        found = found or _keys_in_address(value)
    for part in found:
        if not _is_blank(part):
            yield from (_secret(name, form) for form in dict.fromkeys((part, unquote(part))))


def _keys_in_address(value: str) -> list[str]:
    steps = re.split("[/=]", value)[3:] if _ADDRESS.fullmatch(value) else []
    return [step for step in steps if len(step) >= 20 and naming.looks_random(step)]


def _members(name: str, value: str) -> Iterator[Secret]:
    """Of a list of keys, or of `user:password`, which Docker and others keep in base64."""
    with suppress(ValueError):
        decoded = binascii.a2b_base64(value, strict_mode=True).decode("ascii").strip()
        if decoded.isprintable():
            value = f":{decoded}"
    members = [] if "://" in value else _MEMBER.split(value)
    for member in members if len(members) > 1 else ():
        if len(member) >= naming.MIN_LENGTH and not (_is_blank(member) or _is_harmless(member.strip("-"))):
            yield Secret(name, member)


def _unnamed(line: str) -> Iterator[Secret]:
    yield from _parts("secret", line)
    yield from (_secret("secret", line[start:end]) for start, end in shapes.spans(line, certain=True))
    words = (word.strip("\"',") for word in line.split() if "://" not in word and "-----" not in word)
    yield from (Secret("secret", word) for word in words if naming.looks_random(word))


def _secret(name: str, value: str) -> Secret:
    is_mixed = not (value.isalpha() or value.isdigit())
    return Secret(name, value, len(value) >= naming.MIN_LENGTH or (is_mixed and len(value) >= 6))


def _is_plain(name: str, value: str) -> bool:
    if naming.names_secret_alone(name):
        return _is_path(value) or bool(_ADDRESS.fullmatch(value))
    if naming.names_public(name) or naming.is_ordinary(value) or " " in value:
        return True
    return _is_harmless(value) or _is_path(value) or bool(_ADDRESS.fullmatch(value))


def _is_harmless(value: str) -> bool:
    return bool(_HARMLESS.fullmatch(value)) and not naming.looks_random(value)


def _is_path(value: str) -> bool:
    has_folders = value.count("/") + value.count("\\") > 1 or "." in value
    return has_folders and bool(_PATH.fullmatch(value)) and not naming.looks_random(value.replace("/", ""))
