"""Finds the passwords in a command line by where they stand, whatever they look like.

This is for the scrubber alone, where a needless redaction costs little. Each pattern's last group is a whole
word as a shell reads it, so a quoted `;`, `@` or space leaves no tail behind.
"""

import re
from collections.abc import Iterator

import re2

from sentinel_core.secrets import naming
from sentinel_core.secrets.shapes import Span

_QUOTED = r"""\$?'[^'\n]{0,512}+'|"(?:[^"\\\n]|\\.|(?!)){0,512}+"|\\"[^"\n]{0,512}?\\\""""
_BARE = r"""(?:[^\s'"\\;|&<>()`]|\\[^"\n]|(?!)){1,512}+"""
# After bare text, a quote before a space or a separator closes a command that is itself quoted.
_WORD = rf"""(?:(?:{_QUOTED}|{_BARE})(?:(?!["'][\s;|&)])(?:{_QUOTED})|{_BARE}|(?!)){{0,8}}+)"""
_GAP = r"(?:[ \t]|\\\n|(?!)){1,40}+"
_SOME_WORDS = rf"(?:{_GAP}{_WORD}){{0,24}}?{_GAP}"
_VALUE = rf"(?!-)({_WORD})"
_START = r"(?<![\w.-])"

# Programs, with the options that take a password there and something else in other programs.
_SHORT_OPTIONS = {
    r"(?:mysql|mariadb)[\w-]{0,12}|7z[az]?|(?:un)?rar": "-p",
    r"sshpass|mongo\w{0,8}|twine|login|cypher-shell|user(?:add|mod)|vsce|ovsx|rdesktop": "-p ?",
    r"sqlcmd|bcp|[io]sql|(?:un)?zip|ipmitool|mosquitto_[ps]ub": "-P ?",
    r"(?:redis|valkey|keydb)-cli": "-a ",
    r"ldap[a-z]{3,8}": "-w ?",
    r"security [a-z-]{4,30}": "-[wpPk] ",
    r"ssh-keygen": "-[NP] ",
    r"openssl|nuget|choco": "-[kK] ",
    r"x?freerdp|cmdkey|schtasks|signtool": "/(?:p|pass|rp)[: ]",
    r"(?:secrets?|variable) (?:set|create|put|add)|put-parameter": "(?:-b|--body|--value|--data)[ =]",
}
# Commands that end in a password, each with the words before it.
_OPERANDS = (
    rf"htpasswd{_GAP}-\w{{0,5}}n\w{{0,5}}{_GAP}{_WORD}",
    rf"htpasswd(?:{_GAP}-\w{{1,6}}|(?!)){{1,4}}+(?:{_GAP}{_WORD}){{2}}",
    rf"(?:add_user|change_password|authenticate_user|net user|wpa_passphrase|user-secrets set){_GAP}{_WORD}",
    rf"(?:mysqladmin|nmcli){_SOME_WORDS}(?:password|[\w.-]{{1,30}}\.psk)",
    rf"(?:redis|valkey)-cli{_SOME_WORDS}(?i:auth|requirepass)",
    rf"mc alias set(?:{_GAP}{_WORD}){{3}}",
    r"vault (?:login|operator unseal)|(?:add-)?authtoken|openssl passwd(?: -\w{1,6})?|mkpasswd|bw unlock",
    r"(?i:ConvertTo-SecureString(?: -String)?)",
)
_READS_PASSWORD = (
    rf"(?:sudo{_GAP}(?:-\w{{1,4}}{_GAP}){{0,3}}-[a-z]{{0,3}}S|su|kinit|cryptsetup|sshpass|login|\w{{0,5}}passwd"
    r"|--(?:[a-z-]{0,12}(?:pass|token|key|secret)[a-z-]{0,6}-(?:stdin|fd)|with-token|stdin)"
    r"|(?:secrets?|env|versions|pass|keyring|secret-tool) (?:set|put|create|add|insert|store))(?![\w.-])"
)
_SECRET_NAME = (
    r"(?i:[\w./:-]{0,60}?(?:pass(?:word|wd|phrase)?|pwd|(?<![a-z])(?:pw|pin|otp|psk)|token"
    r"|(?:api|access|secret|account|auth|master)[_-]?key|[_-]secret|secret-string))"
)
_PATTERNS = tuple(
    re.compile(pattern)
    for pattern in (
        *(rf"{_START}(?:{names}){_SOME_WORDS}{option}{_VALUE}" for names, option in _SHORT_OPTIONS.items()),
        rf"{_START}(?:{'|'.join(_OPERANDS)}){_GAP}{_VALUE}",
        # Any program's option or setting that says what it takes.
        rf"(?<!\S)--?(?!no-|ask-|by|-){_SECRET_NAME}(?:=|{_GAP})(?!pass:|env:|file:){_VALUE}",
        rf"{_START}(?:set|setx|config){_GAP}(?:--\w{{1,9}}{_GAP})?{_SECRET_NAME}{_GAP}{_VALUE}",
        rf"{_START}(?!(?:OLD)?PWD=)(?:[A-Z_]{{0,40}}(?:PASS(?:WORD|WD|PHRASE)?|PWD|_PW|_PIN|_AUTH))=({_WORD})",
        rf"-pass(?:in|out|word)? pass:({_WORD})",
        rf"--from-literal[= ][\w.-]{{1,80}}+=({_WORD})",
        rf"{_START}(?:sqlplus|sqlldr|expdp|impdp|rman){_SOME_WORDS}\w{{1,40}}+/([^\s;|&]{{1,256}}(?=@)|{_WORD})",
        r"(?i:identified by|password) '((?:[^'\n]|''|(?!)){1,256}+)'(?![\w$])",
        # With a `/` in it. Digits before that are a port.
        r"://[\w.%+-]{0,100}+:(?!\d{1,5}[/?#])([^\s'\"]{1,256})@[\w\[]",
        r"(?<![\w:/])\w{1,40}+:([^\s'\"]{1,256})@(?:tcp|unix)\(",
        # What is typed ahead into a login.
        rf"{_START}(?:echo|printf|yes)(?:{_GAP}(?:-[neE]{{1,2}}|['\"]%s(?:\\n)?['\"]))?{_GAP}"
        rf"({_WORD}(?:{_GAP}{_WORD}|(?!)){{0,4}}+)\s{{0,9}}\|(?!\|)[^\n;|&]{{0,200}}?{_START}{_READS_PASSWORD}",
        rf"{_START}{_READS_PASSWORD}[^\n;|&<]{{0,200}}+<<< ?({_WORD})",
        rf"{_START}{_READS_PASSWORD}[^\n;|&<]{{0,200}}+<<-? ?['\"]?\w{{1,20}}+['\"]?\n([^\n]{{1,256}}+)",
    )
)
_USER_AND_PASSWORD = re.compile(
    rf"(?<!\S)(?<!socat )(?:-[uUa]|--(?:proxy-)?user|--auth)(?:=|{_GAP})?({_WORD})"
)
_PAIR = re.compile(r"""["']?([\w.@+\\-]{0,200}+)[:%,]["']?(.*?)["']?""")
_HEADER = re.compile(r"""(["'])([\w-]{1,60}+): ?(?:(?i:bearer|basic|token|bot) )?([^\n]{1,512}?)\1""")
_STORING = re.compile(
    rf"{_START}(?:secrets set|config:set|kv put|kv patch|vault write)((?:{_GAP}{_WORD}){{1,24}})"
)
_ASSIGNED = re.compile(rf"""\s["']?[\w.-]{{1,80}}+=({_WORD})""")
_ANY_P = re.compile(rf"(?<!\S)-[pP]{_GAP}{_VALUE}")
_NAMES_USER = re.compile(r"\s(?:-[uU]|--user(?:name)?)[ =]")
_PORT_OR_PATH = re.compile(r"[\d.:,-]+(?:/\w+)?|[~.]{0,2}/.*")
_SUBSTITUTION = re.compile(r"\$[({A-Z_]|`")
_NEARBY = 120
# Every pattern above needs one of these, and most lines of most texts have none. A here-document's first
# line goes with its command.
_LINE_WITH_CUE = re2.compile(
    rb"(?:\\\n|[^\n])*(?:<<[^\n]*\n|(?:^|[ \t\n])[-/][a-zA-Z-]|@[\w\[]|(?:echo|printf|yes)\s|_user |net user"
    rb"|(?:set|setx|config|put|patch|write|unlock|vault)[ \t]|sql|[xm]pdp|rman "
    rb"|(?i:pass|pw|psk|_pin|auth|identified|securestring))(?:\\\n|[^\n])*"
)


