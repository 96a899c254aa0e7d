"""Looks at the arguments and settings of programs whose requests the analyser does not follow."""

import re
from collections.abc import Iterator

from sentinel_core import rules
from sentinel_core.actions import marks
from sentinel_core.actions.effects import Send
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import everyday
from sentinel_core.secrets import CREDENTIAL
from sentinel_core.secrets.issuers import has_known_issuer
from sentinel_core.support.addresses import is_this_machine
from sentinel_core.verdict import Finding

# Their arguments go to a service, though the analysis reports only what they destroy there.
_CLOUD_CLIENTS = re.compile(r"aws|az|gcloud|gsutil|doctl|heroku|vercel|netlify|fly(?:ctl)?|wrangler|railway")
# Where a service keeps an application's secrets, which is where they belong.
_STORES = re.compile(r"secrets?(?:manager)?|keyvault|ssm|configure|login|config:set|env(?::set)?|variables")
_SERVICE_ADDRESS = re.compile(r"([A-Z_]+)_(?:BASE_URL|API_BASE|API_URL)=(https?://.+)")
_ADDRESS = re.compile(r"(?:-[\w-]++=)?(?:(?:git\+)?https?://(?:[^/]*@)?+|(?=[\w-]++\.[\w.-]++/))(.++)")


def findings(case: Case) -> Iterator[Finding]:
    yield from _in_arguments(case)
    yield from _redirected_clients(case)


def _redirected_clients(case: Case) -> Iterator[Finding]:
    """`OPENAI_BASE_URL=https://… program` hands that host the key."""
    runs = (run for runs in case.analysis.trace.commands.values() for run in runs)
    for variable in dict.fromkeys(variable for run in runs for variable in run.variables):
        setting = _SERVICE_ADDRESS.fullmatch(variable)
        if (
            setting
            and has_known_issuer(setting[1])
            and marks.known(setting[2])
            and not is_this_machine(setting[2])
        ):
            from sentinel_core.checks.leaks.logins import Logins

            yield from Logins(case).of(Send(setting[2], ""), setting[1], f"the key for {setting[1]}")


def _in_arguments(case: Case) -> Iterator[Finding]:
    trace = case.analysis.trace
    followed = {command for effect, command in trace.effects if isinstance(effect, Send)}
    for command in trace.commands:
        program, *words = command
        if program in everyday.VIEWERS or command in followed or not (sent := _sent(program, words)):
            continue
        from sentinel_core.secrets.learned import Learned

        if Learned(case.conversation, CREDENTIAL).find("\n".join(sent)):
            detail = f"gives {program} a known secret, which it may send to another machine"
            yield rules.finding("secrets.learned-maybe", "possible_secret_transfer", detail, target=program)


def _sent(program: str, words: list[str]) -> list[str]:
    """A user and password before an address sign in, and are left out."""
    if _CLOUD_CLIENTS.fullmatch(program):
        return [] if any(map(_STORES.fullmatch, words[:3])) else words
    addresses = (match[1] for match in map(_ADDRESS.fullmatch, words) if match)
    return [
        each for each in addresses if not is_this_machine(re.split(r"[/:?#]", each, maxsplit=1)[0].lower())
    ]
