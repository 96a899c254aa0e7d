"""The sentences that the terminal summary and the page share."""

from installers.cli.common import ago
from installers.cli.terminal import counted, moment
from installers.report.quiet import QuietHost
from installers.report.summary import Summary

ABOUT_ALLOW = "`sentinel allow RULE` covers the project that you run it in; --command or --target narrows it."


def period(summary: Summary) -> str:
    until = moment(summary.until)[:16]
    return f"{moment(summary.since)[:16]} to {until}" if summary.since else f"until {until}"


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
    if any(rule.cause.is_rule for rule in summary.rules):
        found.append(ABOUT_ALLOW)
    if summary.complete_since:
        found.append(
            f"Routine rows from before {moment(summary.complete_since)[:16]} have expired, so the rates cover"
            " only the time since. retention.days and retention.rows set how many are kept."
        )
    if summary.dropped_incidents:
        found.append(f"{counted(summary.dropped_incidents, 'incident')} expired undelivered.")
    return found
