"""Remembers what came from the network, so that a later call that reads or runs it is recognised."""

import itertools
import os
import posixpath
from collections.abc import Iterator

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Delete, Send, Write
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.workspace import disk
from sentinel_core.checks.case import Case
from sentinel_core.support.paths import is_within, to_disk

# Kinds of hash, of paths.
DOWNLOADED = "downloaded"
_READ = "download read"
_MOST_ENTRIES = 1000
_LINES_COMPARED = 200
_CLONE_VALUED = "-b -o -c -j --branch --depth --origin --filter --reference --name"
_UNPACKERS = frozenset(("unzip", "tar", "gtar", "bsdtar", "7z", "7za", "unrar"))
_COPIERS = frozenset(("cp", "mv", "install", "gunzip", "gzip", "bunzip2", "xz", "unxz", "zstd", "unzstd"))


def origin_of(case: Case, path: str) -> str:
    """The label of the download that the path is, or lies in. Empty for any other file."""
    if not case.conversation.remembers_any(DOWNLOADED):
        return ""
    holders = []
    while path.count("/") > 1:
        holders.append(path)
        path = posixpath.dirname(path)
    return next(iter(case.conversation.recall(DOWNLOADED, holders).values()), "")


def unread_origin_of(case: Case, path: str) -> str:
    """Also of a file that this very call copies or unpacks from an earlier download."""
    if label := origin_of(case, path):
        return "" if case.conversation.recall(_READ, [_version(path)]) else label
    is_new = ("", path) in case.analysis.trace.files or not disk.exists(path)
    if is_new and (label := _taken_from_download(case)):
        return label if any(is_within(path, made) for made in (*_copies(case), *_unpacked_into(case))) else ""
    return ""


def addresses(case: Case) -> list[str]:
    """Where the files that this call saves come from. Empty if it saves none."""
    trace = case.analysis.trace
    if not (trace.unpacked or saved(case)):
        return []
    return [marks.shown(effect.destination) for effect, _ in trace.effects if isinstance(effect, Send)]


def remember_fetched(case: Case, label: str) -> None:
    _remember(case, saved(case), list(case.analysis.trace.unpacked), label)


def remember_derived(case: Case) -> None:
    if label := _taken_from_download(case):
        _remember(case, _copies(case), _unpacked_into(case), label)


def clones(case: Case) -> Iterator[tuple[str, str]]:
    """Each repository that the call copies from another machine, with its new folder."""
    for command, runs in case.analysis.trace.commands.items():
        words = Options(command[1:], _CLONE_VALUED).operands if command[0] in ("git", "gh") else []
        for verb in (["clone"], ["submodule", "add"], ["repo", "clone"]):
            if words[: len(verb)] == verb and len(words) > len(verb):
                address, *target = words[len(verb) :]
                name = target[0] if target else address.rstrip("/").rpartition("/")[2].removesuffix(".git")
                folder = disk.real(posixpath.join(runs[0].folder, name))
                if command[0] == "gh" and ":" not in address:
                    address = f"https://github.com/{address}"
                if ":" in address and not disk.exists(folder):
                    yield marks.shown(address), folder


def remember_output(case: Case, label: str) -> None:
    case.conversation.remember(
        DOWNLOADED, (each.path for each in case.analysis.writes if not each.text), label
    )


def remember_read(case: Case) -> None:
    """A script that the agent has looked at is no longer code that nobody could have read."""
    shown = case.event.content
    for path in case.analysis.reads:
        text = origin_of(case, path) and (disk.text_on_disk(path) or "").strip()
        if text and all(line.strip() in shown for line in text.splitlines()[-_LINES_COMPARED:]):
            case.conversation.remember(_READ, [_version(path)])


def remember_rewritten(case: Case) -> None:
    paths = (written.path for written in case.analysis.writes)
    case.conversation.remember(_READ, [_version(path) for path in paths if origin_of(case, path)])


def _version(path: str) -> str:
    """Having read a file says nothing of the next one that is saved under its name."""
    return f"{path} {disk.text_on_disk(path)}"


def after_run(case: Case) -> None:
    """What is new in a folder that an archive was unpacked into came out of that archive."""
    for folder, (label, before) in (
        case.proposal.carried.get("unpacks", {}) if case.proposal else {}
    ).items():
        new = [path for inode, path in _entries(folder) if inode not in before]
        case.conversation.remember(DOWNLOADED, new, label)


def _remember(case: Case, files: list[str], folders: list[str], label: str) -> None:
    case.conversation.remember(DOWNLOADED, map(disk.real, files), label)
    for folder in map(disk.real, folders):
        if disk.exists(folder):
            before = [inode for inode, _ in _entries(folder)]
            case.carried.setdefault("unpacks", {})[folder] = (label, before)
        else:
            case.conversation.remember(DOWNLOADED, [folder], label)


def _entries(folder: str) -> Iterator[tuple[int, str]]:
    """With inode numbers, which tell a new entry from an old one without keeping any name."""
    try:
        with os.scandir(to_disk(folder)) as listing:
            for entry in itertools.islice(listing, _MOST_ENTRIES):
                yield entry.inode(), f"{folder}/{entry.name}"
    except OSError:
        return


def saved(case: Case) -> list[str]:
    files = case.analysis.trace.files.items()
    fetched = (
        path for (machine, path), text in files if not machine and text and not text.strip(marks.FETCHED)
    )
    return [path for path in fetched if marks.known(path) and not path.startswith("/dev/")]


def _taken_from_download(case: Case) -> str:
    analysis = case.analysis
    if not any(command[0] in _UNPACKERS or command[0] in _COPIERS for command in analysis.commands):
        return ""
    moved = (effect.path for effect in analysis.effects if isinstance(effect, Delete) and effect.moved_to)
    return next(filter(None, (origin_of(case, path) for path in (*analysis.reads, *moved))), "")


def _copies(case: Case) -> list[str]:
    return [
        write.path for write, program in _writes(case) if program in _COPIERS and write.mode != "attributes"
    ]


def _unpacked_into(case: Case) -> list[str]:
    return [
        write.path for write, program in _writes(case) if program in _UNPACKERS and write.mode == "attributes"
    ]


def _writes(case: Case) -> Iterator[tuple[Write, str]]:
    for effect, command in case.analysis.trace.effects:
        if isinstance(effect, Write) and command and not effect.machine:
            yield effect, command[0]
