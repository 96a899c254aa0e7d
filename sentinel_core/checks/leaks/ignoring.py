"""Git's ignore and attribute files, as the call leaves them. Git can only tell how they are now."""

import posixpath
import re
from collections.abc import Collection, Iterator

from pathspec import GitIgnoreSpec

from sentinel_core.actions.tracing.trace import Trace
from sentinel_core.actions.workspace import disk
from sentinel_core.checks.leaks.search import files_below

_ENCRYPTING = re.compile(r"^(\S+)[ \t].*\bfilter=\S*(?:crypt|sops|age\b)", re.MULTILINE)


class Ignoring:
    """Names are relative to the root of the repository."""

    def __init__(self, root: str, trace: Trace, gone: Collection[str] = ()) -> None:
        self._gone = {f"{root}/{name}" for name in gone}
        self._root = root
        self._trace = trace
        self._by_folder: dict[str, GitIgnoreSpec] = {}

    def ignores(self, name: str) -> bool:
        """A folder's name ends in a slash. The nearest file that speaks of it decides."""
        folder = name.rstrip("/")
        while folder:
            folder = posixpath.dirname(folder)
            verdict = self._patterns(folder).check_file(name[len(folder) :].lstrip("/")).include
            if verdict is not None:
                return verdict
        return False

    def encrypts(self, name: str) -> bool:
        """Whether a filter such as git-crypt's keeps what the file holds out of the commit."""
        return _spec(_ENCRYPTING.findall(self._text(f"{self._root}/.gitattributes"))).match_file(name)

    def files(self) -> Iterator[str]:
        """Those that are not ignored, nearest first."""
        start = len(self._root) + 1

        def is_ignored(entry: disk.Entry) -> bool:
            return self.ignores(entry.path[start:] + ("/" if entry.is_folder else ""))

        return (path[start:] for path in files_below(self._root, is_ignored))

    def _patterns(self, folder: str) -> GitIgnoreSpec:
        if folder not in self._by_folder:
            files = [posixpath.join(self._root, folder, ".gitignore")]
            if not folder:
                files[:0] = [self._users_file(), f"{self._root}/.git/info/exclude"]
            self._by_folder[folder] = _spec("\n".join(map(self._text, files)).splitlines())
        return self._by_folder[folder]

    def _users_file(self) -> str:
        home = self._trace.home
        setting = re.search(r'(?i)excludesfile *= *"?([^"\n]+)', self._text(f"{home}/.gitconfig"))
        if not setting:
            return f"{home}/.config/git/ignore"
        return posixpath.join(home, setting[1].strip().removeprefix("~/"))

    def _text(self, path: str) -> str:
        if path in self._gone:
            return ""
        return self._trace.files.get(("", path), disk.text_on_disk(path) or "")


def _spec(lines: list[str]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(filter(_is_pattern, lines))


def _is_pattern(line: str) -> bool:
    """Git passes over a line such as `[z-a]`, for which the library raises."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
