"""The sentences that the terminal summary and the page share."""

from installers.cli.common import ago
from installers.cli.terminal import counted, moment
from installers.report.quiet import QuietHost
from installers.report.summary import Summary, Totals

_ENDINGS = {
    "approved": "approved by you",
    "undone": "approved and then undone",
    "declined": "declined by you",
    "denied": "denied",
    "withheld": "withheld",
    "delivered": "delivered under a warning",
    "asked": "with no answer seen",
}


def period(summary: Summary) -> str:
    until = moment(summary.until)[:16]
    return f"{moment(summary.since)[:16]} to {until}" if summary.since else f"until {until}"


def saved(summary: Summary) -> str:
    calls, files, _ = summary.saved
    if not calls:
        return ""
    return f"{counted(files, 'file')} that {counted(calls, 'call')} removed or reverted; see `sentinel undo`"


def answers(totals: Totals) -> str:
    """Such as "3 approved, 1 declined"."""
    return ", ".join(
        f"{totals.holds[ending]:,} {words}" for ending, words in _ENDINGS.items() if totals.holds[ending]
    )


def quiet(host: QuietHost) -> str:
    if host.last_call is None:
        state = "has never called"
    else:
        state = (
            f"last called {ago(host.last_call)}{', yet it has been used since' if host.used_since else ''}"
        )
    return f"{host.host} {state}. To check its guard: sentinel doctor {host.host}"


def notes(summary: Summary) -> list[str]:
    found = []
    if any(" allow " in rule.suggestion for rule in summary.rules):
        found.append("`sentinel allow ID` lets only that command pass, on that operand and in that project.")
    if summary.complete_since:
        found.append(
            f"Routine rows from before {moment(summary.complete_since)[:16]} have expired, so the rates cover"
            " only the time since. retention.days and retention.rows set how many are kept."
        )
    if summary.dropped_incidents:
        found.append(f"{counted(summary.dropped_incidents, 'incident')} expired undelivered.")
    return found
