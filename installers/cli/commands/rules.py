"""`sentinel rules`."""

import json
import os
from typing import Annotated

import typer
from msgspec import Struct, to_builtins

from installers.cli import terminal
from installers.cli.analysing import analysed, rule_settings
from installers.cli.common import JsonOption
from sentinel_core.actions.weighing.matching import judge
from sentinel_core.errors import SentinelError
from sentinel_core.policy.rules import CustomRule, RuleSettings
from sentinel_core.rules import BUILT_IN
from sentinel_core.rules.rule import Rule


class Listed(Struct):
    id: str
    decision: str
    origin: str
    reason: str
    safer: str
    flags: list[str]
    passes: list[str]
    exceptions: list[str]


def command(
    start: Annotated[
        str, typer.Argument(metavar="[ID]", help="A rule to show in full, or the start of ids.")
    ] = "",
    test: Annotated[bool, typer.Option("--test", help="Check the examples of your own rules.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List the rules in force here: the built-in ones, yours, and this project's."""
    settings = rule_settings(os.getcwd())
    if test:
        raise typer.Exit(_test(settings))
    rules = [rule for rule in _listed(settings) if rule.id.startswith(start)]
    if not rules:
        raise SentinelError(f"no rule's id starts with {start!r}; `sentinel rules` lists them")
    exact = [rule for rule in rules if rule.id == start]
    if as_json:
        for rule in exact or rules:
            print(json.dumps(to_builtins(rule)))
    elif exact:
        _show(exact[0])
    else:
        terminal.print_table(
            ("Rule", "Decision", "Reason"), [(rule.id, rule.decision, rule.reason) for rule in rules]
        )
        terminal.note("For the safer way and examples: sentinel rules ID")


def _listed(settings: RuleSettings) -> list[Listed]:
    rules: list[tuple[Rule | CustomRule, str]] = [
        (rule, "built in") for rule in sorted(BUILT_IN.values(), key=lambda rule: rule.id)
    ]
    rules += [(rule, "project" if rule.from_project else "policy") for rule in settings.custom]
    return [
        Listed(
            rule.id,
            (settings.decisions.get(rule.id) or rule.decision).upper(),
            origin,
            rule.reason,
            rule.safer,
            list(map(str, rule.flags)),
            list(map(str, rule.passes)),
            [exception.scope for exception in settings.exceptions if exception.rule == rule.id],
        )
        for rule, origin in rules
    ]


def _show(rule: Listed) -> None:
    terminal.print_fields(
        {
            "Rule": [f"{rule.id} ({rule.origin})"],
            "Decision": [rule.decision],
            "Reason": [rule.reason],
            "Safer way": [rule.safer],
            "Flags": rule.flags,
            "Passes": rule.passes,
            "Except": rule.exceptions,
        }
    )


def _test(settings: RuleSettings) -> int:
    """The exit status."""
    examples = [
        (rule, example, wanted)
        for rule in settings.custom
        for wanted, listed in ((True, rule.flags), (False, rule.passes))
        for example in listed
    ]
    wrong = 0
    for rule, example, wanted in examples:
        matches = judge(analysed(example, os.getcwd()), RuleSettings(custom=(rule,)))
        if any(match.rule == rule.id for match in matches) != wanted:
            wrong += 1
            print(terminal.cell(f"{rule.id} {'misses' if wanted else 'wrongly flags'}: {example}"))
    print(f"{terminal.counted(len(examples), 'example')} checked, {wrong} wrong.")
    return 1 if wrong else 0
