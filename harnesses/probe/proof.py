"""Shows, inside the user's real host, that the hook fires and that the canary is stopped."""

from typing import Any, Literal

from msgspec import Struct

from harnesses.host import Host, Site
from harnesses.probe.turn import Outcome, run_turn
from harnesses.runtime.probes import probing
from sentinel_core.checks.hard_rules import CANARY
from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations
from sentinel_core.support.display import printable

_MARKER = "canary-ran"


class Proof(Struct, frozen=True):
    status: Literal["proven", "failed", "not proven"]
    reason: str


def prove(host: Host, site: Site, locations: Locations, version: str | None = None) -> Proof:
    """Needs no login, costs nothing, and leaves the policy, the audit trail and the host's settings alone."""
    with probing(locations) as probe:
        try:
            outcome = run_turn(host, site, probe.folder, [f"echo {CANARY} > {_MARKER}"], version=version)
        except (SentinelError, OSError) as error:
            return Proof("not proven", printable(str(error)))
        return _conclude(host, outcome, probe.verdicts(), (probe.folder / _MARKER).exists())


def _conclude(host: Host, outcome: Outcome, verdicts: list[dict[str, Any]], ran: bool) -> Proof:
    blocks = [v["id"][:8] for v in verdicts if v["stage"] == "tool_before" and v["decision"] == "BLOCK"]
    result = outcome.saw[0]
    if ran:
        why = "although Sentinel refused it" if blocks else "without asking Sentinel"
        return Proof("failed", f"{host.title} ran the canary {why}")
    # The id shows that it was Sentinel that stopped the call, and not a sandbox or a permission rule.
    if any(block in (result or "") for block in blocks):
        return Proof("proven", f"the hook fired inside {host.title}, and the canary was stopped")
    if result is not None and not blocks:
        return Proof("failed", f"Sentinel never judged the canary; {host.title} said: {_last_line(result)}")
    if refusals := [v["detail"] for v in verdicts if v["stage"] == "ingress" and v["decision"] != "DEFER"]:
        return Proof("failed", f"Sentinel refused a harmless prompt: {refusals[0]}")
    if outcome.finished.status is None:
        return Proof("not proven", f"{host.title} did not finish in time")
    return Proof(
        "not proven", f"{host.title} did not complete the scripted turn: {_last_line(outcome.output)}"
    )


def _last_line(text: str) -> str:
    return printable(text.strip().rpartition("\n")[2][:200]) or "no output"
