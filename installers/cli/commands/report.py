"""`sentinel report`."""

import sys
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from installers.cli import terminal
from installers.cli.common import JsonOption, locations, open_store, policies
from installers.cli.filters import HostOption, SinceOption, start_time
from installers.report import wording
from installers.report.outcomes import OUTCOMES
from installers.report.summary import Summary, summarise
from sentinel_core.errors import SentinelError
from sentinel_core.support.files import start_of

_MOST_RULES = 10
_TITLE = "<title>Sentinel report</title>"
_USUAL_PAGE = Path("sentinel-report.html")


def command(
    page: Annotated[
        Path | None,
        typer.Argument(
            metavar="FILE", dir_okay=False, help=f"Where --html writes: else a pipe, or {_USUAL_PAGE}."
        ),
    ] = None,
    html: Annotated[bool, typer.Option("--html", help="Make one self-contained page with charts.")] = False,
    since: SinceOption = "7d",
    host: HostOption = "",
    as_json: JsonOption = False,
) -> None:
    """Summarise what was saved, what was asked and how you answered, and what could be quieter."""
    if page and not html:
        raise SentinelError(f"to write a page to {page}, add --html")
    if html and as_json:
        raise SentinelError("give either --html or --json")
    places = locations()
    summary = summarise(open_store(places), places, start_time(since), host.lower())
    resolved = policies(places).resolve()
    mode = resolved.policy.mode
    for fault in resolved.faults:
        terminal.note(f"The policy has a fault: {fault}")
    if html:
        _write_page(summary, mode, page or (_USUAL_PAGE if sys.stdout.isatty() else None))
    elif as_json:
        print(msgspec.json.encode(summary).decode())
    else:
        _print_summary(summary, mode)


def _write_page(summary: Summary, mode: str, path: Path | None) -> None:
    from installers.report.page import render

    text = render(summary, mode).encode()
    if path:
        # Agents may run this command, so it must not be a way to overwrite a config file.
        if (earlier := start_of(str(path), 1000)) and _TITLE not in earlier:
            raise SentinelError(f"{path} exists and is not a report; name another file")
        path.write_bytes(text)
        print(terminal.cell(f"Wrote {path.absolute()}"))
    else:
        sys.stdout.buffer.write(text)
        sys.stdout.flush()


def _print_summary(summary: Summary, mode: str) -> None:
    totals = summary.totals
    print(terminal.bold(f"Sentinel, {wording.period(summary)}, now in {mode} mode"))
    if totals.events:
        _print_totals(summary)
        _print_yeses(summary)
        _print_tables(summary)
    else:
        print("Nothing was recorded in this time. `sentinel replay` tries the policy on past transcripts.")
    if summary.quiet_hosts:
        print(terminal.bold("\nGone quiet"))
    for host in summary.quiet_hosts:
        print(terminal.cell(wording.quiet(host)))
    for note in wording.notes(summary):
        print(f"\n{note}")


def _print_totals(summary: Summary) -> None:
    totals = summary.totals
    rate = totals.interruptions_per_1000_actions
    verdicts = (f"{totals.outcomes[name]:,} {name}" for name in OUTCOMES if totals.outcomes[name])
    held = f"{totals.holds.total():,}: {wording.answers(totals)}" if totals.holds else "nothing"
    print()
    terminal.print_fields(
        {
            "Saved": [wording.saved(summary), f"{totals.stopped:,} stopped"],
            "Held": [held],
            "In shadow": [
                f"{totals.would_have_stopped:,} would have been held" if totals.would_have_stopped else ""
            ],
            "Interruptions": ["" if rate is None else f"{rate:,} per 1,000 actions"],
            "Checked": [
                f"{terminal.counted(totals.events, 'event')} ({terminal.counted(totals.actions, 'action')})",
                ", ".join(verdicts),
            ],
        }
    )


def _print_yeses(summary: Summary) -> None:
    if summary.repeated_yeses:
        print()
        terminal.print_table(
            ("YESES", "TO STOP BEING ASKED", "IN", "ABOUT"),
            [
                (each.times, each.suggestion, each.project, each.action)
                for each in summary.repeated_yeses[:_MOST_RULES]
            ],
        )


def _print_tables(summary: Summary) -> None:
    kinds = OUTCOMES[:4]
    print()
    terminal.print_table(
        ("AGENT", "ACTIONS", *kinds, "PER 1,000"),
        [
            (
                name or "-",
                host.actions,
                *map(host.outcomes.__getitem__, kinds),
                host.interruptions_per_1000_actions or 0.0,
            )
            for name, host in summary.hosts.items()
        ],
    )
    if summary.rules:
        print()
        terminal.print_table(
            ("NOISIEST", "TIMES", "IF YOU MEAN IT"),
            [(rule.cause.name, rule.cause.count, rule.suggestion) for rule in summary.rules[:_MOST_RULES]],
        )
    print()
    terminal.print_table(
        ("MS IN THE EVALUATOR", "EVENTS", "MEDIAN", "95%", "99%", "SLOWEST"),
        [msgspec.structs.astuple(row) for row in summary.latency],
    )
