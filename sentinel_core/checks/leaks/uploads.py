"""Reads the files that a call would upload: named ones, folders and archives."""

import fnmatch
import itertools
import posixpath
import re
from collections.abc import Iterator, Sequence

from sentinel_core import rules
from sentinel_core.actions import marks
from sentinel_core.actions.effects import Effect, Read, Send
from sentinel_core.actions.workspace import disk, globs
from sentinel_core.checks.case import Case
from sentinel_core.checks.leaks.search import (
    ARCHIVE,
    Piece,
    Search,
    files_below,
    first_in_each_file,
    on_disk,
    told,
    unchecked,
)
from sentinel_core.secrets.holdings import holds_secrets
from sentinel_core.support.word_lists import word_list
from sentinel_core.verdict import Finding

Command = tuple[str, ...]

_ARCHIVERS = frozenset(word_list("tar gtar bsdtar zip 7z 7za jar"))
# All that their code reads and sends counts as one command's.
_INTERPRETER = re.compile(r"python[\d.]*|node|deno|bun|tsx|ruby|perl|php|pwsh|powershell")
_EXCLUDING = re.compile(r"--(?:exclude|ignore|filter)=(?:- )?(.+)|-xr?!(.+)")
_WHOLE_DIFF = frozenset(("HEAD", "--cached", "--staged", "--no-color", "."))
_ANCHOR = re.compile(r"^(?:\.|\*+)?/|/$")
_EXCLUDES_IGNORED = re.compile(r"--exclude-vcs-ignores|\.gitignore")


class Uploads:
    """`written` is the call as the agent wrote it."""

    def __init__(self, case: Case, written: str) -> None:
        self._case = case
        self._written = written
        self._search = Search(case)
        # The files that the call reads here, each with its place among the effects, and its command.
        self._reads: list[tuple[int, str, Command]] = []
        self._places: dict[tuple[Effect, Command], int] = {}
        for place, (effect, command) in enumerate(case.analysis.trace.effects):
            self._places[effect, command] = place
            if isinstance(effect, Read) and not effect.machine and marks.known(effect.path):
                self._reads.append((place, effect.path, command))

    def findings(self, send: Send, sender: Command) -> Iterator[Finding]:
        if not send.text or self._search.is_late():
            return
        where = marks.shown(send.destination)
        pieces = itertools.chain(self._files(send, sender), self._diff(send), self._printed(send))
        for hit in first_in_each_file(self._search.hits(pieces)):
            detail = f"{told(hit)}, and would be sent to {where}"
            yield rules.finding("leak.upload", "possible_secret_transfer", detail, target=where)

    def gaps(self) -> Iterator[Finding]:
        return unchecked(self._search)

    def _files(self, send: Send, sender: Command) -> Iterator[Piece]:
        """What the sender reads. If the body is computed, also what was packed or read by name before."""
        is_computed = marks.UNKNOWN in send.text or marks.PRIVATE in send.text
        for place, path, command in self._reads:
            if place > self._places[send, sender]:
                return
            program = command[0] if command else ""
            is_sent = command == sender and ("http.server" in command or not _INTERPRETER.fullmatch(program))
            is_packed = is_computed and program in _ARCHIVERS
            is_named = posixpath.basename(path) in self._written
            if is_sent or is_packed or (is_named and _may_be_in(path, send, is_computed)):
                yield from _at(path, self._case, send, command)

    def _printed(self, send: Send) -> Iterator[Piece]:
        """What `git archive` packs, and the settings that `docker compose config` fills in."""
        analysis = self._case.analysis
        if marks.UNKNOWN not in send.text:
            return
        for words in analysis.commands:
            if words[:2] == ("git", "archive"):
                yield from _at(analysis.project_root, self._case, send, (*words, "--exclude-vcs-ignores"))
            elif words[-1] == "config" and "compose" in " ".join(words[:2]):
                yield on_disk(".env", f"{analysis.workspace.cwd}/.env")

    def _diff(self, send: Send) -> Iterator[Piece]:
        """The uncommitted edits, if the body may be what a plain `git diff` prints."""
        analysis = self._case.analysis
        diffs = (words[2:] for words in analysis.commands if words[:2] == ("git", "diff"))
        if marks.UNKNOWN in send.text and any(map(_WHOLE_DIFF.issuperset, diffs)):
            from sentinel_core.checks.leaks.repository import Repository

            yield from Repository(analysis.project_root, analysis.workspace, self._search).edited(["."])


def _may_be_in(path: str, send: Send, is_computed: bool) -> bool:
    if not disk.is_file(path):
        return False
    return is_computed or (disk.text_on_disk(path) or marks.UNKNOWN).strip() in send.text


def _at(path: str, case: Case, send: Send, command: Command) -> Iterator[Piece]:
    root = f"{case.analysis.project_root}/"
    for match in (globs.matches(path) or ()) if globs.is_glob(path) else [path]:
        name = match.removeprefix(root)
        if (written := case.analysis.trace.files.get(("", match))) is not None:
            yield Piece(name, marks.shown(written))
        elif disk.is_folder(match):
            for file in _kept(match, command, case):
                yield on_disk(file.removeprefix(root), file)
        elif ARCHIVE.search(match):
            from sentinel_core.checks.leaks import archives

            yield from archives.members(match, name)
        elif not holds_secrets(match):  # The rules on actions follow those exactly.
            piece = on_disk(name, match)
            if not (piece.text and piece.text.strip() in send.credentials):
                yield piece


def _kept(folder: str, command: Command, case: Case) -> Iterator[str]:
    """The files below it that the command does not exclude."""
    patterns = [_ANCHOR.sub("", pattern) for pattern in _exclusions(command, case)]
    if any(map(_EXCLUDES_IGNORED.search, command)):
        from sentinel_core.checks.leaks.ignoring import Ignoring

        files = (f"{folder}/{name}" for name in Ignoring(folder, case.analysis.trace).files())
        yield from (path for path in files if not _is_excluded(path, patterns))
        return
    remotes = f"{folder}/.git/config"  # An address there may hold a token.
    if disk.is_file(remotes) and "--exclude-vcs" not in command and not _is_excluded(remotes, patterns):
        yield remotes
    yield from files_below(folder, lambda entry: _is_excluded(entry.path, patterns))


def _exclusions(command: Command, case: Case) -> Iterator[str]:
    if command[:1] == ("zip",) and "-x" in command:
        yield from command[command.index("-x") + 1 :]
    for option, value in itertools.pairwise((*command, "")):
        word = option if "=" in option or "!" in option else f"{option}={value}"
        if given := _EXCLUDING.fullmatch(word):
            yield given[1] or given[2]
        elif word.startswith(("--exclude-from=", "-X=")):
            listed = posixpath.join(case.analysis.workspace.cwd, word.partition("=")[2])
            yield from (disk.text_on_disk(listed) or "").split()


def _is_excluded(path: str, patterns: Sequence[str]) -> bool:
    """Programs differ in where a pattern is anchored, so it may fit anywhere."""
    return any(fnmatch.fnmatchcase(f"{path}/", f"*/{pattern}/*") for pattern in patterns)
