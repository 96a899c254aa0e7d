"""Masks the secrets in a result."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from msgspec.structs import replace

from sentinel_core import rules
from sentinel_core.actions.workspace import disk
from sentinel_core.checks.case import Case
from sentinel_core.errors import InputTooLarge
from sentinel_core.secrets import KNOWN, PUBLIC, certain, naming, nearby
from sentinel_core.secrets.holdings import holding_of
from sentinel_core.secrets.learned import Learned
from sentinel_core.secrets.masks import SHOWN, in_order, mask_for
from sentinel_core.secrets.secret_files import is_source
from sentinel_core.support.paths import from_disk
from sentinel_core.verdict import Finding

_MOST_MASKS = 2000
_MOST_NAMES_TOLD = 5
_MOST_SOURCES = 8
_REACH = 20_000
_KEY_LINE = re.compile(r"(?<!\\)[A-Za-z0-9+/=]{16,}+|(?<=\\n)[A-Za-z0-9+/=]{16,}+")
_HIT_IN_FILE = re.compile(r"\s*+([\w./-]{1,300}?\.\w{1,6})(?::|-\d+-)")
_SHOWS_SOURCE = ("diff", "show", "log", "blame")
_SEEN = "It holds a secret, which this host gives Sentinel no way to mask."
_DO_NOT_REPEAT = "Do not repeat the value or write it anywhere."


class _Hidden(NamedTuple):
    name: str
    # Empty for the environment, and for a value that only shows itself to be a credential.
    file: str
    text: str
    lead: str = ""


def in_result(case: Case, files: list[str], read: list[str]) -> Iterator[Finding]:
    """`files` are all that hold secrets, and `read` those of them that the call has read."""
    text = f"{case.event.content}\n{case.context.echo}"
    known = list(dict.fromkeys(chain(_known(case, text), _nearby(case, text, files, read))))
    hidden = [*known, *islice(_certain(case, text, known), _MOST_MASKS + 1)]
    if len(hidden) > _MOST_MASKS:
        raise InputTooLarge("the result holds too many secrets to mask")
    if not hidden:
        return
    can_mask = case.context.masks != "never" and not case.context.delivered
    by_file: dict[str, list[_Hidden]] = {}
    for each in hidden:
        by_file.setdefault(each.file, []).append(each)
    masks: dict[str, str] = {}
    for file, group in by_file.items():
        earlier = len(case.findings)
        yield _finding(case, file, group, can_mask)
        if len(case.findings) > earlier:  # Or the user has switched the rule off, or excepted the file.
            for each in group:
                masks.setdefault(each.lead + each.text, each.lead + mask_for(each.name))
    if can_mask and case.policy.mode == "enforce":
        case.masks.update(in_order(masks))
        case.conversation.remember(SHOWN, {mask_for(each.name) for each in hidden})


def _finding(case: Case, file: str, group: list[_Hidden], can_mask: bool) -> Finding:
    names = list(dict.fromkeys(each.name for each in group))
    told = ", ".join(names[:_MOST_NAMES_TOLD])
    if len(names) > _MOST_NAMES_TOLD:
        told += f" and {len(names) - _MOST_NAMES_TOLD} more"
    if file:
        home = from_disk(str(case.locations.home))
        told += f" from {file.removeprefix(f'{case.analysis.project_root or home}/').replace(home, '~', 1)}"
    if can_mask and case.policy.mode == "enforce":
        return rules.finding("secrets.masked", "secret_in_result", told, target=file or told)
    seen = rules.finding("secrets.masked", "secret_in_result", f"the model saw {told}", target=file or told)
    return replace(seen, statement=_SEEN, advice=_DO_NOT_REPEAT)


def _known(case: Case, text: str) -> Iterator[_Hidden]:
    for found in Learned(case.conversation, KNOWN).find(text, encoded=False):
        yield _Hidden(found.name, found.file, text[found.start : found.end])


def _nearby(case: Case, text: str, files: list[str], read: list[str]) -> Iterator[_Hidden]:
    for file in files:
        secrets = holding_of(file).secrets
        sightings = list(nearby.short_ones(text, secrets))
        if file in read:
            sightings += nearby.pieces(text, secrets)
        else:  # An unusual setting under an ordinary name is masked only when its file is shown.
            sightings = [each for each in sightings if not each.lead or naming.names_secret(each.secret.name)]
        for secret, lead, piece in sightings:
            # In code, a short or ordinary value beside such a name is a default or a test's.
            is_fixture = lead and file not in read and lead + piece in _source_read(case)
            if not is_fixture and not case.conversation.recall(PUBLIC, [secret.value]):
                yield _Hidden(secret.name, file, piece, lead)


def _certain(case: Case, text: str, known: list[_Hidden]) -> Iterator[_Hidden]:
    """Not in source code, whose fixtures have to stay editable."""
    done = {each.text for each in known}
    source = None
    for found in certain.found_in(text):
        if _reads_only_source(case) or _is_line_of_source(case, text, found.start):
            continue
        source = _source_read(case) if source is None else source
        value = text[found.start : found.end]
        # Line by line, since hosts number the lines of a key.
        for piece in _KEY_LINE.findall(value) if value.startswith("-----") else [value]:
            if piece not in done and piece not in source and not case.conversation.recall(PUBLIC, [piece]):
                done.add(piece)
                yield _Hidden(found.name, "", piece)


def _source_read(case: Case) -> str:
    paths = [path for path in case.analysis.reads[:_MOST_SOURCES] if _is_source(case, path)]
    return "\n".join(disk.text_on_disk(path) or "" for path in paths)


def _reads_only_source(case: Case) -> bool:
    analysis = case.analysis
    paths = [*analysis.reads, *(written.path for written in analysis.writes)]
    only_shows = (analysis.read_only or not analysis.commands) and not analysis.prints_secrets
    return only_shows and bool(paths) and all(_is_source(case, path) for path in paths)


def _is_line_of_source(case: Case, text: str, position: int) -> bool:
    """Going by the file that a search or a diff names for it."""
    reach = max(0, position - _REACH)
    if hit := _HIT_IN_FILE.match(text, text.rfind("\n", reach, position) + 1, position):
        return _is_source(case, hit[1])
    if (header := text.rfind("diff --git ", reach, position)) >= 0:
        return _is_source(case, text[header:position].partition("\n")[0].rpartition(" b/")[2])
    runs_git = any(words[0] == "git" and set(words) & set(_SHOWS_SOURCE) for words in case.analysis.commands)
    return runs_git and not case.analysis.prints_secrets


def _is_source(case: Case, path: str) -> bool:
    return is_source(path.removeprefix(case.analysis.project_root))
