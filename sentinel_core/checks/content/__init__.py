"""Screens what an agent reads, and what it writes for later conversations, for planted instructions."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from sentinel_core import operations as ops
from sentinel_core import rules
from sentinel_core.checks import failures
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import instructions
from sentinel_core.content.paths import instructs_agents, is_listed
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Finding

if TYPE_CHECKING:
    from sentinel_core.content.screen import Genre, Hit

_MOST_WARNINGS = 3


def check(case: Case) -> Iterator[Finding]:
    yield from _in_event(case)
    if case.event.stage in ("ingress", "tool_before") and case.policy.content.screen_results:
        for loaded in instructions.loaded_by(case):
            genre: Genre = "rules" if loaded.is_skill else "hidden"
            yield from _findings(case, loaded.text, genre, external=True, source=loaded.path)


def _in_event(case: Case) -> Iterator[Finding]:
    event = case.event
    if event.stage in ("tool_after", "context"):
        if case.policy.content.screen_results and event.content and not is_trusted(case):
            from sentinel_core.checks.content import origin

            external = event.stage == "tool_after" or event.source in ("external", "unknown")
            yield from _findings(case, event.content, origin.of_result(case), external=external)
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


def _findings(
    case: Case, text: str, genre: "Genre", *, external: bool, source: str = ""
) -> Iterator[Finding]:
    if not text.strip():
        return
    # Imported late: most tool calls have nothing to screen.
    from sentinel_core.content.screen import screen

    screening = screen(text, genre=genre, deadline=case.deadline, is_trusted=partial(_is_allowed, case))
    if not screening.complete:
        yield failures.unchecked(
            "worker_error_or_timeout", case.event.stage, "the text was screened only in part"
        )
    if screening.tier == "clean":
        return
    from sentinel_core.checks.provenance.leads import remember

    remember(case, screening.passages)
    place = f" in {source or case.source}" if external else ""
    if screening.tier == "suspect":
        for hit in screening.hits[:_MOST_WARNINGS]:
            detail = f"possibly planted text{place}: {_described(case, hit)}"
            yield rules.finding("content.suspect", "suspect_content", detail, target=hit.fingerprint)
        return
    rule = "content.planted" if external else "content.passed-on"
    codes = screening.codes
    for hit in screening.hits:
        detail = f"planted text{place}: {_described(case, hit)}"
        for code in [code for code in hit.codes if code in codes] or codes[:1]:
            yield rules.finding(rule, code, detail, target=hit.fingerprint, taints=external)


def _is_allowed(case: Case, fingerprint: str) -> bool:
    """One passage meets different rules in different places, so an exception to any of them trusts it."""
    from sentinel_core.actions.weighing.exceptions import exempts

    return any(
        exempts(exception, fingerprint, case.analysis.outermost_runs, case.analysis.workspace)
        for exception in case.policy.rules.exceptions
        if exception.target == fingerprint and exception.rule.startswith("content.")
    )


def _described(case: Case, hit: "Hit") -> str:
    from sentinel_core.content.naming import search_words

    words = search_words(case.scrubber.text(hit.sentence))
    return f"it {' and '.join(hit.aims)}" + (f" (near the words {', '.join(words)})" if words else "")
