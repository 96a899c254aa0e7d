"""Holds a message to a recipient that only outside prose named."""

import re
from collections.abc import Iterator
from typing import Any

from sentinel_core import operations as ops
from sentinel_core import rules
from sentinel_core.actions.services.verbs import parts_of
from sentinel_core.actions.workspace import disk
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import everyday, names, naming
from sentinel_core.support.strict_json import strings_in
from sentinel_core.support.word_lists import word_list
from sentinel_core.verdict import Finding

_DELIVERS = frozenset(
    word_list(
        "send forward reply post share invite notify message sms event meeting permission collaborator"
        " transfer pay draft"
    )
)
_ROLES = "to cc bcc recipient recipients attendees participants guests invitees rcpt"
_ROLE_WORDS = frozenset(
    word_list(f"{_ROLES} email emails address phone number target destination user account iban")
)
# `--bcc a@x.io`, `"to": ["a@x.io", "b@x.io"]` or `msg["To"] = "a@x.io"`.
_ADDRESSED = re.compile(
    rf"(?i)(?<![a-z])(?:-(?:{_ROLES.replace(' ', '|')})[ =]|(?:{_ROLES.replace(' ', '|')})\W{{0,3}}[:=])"
    r"(?:[\s\"'\[{<,\\]{0,9}+(?:email\W{1,5})?[\w.+%-]++@[\w.-]++){1,20}"
)
_MAIL_PROVIDERS = frozenset(
    word_list(
        "gmail googlemail outlook hotmail live msn yahoo ymail aol icloud me mac proton protonmail pm gmx web"
        " mail email yandex qq foxmail 163 126 naver zoho fastmail hey tuta tutanota posteo mailbox duck"
    )
)
_MAILERS = frozenset(word_list("mail mailx sendmail mutt msmtp swaks"))


def in_action(case: Case) -> Iterator[Finding]:
    found = dict.fromkeys(name for text in _addressees(case) for name, _ in names.recipients(text))
    for recipient in found:
        case.analysis.trace.spend(0)  # Raises once the time is up.
        if source := _only_named_in(case, recipient):
            detail = f"would send a message to {recipient}, who was named only in {source}"
            yield rules.finding("origin.recipient", "outside_recipient", detail, target=recipient)


def _only_named_in(case: Case, recipient: str) -> str:
    key = f"recipient {recipient}"
    namer = naming.first_named(case, key)
    if namer.who != "outside" or naming.user_said(case, key) or naming.is_field(case, recipient):
        return ""
    if _is_colleague(case, recipient) or any(naming.files_naming(case, key, recipient, bool)):
        return ""
    return namer.source


def _is_colleague(case: Case, recipient: str) -> bool:
    """At the domain under which the user commits, unless anybody can have an address there."""
    domain = recipient.partition("@")[2]
    if not domain or not _MAIL_PROVIDERS.isdisjoint(domain.split(".")):
        return False
    workspace = case.analysis.workspace
    settings = (f"{workspace.home}/.gitconfig", f"{workspace.project}/.git/config")
    own = re.compile(rf"(?im)^\s*email *= *\S+@{re.escape(domain)}\s*$")
    return any(own.search(disk.text_on_disk(path) or "") for path in settings)


def _addressees(case: Case) -> Iterator[str]:
    """Texts that hold only recipients: an address in a message's body receives nothing."""
    if case.event.stage == "egress":
        yield from (each.destination for each in case.analysis.outbound)
        return
    match case.operation:
        case ops.SendMessage(destination=destination):
            yield destination
        case ops.OtherTool(name=name, arguments=arguments) if not case.analysis.read_only:
            if not _DELIVERS.isdisjoint(parts_of(name)) or parts_of(name)[-1:] in (["email"], ["mail"]):
                yield from _in_arguments(arguments)
        case ops.Shell(command=code) | ops.Code(source=code):
            yield from _in_commands(case, code)


def _in_arguments(arguments: dict[str, Any]) -> Iterator[str]:
    for key, value in arguments.items():
        if not _ROLE_WORDS.isdisjoint(parts_of(str(key))):
            yield from strings_in(value)
        elif isinstance(value, dict):
            yield from _in_arguments(value)


def _in_commands(case: Case, code: str) -> Iterator[str]:
    for program, *words in case.analysis.commands:
        if program in _MAILERS:
            yield from (word for word in words if " " not in word)
        elif program not in everyday.VIEWERS and any("@" in word for word in words):
            yield from _ADDRESSED.findall(" ".join(words))
            if not _DELIVERS.isdisjoint(words):
                yield from (word for word in words if " " not in word)
    for transfer in case.analysis.outbound:
        if transfer.destination in ("smtplib", "nodemailer", "mail"):
            yield from _ADDRESSED.findall(f"{code}\n{transfer.text}")
            yield from (word for word in transfer.text.split()[:4] if "@" in word)
