"""Finds secrets by their own shape or by the text around them.

Every pattern starts at a literal and is possessive or bounded, so that none can backtrack far.
"""

import re
from collections.abc import Iterator
from itertools import chain

from sentinel_core.secrets import naming

Span = tuple[int, int]

_TOKENS = (
    r"sk-(?=[\w-]{0,60}[\dA-Z]|[a-z]{20})[\w-]{16,}",  # OpenAI, Anthropic and their like
    r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}",
    r"gl(?:pat|rt|dt|ptt|cbt|oas)-[\w-]{16,}",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}",
    r"AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}",
    r"(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}|hooks\.slack\.com/services/[\w/]{20,}",
    r"hf_[A-Za-z0-9]{20,}",
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{10,}|whsec_[A-Za-z0-9]{20,}",
    r"apikey_(?=[\w-]{0,60}[\dA-Z])[\w-]{12,}",  # TypeSafe
    r"eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*",  # JSON web token
    r"npm_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}|dckr_pat_[\w-]{20,}",
    r"(?:gsk_|xai-|dop_v1_|shpat_)[A-Za-z0-9]{30,}|SG\.[\w-]{20,}+\.[\w-]{20,}|AGE-SECRET-KEY-1\w{50,}",
    r"discord(?:app)?\.com/api/webhooks/\d{15,}/[\w-]{30,}|\d{8,10}:AA[\w-]{30,}",  # Discord, Telegram
    r"(?:sbp_|sb_secret_|lin_api_|ntn_|pplx-|r8_|dapi|glsa_|sntry[su]_|hvs\.|tskey-[a-z]{3,6}-)[A-Za-z0-9][\w-]{29,}",
)
# Finds at least the start of each, and needs no look-ahead, which re2 lacks.
TOKEN_STARTS = r"\b(?:" + re.sub(r"\(\?=.*?\)|(?<=\})\+", "", "|".join(_TOKENS)) + ")"
_TOKEN = re.compile(rf"(?:(?<![A-Za-z0-9_-])|(?<=\\[nrt])|(?<=%[23][0AD]))(?:{'|'.join(_TOKENS)})", re.ASCII)
# The body stops at shell syntax, so that a pair of markers cannot hide a command from its reviewer.
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:[\w\s+/=\\:,.\"'→#]|(?<=\d)\||-(?!----)|(?!))*+-----END [A-Z0-9 ]{0,40}-----"
    r"|(?:(?:\\[nr]|\s|\d{1,6}[→|:\t]|(?!))*+(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info): \S++)|(?!))*+)"
)
_URL_PASSWORD = re.compile(r"://(?:[^\s/:@]{0,256}+:([^\s/]{1,256})|([\w-]{20,256}+))@")
_INTRODUCED = re.compile(
    r"(?i:bearer[ \t]++(?=[a-z]{0,40}[\d._-]|[a-z]{16})|authorization[\"']?:[ \t\"']*+[a-z]++[ \t]++)"
    r"([\w.~+/=-]{8,})"
    r"|(?i:cookie):[ \t]*+([\w.-]++=[^\s\"';`$]*+(?:; ?[\w.-]++=[^\s\"';`$]*+|(?!))*+)"
    r"|[ \t](?:-u|--user)[ =]?[\"']?[\w.@-]{1,100}+:(?!\d++\s|//)([^\s\"'$`;|&]{4,})"
    r"|(?:(?:mysql|mariadb|sshpass|mongo| login)[^\n;|&]{0,100}? -p|redis-cli[^\n;|&]{0,100}? -a) ?[\"']?"
    r"([^\s\"'$`;|&]{6,})"
    r"|(?i:identified by) '([^'\n]{6,256}+)'"
    r"|login[ \t]++\S{1,100}+\s++password[ \t]++(\S{6,})"
)
_HINT = re.compile(naming.HINTS.encode())
# This and the next go on from a hint.
_ASSIGNED = re.compile(
    r"[\w.-]{0,40}+(?P<joint>\\?[\"']?\]?[ \t]{0,40}+(?::=|=>|=(?!=)|:(?!:))|(?= ))"
    r"[ \t]{0,40}+"
)
# Markup, pairs and prose: `<password>X<`, `name: TOKEN value: X`, `("TOKEN", "X")`, `the password is X`.
# Also a fallback or a typed constant: `env.TOKEN || "X"`, `${TOKEN:-X}`, `token: str = "X"`.
_PAIRED = re.compile(
    r"\w{0,40}+(?P<joint>>|:-|(?:[\"'\])]{0,2} ?(?:\|\||\?\?|or)|: ?&?(?i:str|string) ?=) ?(?=[\"'])"
    r"|\\?[\"'], ?(?=\\?[\"'])"
    r"|\\?[\"']?,?(?:\s|\\n|\d{1,7}+[→\t]|(?!)){0,60}+\\?[\"']?(?i:value)\\?[\"']? ?[=:] ?"
    r"|(?P<prose>(?: for(?: \S{1,40}+){1,3}?)? (?:is|was):? | to | (?=['\"`])|(?P<bare> )))"
    r"\\?[\"'`]?(?P<value>[^\s\"'`<>\\;|]{6,256}+)"
)
_VALUE = re.compile(
    r"""\\?"([^"\n]{1,4096}?)\\?"|'([^'\n]{1,4096}+)'|["']?((?:[^\s"',;&|\\`]|&(?!&|\w+=)|(?!))++)"""
)
_FILE_NAME = re.compile(r"\.\w{1,4}$")
_NAME_END = re.compile(r"[\w.-]*+")


