"""Holds a key that signs in at a host which nobody has named for it."""

import re
from collections.abc import Iterator

from sentinel_core import rules
from sentinel_core.actions import marks
from sentinel_core.actions.effects import Send
from sentinel_core.actions.weighing.sending import KEYS, host_of, is_resolved
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance.naming import who_named
from sentinel_core.secrets import issuers
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Finding

_ADDRESS_VARIABLE = re.compile(r"\b[A-Z_]{1,40}_(?:URL|URI|HOST|ENDPOINT|ADDR|SERVER|DOMAIN|BASE|SITE)\b")
_OWN_CLUSTER = (".svc", ".cluster.local", ".docker.internal")
_WORD = re.compile(r"\w{3,}")


def findings(
    case: Case, send: Send, description: str, what: str, rule: str = "leak.login"
) -> Iterator[Finding]:
    """`description` holds words that may tell whose key it is, and `what` names it for the user."""
    if is_resolved(send):
        where = host_of(send)
        if issuers.is_named_for(description, where) or is_named(case, send):
            return
    else:
        where = marks.shown(send.destination)
        if _goes_with_its_address(case, send, description):
            return
    code = "learned_secret_as_credential"
    yield rules.finding(rule, code, f"would sign in to {where} with {what}", target=where)


def is_named(case: Case, send: Send) -> bool:
    """By the user or the project. A name without a dot is a container's, or on the local network."""
    host = host_of(send)
    if "." not in host:
        return "://" in send.destination
    if host.endswith(_OWN_CLUSTER) or any(host in value for value in case.context.environment.values()):
        return True
    return who_named(case, marks.replaced(send.destination, "_")).who in ("user", "project")


def _goes_with_its_address(case: Case, send: Send, description: str) -> bool:
    """`$JIRA_TOKEN` to `$JIRA_URL`, an address that is itself the key, or the doing of a script on disk."""
    if marks.FETCHED in send.destination or marks.DECODED in send.destination:
        return False
    written = "\n".join(strings_in(case.event.tool_input))
    if send.destination.startswith(tuple(KEYS)):
        return True
    if case.analysis.trace.executed and not any(word in written for word in _WORD.findall(description)):
        return True
    return any(issuers.share_a_name(description, name) for name in _ADDRESS_VARIABLE.findall(written))
