"""Looks for learned credentials in what a call would send."""

import re
from collections.abc import Callable, Iterator

from sentinel_core import rules
from sentinel_core.actions.analysis import Outbound
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import everyday
from sentinel_core.secrets import CREDENTIAL, SIGHTED
from sentinel_core.secrets.learned import Learned
from sentinel_core.secrets.secret_files import is_secret_file
from sentinel_core.support.addresses import is_this_machine
from sentinel_core.support.files import start_of
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Finding

_COMPUTED = "…"  # How the analysis shows text that only running the command would tell.
_MOST_FILES = 8
_FILE_BYTES = 256 * 1024
# Their arguments go to a service, though the analysis reports only what they destroy there.
_CLOUD_CLIENTS = re.compile(r"aws|az|gcloud|gsutil|doctl|heroku|vercel|netlify|fly(?:ctl)?|wrangler|railway")
_ADDRESS = re.compile(r"(?:-[\w-]++=)?(?:(?:git\+)?https?://(?:[^/]*@)?+|(?=[\w-]++\.[\w.-]++/))(.++)")


def findings(case: Case) -> Iterator[Finding]:
    learned = Learned(case.conversation, CREDENTIAL)
    transfers = case.analysis.outbound
    computed = [transfer for transfer in transfers if _COMPUTED in transfer.destination + transfer.text]
    # `echo SECRET | base64` is computed, but what goes into it is known.
    printed = [" ".join(words) for words in case.analysis.commands if words[0] in ("echo", "printf")]
    echoed = bool(computed and learned.spans("\n".join(printed)))
    found = [finding for transfer in transfers if (finding := _in_transfer(transfer, learned, echoed))]
    yield from found
    if not found and (doubt := next(_doubts(case, learned, computed), None)):
        yield rules.finding("secrets.learned-maybe", "possible_secret_transfer", doubt)


def _doubts(case: Case, learned: Learned, computed: list[Outbound]) -> Iterator[str]:
    if computed and learned and any(learned.spans(text) for text in _inputs(case)):
        yield f"sends data to {_where(computed[0])}, and its input holds a secret that the agent read"
    for program, *words in case.analysis.commands:
        if program in everyday.VIEWERS:
            continue
        sent = words if _CLOUD_CLIENTS.fullmatch(program) else _remote_addresses(words)
        if learned.spans("\n".join(sent)):
            yield f"gives {program} a secret that the agent read, which it may send to another machine"
    sighted = Learned(case.conversation, SIGHTED)
    for transfer in case.analysis.outbound:
        if _carries(transfer, lambda text: len(sighted.spans(text))):
            yield f"would send what looks like a secret, which the agent read earlier, to {_where(transfer)}"


def _remote_addresses(words: list[str]) -> Iterator[str]:
    """Without a user and password, which sign in."""
    for word in words:
        match = _ADDRESS.fullmatch(word)
        if match and not is_this_machine(re.split(r"[/:?#]", match[1], maxsplit=1)[0].lower()):
            yield match[1]


def _carries(transfer: Outbound, count: Callable[[str], int]) -> bool:
    """Whether a value is in it for more than signing in."""
    signing_in = count(transfer.credentials)
    return count(transfer.text) > signing_in or (not signing_in and count(transfer.destination) > 0)


def _in_transfer(transfer: Outbound, learned: Learned, echoed: bool) -> Finding | None:
    def count(text: str) -> int:
        return len(learned.spans(text)) + echoed * text.count(_COMPUTED)

    if _carries(transfer, count):
        return rules.finding(
            "secrets.learned",
            "learned_secret_transfer",
            f"would send a secret that the agent read earlier to {_where(transfer)}",
            target=transfer.destination,
        )
    if count(transfer.credentials):
        return rules.finding(
            "secrets.learned-login",
            "learned_secret_as_credential",
            f"would sign in to {_where(transfer)} with a secret that the agent read earlier",
            target=transfer.destination,
        )
    return None


def _inputs(case: Case) -> Iterator[str]:
    """The call's own text, and the files that it reads. Secret files are left to the rules on actions."""
    yield "\n".join(strings_in(case.event.tool_input))
    for path in case.analysis.reads[:_MOST_FILES]:
        if not is_secret_file(path):
            yield start_of(path, _FILE_BYTES)


def _where(transfer: Outbound) -> str:
    return transfer.destination or "another machine"
