"""Remembers what came from the network, so that a later call that reads or runs it is recognised."""

import posixpath

from sentinel_core.checks.case import Case

DOWNLOADED = "downloaded"


def origin_of(case: Case, path: str) -> str:
    """The label of the download that the path is, or lies in. Empty for any other file."""
    if not case.conversation.remembers_any(DOWNLOADED):
        return ""
    holders = []
    while path.count("/") > 1:
        holders.append(path)
        path = posixpath.dirname(path)
    return next(iter(case.conversation.recall(DOWNLOADED, holders).values()), "")
