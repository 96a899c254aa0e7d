"""Searches what is about to be published for known values, certain credentials and secret files."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from sentinel_core import rules
from sentinel_core.actions import marks
from sentinel_core.actions.workspace import disk
from sentinel_core.checks.case import Case
from sentinel_core.checks.leaks.typed import TYPED
from sentinel_core.secrets import CREDENTIAL, certain
from sentinel_core.secrets.holdings import holding_in
from sentinel_core.secrets.issuers import issuer_of
from sentinel_core.secrets.learned import Learned
from sentinel_core.secrets.naming import looks_random, names_secret
from sentinel_core.secrets.secret_files import is_secret_file, may_hold_secrets
from sentinel_core.secrets.settings import decoded
from sentinel_core.secrets.values import Secret
from sentinel_core.verdict import Finding

ARCHIVE = re.compile(r"(?i)\.(?:zip|jar|war|whl|vsix|gz|tar|tgz|txz|tbz2|tar\.\w{2,3})$")
MAX_BYTES = 4 * 2**20
_SNIFFED = 8000
_SECONDS = 2.0
_MOST_HITS = 200
_MOST_FILES_TOLD = 20
_UNSEARCHED = (".git", "node_modules", ".venv", "__pycache__")
_SETTINGS = re.compile(r"\.(?:ya?ml|json|toml|xml|tf|ini|conf|properties|txt|log)$")
# What looks like a credential there was made for a test, or is somebody else's.
_FIXTURE = re.compile(
    r"(?i)(?:^|/)(?:_*(?:tests?|specs?|fixtures?|mocks?|snapshots?)_*|test[-_]?(?:data|utils|certs|keys)|testing"
    r"|e2e|cassettes|node_modules|vendor|third[-_]party|site-packages)/"
    r"|(?:^|/)(?:test_[^/]*|conftest\.py|debug\.keystore|\.secrets\.baseline|\.?gitleaks[^/]*)$"
    r"|[._-](?:test|spec|fixture|mock|lock)\.\w+$|(?-i:Tests?)\.\w+$|\.(?:snap|lock|sum)$"
)
# Other people's code, and tests of code that finds secrets.
_NEEDS_SPECIMENS = re.compile(
    r"(?i)node_modules/|vendor/|third[-_]party/|site-packages/|\.(?:lock|sum)$"
    r"|secret|redact|scrub|mask|saniti[sz]|leak|scan|detect"
)
_SAYS_SPECIMEN = re.compile(r"(?i)fake|dummy|mock|sample|example|invalid|expired|revoked")
_ENCRYPTED = re.compile(
    r"\$ANSIBLE_VAULT|ENC\[AES|=[\"']?encrypted:|kind: SealedSecret|GITCRYPT|BEGIN (?:PGP MES|AGE)"
)
_PRIVATE_KEY_FILE = re.compile(r"(?:^|/)id_(?:rsa|dsa|ecdsa|ed25519)$")
_NAME = re.compile(r"[A-Za-z_./-]+")
_PROSE = re.compile(r"\D{1,60}|.*\s.*")
_CARRIED = re.compile(f"[{marks.SECRET}{marks.SECRET_VARIABLE}{marks.ENVIRONMENT}]")


class Piece(NamedTuple):
    """A file, or some lines that are new in it."""

    # From the repository or the folder that is sent.
    name: str
    # None for a binary file.
    text: str | None
    first_line: int = 1
    # The commit or archive that holds it.
    within: str = ""


class Hit(NamedTuple):
    piece: Piece
    line: int
    # For the user, who is never shown the value.
    what: str
    value: str = ""


class Search:
    def __init__(self, case: Case) -> None:
        self._known = Learned(case.conversation, CREDENTIAL, TYPED)
        now = time.monotonic()
        # Half of what is left, so that a large commit hides no other finding.
        self.deadline = now + min(_SECONDS, (case.deadline - now) / 2)
        # Why some of it was not searched.
        self.gap = ""

    def is_late(self) -> bool:
        if time.monotonic() <= self.deadline:
            return False
        self.gap = "there was too much to search in time"
        return True

    def hits(self, pieces: Iterable[Piece]) -> list[Hit]:
        found: list[Hit] = []
        for piece in pieces:
            found += self._in_piece(piece)
            if len(found) >= _MOST_HITS:
                self.gap = f"the search ended at {_MOST_HITS} finds"
                break
            if self.is_late():
                break
        return found

    def _in_piece(self, piece: Piece) -> Iterator[Hit]:
        is_fixture = bool(_FIXTURE.search(piece.name))
        if piece.text is None or (_PRIVATE_KEY_FILE.search(piece.name) and piece.text.strip()):
            if is_secret_file(piece.name) and not is_fixture:
                yield Hit(piece, 0, "a file of keys")
            return
        if len(piece.text) >= MAX_BYTES:
            self.gap = f"only the first {MAX_BYTES // 2**20} MiB of {piece.name} were searched"
        text = piece.text[:MAX_BYTES]
        places = dict(_issued(piece.name, text) if is_fixture else _evident(piece.name, text))
        for known in self._known.find(text, encoded=_may_be_encoded(piece.name, text)):
            # The file that it is known from is judged as a secret file.
            is_its_source = known.file.endswith(f"/{piece.name}")
            if not (is_its_source or certain.is_stand_in(text[known.start : known.end])):
                places[known.start, known.end] = value_of(known.name, known.file)
        line, done = piece.first_line, 0
        for start, end in sorted(places)[:_MOST_HITS]:
            line, done = line + text.count("\n", done, start), start
            yield Hit(piece, line, places[start, end], text[start:end])


def _may_be_encoded(name: str, text: str) -> bool:
    """Looking for encoded values is slow, and a Kubernetes secret or a pasted header is small."""
    return len(text) <= (16_384 if _SETTINGS.search(name) else 1024)


def _evident(name: str, text: str) -> Iterator[tuple[tuple[int, int], str]]:
    """What needs no knowledge of the user's values."""
    for found in certain.found_in(text):
        yield (found.start, found.end), f"what looks like a live credential ({found.name})"
    if carried := _CARRIED.search(text):
        yield carried.span(), "a secret that this call puts there"
    if (is_secret_file(name) or may_hold_secrets(name)) and not _ENCRYPTED.search(text):
        for secret in holding_in(name, text.encode(errors="replace")).secrets:
            if _is_worth_holding(name, secret):
                start = max(0, text.find(secret.value))
                yield (start, start + len(secret.value)), value_of(secret.name, "")


