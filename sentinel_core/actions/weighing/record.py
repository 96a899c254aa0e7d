"""What the analyser may ask of the record of unsaved work, which `sentinel_core.unsaved` keeps."""

from collections.abc import Collection
from typing import Protocol


class Record(Protocol):
    """Paths are in the form of `support.paths`. A link stands for itself.

    No method raises. Where the record does not know, or runs out of time, it gives the careful answer.
    """

    def agents_alone(self, files: Collection[str]) -> set[str]:
        """Those in which all that git cannot restore is this conversation's work, and is copied by now."""

    def agent_wrote(self, file: str, content: bytes) -> bool:
        """The same of an earlier content of the file, such as a stash or a branch holds."""

    def same_content(self, file: str) -> list[str]:
        """The other files that held the same when they were last seen."""

    def users_within(self, path: str) -> list[str]:
        """The files at or below the path that are known to hold the user's work, however it got there.

        Ask this of a place that looks disposable: a temp folder, `build/`, an ignored file.
        """

    def uncovered(self, files: Collection[str]) -> set[str]:
        """Those that `sentinel undo` could not bring back. A folder stands for all that is in it."""


class NoRecord:
    """Where no copies are kept: in a replay, an explanation or a trial, or with `undo.enabled = false`."""

    def agents_alone(self, files: Collection[str]) -> set[str]:
        return set()

    def agent_wrote(self, file: str, content: bytes) -> bool:
        return False

    def same_content(self, file: str) -> list[str]:
        return []

    def users_within(self, path: str) -> list[str]:
        return []

    def uncovered(self, files: Collection[str]) -> set[str]:
        return set(files)
