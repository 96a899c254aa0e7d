"""Writes docs/rule-list.md from the built-in rules: `python -m ci.rule_list`."""

import importlib
import inspect
from itertools import groupby
from pathlib import Path

from sentinel_core.rules import BUILT_IN
from sentinel_core.rules.rule import Rule
from sentinel_core.verdict import Decision

PAGE = Path(__file__).parents[1] / "docs/rule-list.md"

_INTRODUCTION = """\
<!-- Written by `python -m ci.rule_list`. Edit sentinel_core/rules/, not this page. -->
# List of rules

Each rule with its default [verdict](policy.md#verdicts) and its reason. A `WARNING` holds nothing, and †
marks a rule where [a yes lasts](ways-out.md#one-answer) if the call acts on this machine. `sentinel rules ID`
adds the safer way and examples, and [Rules](rules.md#changing-the-rules) says how to change one."""


def page() -> str:
    parts = [_INTRODUCTION]
    for prefix, rules in groupby(BUILT_IN.values(), key=lambda rule: rule.id.partition(".")[0]):
        family = importlib.import_module(f"sentinel_core.rules.{prefix}")
        title = (inspect.getdoc(family) or prefix).partition(".")[0]
        parts += [f"## {title}", "\n".join(map(_item, rules))]
    return "\n\n".join(parts) + "\n"


def _item(rule: Rule) -> str:
    verdict = "WARNING" if rule.decision is Decision.DEFER else rule.decision.upper()
    lasting = "†" if rule.yes_lasts else ""
    return f"- `{rule.id}` ({verdict}{lasting}): {rule.reason}"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
