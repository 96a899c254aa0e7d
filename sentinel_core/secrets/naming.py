"""What a setting's name and the look of its value say about whether it is a secret."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

MIN_LENGTH = 8
MAX_LENGTH = 8192

# The one list of what secrets are called. The short ones count only as whole words.
_SECRET_WORDS = "key|token|secret|password|passwd|passphrase|credential|cookie|mnemonic"
_SHORT_HINTS = frozenset(("pass", "pwd", "pw", "salt", "pat", "pepper", "creds"))
# Part of nearly every such name, for a quick first search of a text.
HINTS = f"{_SECRET_WORDS}|pass|pwd|auth|salt"
_HINT = re.compile(rf"{_SECRET_WORDS}|auth(?!or(?!i[sz]ation))")
_SECRET_WORD = re.compile(rf"\w*(?:{_SECRET_WORDS})s?|authorization|auth")
# Keys that find something and unlock nothing, the tokens that models count, and those that turn pages.
_LOOKS_UP = re.compile(
    r"(?:^|_)(?:cache|foreign|sort|partition|hash|range|idempotency|lookup|object|s3|issue|ticket|project|row"
    r"|routing|config|map|lock|hot|gpg)_?keys?$|(?:max|num|total|input|output|prompt|completion)_tokens$"
    r"|(?:next|page|pagination|continuation|starting|resume|sync|idempotency)_?token$"
)
# These usually hold a password.
_CONNECTION = re.compile(r"(?:^|_)(?:DATABASE|DB)_URL$")
# Alone, these are a loop's variable, a count of tests or the working folder.
_TOO_BARE = frozenset(
    ("key", "keys", "tokens", "pass", "pwd", "auth", "pat", "salt", "pw", "pepper", "creds")
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_LOCATORS = ("sock", "path", "dir", "file", "authority")
_CERTAIN = re.compile(
    r"passw(?:or)?d|passphrase|mnemonic|secret|(?:api|private)\W?key|(?:access|auth)\W?token"
)
# A last word that makes the value a fact about a secret, or an identifier, and not the secret.
_DESCRIPTORS = frozenset(
    """
    account address algorithm arn audience branch bucket checksum commit digest domain email endpoint
    expiration expiry field fingerprint format hash header host hostname id ids image issuer length method
    mode model name policy prefix project provider ref region revision scheme scope scopes server sha sid tag
    timeout ttl type uri url user username uuid version
    """.split()  # noqa: SIM905
)
# What these name is often a random string, and goes into every request.
_IDENTIFIER = re.compile(
    r"(?i)(?:channel|cluster|dataset|folder|instance|org|organi[sz]ation|realm|release|sheet|space"
    r"|subscription|table|team|tenant|zone)$"
)
_PUBLIC = frozenset(("public", "publishable", "pub", "anon"))
_VARIABLE = re.compile(r"\$[{(]|\$(?:[A-Z_\d]+|[a-z_]+|env:\w+)$|%\w+%$|\{\{|\{\w*\}$|<.*>$|`|\[redacted")
_EXPRESSION = re.compile(
    r"[a-z_][A-Za-z_.]*[(\[]|[A-Za-z_.]+(?:[(\[]$|\(.*\)$|\[[A-Za-z_, |]*\]$)"
    r"|(?:[a-z_]+(?:\.[A-Za-z_]+)+|(?:[a-z_]+_)?(?:key|token|secret|password))[)\]}]*$"
)
_PLACEHOLDER = re.compile(
    r"(?i)your[-_ ][a-z_ -]+$|my[-_ ][a-z_ -]*(?:key|token|secret|pass|password)$"
    r"|.*(?:change[-_]?(?:me|this)|placeholder|[-_]here|x{6}|\*{4}|\.{3})$"
    r"|(?:string|boolean|number|object|undefined|required|optional|password|secret)$"
)
_PHRASE = re.compile(r"[A-Za-z][a-z]{0,14}+(?:[-_./:,' ][A-Za-z][a-z]{0,14}+|(?!))++")
_MAKESHIFT_WORDS = frozenset(
    """
    a api app change default demo dev development dummy example fake for in insecure jwt key local me my not
    only pass password please production sample secret session super test testing this token very
    """.split()  # noqa: SIM905
)
_UUID = re.compile(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_ORDINARY = re.compile(
    r"[A-Z]?[a-z]{1,12}|[A-Z]{1,13}|[\d.:,-]{1,11}|[\d.]{7,15}(?::\d+)?|localhost:\d+"
    r"|(?:~|\.{1,2}|[A-Za-z]:)?[/\\][\w .:@/\\~-]*"
)


def hints_at_secret(name: str) -> bool:
    """Broad, for scrubbing, where a needless redaction costs little."""
    lowered = name.lower()
    if lowered.endswith(_LOCATORS):
        return False
    return bool(_HINT.search(lowered)) or not _SHORT_HINTS.isdisjoint(_words(name))


def names_secret(name: str) -> bool:
    """Narrow, for vetoes: `STRIPE_KEY`, but not `AUTH_DOMAIN` or `PUBLIC_KEY`."""
    return not names_public(name) and any(map(_is_secret_word, _words(name)))


def names_secret_alone(name: str) -> bool:
    """Where the value cannot be seen, and the name has to settle it: `DB_PWD`, but not `CACHE_KEY`."""
    words = _words(name.removesuffix("_BASE"))
    if not names_secret(name) or name.lower() in _TOO_BARE or _LOOKS_UP.search(name.lower()):
        return False
    return bool(words) and _is_secret_word(words[-1])


@lru_cache(maxsize=1024)
def is_secret_variable(name: str) -> bool:
    """Of the environment, whose names are in capitals."""
    return name.isupper() and (names_secret_alone(name) or bool(_CONNECTION.search(name)))


def names_password(name: str) -> bool:
    """So plainly a secret that even a short word assigned to it is one."""
    return bool(_CERTAIN.search(name.lower().replace("_", ""))) and not names_public(name)


def names_public(name: str) -> bool:
    words = _words(name)
    return bool(words) and (
        words[-1] in _DESCRIPTORS or words[-1].endswith(_LOCATORS) or not _PUBLIC.isdisjoint(words)
    )


def is_published(name: str) -> bool:
    """Meant for browsers, such as `NEXT_PUBLIC_ANON_KEY`."""
    return not _PUBLIC.isdisjoint(_words(name))


def is_credential(name: str, value: str) -> bool:
    """Whether a setting of a secret file is worth a veto. `CACHE_KEY=user-profile` is not."""
    if names_public(name) or _IDENTIFIER.search(name) or (name.endswith("PWD") and value.count("/") > 1):
        return False
    if not names_secret(name):
        return (
            looks_random(value) and " " not in value and value[0] not in "/~" and not _UUID.fullmatch(value)
        )
    last = _words(name)[-1]
    if _PHRASE.fullmatch(value) and not looks_random(value):
        is_passphrase = names_password(last) or last in _SHORT_HINTS
        is_key = " " not in value and (last == "token" or (last == "key" and names_password(name)))
        return (is_passphrase or is_key) and not is_makeshift(value)
    return not value.isdigit() or names_secret(last)


def is_certain(name: str, value: str) -> bool:
    """Whether a setting is a credential even outside a secret file."""
    if name.lower() in ("key", "keys") or not names_secret(name):
        return False
    last = _words(name)[-1]
    return names_password(name) or last in _SHORT_HINTS or (name.isupper() and looks_random(value))


def stands_in(value: str) -> bool:
    """A variable, or a blank to fill in."""
    return bool(_VARIABLE.match(value) or _PLACEHOLDER.match(value)) and not looks_random(value)


def is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.match(value)) and not looks_random(value)


def is_makeshift(value: str) -> bool:
    """What a test or a laptop uses for a secret, such as `dev-secret` or `password123`."""
    words = _words(value)
    return bool(words) and _MAKESHIFT_WORDS.issuperset(words)


def is_expression(value: str) -> bool:
    """Source code that fetches a value, if it stands outside quotes."""
    return bool(_EXPRESSION.match(value)) and not looks_random(value)


def is_ordinary(value: str) -> bool:
    """A word, number or path, which turns up in other text by chance."""
    return len(value) < MIN_LENGTH or (bool(_ORDINARY.fullmatch(value)) and not looks_random(value))


def looks_random(value: str) -> bool:
    """Holds a stretch that switches between digits, capitals and small letters as no word does."""
    for run in re.findall(r"[A-Za-z0-9+_-]{16,}", value[:512]):
        kinds = [unicodedata.category(char) for char in run if char.isalnum()]
        # A capital that starts a word is no switch.
        switches = [pair for pair in pairwise(kinds) if pair[0] != pair[1] and pair != ("Lu", "Ll")]
        if len(switches) >= max(5, len(run) / 4):
            return True
    return False


def _is_secret_word(word: str) -> bool:
    return word in _SHORT_HINTS or bool(_SECRET_WORD.fullmatch(word))


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name[-80:])]
