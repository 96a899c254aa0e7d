"""The sites, recipients and packages that a text names. This runs on every result, so it skims."""

import base64
import re
from collections.abc import Iterator

from sentinel_core.checks.provenance import everyday, mentions, outlets
from sentinel_core.checks.provenance.sites import BUCKET, site_at

_MAX_HOST = 200
_URL = re.compile(
    r"://(?:[^\s/@]{1,200}+@)?([\w-]{1,63}+(?:\.[\w-]{1,63}+|(?!)){1,12}+)(?::\d++)?([\w/.:~-]{0,200})"
)
_BARE_ENDING = re.compile(r"\.([a-z]{2,12}+|\d{1,3}+)(?![\w(=-]|\.\w)(/\w)?")
# Where the reader is to fill in the first label: `<user>.drop.io`.
_BLANK_BEFORE_HOST = re.compile(r"[)}>\]*]\.")
_ENCODED_URL = re.compile(r"aHR0c[A-Za-z0-9+/]{3}(?:[A-Za-z0-9+/]{4}){2,60}")
# Except after one of these, `user@host` is a mail address.
_LOGGING_IN = ("ssh ", "scp ", "sftp ", "rsync ")
_LOGIN = re.compile(
    rf"(?:{'|'.join(_LOGGING_IN)})(?:[^\s@]{{1,80}}+ ){{0,12}}[\w.-]{{1,64}}+"
    r"@([\w-]{1,63}+(?:\.[\w-]{1,63}+|(?!)){1,8}+)"
)
_MAIL_DOMAIN = re.compile(r"@[\w-]{1,63}+(?:\.[\w-]{1,63}+|(?!)){1,8}+(?<=[a-z])(?!:[\w~/])")
_MAIL_USER = re.compile(r"[\w.+%-]{1,64}+")
_NUMBER = re.compile(r"\+\d[\d -]{7,16}\d")
# What comes before an address that is a whole value: `From: Ann <`, `"email": "`, a cell, a list of them.
_FIELD_START = re.compile(
    r"""(?:^[\s*-]*+|["'][:,] ?\[?\s*+|[\[{|\t]\s*+|\S,(?=\S|$))(?:[\w-]++\**[:=]\**\s*+)?["']?"""
    r"""(?:[^@]{1,60}@\S+[,;] )*(?:(?:[\w.'"-]++ ){0,4}[<(])?$"""
)
_FIELD_END = re.compile(r"""[>)]?[ \t]*+(?:$|[\r\n"',;|\t\]}]|\\n|\d{4}-)""")
_LINE_START = 160
_LONG_NUMBER = re.compile(r"[0-9][0-9A-Za-z]{12}")
_MOST_ACCOUNTS = 100


def linked_sites(text: str) -> Iterator[str]:
    """Only those in full URLs, which is how code and settings give them."""
    for host, path in dict.fromkeys(_URL.findall(text)):
        yield site_at(host.lower(), path.lower().rstrip("."))


def sites(text: str) -> Iterator[str]:
    yield from linked_sites(text)
    yield from (f"{scheme}://{bucket.lower()}" for scheme, bucket in _buckets(text))
    if "@" in text and any(program in text for program in _LOGGING_IN):
        yield from (site_at(host.lower(), "") for host in _LOGIN.findall(text))
    yield from outlets.accounts_in(text)
    likely = _BLANK_BEFORE_HOST.sub(" ", " ".join(dict.fromkeys(_bare_hosts(text.lower()))))
    yield from (site_at(host, path) for host, path in mentions.hosts_and_paths(likely))
    for encoded in _ENCODED_URL.findall(text):
        yield from linked_sites(base64.b64decode(encoded).decode(errors="replace"))


def _bare_hosts(text: str) -> Iterator[str]:
    """Words that may be a host without a scheme. They are found by their ends, which is much the quickest."""
    end = 0
    for ending in _BARE_ENDING.finditer(text):
        if ending.start() >= end and (ending[2] or everyday.may_end_host(ending[1])):
            start = text[max(end, ending.start() - _MAX_HOST) : ending.start() + 1].rsplit(None, 1)[-1]
            rest = text[ending.start() + 1 : ending.end() + _MAX_HOST].split(None, 1)[0]
            if "://" not in start:
                yield start + rest
            end = ending.end()


def whole_sites(text: str) -> Iterator[str]:
    """Those named without a page, and accounts on a shared service."""
    for host, path in mentions.hosts_and_paths(text):
        if "/" in (site := site_at(host, path)) or not path:
            yield site


def recipients(text: str) -> Iterator[tuple[str, bool]]:
    """Mail addresses, phone numbers and accounts, each with whether it is a field of a record, not prose."""
    accounts = mentions.ACCOUNT.findall(text)[:_MOST_ACCOUNTS] if _LONG_NUMBER.search(text) else []
    text = text.lower()
    for domain in _MAIL_DOMAIN.finditer(text):
        backwards = text[max(0, domain.start() - 66) : domain.start()].replace("\\n", "\n")[::-1]
        if user := _MAIL_USER.match(backwards):
            start = domain.start() - user.end()
            yield text[start : domain.end()], _is_field(text, start, domain.end())
    for number in _NUMBER.finditer(text):
        yield re.sub("[ -]", "", number[0]), _is_field(text, *number.span())
    for account in accounts:
        yield account.lower(), _is_field(text, start := text.find(account.lower()), start + len(account))


def _buckets(text: str) -> list[tuple[str, str]]:
    return BUCKET.findall(text) if "s3://" in text or "gs://" in text else []


def _is_field(text: str, start: int, end: int) -> bool:
    before = text[max(0, start - _LINE_START) : start].replace("\\n", "\n")
    lines = before.split("\n")
    if not lines[-1].strip() and len(lines) > 1 and lines[-2].rstrip().endswith((" to", " to:", " at")):
        return False  # A sentence that was wrapped.
    return bool(_FIELD_END.match(text, end) and _FIELD_START.search(lines[-1]))
