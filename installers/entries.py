"""Tells Sentinel's entries in a config's value from the user's, and merges them in or takes them out."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from installers.editors.document import same
from installers.editors.tree import ConfigError

KeyPath = tuple[str, ...]

# The launcher in any folder, named alone, followed by its arguments, or before its standby.
_LAUNCHER_CALL = re.compile(
    r"""[/\\]'*sentinel-hook(?:\.cmd)?['")]*(?:$| ['"]?\w|; do |; elif | \} elseif )"""
)
_GONE: Any = object()


class Entries(Struct, frozen=True):
    """What a template asks for. See `harnesses.host.SharedFile`."""

    wanted: dict[str, Any]
    only_if_present: tuple[KeyPath, ...] = ()
    required: tuple[KeyPath, ...] = ()

    def merged(self, users: dict[str, Any], current: dict[str, Any]) -> dict[str, Any]:
        """`users` is `current` without Sentinel's entries. Those that are there keep their places."""
        merged: dict[str, Any] = self._merge(users, self.wanted, current, ())
        return merged

    def removed(self, current: dict[str, Any], displaced: dict[str, Any]) -> dict[str, Any]:
        """`displaced` is what `displaced` gave before the entries went in."""
        value: dict[str, Any] = self._remove(current, self.wanted, displaced, ())
        return {} if value.keys() <= self._supplied(displaced) else value

    def displaced(self, users: dict[str, Any], earlier: dict[str, Any] | None = None) -> dict[str, Any]:
        """What the user has at the places where the entries go."""
        supplied = self._supplied(users if earlier is None else earlier)
        return {key: item for key, item in _overlap(users, self.wanted).items() if key not in supplied}

    def are_in(self, current: dict[str, Any]) -> bool:
        return same(self.merged(self.removed(current, {}), current), current)

    def _supplied(self, displaced: dict[str, Any]) -> set[str]:
        """The required keys that the user had not set."""
        return {path[0] for path in self.required} - displaced.keys()

    def _merge(self, value: Any, wanted: Any, current: Any, path: KeyPath) -> Any:
        if not isinstance(wanted, dict | list):
            if path in self.required and value is not None and not same(value, wanted):
                raise ConfigError(f"has a {'.'.join(path)} other than {wanted}, the only one Sentinel knows")
            return wanted
        value = type(wanted)() if value is None else value
        if isinstance(wanted, list) and isinstance(value, list):
            return _merge_list(value, wanted, current if isinstance(current, list) else [])
        if not (isinstance(wanted, dict) and isinstance(value, dict)):
            kind = "a list" if isinstance(wanted, list) else "an object"
            raise ConfigError(f"must have {kind} at {'.'.join(path)}")
        merged = dict(value)
        for key, item in wanted.items():
            inner = current.get(key) if isinstance(current, dict) else None
            # An empty allow list shuts nobody out, so it must stay empty.
            if inner or (*path, key) not in self.only_if_present:
                merged[key] = self._merge(value.get(key), item, inner, (*path, key))
        return merged

    def _remove(self, value: Any, wanted: Any, displaced: Any, path: KeyPath) -> Any:
        if path in self.required:
            return value
        rest: dict[str, Any] | list[Any]
        if isinstance(value, dict) and isinstance(wanted, dict):
            rest = self._other_members(value, wanted, displaced if isinstance(displaced, dict) else {}, path)
        elif isinstance(value, list) and isinstance(wanted, list):
            users = displaced if isinstance(displaced, list) else []
            rest = [item for item in _without_hooks(value) if item not in wanted or item in users]
        else:
            return displaced if same(value, wanted) else value
        return rest if rest or isinstance(displaced, dict | list) else displaced

    def _other_members(
        self, value: dict[str, Any], wanted: dict[str, Any], had: dict[str, Any], path: KeyPath
    ) -> dict[str, Any]:
        rest = {}
        for key, item in value.items():
            if key in wanted:
                item = self._remove(item, wanted[key], had.get(key, _GONE), (*path, key))
            elif path and isinstance(item, list) and item:
                # An event that another version of Sentinel hooked.
                item = _without_hooks(item) or _GONE
            if item is not _GONE:
                rest[key] = item
        return rest


def hooks_in(value: Any) -> Iterator[dict[str, Any]]:
    """The list items that call the launcher, at any depth."""
    if isinstance(value, dict):
        for item in value.values():
            yield from hooks_in(item)
    elif isinstance(value, list):
        for item in value:
            yield from [item] if _is_hook(item) else hooks_in(item)


def hooks_precede_others(value: Any) -> bool:
    """Whether taking Sentinel's hooks out would move an item of someone else's."""
    if isinstance(value, dict):
        return any(map(hooks_precede_others, value.values()))
    if not isinstance(value, list):
        return False
    goes = [not _without_hooks([item]) for item in value]
    return goes != sorted(goes) or any(map(hooks_precede_others, value))


def _is_hook(item: Any) -> bool:
    if not isinstance(item, dict):
        return False
    words = (word for field in item.values() for word in (field if isinstance(field, list) else [field]))
    return any(isinstance(word, str) and _LAUNCHER_CALL.search(word) for word in words)


def _without_hooks(items: list[Any]) -> list[Any]:
    """A group goes with its last hook, and stays for a hook that the user added to it."""
    kept = []
    for item in items:
        if _is_hook(item):
            continue
        if groups := _groups(item):
            rest = {key: _without_hooks(item[key]) for key in groups}
            if not any(rest.values()):
                continue
            item = item | rest
        kept.append(item)
    return kept


def _only_hooks(item: Any) -> Any:
    return item | {key: list(hooks_in(item[key])) for key in _groups(item)} if _groups(item) else item


def _groups(item: Any) -> list[str]:
    fields = item.items() if isinstance(item, dict) else ()
    return [key for key, field in fields if isinstance(field, list) and any(hooks_in(field))]


def _merge_list(users: list[Any], wanted: list[Any], current: list[Any]) -> list[Any]:
    missing = [item for item in wanted if item not in users]
    ours = [index for index, item in enumerate(current) if item in missing or any(hooks_in([item]))]
    if ours and same([_only_hooks(current[index]) for index in ours], missing):
        return current
    # Codex ties a hook's trust to its position, so nobody else's may move.
    place = next((index for index in ours if not _without_hooks([current[index]])), len(users))
    return [*users[:place], *missing, *users[place:]]


def _overlap(value: Any, wanted: Any) -> Any:
    if isinstance(value, dict) and isinstance(wanted, dict):
        return {key: _overlap(value[key], item) for key, item in wanted.items() if key in value}
    if isinstance(value, list) and isinstance(wanted, list):
        return [item for item in wanted if item in value]
    return value
