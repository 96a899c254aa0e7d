"""`sentinel install`"""

from pathlib import Path
from typing import Annotated

import typer

from harnesses.host import Host, Site
from installers import engine, managed
from installers.cli import installing
from installers.cli.installing import say
from installers.plan import Plan
from installers.scopes import misplacement
from installers.sites import Machine, all_hosts, load_hosts
from sentinel_core.errors import SentinelError
from sentinel_core.policy.load import system_layer
from sentinel_core.policy.schema import Mode

_LAST_WORDS = {
    "user": "Check the hooks with `sentinel doctor`.",
    "managed": "Check the hooks with `sentinel doctor`, as an ordinary user.",
    "project": "Commit these files. They guard a clone where Sentinel is installed, and pass elsewhere.",
}


def command(
    hosts: Annotated[
        list[str] | None, typer.Argument(metavar="HOST", help="Default: every host that is found.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every supported host, found or not.")] = False,
    dry_run: installing.DryRun = False,
    config_dir: installing.ConfigDir = None,
    follow_symlinks: installing.FollowSymlinks = False,
    is_managed: installing.Managed = False,
    project: installing.InProject = False,
    stage: installing.Stage = None,
    mode: Annotated[
        Mode | None, typer.Option(case_sensitive=False, help="Set this scope's mode too.")
    ] = None,
) -> None:
    """Put Sentinel's hooks into your coding agents."""
    installing.check_choice(hosts or [], everything, config_dir)
    machine = installing.chosen_scope(managed=is_managed, project=project, stage=stage, config_dir=config_dir)
    with managed.rights_for(machine, dry_run=dry_run):
        chosen = _chosen_hosts(hosts or [], machine, everything=everything or is_managed)
        targets = _targets(chosen, machine, config_dir)
        absent = _absent(chosen, machine, config_dir)
        if mode == "shadow" and not is_managed:
            _refuse_shadow_below_floor()
        plan = engine.install(targets, machine, mode=mode, dry_run=dry_run, follow_symlinks=follow_symlinks)
        if dry_run:
            installing.show_dry_run(plan)
            return
        if is_managed and not machine.stage:
            managed.compile_code()
    for host, site in targets:
        _report(host, site, plan, absent=host.name in absent)
    say()
    for line in [*plan.notes, installing.mode_line(machine), _LAST_WORDS[machine.scope]]:
        say(line, machine.locations.home)


def _chosen_hosts(names: list[str], machine: Machine, *, everything: bool) -> list[Host]:
    offered = load_hosts(names) if names else all_hosts()
    refused = [host for host in offered if machine.refusal(host)]
    if refused and (names or refused == offered):
        host = refused[0]
        raise SentinelError(
            f"{host.title} cannot have a {machine.scope} install: {machine.refusal(host)};"
            f" have each user run `sentinel install {host.name}`"
        )
    possible = [host for host in offered if host not in refused]
    if chosen := [host for host in possible if names or everything or machine.has(host)]:
        return chosen
    choices = ", ".join(host.name for host in possible)
    raise SentinelError(f"no coding agent was found; name one to prepare it anyway: {choices}")


def _targets(hosts: list[Host], machine: Machine, config_dir: Path | None) -> list[tuple[Host, Site]]:
    if not config_dir:
        return [(host, site) for host in hosts for site in machine.sites(host)]
    site = machine.site(config_dir.expanduser())
    if error := misplacement(hosts[0], site.root, machine, Path.cwd()):
        raise error
    return [(hosts[0], site)]


def _absent(hosts: list[Host], machine: Machine, config_dir: Path | None) -> set[str]:
    """The other scopes are for other people's hosts too."""
    if machine.scope != "user" or (config_dir and config_dir.is_dir()):
        return set()
    return {host.name for host in hosts if not machine.has(host)}


def _refuse_shadow_below_floor() -> None:
    system = system_layer()
    if system and system.policy.mode == "enforce":
        raise SentinelError(f"the administrator has set the mode to enforce in {system.path}; drop --mode")


def _report(host: Host, site: Site, plan: Plan, *, absent: bool) -> None:
    changes = plan.changes_at(host.name, site.root)
    state = "staged" if absent or plan.machine.stage else "installed"
    say(f"{host.title}: {state if changes else 'already installed'} in {site.root}", site.home)
    installing.show_changes(changes, site.home)
    if absent:
        say(f"  {host.title} was not found here. The hooks will apply once it is installed.")
    for line in _next_steps(host, site, changed=bool(changes)):
        say(f"  {line}", site.home)


def _next_steps(host: Host, site: Site, *, changed: bool) -> list[str]:
    faults = host.faults(site, site.root.parent if site.scope == "project" else site.home)
    # Managed hooks need no trust step.
    next_step = f"Restart running sessions of {host.title}." if site.scope == "managed" else host.next_step
    steps = [f"Next: {next_step}"] if changed and next_step else []
    # A host's next step explains its trust step already.
    shown = [fault for fault in faults if not (steps and fault.kind == "untrusted")]
    return [*steps, *(f"Not active yet: {fault.cause.rstrip('.')}; {fault.cure}" for fault in shown)]
