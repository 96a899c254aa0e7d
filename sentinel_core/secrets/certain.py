"""Finds what is a credential beyond reasonable doubt, without knowing its value beforehand."""

import base64
import re
import time
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import re2

from sentinel_core.secrets import naming, shapes
from sentinel_core.support.addresses import is_this_machine

# Terraform's outputs and AWS's parameters say of themselves that they are secret.
_DECLARED = r'(?:"sensitive": ?true|"SecureString"),\s*(?:"type": ?"string",\s*)?"[vV]alue": ?"'
_DECLARED_VALUE = re.compile(rf'{_DECLARED}((?:[^"\\\n]|\\.|(?!)){{8,1000}}+)"')
# Counting gives RE2 more states than it can keep, and makes it eight times slower on source code.
_ANY_GAP, _SHORT_GAP = r"[^\n]*?", r"[^\n]{0,60}"
_BEFORE, _AFTER = 200, 1000
_SHORTEST_KEY = 20
_SHORTEST_PASSWORD = 10
_KEY_BODY = re.compile(r"[A-Za-z0-9+/]{40}")
_MADE_UP = re.compile(
    r"(?i)example|sample|dummy|fake|placeholder|redacted|your|(?:change|replace).?me|mock|x{5}|0{8}"
)
_SAYS_TEST = re.compile(r"(?i)(?<![a-z])(?:test|example|sample|dummy|fake|mock|insecure|dev)(?![a-z])")
# Meant for browsers, a digest of something else, encrypted, a wallet's address or a key's fingerprint.
_PUBLIC_VALUE = re.compile(
    r"pk[_.]|phc_|pub[a-f\d]|sha\d+[-:]|\$(?:2[aby]|argon2|\d\$)|ENC\[|encrypted:|ssh-|0x[\da-fA-F]{40}$|[\dA-F]{40}$"
)
_PUBLIC_LINE = re.compile(r"(?i)public|publishable|anon|site_?key|search_?(?:api_?)?key")
_PUBLIC_CONFIG = re.compile(r"authDomain|messagingSenderId|mobilesdk_app_id|current_key|GCM_SENDER_ID")
_URL_HOST = re.compile(r"@([\w.-]*)")
_EXAMPLE_HOST = re.compile(r"[\w-]*|(?:.*\.)?example\.(?:com|org|net)|host\.docker\.internal|.*\.sentry\.io")


class Found(NamedTuple):
    # The name that it stands under, or what kind of thing it is.
    name: str
    start: int
    end: int


@cache
def _places(gap: str) -> Any:
    """Tells quickly which lines are worth the slower patterns."""
    return re2.compile(
        rf"(?i:{naming.HINTS}|bearer){gap}[\w+/-]{{16}}|(?i:passw){gap}[=:]{gap}\d"
        rf"|(?i:(?:{naming.HINTS}){gap}\n{gap}value\W?:)|{_DECLARED}"
        rf"| (?:-u|--user) \S*:\S{{16}}|://[^\s/]*@|PRIVATE KEY|{shapes.TOKEN_STARTS}".encode()
    )


def found_in(text: str) -> Iterator[Found]:
    """In order, without overlaps. Placeholders, documented examples and public keys are left out."""
    data = text.encode("ascii", "replace")  # One byte for each character.
    searched = done = 0
    gap = _ANY_GAP
    while place := _places(gap).search(data, searched):
        if gap == _ANY_GAP and place.end() - place.start() > _AFTER:
            gap = _SHORT_GAP  # Its lines are so long that nearly all of it would be looked at.
            continue
        start = max(done, data.rfind(b"\n", max(0, place.start() - _BEFORE), place.start()) + 1)
        start = max(start, place.start() - _BEFORE)
        line_end = data.find(b"\n", place.end(), place.end() + _AFTER)
        searched = stop = line_end if line_end >= 0 else min(len(data), place.end() + _AFTER)
        if line_end < 0:
            stop += _AFTER  # For a token that starts within reach and ends beyond it.
        if (key := data.rfind(b"-----BEGIN ", start, searched + len("-----BEGIN"))) >= 0:
            stop = max(stop, shapes.end_of_key(text, key))
        for found in sorted(_in_part(text, start, stop), key=lambda found: (found.start, -found.end)):
            if done <= found.start < searched:
                done = found.end
                yield found