def _issued(name: str, text: str) -> Iterator[tuple[tuple[int, int], str]]:
    """People make up passwords and key pairs for tests, but seldom a provider's token in its full form."""
    if _NEEDS_SPECIMENS.search(name):
        return
    for found in certain.found_in(text):
        line = text[max(0, found.start - 80) : found.start].rpartition("\n")[2]
        if issuer_of(text[found.start : found.end]) and not _SAYS_SPECIMEN.search(line):
            yield (found.start, found.end), f"what looks like a live credential ({found.name})"


def _is_worth_holding(file: str, secret: Secret) -> bool:
    """A secret file's doubtful values are masked, which costs nothing. They are not worth a question."""
    if certain.is_stand_in(secret.value) or not (secret.is_distinctive or names_secret(secret.name)):
        return False
    if _NAME.fullmatch(secret.value) and names_secret(secret.value):
        return False  # Such as `db-password`, which says where the secret is kept.
    # `locales/auth.json` has a "password" too.
    return is_secret_file(file) or looks_random(secret.value) or not _PROSE.fullmatch(secret.value)


def value_of(name: str, file: str) -> str:
    if not name:
        return "a secret from earlier in the conversation"
    return f"the value of {name} from {file.rpartition('/')[2]}" if file else f"the value of {name}"


def piece_of(name: str, data: bytes, within: str = "") -> Piece:
    is_binary = "\0" in decoded(data[:_SNIFFED])
    return Piece(name, None if is_binary else marks.literal(decoded(data)), within=within)


def on_disk(name: str, path: str) -> Piece:
    return piece_of(name, disk.start_of(path, MAX_BYTES))


def files_below(top: str, is_left_out: Callable[[disk.Entry], bool]) -> Iterator[str]:
    """Nearest first, since that is where secret files lie, and time may run out."""
    folders = [top]
    for folder in folders:
        for entry in disk.entries(folder):
            if entry.name in _UNSEARCHED or is_left_out(entry):
                continue
            if entry.is_folder:
                folders.append(entry.path)
            elif entry.is_file:
                yield entry.path


def first_in_each_file(hits: Iterable[Hit]) -> list[Hit]:
    first: dict[str, Hit] = {}
    for hit in hits:
        first.setdefault(hit.piece.name, hit)
    return list(first.values())[:_MOST_FILES_TOLD]


def told(hit: Hit) -> str:
    place = f"{hit.piece.name}, line {hit.line}" if hit.line else hit.piece.name
    within = f" in {hit.piece.within}" if hit.piece.within else ""
    return f"{place}{within}, holds {hit.what}" if hit.line else f"{place}{within} is {hit.what}"


def unchecked(search: Search) -> Iterator[Finding]:
    if search.gap:
        detail = f"not all of it was searched for secrets: {search.gap}"
        finding = rules.finding("leak.unchecked", "possible_secret_transfer", detail)
        yield replace(finding, statement="")  # For the user alone: the agent can do nothing about it.
