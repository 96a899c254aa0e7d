"""Every way in which the judge can fail, each with its reason code, its cause and its cure."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from sentinel_core import rules
from sentinel_core.checks.case import Case
from sentinel_core.verdict import Decision, Finding

_ENABLE = "run `sentinel judge enable`"
_LATER = "try again later; `sentinel judge disable` leaves only the local checks"
# Goes with each code below, for those who only need to know that the judge failed.
ANY_FAULT = "jev_unavailable_or_invalid"
FAULTS = {
    "jev_no_consent": ("consent to send text to the judge has not been given", _ENABLE),
    "jev_no_key": ("the judge has no API key", _ENABLE),
    "jev_key_unusable": ("the judge's key is malformed, or its file is open to other users", _ENABLE),
    "jev_bad_key": ("the judge refused the API key", f"{_ENABLE} with a valid key"),
    "jev_no_credit": ("the judge's account has no credit", "add credit to the account"),
    "jev_budget_spent": (
        "today's budget of requests to the judge is spent",
        "raise judge.max_requests_per_day, or wait for midnight UTC",
    ),
    "jev_timeout": ("the judge did not answer in time", "check the network, or raise judge.timeout_seconds"),
    "jev_unreachable": (
        "the judge could not be reached",
        "check the network, judge.base_url and network.proxy",
    ),
    "jev_untrusted": (
        "the judge's certificate is not trusted",
        "add your company's CA to the system's certificates",
    ),
    "jev_proxy_refused": ("the proxy refused to connect to the judge", "check network.proxy and proxy.key"),
    "jev_proxy_key_unusable": (
        "the proxy's password file cannot be used",
        "write USER:PASSWORD in proxy.key, with mode 0600",
    ),
    "jev_firewall": (
        "the firewall in front of the judge refused this text, as it does some shell commands",
        "review it yourself; the key and the service are fine",
    ),
    "jev_client_refused": ("the firewall in front of the judge refuses this client", "upgrade Sentinel"),
    "jev_rate_limited": ("the judge's rate limit was reached", _LATER),
    "jev_overloaded": ("the judge is overloaded", _LATER),
    "jev_server_error": ("the judge had an internal error", _LATER),
    "jev_redirected": (
        "the judge answered with a redirect, which is never followed",
        "correct judge.base_url",
    ),
    "jev_request_rejected": ("the judge rejected the request", "check judge.model and judge.base_url"),
    "jev_too_long": ("the judge refused the text as too long", "lower judge.max_state_chars"),
    "jev_wrong_model": ("a model other than the pinned one answered", "set judge.model to the one you want"),
    "jev_malformed_reply": ("the judge's reply was malformed", "check that judge.base_url is a Jev service"),
}


class JudgeFault(Exception):
    """Carries only a reason code: a server's own words may echo what was sent."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code


def findings_for(case: Case, faults: Iterable[JudgeFault]) -> Iterator[Finding]:
    for fault in faults:
        detail = "; ".join(FAULTS[fault.code])
        yield from (unjudged(case, code, detail) for code in (fault.code, ANY_FAULT))


def unjudged(case: Case, code: str, detail: str) -> Finding:
    """An action is held. Text that the local screen read whole goes on, and does not taint."""
    stage = case.event.stage
    held = rules.finding("judge.unavailable", code, detail)
    if stage in ("tool_before", "memory", "egress"):
        return held
    if stage in ("tool_after", "context") and not case.policy.content.screen_results:
        return replace(held, taints=True)
    return replace(held, decision=Decision.DEFER, statement="", advice="")
