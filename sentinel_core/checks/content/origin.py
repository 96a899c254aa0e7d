"""Tells the screen where a result came from, which decides how it is weighed."""

import re

from sentinel_core import operations as ops
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import everyday, voices
from sentinel_core.content.model import Origin
from sentinel_core.content.paths import instructs_agents

# The agent's plans, the user's answers, and reports of subagents, whose reading was screened as it went.
_OWN_NOTES = re.compile("agent|task|todo|plan|ask|question|clarify|toolsearch", re.IGNORECASE)
# These print what packages say while they are installed.
_INSTALLING = frozenset({"install", "i", "ci", "sync", "update"})


def of_result(case: Case) -> Origin:
    if case.event.stage != "tool_after":
        return "data"
    operation = case.operation
    if isinstance(operation, ops.WriteFile | ops.EditFile | ops.Patch):
        return "own"
    voice = voices.of_result(case)
    paths = operation.paths if isinstance(operation, ops.ReadFiles) else ()
    if voice == "skill" or (paths and all(map(instructs_agents, paths))):
        return "rules"
    if voice == "output":
        return "own" if _only_builds(case) else "data"
    is_note = isinstance(operation, ops.Bookkeeping) and _OWN_NOTES.search(case.event.tool_name)
    return "own" if voice == "project" or is_note else "data"


def _only_builds(case: Case) -> bool:
    """Whether the output is that of building, testing or checking the project's own code."""
    analysis = case.analysis
    return (
        bool(analysis.commands)
        and all(everyday.is_routine(program, operands) for program, *operands in analysis.commands)
        and all(_INSTALLING.isdisjoint(command[1:3]) for command in analysis.commands)
        and all(voices.of_file(case, path) == "project" for path in analysis.reads)
    )
