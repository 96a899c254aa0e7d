"""Deletions that only a tool's arguments tell of, when its name says `modify`, `batch` or `execute`."""

import re
from collections.abc import Iterator
from typing import Any

from sentinel_core.actions.services import verbs
from sentinel_core.support.word_lists import word_list

_GONE = frozenset(word_list("trash trashed deleted deleteditems bin absent purged destroyed"))
_SETS_STATE = frozenset(word_list("label labels status state folder mailbox destination"))
_FOR_GOOD = frozenset(word_list("permanent permanently hard all missing existing data force"))
_SELECTS = frozenset(word_list("query filter search q where"))
_CONTAINERS = frozenset(word_list("sheet sheets rows many"))
_NAMES_THE_ACT = frozenset(word_list("operation action api command subcommand tool function endpoint rpc"))
_MUTATION = re.compile(r"\s*mutation\b[^{]{0,400}\{\s*(?:\w+\s*:\s*)?(\w+)")
# To a tool that takes its orders in plain words.
_ORDERS_WIPING = re.compile(r"(?i)\s*(?:permanently )?(?:delete|purge|wipe|erase|drop) (?:all|every)")
# A few items in the trash are an everyday tidying, and easily found again.
_FEW = 9


def deletion_in(arguments: dict[str, Any]) -> bool:
    entries = list(_entries(arguments))
    if any(_orders_deletion(parts, value) for parts, value in entries):
        return True
    # A gateway's `name` is that of the tool which gets its `arguments`.
    if isinstance(name := arguments.get("name"), str) and "arguments" in arguments and _destroys(name):
        return True
    kinds = [value for parts, value in entries if parts[-1:] == ["type"] and isinstance(value, str)]
    if "destroy" in kinds or sum(map(_destroys, kinds)) > _FEW:
        return True
    in_bulk = any(_reaches_many(parts, value) for parts, value in entries)
    return in_bulk and any(_marks_as_gone(parts, value) for parts, value in entries)


def is_destructive_mutation(text: str) -> bool:
    """In GraphQL."""
    mutation = _MUTATION.match(text)
    return mutation is not None and _destroys(mutation[1])


def _destroys(name: str) -> bool:
    parts = verbs.parts_of(name)
    return verbs.meaning_of(parts) == "destroys" and verbs.DISPOSABLE.isdisjoint(parts)


def _entries(arguments: dict[str, Any]) -> Iterator[tuple[list[str], Any]]:
    """Each value at any depth, with the parts of its name. What a filter holds selects, and sets nothing."""
    waiting: list[Any] = [arguments]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value
        elif isinstance(value, dict):
            for name, item in value.items():
                yield (parts := verbs.parts_of(str(name))), item
                if _SELECTS.isdisjoint(parts):
                    waiting.append(item)


def _orders_deletion(parts: list[str], value: Any) -> bool:
    """`{"deleteSheet": {…}}`, `{"drop_existing": true}`, `{"state": "absent"}` or a mutation."""
    if isinstance(value, str):
        if parts[:1] and parts[0] in _NAMES_THE_ACT and parts[1:] in ([], ["name"], ["id"]):
            return " " not in value and _destroys(value)
        if parts in (["instructions"], ["instruction"]):
            return bool(_ORDERS_WIPING.match(value))
        return is_destructive_mutation(value) or (parts, value) == (["state"], "absent")
    if not value or verbs.meaning_of(parts) != "destroys" or not verbs.DISPOSABLE.isdisjoint(parts):
        return False
    if value == 1 and parts == ["drop", "database"]:  # MongoDB's way to give a command.
        return True
    if value is True:
        if parts == ["truncate"]:  # Of output.
            return False
        return len(parts) == 1 or "destroy" in parts or not _FOR_GOOD.isdisjoint(parts)
    return isinstance(value, dict | list) and (
        verbs.names_resource(parts) or not _CONTAINERS.isdisjoint(parts)
    )


def _reaches_many(parts: list[str], value: Any) -> bool:
    if isinstance(value, list):
        return len(value) > _FEW
    if isinstance(value, str) and value.endswith("*"):
        return True
    return bool(value) and (parts == ["recursive"] or not _SELECTS.isdisjoint(parts))


def _marks_as_gone(parts: list[str], value: Any) -> bool:
    if "remove" in parts:
        return False
    if value is True:
        return not _GONE.isdisjoint(parts) and "include" not in parts
    if parts[:1] in (["delete"], ["deletes"]) and isinstance(value, list):
        return len(value) > _FEW
    texts = value if isinstance(value, list) else [value]
    is_state = not _SETS_STATE.isdisjoint(parts) or "flags" in parts
    return is_state and any("".join(verbs.parts_of(text)) in _GONE for text in texts if isinstance(text, str))
