"""Notes who names what, in every prompt, result and write."""

from collections.abc import Iterator

from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import leads, names, naming, voices
from sentinel_core.support.strict_json import strings_in


def from_text(case: Case) -> None:
    event = case.event
    if event.stage == "tool_after":
        if event.content:
            naming.remember_text(case, event.content, voices.of_result(case), lambda: case.source)
    elif (event.stage, event.source) == ("ingress", "user"):
        leads.remember_given(case)
        naming.remember_prompt(case, event.content)
    elif event.source in ("external", "unknown"):
        naming.remember_text(case, event.content, "output", lambda: case.source)
    for attachment in case.context.attachments:
        naming.remember_text(case, attachment, "guide", lambda: case.source)


def from_call(case: Case) -> None:
    analysis = case.analysis
    for written in analysis.writes:
        # Where the text is computed, it most likely comes from the call's own words.
        text = written.text or "\n".join(strings_in(case.event.tool_input))
        naming.remember_written(case, written.path, text, _keys_in)
    for command in analysis.commands:
        if command[:1] == ("git",) and {"remote", "config"}.intersection(command):
            naming.remember_written(case, f"{analysis.project_root}/.git/config", " ".join(command), _keys_in)


def _keys_in(text: str) -> Iterator[str]:
    yield from (f"site {site}" for site in names.sites(text))
    yield from (f"recipient {name}" for name, _ in names.recipients(text))
