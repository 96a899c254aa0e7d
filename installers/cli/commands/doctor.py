"""`sentinel doctor`"""

from pathlib import Path
from typing import Annotated

import msgspec
import typer

from installers.cli import common, installing
from installers.cli.installing import say
from installers.doctor.examine import Examination
from installers.doctor.report import Report
from installers.sites import load_hosts

_MARKS = {"ok": "ok", "note": "note", "fault": "FAULT"}


def command(
    hosts: Annotated[
        list[str] | None, typer.Argument(metavar="HOST", help="Default: every host installed or found.")
    ] = None,
    live: Annotated[
        bool,
        typer.Option("--live", help="Also prove it in the real host, with a scripted model on loopback."),
    ] = False,
    as_json: common.JsonOption = False,
) -> None:
    """Run each installed hook on the canary, and name the cure for each fault.

    Settings of the project in the current folder are checked too. Exits with 1 if a guard is not working.
    """
    machine = installing.this_machine()
    examination = Examination(machine, common.open_store(machine.locations), Path.cwd(), live=live)
    reports = examination.reports(load_hosts(hosts or ()))
    for report in reports:
        if as_json:
            print(msgspec.json.encode(msgspec.to_builtins(report) | {"failed": report.failed}).decode())
        elif report.checks:
            _show(report, machine.locations.home)
    if not as_json:
        say(_conclusion(reports))
    raise typer.Exit(1 if any(report.failed for report in reports) else 0)


def _conclusion(reports: list[Report]) -> str:
    if failed := dict.fromkeys(report.title for report in reports if report.failed):
        return f"Not working: {', '.join(failed)}."
    live = [
        (report.title, check.state) for report in reports for check in report.checks if check.name == "live"
    ]
    if unproven := dict.fromkeys(title for title, state in live if state != "ok"):
        return f"No fault found, but not proven in: {', '.join(unproven)}."
    return "Proven in every installed host." if live else "No fault found."


def _show(report: Report, home: Path) -> None:
    scope = "" if report.scope == "user" else f" ({report.scope})"
    say(f"{report.title} in {report.root}{scope}" if report.host else report.title, home)
    for check in report.checks:
        _row(_MARKS[check.state], check.name, check.detail, home)
        if check.cure:
            _row("", "", f"-> {check.cure}", home)
    if report.host and report.installed:
        _row("", "last call", common.ago(report.last_call) if report.last_call else "none yet", home)
    say()


def _row(mark: str, name: str, text: str, home: Path) -> None:
    say(f"  {mark:6}{name:13}{text}", home)
