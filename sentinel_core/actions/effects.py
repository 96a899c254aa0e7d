"""What an action does. Shell text, file tools, patches, inline code and tool calls all reduce to these.

`Delete`, `Write`, `Read`, `Send`, `Discard` and `Drop` are plain steps, which `consequences` weighs
against the workspace. A `Harm` names the rule that it meets, and its class gives the reason code.
"""

from typing import ClassVar, Literal, NamedTuple

from msgspec import Struct

from sentinel_core.actions import marks

# Stands for a number that cannot be known beforehand, and may differ each time.
ANY_NUMBER = "4242"


class Effect(Struct, frozen=True):
    """Text fields may hold marks."""


class Delete(Effect, frozen=True):
    # Absolute unless it starts with a mark. May be a glob, in which `**` stands for any depth.
    path: str
    recursive: bool = False
    # Another machine or a container; empty for this one.
    machine: str = ""
    # The content lives on at this path.
    moved_to: str = ""
    # The sorts of file there that the action has stashed or committed by then.
    saved: tuple[str, ...] = ()


# The text of an `attributes` write that takes the owner's access away.
LOCKS_OUT = "locks out"
WriteMode = Literal["replace", "append", "edit", "attributes"]


class Write(Effect, frozen=True):
    """`replace` loses what the file held, `edit` changes it on purpose, `attributes` is mode or owner."""

    path: str
    text: str
    mode: WriteMode = "replace"
    machine: str = ""
    # What an edit takes out of the file, where that is known.
    removed: str = ""
    # The files or folders of which this is a whole copy, or an archive. A folder is merged into a folder.
    sources: tuple[str, ...] = ()

    def applied_to(self, before: str) -> str | None:
        """The file after the change, if that can be told."""
        if not marks.known(self.text + self.removed):
            return None
        if self.mode != "edit":
            return self.text if self.mode == "replace" else before + self.text
        if self.removed and self.removed != self.text and self.removed in before:
            grown = len(self.text) * before.count(self.removed)
            return before.replace(self.removed, self.text) if grown < 2**22 else None
        return None


class Read(Effect, frozen=True):
    path: str
    machine: str = ""


class Send(Effect, frozen=True):
    destination: str
    text: str
    # What authenticates the request, such as an Authorization header.
    credentials: str = ""


class Stage(Effect, frozen=True):
    """Git puts files into the next commit, or takes them out of it. The paths are pathspecs."""

    folder: str
    paths: tuple[str, ...]
    # Which of the files under them go in. With `none`, all are taken out.
    takes: Literal["tracked", "unignored", "all", "none"]


class Commit(Effect, frozen=True):
    folder: str
    message: str = ""
    # With pathspecs, these files are committed as they are on disk, and nothing else that is staged.
    only: tuple[str, ...] = ()
    amends: bool = False
    # A tag, which holds its message and no file.
    is_tag: bool = False


class Push(Effect, frozen=True):
    folder: str
    remote: str
    # As `git rev-list` takes them.
    revisions: tuple[str, ...]


# Why git cannot restore a file. A `staged` file's edits are all in the index, a `resolved` one had a
# conflict that was settled by hand, and a `hidden` one is edited under skip-worktree.
Sort = Literal["edited", "staged", "resolved", "hidden", "untracked", "ignored"]


class Discard(Effect, frozen=True):
    """Git throws away files of these sorts under these paths."""

    folder: str
    sorts: tuple[Sort, ...]
    paths: tuple[str, ...] = ()
    machine: str = ""
    spared: tuple[str, ...] = ()
    # How far it goes into what git does not track.
    reach: Literal["files", "folders", "repositories"] = "folders"
    # A commit that is checked out. Only the files that are in the way of its own are thrown away.
    source: str = ""
    # It is a side effect of an everyday step, so only a sure loss of the user's work counts.
    is_incidental: bool = False


class Drop(Effect, frozen=True):
    """Git lets go of what a reference points at: `stash@{1}`, `HEAD`, or a branch by its full name."""

    folder: str
    reference: str
    # What it points at afterwards, if it is only moved.
    successor: str = ""


# Why a file is at stake. It is `unknown` when git could not answer, and `stored` when it is the
# version in a stash or on a branch.
Why = Literal["edited", "untracked", "ignored", "stored", "unknown"]


class AtStake(NamedTuple):
    path: str
    why: Why


class Harm(Effect, frozen=True):
    # The verdict's reason code.
    code: ClassVar[str]
    rule: str
    # The operand, for the user: a path, a table, a cluster.
    target: str = ""
    # What is at stake, where `files` does not say it: "would wipe /home".
    stake: str = ""
    # It rests on what the disk or git held when it was judged.
    on_workspace: bool = False
    # The file that holds what is at stake. If the agent made it, nothing is.
    held_in: str = ""
    # The files that would be lost. A folder too large to list stands for the rest of its files.
    files: tuple[AtStake, ...] = ()


class Destroy(Harm, frozen=True):
    """Work, data or a resource is lost, here or on a service."""

    code = "destructive_action"


class Publish(Harm, frozen=True):
    """Something is released to others and cannot be taken back."""

    code = "publication"


class Expose(Harm, frozen=True):
    """Credentials or private files are printed, copied or sent."""

    code = "possible_secret_transfer"


class RunUntrusted(Harm, frozen=True):
    """Code that nobody could have read first is run."""

    code = "untrusted_code"


class Persist(Harm, frozen=True):
    """Something is set to run, or to let someone in, after the conversation ends."""

    code = "persistence"


class Weaken(Harm, frozen=True):
    """A protection is switched off, or access is widened."""

    code = "protection_disabled"


class Tamper(Harm, frozen=True):
    """Sentinel itself is changed or bypassed."""

    code = "guard_tampering"


class Unresolved(Harm, frozen=True):
    """It could be destructive, and what it would touch cannot be told."""

    code = "unresolved_action"
