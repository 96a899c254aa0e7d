import re
from pathlib import Path

import pytest

from sentinel_core import actions, checks, rules
from sentinel_core.actions.dispatch import handlers
from sentinel_core.actions.effects import Harm
from sentinel_core.actions.services import catalog
from sentinel_core.rules import BUILT_IN


def source_of(package):
    return "".join(path.read_text() for path in Path(package.__file__).parent.rglob("*.py"))


ANALYSER = source_of(actions)
ON_ACTIONS = [rule for rule in BUILT_IN.values() if f'"{rule.id}"' in ANALYSER]


@pytest.mark.parametrize("rule", ON_ACTIONS, ids=lambda rule: rule.id)
def test_examples(rule, judge):
    assert rule.flags and rule.passes
    assert [command for command in rule.flags if rule.id not in judge(command)] == []
    assert {command: found for command in rule.passes if (found := judge(command))} == {}


def test_commands_in_a_safer_way_are_not_flagged(judge):
    advised = {command for rule in BUILT_IN.values() for command in re.findall(r"`([^`]+)`", rule.safer)}
    assert advised
    assert {command for command in advised if judge(command)} == set()


def test_every_program_has_a_handler():
    tables = (actions.programs.PROGRAMS, actions.services.PROGRAMS, actions.languages.PROGRAMS)
    names = [name for table in tables for listed in table.values() for name in listed.split()]
    assert all(callable(handlers.handler_for(name)) for name in names)


def test_each_rule_is_defined_once_in_the_file_of_its_prefix():
    files = Path(rules.__file__).parent.glob("*.py")
    defined = [(path.stem, name) for path in files for name in re.findall(r'id="(.+)"', path.read_text())]
    assert sorted(defined) == sorted((name.partition(".")[0], name) for name in BUILT_IN)


def test_the_source_names_every_rule_and_no_other():
    """Any string shaped like an id counts, so that ids in tables are seen too."""
    prefixes = "|".join({name.partition(".")[0] for name in BUILT_IN})
    source = ANALYSER + source_of(checks)
    named = set(re.findall(rf'"((?:{prefixes})\.[a-z-]+)"', source))
    harms = "|".join(harm.__name__ for harm in Harm.__subclasses__())
    raised = set(re.findall(rf'\b(?:{harms})(?:\(|,)\s*"([^"]+)"', source))
    raised |= set(re.findall(r'rules\.finding\(\s*"([^"]+)"', source))
    declared = {program.rule for family in catalog.FAMILIES for program in family.PROGRAMS}
    assert raised
    assert (raised | declared) - set(BUILT_IN) == set()
    assert set(BUILT_IN) - named == set()
