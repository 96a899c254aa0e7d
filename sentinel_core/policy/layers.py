"""Merges policy files into one policy, and knows where each value came from.

A file is sparse: only the keys that it gives count. A project's can only tighten.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from operator import add, attrgetter, or_
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from sentinel_core.errors import PolicyError
from sentinel_core.policy.rules import RuleSettings
from sentinel_core.policy.schema import Policy
from sentinel_core.policy.section import Section

Scope = Literal["user", "project"]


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
    # Each key that a file gives and has no say in.
    ignored: tuple[tuple[Layer, str], ...] = ()
    # What is wrong with the files that had to be left out.
    faults: tuple[str, ...] = ()

    def sound(self) -> "Resolved":
        """Raises `PolicyError` if a file had to be left out."""
        if self.faults:
            raise PolicyError(self.faults[0])
        return self


def _stricter_mode(current: str, proposed: str) -> str:
    return "enforce" if proposed == "enforce" else current


# What a project may give, and how it joins the value so far.
_TIGHTENED_BY: dict[str, Callable[[Any, Any], Any]] = {
    "schema_version": max,
    "mode": _stricter_mode,
    "denied_tools": add,
    "require_goal_for_sensitive_actions": or_,
    "rules": RuleSettings.tightened_by,
}
_RULE_KEYS = ("rules.decisions", "rules.custom")


@lru_cache(maxsize=64)
def resolve(user: Layer, *projects: Layer) -> Resolved:
    policy = user.policy
    origins: dict[str, tuple[Layer, ...]] = dict.fromkeys(user.given, (user,))
    ignored = []
    for layer in projects:
        tightened = policy
        for key in _TIGHTENED_BY:
            tightened = replace(
                tightened, **{key: _TIGHTENED_BY[key](getattr(policy, key), getattr(layer.policy, key))}
            )
        for key in layer.given:
            if key not in (*_TIGHTENED_BY, *_RULE_KEYS):
                ignored.append((layer, key))
            elif (value := attrgetter(key)(tightened)) != attrgetter(key)(policy):
                earlier = origins.get(key, ()) if isinstance(value, tuple | dict) else ()
                origins[key] = (*earlier, layer)
        policy = tightened
    return Resolved(policy, origins, tuple(ignored))


def given_keys(table: Mapping[str, Any], section: Section) -> Iterator[str]:
    for name, value in table.items():
        if isinstance(inner := getattr(section, name), Section):
            yield from (f"{name}.{key}" for key in given_keys(value, inner))
        else:
            yield name
