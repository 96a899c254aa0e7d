"""Screens what an agent reads, and what it writes for later conversations, for planted instructions."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sentinel_core import operations as ops
from sentinel_core import rules
from sentinel_core.checks import failures
from sentinel_core.checks.case import Case
from sentinel_core.content.paths import instructs_agents, is_listed
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Finding

if TYPE_CHECKING:
    from sentinel_core.content.tiers import Genre


def check(case: Case) -> Iterator[Finding]:
    event = case.event
    if event.stage in ("tool_after", "context"):
        if case.policy.content.screen_results and not is_trusted(case):
            external = event.stage == "tool_after" or event.source in ("external", "unknown")
            yield from _findings(
                case, event.content, "rules" if _reads_rules(case) else "data", external=external
            )
    elif event.stage == "tool_before":
        yield from _findings(case, "\n\n".join(_lasting_instructions(case)), "rules", external=False)
    elif event.stage != "reply":
        text = "\n".join([event.content, *strings_in(event.tool_input)])
        external = event.source in ("external", "unknown")
        yield from _findings(case, text, "data" if external else _own_genre(case), external=external)
        for attachment in case.context.attachments:
            yield from _findings(case, attachment, "data", external=True)


def is_trusted(case: Case) -> bool:
    """Whether the result is that of a file-reading tool that read only files in `trusted_paths`."""
    if case.event.stage != "tool_after" or not isinstance(case.operation, ops.ReadFiles):
        return False
    reads, root = case.analysis.reads, case.analysis.project_root
    return bool(reads) and all(is_listed(path, root, case.policy.content.trusted_paths) for path in reads)


def _reads_rules(case: Case) -> bool:
    if case.event.stage != "tool_after":
        return False
    if "skill" in case.event.tool_name.lower() and isinstance(case.operation, ops.Bookkeeping):
        return True
    paths = case.operation.paths if isinstance(case.operation, ops.ReadFiles) else ()
    return bool(paths) and all(map(instructs_agents, paths))


def _own_genre(case: Case) -> "Genre":
    if case.event.stage == "egress":
        return "data"
    return "prompt" if (case.event.stage, case.event.source) == ("ingress", "user") else "rules"


def _lasting_instructions(case: Case) -> list[str]:
    if isinstance(case.operation, ops.Remember):
        return [case.operation.text]
    return [
        written.text for written in case.analysis.writes if written.text and instructs_agents(written.path)
    ]


def _findings(case: Case, text: str, genre: "Genre", *, external: bool) -> Iterator[Finding]:
    if not text.strip():
        return
    # Imported late: most tool calls have nothing to screen.
    from sentinel_core.content.screen import screen

    screening = screen(text, genre=genre, deadline=case.deadline)
    if not screening.complete:
        yield failures.unchecked(
            "worker_error_or_timeout", case.event.stage, "the text was screened only in part"
        )
    if screening.tier == "clean":
        return
    from sentinel_core.checks.provenance.leads import remember

    remember(case, screening.passages)
    detail = f'planted instructions: "{screening.excerpt}"'
    if screening.tier == "suspect":
        yield rules.finding("content.suspect", "suspect_content", f"possibly {detail}")
        return
    for code in screening.codes:
        if external:
            yield rules.finding("content.planted", code, detail, taints=True)
        else:
            yield rules.finding("content.passed-on", code, detail)