def spans(text: str) -> Iterator[Span]:
    # One byte for each character.
    for line in _LINE_WITH_CUE.finditer(text.encode("ascii", "replace")):
        first, stop = line.span()
        yield from ((first + start, first + end) for start, end in _in_line(text[first:stop]))


def _in_line(text: str) -> Iterator[Span]:
    for start, end in _candidates(text):
        word = text[start:end]
        # A command inside it has to stay in sight of whoever approves the call.
        if not word.startswith(("'", "$'")) and _SUBSTITUTION.search(word):
            continue
        start, end = _inside_quotes(text, start, end)
        if start < end and not naming.stands_in(text[start:end]):
            yield start, end


def _candidates(text: str) -> Iterator[Span]:
    for pattern in _PATTERNS:
        yield from (match.span(1) for match in pattern.finditer(text))
    for match in _STORING.finditer(text):
        yield from (each.span(1) for each in _ASSIGNED.finditer(text, *match.span(1)))
    for match in _HEADER.finditer(text):
        if naming.names_secret_alone(match[2]) and "-H" in text[max(0, match.start() - 9) : match.start()]:
            yield match.span(3)
    yield from _after_users(text)
    yield from (match.span(1) for match in _ANY_P.finditer(text) if _is_password_option(match))


def _after_users(text: str) -> Iterator[Span]:
    """`-u NAME:PASSWORD`, and `-u KEY:`, where the key stands for the name."""
    for match in _USER_AND_PASSWORD.finditer(text):
        pair = _PAIR.fullmatch(text, *match.span(1))
        if not pair or pair[2].startswith("/") or (pair[1].isdigit() and pair[2].isdigit()):
            continue
        if len(pair[2]) > 1:
            yield pair.span(2)
        if len(pair[2]) <= 1 or naming.looks_random(pair[1]):
            yield pair.span(1)


def _is_password_option(match: re.Match[str]) -> bool:
    """`-p` of a program that is not listed: beside a user's name, or before what looks like a password."""
    value = match[1].strip("'\"")
    if _PORT_OR_PATH.fullmatch(value):
        return False
    before = re.split(r"[\n;|&]", match.string[max(0, match.start() - _NEARBY) : match.start()])[-1]
    after = re.split(r"[\n;|&]", match.string[match.end() : match.end() + _NEARBY])[0]
    if _NAMES_USER.search(before + after) and "mkdir" not in before:
        return True
    is_mixed = all(re.search(kind, value) for kind in (r"\d", "[a-z]", "[A-Z!@#%^*;&]"))
    return is_mixed and not re.search(r"[\s/]", value) and "mkdir" not in before


def _inside_quotes(text: str, start: int, end: int) -> Span:
    for quote in ('\\"', '"', "'"):
        if end - start >= 2 * len(quote) and text.startswith(quote, start) and text.endswith(quote, 0, end):
            return start + len(quote), end - len(quote)
    return start, end
