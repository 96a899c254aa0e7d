"""Analyses a command line as a hook would, for `explain` and `rules`."""

import os
from typing import Literal

from msgspec.structs import replace

from harnesses import installed
from installers.cli.common import locations, policies
from sentinel_core.actions.analysis import Analysis, analyse
from sentinel_core.checks.case import Case
from sentinel_core.evaluation import checking
from sentinel_core.evaluation.assessment import scrubbed
from sentinel_core.event import Context, Event
from sentinel_core.operations import Shell
from sentinel_core.policy.rules import RuleSettings
from sentinel_core.store.database import Store
from sentinel_core.verdict import Finding

Dialect = Literal["posix", "powershell", "cmd"]


def analysed(line: str, folder: str, shell: Dialect = "posix") -> Analysis:
    places = locations()
    protections = installed.protections(places, os.environ)
    return analyse(Shell(line, shell), folder, str(places.home), os.environ, protections)


def findings_of_checks(line: str, folder: str, shell: Dialect) -> list[Finding]:
    """Of every local check, as at the start of a conversation. Nothing is stored, and no judge is asked."""
    places = locations()
    policy = policies(places).in_force(folder)
    policy = replace(policy, judge=replace(policy.judge, backend="local"))
    event = Event("tool_before", "agent", "cli", "", "", "shell", {"command": line})
    context = Context(cwd=folder, environment=os.environ, operation=Shell(line, shell))
    case = Case(event, context, policy, Store(), places, installed.protections(places, os.environ))
    checking.examine(case)
    return [replace(finding, detail=scrubbed(case, finding.detail)) for finding in case.findings]


def rule_settings(folder: str) -> RuleSettings:
    return policies(locations()).in_force(folder).rules
