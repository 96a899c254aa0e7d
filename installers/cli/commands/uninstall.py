"""`sentinel uninstall`"""

from typing import Annotated

import typer

from harnesses import registry
from installers import engine, manifest
from installers.cli import installing
from installers.cli.installing import say
from installers.plan import Plan
from installers.sites import all_hosts
from sentinel_core.locations import Locations


def command(
    hosts: Annotated[
        list[str] | None, typer.Argument(metavar="HOST", help="Default: every installed host.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Every host, and the launcher that exported plugins call.")
    ] = False,
    dry_run: installing.DryRun = False,
    config_dir: installing.ConfigDir = None,
    follow_symlinks: installing.FollowSymlinks = False,
) -> None:
    """Take Sentinel's hooks out again. The policy and the audit log stay."""
    installing.check_choice(hosts or [], everything, config_dir)
    machine = installing.this_machine()
    locations = machine.locations
    # A host's plugin may be gone by now, while its hooks are not.
    recorded = {site.host for site in manifest.load(locations).sites}
    names = [name if name in recorded else registry.load(name).name for name in hosts or ()]
    plan = engine.uninstall(
        names or None,
        machine,
        root=config_dir and config_dir.expanduser(),
        exports_too=everything,
        dry_run=dry_run,
        follow_symlinks=follow_symlinks,
    )
    if dry_run:
        installing.show_dry_run(plan)
        return
    titles = {host.name: host.title for host in all_hosts()}
    for (name, root), changes in plan.changes_by_site.items():
        say(f"{titles.get(name, name)}: uninstalled from {root}", locations.home)
        installing.show_changes(changes, locations.home)
    for name in names:
        if all(name != removed for removed, _ in plan.changes_by_site):
            say(f"{titles.get(name, name)}: Sentinel was not installed")
    for line in [*plan.notes, *_what_remains(plan, locations)]:
        say(line, locations.home)
    if not (names or plan.changes or plan.manifest.exports):
        say("Sentinel is not installed in any host.")


def _what_remains(plan: Plan, locations: Locations) -> list[str]:
    if plan.manifest.exports and not plan.manifest.sites:
        return [
            "The launcher stays, because exported plugins call it. "
            "Remove them from their hosts, then run `sentinel uninstall --all`."
        ]
    if not plan.changes:
        return []
    if plan.manifest.sites:
        return ["A session that is running keeps its hooks until you restart it."]
    return [
        "The launcher is removed. Restart running sessions: one that still "
        "has the old hooks may refuse every tool call.",
        f"Kept: the policy in {locations.policy}, the audit log and backups in {locations.state}",
    ]
