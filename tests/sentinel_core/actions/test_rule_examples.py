import re
from pathlib import Path

import pytest

from sentinel_core import actions
from sentinel_core.actions import handlers
from sentinel_core.actions.rules import built_in


@pytest.mark.parametrize("rule", built_in(), ids=lambda rule: rule.id)
def test_examples(rule, judge):
    assert rule.flags and rule.passes
    assert [command for command in rule.flags if rule.id not in judge(command)] == []
    assert {command: found for command in rule.passes if (found := judge(command))} == {}


def test_ids_and_effects_are_unique():
    rules = built_in()
    assert len({rule.id for rule in rules}) == len({(rule.effect, rule.kind) for rule in rules}) == len(rules)


def test_commands_in_a_safer_way_are_not_flagged(judge):
    advised = {command for rule in built_in() for command in re.findall(r"`([^`]+)`", rule.safer)}
    assert advised
    assert {command for command in advised if judge(command)} == set()


def test_every_harm_in_the_source_has_a_rule():
    source = "".join(path.read_text() for path in Path(actions.__file__).parent.rglob("*.py"))
    harms = "Destroy|Publish|Expose|RunUntrusted|Persist|Weaken|Tamper|Unresolved"
    used = set(re.findall(rf'\b({harms})\(\s*"([\w-]+)"', source))
    assert used - {(rule.effect.__name__, rule.kind) for rule in built_in()} == set()


def test_every_program_has_a_handler():
    tables = (actions.programs.PROGRAMS, actions.services.PROGRAMS, actions.languages.PROGRAMS)
    names = [name for table in tables for listed in table.values() for name in listed.split()]
    assert all(callable(handlers.handler_for(name)) for name in names)