def _in_part(text: str, offset: int, stop: int) -> Iterator[Found]:
    part = text[offset:stop]
    for start, end in shapes.tokens(part):
        if kind := _kind_of_token(text, offset + start, offset + end):
            yield Found(kind, offset + start, offset + end)
    for start, end in shapes.url_passwords(part):
        if _is_real_password(part[start:end]) and _is_real_host(part, end):
            yield Found("password", offset + start, offset + end)
    for start, end in shapes.in_headers_and_options(part):
        if "=" not in part[start:end].rstrip("=") and _is_real_setting("token", part[start:end]):
            yield Found("token", offset + start, offset + end)
    for declared in _DECLARED_VALUE.finditer(part):
        if not (is_stand_in(declared[1]) or naming.is_ordinary(declared[1])):
            yield Found("sensitive value", offset + declared.start(1), offset + declared.end(1))
    for name, (start, end) in shapes.named(part):
        if _is_real_setting(name, part[start:end]) and not _is_public(text, offset + start):
            yield Found(name, offset + start, offset + end)


def _kind_of_token(text: str, start: int, end: int) -> str:
    """Empty for one that unlocks nothing."""
    token = text[start:end]
    if token.startswith("-----"):
        return "private key" if _KEY_BODY.search(token) else ""
    if _is_made_up(token) or token[2:].startswith("_test_") or _is_public(text, start):
        return ""
    if token.startswith("eyJ"):
        return "token" if _is_live_web_token(token) else ""
    is_random = naming.looks_random(token) or (token.startswith(("AKIA", "ASIA")) and len(set(token)) > 9)
    return "token" if is_random else ""


def _is_live_web_token(token: str) -> bool:
    """By what it claims: not the tutorials' sample, a browser's key, or past its time."""
    claims = _from_base64(token.split(".")[1])
    expiry = re.search(r'"exp": ?(\d{1,12})', claims)
    return not (re.search(r'"anon"|John Doe', claims) or (expiry and int(expiry[1]) < time.time()))


def _from_base64(text: str) -> str:
    try:
        return base64.urlsafe_b64decode(f"{text}==").decode()
    except ValueError:
        return ""


def _is_real_setting(name: str, value: str) -> bool:
    if not naming.names_secret_alone(name) or _SAYS_TEST.search(name) or _SAYS_TEST.search(value):
        return False
    if _PUBLIC_VALUE.match(value) or _is_made_up(value) or re.search(r"\s|://|^[/~.]", value):
        return False
    if name.lower().endswith("key") and not naming.names_password(name) and len(value) < _SHORTEST_KEY:
        return False  # More likely what finds an entry in a table.
    if naming.looks_random(value):
        return not value.startswith("eyJ") or "." not in value  # A web token is judged as a token.
    if not naming.names_password(name):
        return False
    # Kubernetes keeps its secrets in base64.
    return _is_chosen_password(name, value) or _is_real_password(_from_base64(value))


def _is_chosen_password(name: str, value: str) -> bool:
    """Too short to tell from its switches alone, but no word, no code and no sample."""
    if len(value) < _SHORTEST_PASSWORD or re.search(r"(?i)[(\[{.]|pass|p@ss|secret|123", value):
        return False
    kinds = [kind for kind in (r"\d", "[a-z]", "[A-Z]", "[!@#%^*&_-]") if re.search(kind, value)]
    # Under other names, such as `existingSecret`, a value like `db-login-2` says where the secret is kept.
    return r"\d" in kinds and len(kinds) >= (3 if "passw" in name.lower() else 4)


def _is_real_password(value: str) -> bool:
    if naming.is_ordinary(value) or naming.is_makeshift(value) or _is_made_up(value):
        return False
    return any(map(str.isdigit, value)) and value.isprintable() and not re.search(r"[{$<]|%[s(]|^\d+,", value)


def _is_real_host(part: str, at: int) -> bool:
    """A name without a dot is a container's, or a blank to fill in. Sentry's keys are for browsers."""
    host = _URL_HOST.match(part, at)
    return bool(host and not is_this_machine(host[1]) and not _EXAMPLE_HOST.fullmatch(host[1]))


def is_stand_in(value: str) -> bool:
    """Whether a value under a secret's name says of itself that it is none."""
    says_so = _MADE_UP.search(value) or _SAYS_TEST.search(value) or re.match("(?i)test[a-z]", value)
    return bool(_PUBLIC_VALUE.match(value) or (says_so and not naming.looks_random(value)))


def _is_made_up(value: str) -> bool:
    """Says so, or runs along the alphabet or the digits."""
    steps = [ord(second) - ord(first) for first, second in pairwise(value[:200].lower())]
    return bool(_MADE_UP.search(value[:200])) or steps.count(1) > len(steps) * 0.4


def _is_public(text: str, start: int) -> bool:
    line = text[max(0, start - 60) : start].rpartition("\n")[2]
    name = re.split(r"[,;{]|\s-", line)[-1]
    if _PUBLIC_LINE.search(name) and re.search(r"""[=:]\s*["']?$""", name):
        return True
    around = text[max(0, start - 600) : start + 600]
    return text.startswith("AIza", start) and bool(_PUBLIC_CONFIG.search(around))
