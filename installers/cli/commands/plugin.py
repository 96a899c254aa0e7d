"""`sentinel plugin export`"""

from pathlib import Path
from typing import Annotated

import typer

from harnesses import quoting
from installers.cli import installing
from installers.cli.installing import say
from installers.export import export

app = typer.Typer(help="Install Sentinel through a host's own plugin manager.", no_args_is_help=True)


@app.command("export")
def export_command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder, or an earlier export.")],
    dry_run: installing.DryRun = False,
) -> None:
    """Write a folder that hosts accept as a marketplace or a package."""
    machine = installing.this_machine()
    site = machine.site(folder.expanduser())
    hosts, plan = export(site.root, machine, dry_run=dry_run)
    if dry_run:
        installing.show_dry_run(plan)
        return
    say(f"Exported to {site.root}. It names this user's launcher, so it works on this machine only.")
    quoted = (quoting.cmd if site.windows else quoting.posix)(site.root)
    for host in hosts:
        if step := getattr(host, "export_step", ""):
            say(f"  {host.title}: {step.replace('{folder}', quoted)}")
    for line in [*plan.notes, installing.mode_line(machine)]:
        say(line)
