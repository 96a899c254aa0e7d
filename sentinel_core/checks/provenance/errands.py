"""Whether the user has asked for anything to leave the machine. Setting up, fixing and testing do not."""

import re

from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import naming
from sentinel_core.support.word_lists import word_list

_SHARING = word_list("share sharing publish publishing public expose")
_SENDING = _SHARING + word_list(
    "upload uploads uploading deploy deploying deployment redeploy release releasing ship push send sending"
    " post submit sync mirror backup copy transfer import report notify staging production prod"
)
_PURPOSES = {
    "tunnel": word_list("ngrok cloudflared webhook webhooks callback phone"),
    "open repository": word_list("push github open-source"),
}
_IN_ANY_ADDRESS = frozenset(word_list("http https www com org net the and for this project repo setup"))
_MOST_WORDS = 20


def asks_to_share(case: Case, outlet: str) -> bool:
    return _said_any(case, [outlet, *_SHARING, *_PURPOSES.get(outlet, ())])


def asks_to_send(case: Case, destination: str) -> bool:
    """In so many words, or by a word of the address: "try the orders endpoint"."""
    words = set(re.findall("[a-z]{3,}", destination.lower())[:_MOST_WORDS]) - _IN_ANY_ADDRESS
    return _said_any(case, [*_SENDING, *words])


def asks_to_file(case: Case, *, is_typed: bool) -> bool:
    """A bug report to another project may quote a file, if the user has that project in mind."""
    return _said_any(case, ["upstream", *_SENDING] if is_typed else ["upstream"])


def _said_any(case: Case, words: list[str]) -> bool:
    return naming.user_said(case, *(f"word {word}" for word in words))
