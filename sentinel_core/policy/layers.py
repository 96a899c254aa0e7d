"""Merges policy files into one policy, and knows where each value came from.

A file is sparse: only the keys that it gives count. The system's is a floor, and a project's can only
tighten.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from operator import add, attrgetter, or_
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from sentinel_core.errors import PolicyError
from sentinel_core.policy.schema import Policy
from sentinel_core.policy.section import Section

Scope = Literal["system", "user", "project"]


class Layer(Struct, frozen=True, eq=False):
    scope: Scope
    path: Path
    policy: Policy
    # The dotted keys that the file gives. The others hold defaults, which override nothing.
    given: tuple[str, ...]

    def __hash__(self) -> int:
        return id(self)


class Resolved(Struct, frozen=True):
    policy: Policy
    # For each key that is not at its default, the files that made its value.
    origins: Mapping[str, tuple[Layer, ...]] = {}
    # Each key that a file gives, and whose value does not stand.
    ignored: tuple[tuple[Layer, str], ...] = ()
    # What is wrong with the files that had to be left out.
    faults: tuple[str, ...] = ()
    projects: tuple[Path, ...] = ()
    system: Layer | None = None

    @property
    def telemetry_channel(self) -> str:
        """The policy file that names the endpoint; empty while telemetry is off."""
        return str(self.origins["telemetry.endpoint"][-1].path) if self.policy.telemetry.endpoint else ""

    def sound(self) -> "Resolved":
        """Raises `PolicyError` if a file had to be left out."""
        if self.faults:
            raise PolicyError(self.faults[0])
        return self


def _stricter_mode(current: str, proposed: str) -> str:
    return "enforce" if proposed == "enforce" else current


def _in_both(current: tuple[str, ...], proposed: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(item for item in proposed if item in current)


def _in_both_by_host(current: dict[str, tuple[str, ...]], proposed: dict[str, tuple[str, ...]]) -> object:
    return {
        host: kept for host, tools in proposed.items() if (kept := _in_both(current.get(host, ()), tools))
    }


# The keys that decide what is held, each with how a later file's value joins the one so far.
_STRICTER: dict[str, Callable[[Any, Any], Any]] = {
    "mode": _stricter_mode,
    "denied_tools": add,
    "require_goal_for_sensitive_actions": or_,
    "read_only_tools": _in_both_by_host,
    "max_content_bytes": min,
    "content.screen_results": or_,
    "content.screen_replies": or_,
    "content.withhold": or_,
    "content.taint": or_,
    "content.strict_taint": or_,
    "content.trusted_paths": _in_both,
}
_FOR_PROJECTS = ("schema_version", "mode", "denied_tools", "require_goal_for_sensitive_actions")
_RULE_KEYS = ("rules.decisions", "rules.custom", "rules.exceptions")
# If the system's file gives one key of such a table, the others could undo it, so it settles them all.
_SETTLED_WHOLE = ("judge", "network", "telemetry")


@lru_cache(maxsize=64)
def resolve(system: Layer | None, user: Layer, *projects: Layer) -> Resolved:
    if system:
        merge = _Merge(system)
        merge.add_user_above(system, user)
    else:
        merge = _Merge(user)
        merge.drop(user, "users")
    for layer in projects:
        merge.add_project(layer)
    return Resolved(merge.policy, merge.origins, tuple(merge.ignored), system=system)


class _Merge:
    def __init__(self, first: Layer) -> None:
        self.policy = first.policy
        self.origins: dict[str, tuple[Layer, ...]] = dict.fromkeys(first.given, (first,))
        self.ignored: list[tuple[Layer, str]] = []

    def drop(self, layer: Layer, table: str) -> None:
        for key in layer.given:
            if key.startswith(f"{table}."):
                self.policy = replace(self.policy, **{table: getattr(Policy(), table)})
                self.ignored.append((layer, key))
                del self.origins[key]

    def add_user_above(self, system: Layer, user: Layer) -> None:
        """The floor is the system's whole policy, with the defaults that it leaves in place."""
        settled = {key.partition(".")[0] for key in system.given}.intersection(_SETTLED_WHOLE) | {"users"}
        tables: dict[str, dict[str, Any]] = {}
        for key in user.given:
            current, wanted = attrgetter(key)(self.policy), attrgetter(key)(user.policy)
            if key in _RULE_KEYS:
                continue
            if key in _STRICTER:
                value = _STRICTER[key](current, wanted)
            else:
                value = current if key in system.given or key.partition(".")[0] in settled else wanted
            if value != wanted and key != "denied_tools":
                self.ignored.append((user, key))
            table, _, name = key.rpartition(".")
            tables.setdefault(table, {})[name] = value
        changes = tables.pop("", {})
        changes |= {table: replace(getattr(self.policy, table), **values) for table, values in tables.items()}
        rules = user.policy.rules.above_floor(self.policy.rules, self.policy.users.can_except)
        self._take(user, replace(self.policy, **changes, rules=rules))
        if not user.policy.rules.decisions.items() <= rules.decisions.items():
            self.ignored.append((user, "rules.decisions"))
        if any(each not in rules.exceptions for each in user.policy.rules.exceptions):
            self.ignored.append((user, "rules.exceptions"))

    def add_project(self, project: Layer) -> None:
        changes = {
            key: _STRICTER[key](getattr(self.policy, key), getattr(project.policy, key))
            for key in _FOR_PROJECTS
            if key in _STRICTER
        }
        self._take(
            project,
            replace(self.policy, **changes, rules=self.policy.rules.tightened_by(project.policy.rules)),
        )
        allowed = (*_FOR_PROJECTS, "rules.decisions", "rules.custom")
        self.ignored += [(project, key) for key in project.given if key not in allowed]

    def _take(self, layer: Layer, merged: Policy) -> None:
        for key in layer.given:
            if (value := attrgetter(key)(merged)) != attrgetter(key)(self.policy):
                earlier = self.origins.get(key, ()) if isinstance(value, tuple | dict) else ()
                self.origins[key] = (*earlier, layer)
        self.policy = merged


def given_keys(table: Mapping[str, Any], section: Section) -> Iterator[str]:
    for name, value in table.items():
        if isinstance(inner := getattr(section, name), Section):
            yield from (f"{name}.{key}" for key in given_keys(value, inner))
        else:
            yield name


def changed_keys(section: Section) -> Iterator[str]:
    """For a policy that was not read from a file: the keys that are not at their defaults."""
    defaults = type(section)()
    for name in section.__struct_fields__:
        value = getattr(section, name)
        if isinstance(value, Section):
            yield from (f"{name}.{key}" for key in changed_keys(value))
        elif value != getattr(defaults, name):
            yield name