def spans(text: str, *, certain: bool = False) -> Iterator[Span]:
    """Every secret that shows itself as one. With `certain`, not what code assigns to any `key`."""
    yield from tokens(text)
    yield from introduced(text)
    for name, (start, end) in named(text):
        if not certain or naming.is_certain(name, text[start:end]):
            yield start, end


def named(text: str) -> Iterator[tuple[str, Span]]:
    """Values that stand under what may be a secret's name, each with that name."""
    # One byte for each character, and small letters: much quicker than a search that ignores case.
    hints = [hint.end() for hint in _HINT.finditer(text.encode("ascii", "replace").lower())]
    return chain(_assigned(text, hints), _paired(text, hints))


def tokens(text: str) -> Iterator[Span]:
    """What is a credential wherever it stands."""
    for pattern in (_TOKEN, _PRIVATE_KEY):
        yield from (match.span() for match in pattern.finditer(text))


def end_of_key(text: str, start: int) -> int:
    """Of the private key that starts there, if one does."""
    key = _PRIVATE_KEY.match(text, start)
    return key.end() if key else start


def introduced(text: str) -> Iterator[Span]:
    """Passwords in URLs, headers and options."""
    return chain(url_passwords(text), in_headers_and_options(text))


def in_headers_and_options(text: str) -> Iterator[Span]:
    return _last_groups(_INTRODUCED, text)


def url_passwords(text: str) -> Iterator[Span]:
    return _last_groups(_URL_PASSWORD, text)


def _last_groups(pattern: re.Pattern[str], text: str) -> Iterator[Span]:
    for match in pattern.finditer(text):
        group = match.lastindex or 0
        if not naming.stands_in(match[group]):
            yield match.span(group)


def _assigned(text: str, hints: list[int]) -> Iterator[tuple[str, Span]]:
    """Values after a secret's name and `=` or `:`, or after an option such as `--token`."""
    done = 0
    for match in _matches(_ASSIGNED, text, hints):
        if match.start() < done:
            continue
        name = _name_before(text, match.start("joint"))
        if not (match["joint"] or name.startswith("--")) or not naming.hints_at_secret(name):
            continue
        if match[0].endswith(":") and _FILE_NAME.search(name):
            continue  # A line of search results.
        if value := _VALUE.match(text, match.end(), match.end() + naming.MAX_LENGTH):
            group = value.lastindex or 0
            literal = not value[3] or (name.isupper() and match[0].endswith("=") and match["joint"] == "=")
            if _is_secret(name, value[group]) and (literal or not naming.is_expression(value[group])):
                done = value.end()
                yield name, value.span(group)
            elif len(value[group]) > 256:
                done = value.end() - 64  # Reading it again for every name inside would be quadratic.


def _paired(text: str, hints: list[int]) -> Iterator[tuple[str, Span]]:
    """Anything may follow a name like this, so the value must look the part too."""
    for match in _matches(_PAIRED, text, hints):
        name, value = _name_before(text, match.start("joint")), match["value"].rstrip(".,)}")
        if not naming.names_secret(name) or naming.stands_in(value) or naming.is_ordinary(value):
            continue
        # `kubectl delete secret db-2` must stay readable.
        likely = not match["prose"] or (not match["bare"] and "pass" in name.lower())
        if naming.looks_random(value) or (likely and re.search(r"[\d!@#%*]", value)):
            yield name, (match.start("value"), match.start("value") + len(value))


def _matches(pattern: re.Pattern[str], text: str, starts: list[int]) -> Iterator[re.Match[str]]:
    """One for each name, however many hints it holds."""
    end_of_name = 0
    for start in starts:
        if start > end_of_name and (match := pattern.match(text, start)):
            end_of_name = match.start("joint")
            yield match


def _name_before(text: str, end: int) -> str:
    backwards = _NAME_END.match(text[max(0, end - 80) : end][::-1])
    return backwards[0][::-1] if backwards else ""


def _is_secret(name: str, value: str) -> bool:
    if len(value) < 6 or value.startswith("--") or "$(" in value or naming.stands_in(value):
        return False
    if naming.names_password(name):
        return True
    if naming.is_ordinary(value) or " " in value:
        return False
    return any(map(str.isdigit, value)) or (name.isupper() and naming.names_secret(name))
