"""Analyses a command line as a hook would, for `explain` and `rules`."""

import os
from typing import Literal

from harnesses import installed
from installers.cli.common import locations, policies
from sentinel_core.actions.analysis import Analysis, analyse
from sentinel_core.operations import Shell
from sentinel_core.policy.rules import RuleSettings

Dialect = Literal["posix", "powershell", "cmd"]


def analysed(line: str, folder: str, shell: Dialect = "posix") -> Analysis:
    places = locations()
    protections = installed.protections(places, os.environ)
    return analyse(Shell(line, shell), folder, str(places.home), os.environ, protections)


def rule_settings(folder: str) -> RuleSettings:
    return policies(locations()).in_force(folder).rules
