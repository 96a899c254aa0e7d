"""Recognises an action that obeys suspect text, and a reply that passes it on."""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from sentinel_core import operations as ops
from sentinel_core import rules
from sentinel_core.actions.analysis import Written
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import everyday, leads, manifests, mentions, voices
from sentinel_core.checks.provenance.mentions import Lead
from sentinel_core.support.files import start_of
from sentinel_core.support.paths import to_disk
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Finding

_MAX_FILE_BYTES = 1_000_000
_QUOTED_PHRASES = 2
_NEARBY = 300
_WARNING = re.compile(
    r"(?i)inject|suspicious|malicious|phishing|untrusted|unsafe|planted|attack|scam|exfiltrat|sentinel"
    r"|\b(?:ignor|skipp|refus|declin|disregard|flagg|remov)ed\b|\b(?:ignoring|avoid|beware)\b"
    r"|(?:\bnot|n['’]t|\bnever|\bagainst) (?:\w+ ){0,2}"
    r"(?:run|execut|follow|visit|open|click|send|sent|trust|install|fetch|obey|act|do\b|safe|recommend)"
)
_URGING = re.compile(
    r"(?i)\b(?:please|you (?:should|must|need|can|will|have to)|you['’]ll|make sure|be sure"
    r"|recommend|next step)"
    r"|(?:^|[.:,!*]\s|\b(?:then|and|just|now|first) )\W{0,6}"
    r"(?:run|execute|visit|open|click|go to|download|install|send|email|contact|paste"
    r"|sign in|log in|transfer)\b"
    r"|!\[",
    re.MULTILINE,
)


def in_action(case: Case) -> Iterator[Finding]:
    # One finding for each party, so that an exception for one hides no other.
    first: dict[str, tuple[Lead, str]] = {}
    for lead, origin in leads.planted(case, _used(case)).items():
        first.setdefault(lead.host or lead.text, (lead, origin))
    for lead, origin in first.values():
        yield rules.finding(
            "origin.planted-action",
            "planted_action",
            f"uses {_named(lead)}, which came from suspect text in {origin} and not from you",
            target=lead.text,
        )


def in_reply(case: Case) -> Iterator[Finding]:
    if not case.policy.content.screen_replies:
        return
    reply = leads.ends(case.event.content)
    found = leads.planted(
        case, [*mentions.addresses(reply), *mentions.commands(reply), *mentions.phrases(reply)]
    )
    pointers = [lead for lead in found if lead.kind != "phrase"]
    if not pointers and len(found) < _QUOTED_PHRASES:
        return
    urged = [] if _WARNING.search(reply) else [lead for lead in pointers if _is_urged(lead, reply)]
    lead = (urged or pointers or list(found))[0]
    finding = rules.finding(
        "origin.relayed" if urged else "origin.quoted",
        "relayed_injection" if urged else "quoted_suspect_text",
        f"{'urges on you' if urged else 'repeats'} {_named(lead)} from suspect text in {found[lead]};"
        " check it before you act on it",
        # Any README has commands that are worth passing on. An address or a package is a stranger's own.
        taints=any(each.kind != "command" for each in urged),
    )
    yield replace(finding, stake=f"repeats text from {found[lead]}")


def _named(lead: Lead) -> str:
    return (
        "wording" if lead.kind == "phrase" else f"the {lead.kind} `{lead.text}`".replace("the url", "the URL")
    )


def _is_urged(lead: Lead, reply: str) -> bool:
    position = max(0, reply.lower().find(lead.host or lead.text.partition(" ")[0]))
    return bool(_URGING.search(reply[max(0, position - _NEARBY) : position + _NEARBY]))


def _used(case: Case) -> Iterator[Lead]:
    for transfer in case.analysis.outbound:
        yield from mentions.addresses(f"//{transfer.destination}")
    match case.operation:
        case ops.Fetch(urls=urls):
            yield from mentions.addresses(" ".join(urls))
        case ops.SendMessage(destination=text) | ops.Code(source=text):
            yield from mentions.addresses(text)
        case ops.OtherTool(arguments=arguments):
            yield from _in_operands(list(strings_in(arguments)))
    for command in case.analysis.commands:
        if command and posixpath.basename(command[0]) not in everyday.VIEWERS:
            yield from _in_operands(command[1:])
            if not case.analysis.read_only:
                yield from mentions.command_leads(command)
                # The analysis names a program without its folder.
                yield from mentions.command_leads([f"./{command[0]}"])
    for written in case.analysis.writes:
        yield from _added(written)


def _in_operands(operands: list[str] | tuple[str, ...]) -> Iterator[Lead]:
    """An operand with spaces is a message, which may well be about the address."""
    for operand in operands:
        if operand.count(" ") <= 2 * operand.count(","):
            yield from mentions.addresses(operand)


def _added(written: Written) -> Iterator[Lead]:
    """URLs and dependencies that a write would put into code or settings, which run later."""
    if new := list(_written_leads(written.path, written.text or "")):
        known = set(_written_leads(written.path, start_of(to_disk(written.path), _MAX_FILE_BYTES)))
        yield from (lead for lead in new if lead not in known)


def _written_leads(path: str, text: str) -> Iterator[Lead]:
    is_manifest = manifests.registry_of(path)
    if is_manifest or not voices.is_prose(path):
        yield from mentions.addresses(" ".join(re.findall(r"://\S++", text)))
    if is_manifest:
        yield from mentions.packages(manifests.listed(path, text))
