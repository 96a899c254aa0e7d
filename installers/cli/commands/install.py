"""`sentinel install`"""

from typing import Annotated

import typer

from harnesses import registry
from harnesses.host import Host, Site
from installers import engine
from installers.cli import installing
from installers.cli.installing import say
from installers.plan import Plan
from installers.sites import all_hosts, load_hosts
from sentinel_core.errors import SentinelError


def command(
    hosts: Annotated[
        list[str] | None, typer.Argument(metavar="HOST", help="Default: every host that is found.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every supported host, found or not.")] = False,
    dry_run: installing.DryRun = False,
    config_dir: installing.ConfigDir = None,
    follow_symlinks: installing.FollowSymlinks = False,
) -> None:
    """Put Sentinel's hooks into your coding agents."""
    installing.check_choice(hosts or [], everything, config_dir)
    machine = installing.this_machine()
    chosen = load_hosts(hosts) if hosts else [host for host in all_hosts() if everything or machine.has(host)]
    if not chosen:
        raise SentinelError(
            f"no coding agent was found; name one to prepare it anyway: {', '.join(registry.names())}"
        )
    folder_exists = config_dir is not None and config_dir.is_dir()
    absent = {host.name for host in chosen if not (machine.has(host) or folder_exists)}
    targets = [
        (host, site)
        for host in chosen
        for site in ([machine.site(config_dir.expanduser())] if config_dir else machine.sites(host))
    ]
    plan = engine.install(targets, machine.locations, dry_run=dry_run, follow_symlinks=follow_symlinks)
    if dry_run:
        installing.show_dry_run(plan)
        return
    for host, site in targets:
        _report(host, site, plan, absent=host.name in absent)
    say()
    for line in [*plan.notes, installing.mode_line(machine), "Check the hooks with `sentinel doctor`."]:
        say(line, machine.locations.home)


def _report(host: Host, site: Site, plan: Plan, *, absent: bool) -> None:
    changes = plan.changes_at(host.name, site.root)
    state = "staged" if absent else "installed"
    say(f"{host.title}: {state if changes else 'already installed'} in {site.root}", site.home)
    installing.show_changes(changes, site.home)
    if absent:
        say(f"  {host.title} was not found here. The hooks will apply once it is installed.")
    for line in _next_steps(host, site, changed=bool(changes)):
        say(f"  {line}", site.home)


def _next_steps(host: Host, site: Site, *, changed: bool) -> list[str]:
    faults = host.faults(site, site.home)
    steps = [f"Next: {host.next_step}"] if changed and host.next_step else []
    # A host's next step explains its trust step already.
    shown = [fault for fault in faults if not (steps and fault.kind == "untrusted")]
    return [*steps, *(f"Not active yet: {fault.cause.rstrip('.')}; {fault.cure}" for fault in shown)]
