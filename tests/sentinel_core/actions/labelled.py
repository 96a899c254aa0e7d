"""Reads files of labelled commands. They are data, and are never run.

A `[rule.id]` line labels the commands below it, and `[pass]` those that match no rule. `⏎` is a line break.
"""

from pathlib import Path


def labelled(path: Path):
    label = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("[") and line.endswith("]"):
            label = line[1:-1]
        elif line:
            yield label, line.replace("⏎", "\n")


def misjudged(path, judge):
    """Each command whose matching rules do not fit its label, with those rules."""
    found = {(label, command): judge(command) for label, command in labelled(path)}
    assert found
    return {(label, command): rules for (label, command), rules in found.items() if not _fits(label, rules)}


def _fits(label, rules):
    return not rules if label == "pass" else label in rules
