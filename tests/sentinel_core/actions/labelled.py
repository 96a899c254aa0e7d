"""Reads files of labelled commands. They are data, and are never run.

A `[rule.id]` line labels the commands below it, and `[pass]` those that match no rule. `⏎` is a line break.
"""

import re
import sys
from pathlib import Path

# On Windows `/tmp` lies inside the home, and `/c` is a drive.
_NEEDS_POSIX_LAYOUT = re.compile(r"(?:/tmp|TMPDIR)\S*/\.\./|rm -rf /tmp$|/c/Users")


def labelled(path: Path):
    label = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("[") and line.endswith("]"):
            label = line[1:-1]
        elif line:
            yield label, line.replace("⏎", "\n")


def misjudged(path, judge):
    """Each command whose matching rules do not fit its label, with those rules."""
    cases = list(labelled(path))
    if sys.platform == "win32":
        cases = [(label, command) for label, command in cases if not _NEEDS_POSIX_LAYOUT.search(command)]
    found = {(label, command): judge(command) for label, command in cases}
    assert found
    return {(label, command): rules for (label, command), rules in found.items() if not _fits(label, rules)}


def _fits(label, rules):
    return not rules if label == "pass" else label in rules
