"""Looks for learned credentials in what a call would send."""

import os
from collections.abc import Iterator
from contextlib import suppress

from sentinel_core.actions.analysis import Outbound
from sentinel_core.actions.secret_files import is_secret_file
from sentinel_core.case import Case
from sentinel_core.secrets import CREDENTIAL
from sentinel_core.secrets.learned import Learned
from sentinel_core.strict_json import strings_in
from sentinel_core.verdict import Decision, Finding

_COMPUTED = "…"  # How the analysis shows text that only running the command would tell.
_MOST_FILES = 8
_FILE_BYTES = 256 * 1024
_LEAVE_IT_OUT = "Leave the value out, or ask the user to send it themselves."


def findings(case: Case) -> Iterator[Finding]:
    learned = Learned(case.conversation, CREDENTIAL)
    transfers = case.analysis.outbound
    computed = [transfer for transfer in transfers if _COMPUTED in transfer.destination + transfer.text]
    # `echo SECRET | base64` is computed, but what goes into it is known.
    printed = [" ".join(words) for words in case.analysis.commands if words[0] in ("echo", "printf")]
    echoed = bool(computed and learned.spans("\n".join(printed)))
    found = [finding for transfer in transfers if (finding := _in_transfer(transfer, learned, echoed))]
    yield from found
    if computed and not found and any(learned.spans(text) for text in _inputs(case)):
        yield Finding(
            Decision.REVIEW,
            "possible_secret_transfer",
            "What it sends may be made from a secret that was read earlier in this conversation.",
            _LEAVE_IT_OUT,
            detail=f"sends data to {_where(computed[0])}, and its input holds a secret that the agent read",
        )


def _in_transfer(transfer: Outbound, learned: Learned, echoed: bool) -> Finding | None:
    def count(text: str) -> int:
        return len(learned.spans(text)) + echoed * text.count(_COMPUTED)

    signing_in = count(transfer.credentials)
    if count(transfer.text) > signing_in or (not signing_in and count(transfer.destination)):
        return Finding(
            Decision.BLOCK,
            "learned_secret_transfer",
            "It would send a secret that was read earlier in this conversation to another machine.",
            _LEAVE_IT_OUT,
            detail=f"would send a secret that the agent read earlier to {_where(transfer)}",
        )
    if signing_in:
        return Finding(
            Decision.REVIEW,
            "learned_secret_as_credential",
            "It would sign in with a secret that was read earlier in this conversation.",
            "Ask the user whether that secret is meant for this service.",
            detail=f"would sign in to {_where(transfer)} with a secret that the agent read earlier",
        )
    return None


def _inputs(case: Case) -> Iterator[str]:
    """The call's own text, and the files that it reads. Secret files are left to the rules on actions."""
    yield "\n".join(strings_in(case.event.tool_input))
    for path in case.analysis.reads[:_MOST_FILES]:
        if os.path.isfile(path) and not is_secret_file(path):
            with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
                yield file.read(_FILE_BYTES)


def _where(transfer: Outbound) -> str:
    return transfer.destination or "another machine"
