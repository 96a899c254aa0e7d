"""Keeps what a finding was about, for the log and for `sentinel allow`."""

import itertools
import re

from sentinel_core.actions import marks
from sentinel_core.actions.weighing.exceptions import command_hash, spelled
from sentinel_core.actions.workspace.worktrees import project_of
from sentinel_core.checks.case import Case
from sentinel_core.evaluation.pairing import input_key
from sentinel_core.secrets import REDACTED
from sentinel_core.store.stories import Story, Told
from sentinel_core.support.display import printable
from sentinel_core.verdict import Finding, Run

_MOST_FINDINGS = 20
_SUBCOMMAND = re.compile(r"[a-z][a-z:_-]{0,30}")
_SUBCOMMAND_WORDS = 2


def of(case: Case) -> Story:
    workspace = case.analysis.workspace
    findings = [finding for finding in (*case.findings, *case.released) if finding.rule][:_MOST_FINDINGS]
    is_text = case.event.stage in ("tool_after", "context", "ingress")
    return Story(
        project=project_of(workspace),
        cwd=workspace.cwd,
        findings=tuple(dict.fromkeys(_told(case, finding) for finding in findings)),
        source=case.source if is_text else "",
        transcript=case.context.transcript,
        input_key=input_key(case.store, case.event.tool_name, case.operation).hex(),
    )


def _told(case: Case, finding: Finding) -> Told:
    seen = [run.chain[0] for run in finding.runs] or case.analysis.outermost_runs
    command = case.scrubber.text(spelled(seen[0])) if finding.runs else ""
    return Told(
        finding.rule,
        program=_shown(case, _program(seen[0])) if seen else "",
        operand=_shown(case, finding.target),
        stake=_shown(case, finding.stake),
        command_hash=command_hash(command) if command else "",
        is_exact=REDACTED not in command and marks.shown(marks.UNKNOWN) not in command,
        taints=finding.taints,
    )


def _program(run: Run) -> str:
    name, *arguments = run.words
    return " ".join([name, *itertools.takewhile(_SUBCOMMAND.fullmatch, arguments[:_SUBCOMMAND_WORDS])])


def _shown(case: Case, text: str) -> str:
    return printable(case.scrubber.ends(marks.shown(text), 200, 100))
