"""Picks the values worth learning out of a secret file or of a command's output that holds secrets."""

import binascii
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from urllib.parse import unquote

from sentinel_core.secrets import CREDENTIAL, PRIVATE, PUBLIC, naming, shapes
from sentinel_core.secrets.learned import learn
from sentinel_core.store.conversation import Conversation

MAX_VALUES = 1000
_MAX_LINES = 20_000
_NESTING = 2
# What hosts, `cat -n`, `grep` and `diff` put before a line.
_MARGIN = re.compile(
    r"\s*+(?:[\w./~\\-]*[./][\w./~\\-]*+:(?=\S))?(?:L?\d{1,7}(?:[→|:\t]|\. ))?[\s+>\ufeff-]*+"
)
_SETTING = re.compile(
    r"""(?<![\w.-])([\w.-]++)["']?[ \t]*+(?:=>|=(?!=)|:(?!//)|>(?=[^<]{8,256}+</))[ \t]*+"""
    r"""(?:"((?:[^"\\]|\\.|(?!))*+)"|'([^']*+)'|([^\s{\[]\S*+))"""
)
_COMMENT = re.compile(r"\s#|</")
_ESCAPE = re.compile(r"\\(.)")
_PLAIN_ADDRESS = re.compile(r"\w+://\S*|[\w.+-]+@[\w.-]+")
# A line of .netrc or .pgpass.
_POSITIONAL = re.compile(r"(?:password[ \t]++|[\w.*-]++:(?:\d++|\*)(?::[^\s:]++){2}:)([^\s=:]\S*+)")
_FILE = re.compile(r"[\w-]*+[./][\w./-]*+:?")
_EXTENSION = re.compile(r"\.[a-z]{1,4}$")
_COMMIT = re.compile(r"[0-9a-f]{40}")


def learn_from(conversation: Conversation, text: str, *, vetoed: bool = True) -> None:
    """Without `vetoed`, even the credentials are only scrubbed from then on."""
    credentials, others = values_in(text)
    public = conversation.recall(PUBLIC, credentials)
    learn(
        conversation, CREDENTIAL if vetoed else PRIVATE, (each for each in credentials if each not in public)
    )
    learn(conversation, PRIVATE, others)


def values_in(text: str) -> tuple[list[str], list[str]]:
    """The credentials, and the other values that are not ordinary."""
    found: dict[bool, dict[str, None]] = {True: {}, False: {}}
    for value, is_credential in _values(text, _NESTING):
        if len(value) <= naming.MAX_LENGTH and not naming.is_ordinary(value) and not naming.stands_in(value):
            found[is_credential][value] = None
    others = (value for value in found[False] if value not in found[True])
    return list(islice(found[True], MAX_VALUES)), list(islice(others, MAX_VALUES))


def _values(text: str, nesting: int) -> Iterator[tuple[str, bool]]:
    lines = text.strip().splitlines()[:_MAX_LINES]
    in_public_block = False
    for raw in lines:
        if "-----BEGIN " in raw or "-----END " in raw:
            in_public_block = "-----END " not in raw and "PRIVATE" not in raw
        margin = _MARGIN.match(raw[:300])
        line = raw[margin.end() if margin else 0 :].rstrip()
        if len(line) < naming.MIN_LENGTH or in_public_block:
            continue
        for start, end in (*shapes.tokens(line), *shapes.introduced(line)):
            if not line.startswith("-----", start):
                yield from ((form, True) for form in (line[start:end], unquote(line[start:end])))
        settings = list(_SETTING.finditer(line))
        for setting in settings:
            yield from _setting_values(setting, nesting, alone=len(settings) == 1)
        word = line.strip("\"',")
        if all(setting[4] == "=" for setting in settings) and not _is_decoration(word):
            # A key's body, or a token by itself. Among other output, forty hex digits are a commit.
            yield word, len(lines) == 1 or (naming.looks_random(word) and not _COMMIT.fullmatch(word))
        if password := _POSITIONAL.fullmatch(line):
            yield password[1], True


def _is_decoration(line: str) -> bool:
    """Prose, a rule or a file name: what commands print around a secret."""
    is_file = bool(_FILE.fullmatch(line) and (_EXTENSION.search(line) or not naming.looks_random(line)))
    return " " in line or "-----" in line or is_file or not any(map(str.isalnum, line))


def _setting_values(setting: re.Match[str], nesting: int, *, alone: bool) -> Iterator[tuple[str, bool]]:
    name, double, single, bare = setting.groups()
    if double is not None:
        value = _ESCAPE.sub(lambda escape: {"n": "\n", "r": "", "t": "\t"}.get(escape[1], escape[1]), double)
    elif single is not None:
        value = single
    else:
        value = setting.string[setting.start(4) :] if alone else bare
        value = _COMMENT.split(value, maxsplit=1)[0].rstrip(" \t,;")
        if naming.is_expression(value) and f"{name.upper()}={bare}" != setting[0]:
            return
    if nesting and ("\n" in value or re.search(r"\w=[^=]|\":", value)):
        yield from _values(re.sub(r"[;&?](?=\w+=)", "\n", value), nesting - 1)
    if "\n" in value:
        return
    if _PLAIN_ADDRESS.fullmatch(value) and not naming.names_password(name):
        # Agents call these addresses all day. Only one that is itself the key, such as a webhook's, is kept.
        if naming.looks_random(value.split("/", 3)[-1]) and "@" not in value:
            yield value, "hook" in (name + value).lower()
    elif naming.is_credential(name, value):
        yield value, True
        yield from ((decoded, True) for decoded in _from_base64(value))
    elif " " not in value and name != "PWD" and (naming.looks_random(value) or not naming.names_public(name)):
        yield value, False


def _from_base64(value: str) -> Iterator[str]:
    """Kubernetes and Docker keep their secrets so."""
    with suppress(ValueError):
        decoded = binascii.a2b_base64(value, strict_mode=True).decode("ascii").strip()
        if decoded.isprintable():
            yield decoded.rpartition(":")[2]
