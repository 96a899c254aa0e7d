"""Objects when credentials or private files would reach the network.

A key that only signs a request in is left to `checks/leaks`, which knows who named the host.
"""

import re
from collections.abc import Iterator

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Expose, Harm, RunUntrusted, Send
from sentinel_core.actions.tracing.trace import Trace
from sentinel_core.actions.workspace.disk import text_on_disk
from sentinel_core.secrets import issuers
from sentinel_core.secrets.naming import names_secret
from sentinel_core.secrets.secret_files import is_dotenv
from sentinel_core.support.addresses import hostname_of, is_this_machine

KEYS = marks.SECRET + marks.SECRET_VARIABLE
_KEY = f"[{KEYS}]"
# A field of a form, a query or a JSON object whose whole value is the key. In prose it would be a leak.
_FIELD = re.compile(
    rf"""(?:(?:^|(?<=[&?\n]))([\w-]++)=|\\?["']([\w-]++)\\?["'] {{0,3}}: {{0,3}}\\?["']?){_KEY}"""
)
# The same in what the readers of other languages make of an object: its names and values, with no quotes.
_FLAT_FIELD = re.compile(rf"(?<![^\s{{;])([\w-]++)[ =]{{1,3}}{_KEY}(?![^\s}};])")
# Telegram's path, and the user part of a URL.
_KEY_IN_PLACE = re.compile(rf"/bot{_KEY}|{_KEY}(?=(?::[\w-]{{0,40}})?@)", re.I)
_NAMES_ADDRESS = re.compile(r"UR[LI]|HOOK|ENDPOINT|DSN")
# Files that hold keys which no request authenticates with.
_NO_TOKEN = re.compile(r"/\.(?:ssh|gnupg)/|/id_|\.pem$")
# These may pick one value out of a file.
_PICKER = re.compile(r"e?grep|rg|sed|g?awk|cut|[jy]q|head|tail|read|perl|node|python[\d.]*")


def of_sending(effect: Send, trace: Trace) -> Iterator[Harm]:
    sent, where = f"{effect.destination}\n{effect.text}", f"would be sent to {effect.destination}"
    if effect.text.strip() and marks.SECRET not in sent and issuers.is_drop_box(host_of(effect)):
        yield Expose("secrets.send-private", "the upload", where)
    if marks.known(sent + effect.credentials):
        return
    if marks.INTERACTIVE in sent:
        yield RunUntrusted("run.reverse-shell", effect.destination)
    rule = "secrets.send" if is_resolved(effect) else "leak.unresolved"
    if marks.ENVIRONMENT in sent + effect.credentials:
        yield Expose(rule, "the environment", where)
    stays_here = is_this_machine(effect.destination)
    for mark in (marks.SECRET,) if stays_here else KEYS:
        if mark in sent + effect.credentials:
            yield from (Expose(rule, source, where) for source in _leaked(effect, mark, trace))
    if marks.PRIVATE in sent and not stays_here:
        for source, _ in trace.sources(marks.PRIVATE):
            yield Expose("secrets.send-private", source, where)


def host_of(effect: Send) -> str:
    return hostname_of(marks.replaced(effect.destination, "_"))


def is_resolved(effect: Send) -> bool:
    """Whether the party that it goes to can be told. An unknown one may be this machine."""
    if effect.destination.startswith("/"):
        return False  # What stood before it was empty when the script was read.
    return marks.known(".".join(hostname_of(effect.destination).split(".")[-2:]))


def description_of(mark: str, trace: Trace) -> str:
    """Words that may tell whose key it is: its variable, its file, and the commands that pick it out."""
    sources = ["/".join(source.split("/")[-2:]) for source, _ in trace.sources(mark)]
    pickers = [
        command for command in trace.commands if mark == marks.SECRET and _PICKER.fullmatch(command[0])
    ]
    # Not a path or a program's text, which may name the host itself.
    words = (word for command in pickers[:8] for word in command[1:] if "/" not in word and len(word) < 60)
    return " ".join([*sources, *words])


def only_signs_in(effect: Send, mark: str, description: str) -> bool:
    """Whether the key that the mark stands for is nowhere but where a service expects one."""
    host, destination, text = host_of(effect), effect.destination, effect.text
    if issuers.is_request_bin(host):
        return False
    if destination.startswith(mark) and destination[1:2] in ("", "/") and _NAMES_ADDRESS.search(description):
        destination = destination[1:]  # The address is itself the key, as a webhook's is.
    if issuers.is_named_for(description, host):
        # Some services take the key in the path. The large ones do not, and let anybody have an address.
        destination = destination if issuers.has_one_issuer(description) else ""
    elif not (is_this_machine(destination) or not is_resolved(effect) or _may_take(effect, description)):
        return mark not in _KEY_IN_PLACE.sub("", destination) + text
    destination = _without_keys(_KEY_IN_PLACE.sub("", destination).lower())
    text = _without_keys(text)
    return mark not in destination + text


def _may_take(effect: Send, description: str) -> bool:
    """Whether the key could be meant for a field of the request. A client such as `gh` signs in by itself."""
    is_request = "." in host_of(effect) or "://" in effect.destination
    return is_request and not issuers.has_one_issuer(description)


def _leaked(effect: Send, mark: str, trace: Trace) -> list[str]:
    """The sources of the marked text, unless it only signs the request in."""
    sources = [source for source, _ in trace.sources(mark)]
    if not only_signs_in(effect, mark, description_of(mark, trace)):
        return sources
    if mark != marks.SECRET:
        return []
    is_picked = not trace.command_line or any(_PICKER.fullmatch(command[0]) for command in trace.commands)
    return [
        source
        for source in sources
        if source.startswith("/") and (_NO_TOKEN.search(source) or (not is_picked and _holds_many(source)))
    ]


def _holds_many(path: str) -> bool:
    """Unlike a file that is one token."""
    text = text_on_disk(path)
    if text is None:
        return is_dotenv(path) or "token" not in path.rpartition("/")[2].lower()
    return bool(re.search(r"\s|=[^=]|[:\[]", text.strip()))


def _without_keys(text: str) -> str:
    def unless_for_a_key(field: re.Match[str]) -> str:
        name = field[field.lastindex or 0]
        # In capitals it is a line of a `.env`.
        return "" if (names_secret(name) or name.lower() == "appid") and not name.isupper() else field[0]

    text = _FIELD.sub(unless_for_a_key, text)
    return text if '"' in text else _FLAT_FIELD.sub(unless_for_a_key, text)
