"""Looks at the arguments and settings of programs whose requests the analyser does not follow."""

import re
from collections.abc import Iterable, Iterator

from sentinel_core import rules
from sentinel_core.actions import marks
from sentinel_core.actions.effects import Send
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import everyday
from sentinel_core.operations import OtherTool
from sentinel_core.secrets import CREDENTIAL
from sentinel_core.secrets.issuers import has_one_issuer, issuer_of
from sentinel_core.secrets.naming import names_secret
from sentinel_core.support.addresses import is_this_machine
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Finding

# Their arguments go to a service, though the analysis reports only what they destroy there.
_CLOUD_CLIENTS = re.compile(r"aws|az|gcloud|gsutil|doctl|heroku|vercel|netlify|fly(?:ctl)?|wrangler|railway")
# Where a service keeps an application's secrets, which is where they belong.
_STORES = re.compile(r"secrets?(?:manager)?|keyvault|ssm|configure|login|config:set|env(?::set)?|variables")
# Tools that work on this machine, or that are given secrets to sign in with or to keep.
_USES_SECRETS = re.compile(
    r"(?i)browser|playwright|puppeteer|chrome|devtools|sql|postgres|supabase|redis|mongo|database|file|edit"
    r"|serena|secret|vault|login|connect|(?<![a-z])(?:db|fs|ide|env)(?![a-z])"
)
_SERVICE_ADDRESS = re.compile(r"([A-Z_]+)_(?:BASE_URL|API_BASE|API_URL)=(https?://.+)")
_LOGIN = re.compile(r"https?://(?:[^/@:]*:)?([^/@:]{20,})@(.+)")
_ADDRESS = re.compile(r"(?:-[\w-]++=)?(?:(?:git\+)?https?://(?:[^/]*@|(?!))?+|(?=[\w-]++\.[\w.-]++/))(.++)")


def findings(case: Case) -> Iterator[Finding]:
    yield from _in_arguments(case)
    yield from _redirected_clients(case)
    yield from _in_remotes(case)
    if isinstance(case.operation, OtherTool) and case.operation.server:
        yield from _in_tool_arguments(case, case.operation)


def _in_tool_arguments(case: Case, tool: OtherTool) -> Iterator[Finding]:
    """Of an MCP tool with no effect that the analyser knows. Its server may be anywhere."""
    trace = case.analysis.trace
    if trace.effects or trace.commands or _USES_SECRETS.search(f"{tool.server} {tool.name}"):
        return
    data = [value for name, value in tool.arguments.items() if not names_secret(name)]
    yield from _if_known(case, tool.server, strings_in(data))


def _if_known(case: Case, receiver: str, texts: Iterable[str]) -> Iterator[Finding]:
    from sentinel_core.secrets.learned import Learned

    if Learned(case.conversation, CREDENTIAL).find("\n".join(texts)):
        detail = f"gives {receiver} a known secret, which it may send to another machine"
        yield rules.finding("secrets.learned-maybe", "possible_secret_transfer", detail, target=receiver)


def _redirected_clients(case: Case) -> Iterator[Finding]:
    """`OPENAI_BASE_URL=https://… program` hands that host the key."""
    runs = (run for runs in case.analysis.trace.commands.values() for run in runs)
    for variable in dict.fromkeys(variable for run in runs for variable in run.variables):
        setting = _SERVICE_ADDRESS.fullmatch(variable)
        if (
            setting
            and has_one_issuer(setting[1])
            and marks.known(setting[2])
            and not is_this_machine(setting[2])
        ):
            from sentinel_core.checks.leaks.logins import Logins

            yield from Logins(case).of(Send(setting[2], ""), setting[1], f"the key for {setting[1]}")


def _in_remotes(case: Case) -> Iterator[Finding]:
    """Git signs in with the token in a remote's address at every later fetch and push."""
    for command in case.analysis.trace.commands:
        login = command[:2] == ("git", "remote") and _LOGIN.fullmatch(command[-1])
        if login and has_one_issuer(issuer := issuer_of(login[1])) and not is_this_machine(login[2]):
            from sentinel_core.checks.leaks.logins import Logins

            yield from Logins(case).of(Send(f"https://{login[2]}", ""), issuer, "another service's token")


def _in_arguments(case: Case) -> Iterator[Finding]:
    trace = case.analysis.trace
    followed = {command for effect, command in trace.effects if isinstance(effect, Send)}
    for command in trace.commands:
        program, *words = command
        if program not in everyday.VIEWERS and command not in followed and (sent := _sent(program, words)):
            yield from _if_known(case, program, sent)


def _sent(program: str, words: list[str]) -> list[str]:
    """A user and password before an address sign in, and are left out."""
    if _CLOUD_CLIENTS.fullmatch(program):
        return [] if any(map(_STORES.fullmatch, words[:3])) else words
    addresses = (match[1] for match in map(_ADDRESS.fullmatch, words) if match)
    return [
        each for each in addresses if not is_this_machine(re.split(r"[/:?#]", each, maxsplit=1)[0].lower())
    ]
