"""The built-in rules. Those for services lie beside their handlers."""

from functools import cache
from importlib import import_module

from sentinel_core.actions.effects import Harm
from sentinel_core.actions.rule import Rule

_MODULES = (
    "rules.filesystem",
    "rules.git",
    "rules.machine",
    "rules.secrets",
    "rules.untrusted_code",
    "rules.persistence",
    "rules.self_protection",
    "services.rules",
)


@cache
def built_in() -> tuple[Rule, ...]:
    return tuple(rule for name in _MODULES for rule in import_module(f"sentinel_core.actions.{name}").RULES)


def rule_for(harm: Harm) -> Rule:
    return _by_effect()[type(harm), harm.kind]


@cache
def _by_effect() -> dict[tuple[type[Harm], str], Rule]:
    return {(rule.effect, rule.kind): rule for rule in built_in()}
