"""Holds a key that signs in at a host which nobody has named for it."""

import re
from collections.abc import Iterator

from sentinel_core import rules
from sentinel_core.actions import marks
from sentinel_core.actions.effects import Send
from sentinel_core.actions.weighing.sending import KEYS, host_of, is_resolved
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance.naming import who_named
from sentinel_core.checks.provenance.sites import site_of
from sentinel_core.secrets import issuers
from sentinel_core.support.addresses import hostname_of
from sentinel_core.verdict import Finding

_ADDRESS_VARIABLE = re.compile(r"\b[A-Z_]{1,40}_(?:URL|URI|HOST|ENDPOINT|ADDR|SERVER|DOMAIN|BASE|SITE)\b")
# Not a number, which is another way to write any address.
_LOCAL_NAME = re.compile(r"[a-z][\w-]*")
_OWN_CLUSTER = (".svc", ".cluster.local", ".docker.internal")
_WORD = re.compile(r"\w{3,}")
# Asking about a site may search the project. Any further one counts as not named.
_MOST_SITES = 20


class Logins:
    """`written` is the call as the agent wrote it."""

    def __init__(self, case: Case, written: str = "") -> None:
        self._case = case
        self._written = written
        self._named_sites: dict[str, bool] = {}

    def of(self, send: Send, description: str, what: str, rule: str = "leak.login") -> Iterator[Finding]:
        """`description` holds words that may tell whose key it is, and `what` names it for the user."""
        if is_resolved(send):
            where = host_of(send)
            is_meant = issuers.is_named_for(description, where) or self.is_named(send)
        else:
            where = "an unknown address"
            is_meant = self._goes_with_its_address(send, description)
        if not is_meant:
            detail = f"would sign in to {where} with {what}"
            yield rules.finding(rule, "learned_secret_as_credential", detail, target=where)

    def is_named(self, send: Send) -> bool:
        """By the user or the project. A name without a dot is a container's, or on the local network."""
        host, address = host_of(send), marks.replaced(send.destination, "_")
        if _LOCAL_NAME.fullmatch(host):
            return "://" in address
        if host.endswith(_OWN_CLUSTER) or host in self._hosts_in_environment():
            return True
        site = site_of(address)
        if site not in self._named_sites and len(self._named_sites) < _MOST_SITES:
            self._named_sites[site] = who_named(self._case, address).who in ("user", "project")
        return self._named_sites.get(site, False)

    def _hosts_in_environment(self) -> set[str]:
        variables = self._case.context.environment.items()
        return {
            hostname_of(value) for name, value in variables if _ADDRESS_VARIABLE.fullmatch(name) and value
        }

    def _goes_with_its_address(self, send: Send, description: str) -> bool:
        """An address that is kept with the secrets, a script's own doing, or `$JIRA_TOKEN` to `$JIRA_URL`."""
        if marks.FETCHED in send.destination or marks.DECODED in send.destination:
            return False
        if send.destination.startswith(tuple(KEYS)):
            return True
        is_written_here = any(word in self._written for word in _WORD.findall(description))
        if self._case.analysis.trace.executed and not is_written_here:
            return True
        addresses = set(_ADDRESS_VARIABLE.findall(self._written))
        return any(issuers.share_a_name(description, name) for name in addresses)
