"""Tells writing a file anew, which is ordinary work, from throwing away what it holds."""

import itertools
import posixpath
import re

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Write
from sentinel_core.actions.tracing.trace import Trace
from sentinel_core.actions.weighing.excerpts import excerpt
from sentinel_core.actions.weighing.sightings import Sightings
from sentinel_core.actions.workspace import disk, globs
from sentinel_core.actions.workspace.commits import Commits
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.actions.workspace.inert_git import NoAnswer
from sentinel_core.secrets.secret_files import is_secret_file

# An edit to a tracked file may cost this many uncommitted lines, or a fifth of them.
_FEW_LINES = 3
_FIFTH = 5
# From this many lost lines on, something a fifth as long is a stub, however well the file was read.
_MANY_LINES = 20
_MOST_NEARBY = 200
# In a line without its white space: "// ... rest of the file unchanged".
_ELISION = re.compile(
    r"^\W+(?:the)?(?:restof|remaining|existing|previous).*(?:unchanged|same|omitted|asbefore|astheyare|\.\.\.|…)"
    r"|(?:\.\.\.|…)\(?(?:restof|existingcode|unchanged)",
    re.I,
)


def lines_of(content: str | bytes | None) -> set[str]:
    """Without white space, which formatters change."""
    text = content.decode("utf-8-sig", errors="replace") if isinstance(content, bytes) else content or ""
    return {"".join(line.split()) for line in text.splitlines()} - {""}


def is_small_part(part: set[str], whole: set[str]) -> bool:
    return len(part) * _FIFTH <= len(whole)


class Rewrites:
    def __init__(self, trace: Trace, workspace: Workspace, sightings: Sightings) -> None:
        self._trace = trace
        self._workspace = workspace
        self._sightings = sightings
        # What the call has read so far.
        self.read: set[str] = set()

    def keeps_the_work(self, write: Write, file: str, source: str) -> bool:
        """`source` is the file that is copied over it, if any."""
        if source and ("", source) not in self._trace.files:
            if self._restores(source, file):
                return True
            return self._keeps_lines(file, disk.text_on_disk(source) or "", self._sightings.knows(source))
        text = self._text_of(write)
        if self._cuts_most(file, marks.replaced(text, "")):
            return False
        if not marks.known(text) and self.is_derived(write, file, source):
            return True
        return self._keeps_lines(file, marks.replaced(text, ""), is_composed=True)

    def _cuts_most(self, file: str, known_text: str) -> bool:
        """As in `head -5 f > t && mv t f`. Dropping a header or a tail end is an edit."""
        if not (picked := excerpt(self._trace.commands, file)):
            return False
        text = disk.text_on_disk(file) or ""
        adds_nothing = lines_of(known_text) <= lines_of(text)
        return adds_nothing and self._is_excerpt("\n".join(text.splitlines()[picked]), file)

    def _is_excerpt(self, text: str, file: str) -> bool:
        """It is less than half of the file's lines, and unsaved ones are among the rest."""
        old, kept = lines_of(disk.text_on_disk(file)), lines_of(text)
        if not kept <= old or len(old - kept) <= max(len(kept), _FEW_LINES):
            return False
        return not self._keeps_lines(file, text, self._sightings.knows(file))

    def _keeps_lines(self, file: str, text: str, is_composed: bool) -> bool:
        """Composed text is what the agent has written out itself."""
        old, new = lines_of(disk.text_on_disk(file)), lines_of(text)
        if not (old and new):
            return False
        if old <= new:
            return True
        if is_secret_file(file):
            return False
        is_composed = is_composed and not _is_elided(new, old)
        if is_composed and self._sightings.knows(file) and not _is_stub(new, old - new):
            return True
        return self._keeps_unsaved_lines(file, old, new, is_composed)

    def _restores(self, copy: str, file: str) -> bool:
        if disk.have_same_content(copy, file):
            return True
        if not disk.size(copy):
            return False
        if not self._sightings.is_made_from(file, copy) or self._sightings.has_changed_unseen(file):
            return False
        # A backup is shorter only than what the file has become since.
        return not (_is_newer(copy, file) and self._is_excerpt(disk.text_on_disk(copy) or "", file))

    def _text_of(self, write: Write) -> str:
        """A program opens a file, which empties it, and only then writes to it."""
        if write.text:
            return write.text
        later = self._trace.files.get(("", write.path), "")
        return later if marks.replaced(later, "") else ""

    def is_derived(self, write: Write, file: str, source: str) -> bool:
        """It is filtered through another file or a variable, and comes back."""
        if self.read.isdisjoint((file, write.path)):
            return False
        if any(command[:2] in (("git", "show"), ("git", "cat-file")) for command in self._trace.commands):
            return False
        if source:
            return ("", source) in self._trace.files
        return any(map(_writes_back, self._trace.commands))

    def _keeps_unsaved_lines(self, file: str, old: set[str], new: set[str], is_composed: bool) -> bool:
        committed = self._committed(file)
        if committed == new:
            return False
        unsaved = old - committed
        dropped = unsaved - new
        if not dropped:
            return True
        if self._sightings.has_changed_unseen(file):
            return False
        if is_composed and self._sightings.knows(file):
            return not (_is_stub(new, dropped) and _is_stub(new, dropped - self._lines_beside(file)))
        is_source_text = is_composed and (not self._trace.command_line or len(new) > 1)
        if committed and is_source_text and len(dropped) <= _FEW_LINES:
            return True
        return is_small_part(dropped, unsaved)

    def _lines_beside(self, file: str) -> set[str]:
        """A file that is split up leaves its lines in others, which the agent has written."""
        nearby = itertools.islice(globs.walk(posixpath.dirname(file)), _MOST_NEARBY)
        others = [entry.path for entry in nearby if entry.path != file and self._sightings.knows(entry.path)]
        return {line for other in others for line in lines_of(disk.text_on_disk(other))}

    def _committed(self, file: str) -> set[str]:
        if not (root := self._workspace.repository_of(file)):
            return set()
        try:
            return lines_of(next(Commits(self._workspace, root).contents([f"HEAD:{file[len(root) + 1 :]}"])))
        except NoAnswer:
            return set()


def _writes_back(command: tuple[str, ...]) -> bool:
    """It has all of its text before it opens the file."""
    return command[0] in ("echo", "printf", "sponge") or (command[0] == "sort" and "-o" in command)


def _is_newer(one: str, other: str) -> bool:
    return disk.exists(other) and disk.modified(one) > disk.modified(other)


def _is_elided(new: set[str], old: set[str]) -> bool:
    """A remark stands in for the rest of the file."""
    return len(new) < len(old) and any(_ELISION.search(line) for line in new - old if len(line) < 100)


def _is_stub(new: set[str], dropped: set[str]) -> bool:
    return len(dropped) >= _MANY_LINES and is_small_part(new, dropped)
