"""The policy's keys, as the schema declares them."""

import difflib
from collections.abc import Iterable, Sequence

from msgspec import inspect

from sentinel_core.policy.schema import Policy

KeyPath = Sequence[str | int]


def bare(kind: inspect.Type) -> inspect.Type:
    return kind.type if isinstance(kind, inspect.Metadata) else kind


def description(kind: inspect.Type) -> str:
    schema = kind.extra_json_schema if isinstance(kind, inspect.Metadata) else None
    return str((schema or {}).get("description", ""))


def members(kind: inspect.Type | None) -> dict[str, inspect.Type]:
    """The keys of a table; nothing for any other kind of value."""
    return (
        {field.encode_name: field.type for field in kind.fields}
        if isinstance(kind, inspect.StructType)
        else {}
    )


def kind_at(path: KeyPath) -> inspect.Type | None:
    kind: inspect.Type | None = inspect.type_info(Policy)
    for step in path:
        if isinstance(kind, inspect.CollectionType):
            kind = kind.item_type
        elif isinstance(kind, inspect.DictType):
            kind = kind.value_type
        else:
            kind = members(kind).get(str(step))
        if kind is None:
            return None
        kind = bare(kind)
    return kind


def split(key: str) -> list[str]:
    """The steps of a dotted key. Under a free-form table the rest is one name, since rule ids have dots."""
    steps = key.split(".")
    for length in range(1, len(steps)):
        if isinstance(kind_at(steps[:length]), inspect.DictType):
            return [*steps[:length], ".".join(steps[length:])]
    return steps


def unknown(path: KeyPath) -> str:
    """Says that the key does not exist, and which one was probably meant."""
    table, name = path[:-1], str(path[-1])
    everywhere = {key: key for key in members(kind_at(()))} | {
        key: f"{section}.{key}" for section in members(kind_at(())) for key in members(kind_at([section]))
    }
    if name in everywhere:
        meant = everywhere[name]
        advice = f"it belongs in `{meant}`" if "." in meant else "it belongs above the first [table]"
    elif siblings := members(kind_at(table)):
        advice = f"did you mean `{dotted([*table, nearest(name, siblings)])}`?"
    else:
        return unknown(table)
    return f"unknown key `{dotted(path)}`; {advice}"


def nearest(word: str, choices: Iterable[str]) -> str:
    return difflib.get_close_matches(word.lower(), list(choices), n=1, cutoff=0)[0]


def dotted(path: KeyPath) -> str:
    return ".".join(step for step in path if isinstance(step, str))
