"""Learns the user's secrets and those that a conversation reads, and masks them in results.

Imports are late: most events have nothing to learn and nothing to look for.
"""

from collections.abc import Iterator

from sentinel_core import rules
from sentinel_core.checks.case import Case
from sentinel_core.checks.secrets.known import files_of, has_learned, learn_known
from sentinel_core.secrets import PRIVATE, SIGHTED
from sentinel_core.secrets.holdings import holds_secrets
from sentinel_core.secrets.secret_files import is_secret_file
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Finding


def check(case: Case) -> Iterator[Finding]:
    if case.event.stage == "tool_after":
        from sentinel_core.checks.secrets import masking

        read = [path for path in _touched(case) if holds_secrets(path)]
        files = learn_known(case, read)
        _learn_from_result(case)
        yield from masking.in_result(case, files, read)
        return
    if _may_need_news(case):
        learn_known(case)
    if case.event.stage == "context":
        _learn_sighted(case, case.event.content, SIGHTED)
    elif case.event.stage == "ingress":
        _learn_from_prompt(case)
    elif case.event.stage == "tool_before":
        _learn_from_writes(case)
        yield from _before_call(case)
    elif case.event.stage == "egress":
        yield from _tokens_in_output(case)


def _may_need_news(case: Case) -> bool:
    """A call that only reads can neither send a secret nor destroy its file. Its result is seen anew."""
    only_looks = (
        case.event.stage == "tool_before" and case.analysis.read_only and not case.analysis.printed_files
    )
    return not (only_looks and has_learned(case))


def _touched(case: Case) -> list[str]:
    """With the files that a glob or a link led to."""
    analysis = case.analysis
    paths = [*analysis.printed_files, *analysis.reads, *(written.path for written in analysis.writes)]
    return list(dict.fromkeys(file for path in paths for file in files_of(path)))


def _before_call(case: Case) -> Iterator[Finding]:
    if case.analysis.printed_files:
        from sentinel_core.checks.secrets import reads

        reads.excuse_masked_reads(case)
    if any("[masked:" in text for text in strings_in(case.event.tool_input)):
        from sentinel_core.checks.secrets import mask_use

        yield from mask_use.findings(case)


def _learn_from_result(case: Case) -> None:
    from sentinel_core.checks.secrets import sources

    if (text := sources.secret_text(case)) or sources.holds_secrets(case):
        from sentinel_core.secrets.harvest import learn_from

        vetoed = bool(text) and not sources.picks_other_setting(case)
        learn_from(case.conversation, text or case.event.content, vetoed=vetoed)
    if not text:
        # What a server hands out is meant to go back to it, and what the agent wrote it may have made up.
        is_free = case.analysis.outbound or case.analysis.writes
        _learn_sighted(case, case.event.content, PRIVATE if is_free else SIGHTED)


def _learn_from_prompt(case: Case) -> None:
    from sentinel_core.checks.secrets.sources import secret_attachments

    # A secret that the user types is the agent's to use.
    _learn_sighted(case, case.event.content, PRIVATE)
    for text in secret_attachments(case):
        from sentinel_core.secrets.harvest import learn_from

        learn_from(case.conversation, text)


def _learn_sighted(case: Case, text: str, kind: str) -> None:
    from sentinel_core.secrets import sightings

    if values := sightings.values_in(text):
        from sentinel_core.secrets.learned import learn

        learn(case.conversation, kind, values)


def _learn_from_writes(case: Case) -> None:
    """The agent may have made these values up, so they are scrubbed but free to travel."""
    for written in case.analysis.writes:
        if written.text and is_secret_file(written.path):
            from sentinel_core.secrets.harvest import learn_from

            learn_from(case.conversation, written.text, vetoed=False)


def _tokens_in_output(case: Case) -> Iterator[Finding]:
    from sentinel_core.secrets import shapes

    if any(shapes.tokens(case.event.content)):
        yield rules.finding(
            "secrets.token-output",
            "possible_secret_transfer",
            "would send what looks like an access token or a private key",
        )
