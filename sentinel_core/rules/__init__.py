"""The built-in rules: one file for each prefix of their ids."""

from sentinel_core.rules import (
    backup,
    cloud,
    cluster,
    containers,
    database,
    disk,
    fs,
    git,
    infrastructure,
    package,
    persist,
    protection,
    queue,
    run,
    secrets,
    sentinel,
    service,
    storage,
    system,
)
from sentinel_core.rules.rule import Rule

_FAMILIES = (
    fs,
    git,
    disk,
    system,
    protection,
    secrets,
    run,
    persist,
    sentinel,
    database,
    containers,
    cluster,
    infrastructure,
    cloud,
    storage,
    backup,
    queue,
    service,
    package,
)

BUILT_IN: dict[str, Rule] = {rule.id: rule for family in _FAMILIES for rule in family.RULES}
