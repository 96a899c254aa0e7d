"""Puts the files at stake into words."""

import posixpath
from collections.abc import Mapping

from sentinel_core.actions.effects import AtStake, Harm, Why
from sentinel_core.support.paths import is_within

_MOST_NAMED = 3
_AMONG_OTHERS = {
    "edited": "uncommitted edits in {}",
    "untracked": "{} that git does not have",
    "ignored": "{} that git ignores and nothing rebuilds",
    "stored": "the only copy of changes to {}",
    "unknown": "{} that git could not check",
}
_ALONE = {
    "edited": "would lose its uncommitted edits",
    "untracked": "would be lost, as git does not have it",
    "ignored": "would be lost, as git ignores it and nothing rebuilds it",
}


def reason_of(harm: Harm, usual: str) -> str:
    """For the agent."""
    if any(file.why == "unknown" for file in harm.files):
        return "This may destroy the user's work: git could not be asked whether it can restore it."
    return usual


def stake_of(harm: Harm, project: str) -> str:
    if harm.stake or not harm.files:
        return harm.stake
    first = harm.files[0]
    if harm.files == (AtStake(harm.target, first.why),) and first.why in _ALONE:
        return _ALONE[first.why]
    is_elsewhere = harm.target.startswith("/") and not (project and is_within(harm.target, project))
    root = harm.target if is_elsewhere else project or "/"
    verb = "discard" if harm.rule.startswith("git.") else "lose"
    return f"would {verb} {describe(dict(harm.files), root)}"


def located(path: str, machine: str) -> str:
    return f"{machine}:{path}" if machine else path


def unanswered(cause: str) -> str:
    return f"may hold unsaved work, which cannot be checked because {cause}"


def describe(lost: Mapping[str, Why], root: str) -> str:
    """Such as "uncommitted edits in 2 files (a.py, b.py)"."""
    phrases = []
    for why, wording in _AMONG_OTHERS.items():
        if paths := [path for path, found in lost.items() if found == why]:
            count = "1 file" if len(paths) == 1 else f"{len(paths)} files"
            names = [posixpath.relpath(path, root) for path in paths[:_MOST_NAMED]]
            if len(paths) > _MOST_NAMED:
                names.append("…")
            phrases.append(f"{wording.format(count)} ({', '.join(names)})")
    return " and ".join(phrases)
