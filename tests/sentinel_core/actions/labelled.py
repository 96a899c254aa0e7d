"""Reads files of labelled commands. They are data, and are never run.

A `[rule.id]` line labels the commands below it; `[flag]` stands for any rule and `[pass]` for none. `⏎` is a
line break.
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
    return {
        case: rules
        for case, rules in found.items()
        if not {"pass": not rules, "flag": bool(rules)}.get(case[0], case[0] in rules)
    }
