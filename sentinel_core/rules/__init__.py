"""The built-in rules: one file for each prefix of their ids."""

from sentinel_core.rules import (
    backup,
    cloud,
    cluster,
    containers,
    content,
    database,
    disk,
    failure,
    fs,
    git,
    infrastructure,
    judge,
    leak,
    origin,
    package,
    persist,
    policy,
    protection,
    queue,
    run,
    secrets,
    sentinel,
    service,
    storage,
    system,
    taint,
    undo,
)
from sentinel_core.rules.rule import Rule
from sentinel_core.verdict import Finding

_FAMILIES = (
    fs,
    git,
    undo,
    disk,
    system,
    protection,
    secrets,
    leak,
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
    content,
    origin,
    taint,
    policy,
    judge,
    failure,
)

BUILT_IN: dict[str, Rule] = {rule.id: rule for family in _FAMILIES for rule in family.RULES}


def finding(rule_id: str, code: str, detail: str = "", *, target: str = "", taints: bool = False) -> Finding:
    """A rule's objection, before the user's settings are applied. `code` is the verdict's reason code."""
    rule = BUILT_IN[rule_id]
    return Finding(
        rule.decision, code, rule.reason, rule.safer, rule.id, detail, target=target, taints=taints
    )
