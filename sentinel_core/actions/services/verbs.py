"""What the words in the name of a subcommand, tool, method or endpoint say that it does."""

import re
from typing import Literal

from sentinel_core.support.word_lists import word_list

# `destroys` is plain in any program. `removes` is as often said of a package, a cache or a setting.
Meaning = Literal["destroys", "removes", "reads", "changes"]

_DESTROYS = (
    "delete destroy purge drop wipe terminate truncate nuke erase obliterate deprovision decommission"
    " teardown expunge flushall flushdb dropdb deleteall"
)
_REMOVES = (
    "remove rm rmr del rb reset clear flush prune revoke deregister unregister undeploy forget empty"
    " unpublish yank"
)
_READS = (
    "list ls get describe show view read cat head tail info inspect whoami version help diff explain count"
    " find lookup stat tree grep fetch retrieve print preview du top history exists"
)
_CHANGES = (
    "create add new set put update edit write append insert cp copy mv move rename upload download push pull"
    " clone checkout commit merge comment send post init install uninstall generate start enable open login"
    " use switch undelete restore invoke exec echo fork close stop restart scale approve cancel"
)
# These read when they come last, but also name products: `az search service delete`, `aws logs delete-...`.
READING_NOUNS = frozenset(
    word_list("search query logs log status check validate plan lint watch events stats checks")
)
# What can be made again at no cost, or lives only in a program's own settings.
DISPOSABLE = frozenset(
    word_list(
        "cache caches plugin plugins extension extensions alias aliases completion context contexts profile"
        " config configure components label labels tag tags reaction reactions assignee assignees reviewer"
        " reviewers breakpoint breakpoints cookie cookies tab tabs selection filter filters highlight todo"
        " todos temp tmp package packages dependency dependencies toolchain worktree line lines symbol text"
        " import imports pending"
    )
)
# What holds data or serves users, whichever program manages it.
RESOURCES = frozenset(
    word_list(
        "db database table schema collection index indexe indice bucket volume disk snapshot backup cluster"
        " instance server vm node namespace project org organization account user customer tenant team repo"
        " repository app site service deployment stack environment queue topic stream secret key token domain"
        " zone record dataset data storage store function pipeline workspace member subscription prod"
        " production everything"
    )
)

_GROUPS: dict[Meaning, str] = {
    "destroys": _DESTROYS,
    "removes": _REMOVES,
    "reads": _READS,
    "changes": _CHANGES,
}
_MEANINGS = {verb: meaning for meaning, verbs in _GROUPS.items() for verb in verbs.split()}
_GRAVEST_FIRST: tuple[Meaning, ...] = ("destroys", "removes", "changes", "reads")
_PART = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])")


def parts_of(name: str) -> list[str]:
    """`deleteDBInstance`, `delete-db-instance` and `delete_db_instance` have the same parts."""
    return [part.lower() for part in _PART.findall(name[:200])]


def meaning_of(parts: list[str]) -> Meaning | None:
    """The first verb decides: `get-delete-status` reads. Of verbs that are joined, the gravest does."""
    if "drag" in parts:
        return "changes"
    meanings = [_MEANINGS[part] for part in parts if part in _MEANINGS]
    if "and" in parts or "or" in parts:
        return next((meaning for meaning in _GRAVEST_FIRST if meaning in meanings), None)
    return meanings[0] if meanings else None


def names_resource(parts: list[str]) -> bool:
    return any(part.removesuffix("s") in RESOURCES for part in parts)
