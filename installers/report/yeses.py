"""Finds what the user keeps saying yes to."""

from msgspec import Struct

from sentinel_core.policy.rules import NOT_ALLOWABLE
from sentinel_core.store import stories
from sentinel_core.store.database import Store


class Repeated(Struct, frozen=True):
    times: int
    project: str
    action: str
    rules: tuple[str, ...]
    suggestion: str


def repeated(store: Store, since: float, host: str) -> list[Repeated]:
    """The commonest first."""
    found: dict[object, Repeated] = {}
    for event_id, story in stories.of_yeses(store, since, host):
        rules = tuple(dict.fromkeys(told.rule for told in story.findings))
        if not any(rule.startswith((*NOT_ALLOWABLE, "taint.")) for rule in rules):
            alike = (
                story.project,
                *((told.rule, told.operand, told.command_hash) for told in story.findings),
            )
            times = found[alike].times + 1 if alike in found else 1
            found[alike] = Repeated(
                times, story.project, story.summary, rules, f"sentinel allow {event_id[:8]}"
            )
    return sorted((each for each in found.values() if each.times > 1), key=lambda each: -each.times)
