"""Remembers where suspect text points, so that an action or a reply that follows it can be recognised."""

import re
from collections.abc import Iterable

from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import PLANTED, everyday, mentions, voices
from sentinel_core.checks.provenance.sites import site_of
from sentinel_core.support.display import head_and_tail

_GIVEN = "given"
_MAX_CHARACTERS = 64_000


def remember(case: Case, passages: Iterable[str]) -> None:
    """Keep keyed hashes of the addresses, commands and wording of the passages."""
    if not case.conversation.ref:
        return
    text = ends("\n".join(passages))
    leads = {*mentions.addresses(text), *mentions.commands(text), *mentions.phrases(text, step=3)}
    if case.event.stage == "tool_after":
        # A page that names its own site does not make the whole site suspect, whichever tool fetched it.
        fetched = [each.destination for each in case.analysis.outbound]
        own_sites = set(map(site_of, fetched))
        leads -= {lead for lead in leads if lead.kind == "host" and site_of(lead.text) in own_sites}
        leads -= set(mentions.addresses(" ".join(fetched)))
        if voices.of_result(case) == "project":
            # A project's files are full of its own program's commands.
            leads = {
                lead for lead in leads if lead.kind != "command" or lead.text.split()[0] in everyday.PROGRAMS
            }
    # The origin is text, so it lives in a note, which expires within a day.
    note = f"origin {case.id}"
    case.conversation.set_note(note, case.source)
    case.conversation.remember(PLANTED, map(str, leads), note)


def remember_given(case: Case) -> None:
    """What the user names is theirs, whoever else names it before or after."""
    text = ends(case.event.content)
    leads = {*mentions.addresses(text), *mentions.commands(text), *mentions.scripts(text)}
    leads.update(mentions.packages(re.findall(r"(?i)\b(?:install|add|use) +([\w@][\w@/-]*)", text.lower())))
    # Naming a bare host vouches for all of it; naming one page does not.
    sites = [f"site {host}" for host in mentions.bare_hosts(text)]
    case.conversation.remember(_GIVEN, [*map(str, leads), *sites])


def planted(case: Case, leads: Iterable[mentions.Lead]) -> dict[mentions.Lead, str]:
    """Those of the leads that came from suspect text and not from the user, each with its origin."""
    by_text = {str(lead): lead for lead in leads}
    found = case.conversation.recall(PLANTED, by_text)
    vouchers = {text: (text, f"site {by_text[text].host}") for text in found}
    given = case.conversation.recall(_GIVEN, (each for pair in vouchers.values() for each in pair))
    origins = {note: case.conversation.note(note) or "an earlier result" for note in set(found.values())}
    return {
        by_text[text]: origins[note]
        for text, note in found.items()
        if given.keys().isdisjoint(vouchers[text])
    }


def ends(text: str) -> str:
    """As much of a text as is searched for leads."""
    return head_and_tail(text, _MAX_CHARACTERS // 2, _MAX_CHARACTERS // 2)
