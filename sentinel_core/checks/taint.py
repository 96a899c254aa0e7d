"""Holds what an injection could have asked for. How much depends on whether the model read it."""

from collections.abc import Iterator

from sentinel_core import operations as ops
from sentinel_core import rules
from sentinel_core.checks.case import Case
from sentinel_core.content.paths import instructs_agents
from sentinel_core.event import TERMINAL_FORM
from sentinel_core.secrets.secret_files import is_secret_file
from sentinel_core.store.taint import Taint, described
from sentinel_core.verdict import Finding


def check(case: Case) -> Iterator[Finding]:
    if case.event.stage not in ("tool_before", "memory", "egress"):
        return
    if not ((taint := case.conversation.taint) and case.sensitive):
        return
    if taint.reached or case.policy.content.strict_taint:
        yield rules.finding("taint.change", "tainted_session", _detail(case, taint, "every change waits"))
    elif reach := _reach(case):
        yield rules.finding(
            "taint.outward", "tainted_session", _detail(case, taint, f"this {reach}, so it waits")
        )


def _reach(case: Case) -> str:
    """How the action goes beyond the project's own files, if it does."""
    analysis = case.analysis
    is_other_tool = case.event.stage == "tool_before" and isinstance(case.operation, ops.OtherTool)
    is_unknown_tool = is_other_tool and not (analysis.commands or analysis.writes)
    if analysis.outbound or analysis.trace.changes_service or is_unknown_tool:
        return "leaves the machine"
    written = [each.path for each in analysis.writes]
    if analysis.prints_secrets or any(map(is_secret_file, (*analysis.reads, *written))):
        return "touches a secret"
    remembers = case.event.stage == "memory" or isinstance(case.operation, ops.Remember)
    return "outlasts the conversation" if remembers or any(map(instructs_agents, written)) else ""


def _detail(case: Case, taint: Taint, consequence: str) -> str:
    met = described(case.store, taint)
    form = case.context.command_form
    way_out = (
        f"sentinel clear-session {case.conversation.ref[:8]}" if form == TERMINAL_FORM else f"{form} reset"
    )
    return f"{met}, and {consequence} for you. If that text is harmless, `{way_out}` ends these holds"
