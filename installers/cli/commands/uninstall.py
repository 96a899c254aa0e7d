"""`sentinel uninstall`"""

import os
import shutil
from pathlib import Path
from typing import Annotated

import typer

from harnesses import registry
from harnesses.runtime.control import stop_evaluator
from installers import engine, managed, manifest
from installers.cli import housekeeping, installing
from installers.cli.installing import say
from installers.plan import Plan
from installers.sites import all_hosts
from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations
from sentinel_core.unsaved import upkeep


def command(
    hosts: Annotated[
        list[str] | None, typer.Argument(metavar="HOST", help="Default: every installed host.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Every host, and the launcher that exported plugins call.")
    ] = False,
    purge: Annotated[
        bool,
        typer.Option("--purge", help="Also remove undo's copies, the audit log, backups and the policy."),
    ] = False,
    dry_run: installing.DryRun = False,
    config_dir: installing.ConfigDir = None,
    follow_symlinks: installing.FollowSymlinks = False,
    is_managed: installing.Managed = False,
    project: installing.InProject = False,
    stage: installing.Stage = None,
) -> None:
    """Take Sentinel's hooks out again. Without --purge, the policy, the audit log and undo's copies stay."""
    installing.check_choice(hosts or [], everything, config_dir)
    machine = installing.chosen_scope(managed=is_managed, project=project, stage=stage, config_dir=config_dir)
    locations = machine.locations
    # A host's plugin may be gone by now, while its hooks are not.
    recorded = {site.host for site in manifest.load(locations).sites}
    names = [name if name in recorded else registry.load(name).name for name in hosts or ()]
    if purge and (config_dir or (names and recorded - set(names))):
        raise SentinelError(
            "--purge removes what every host needs; name no host, or use `sentinel undo --forget`"
        )
    if purge and project:
        raise SentinelError("--purge removes your own files; run it without --project")
    with managed.rights_for(machine, dry_run=dry_run):
        plan = engine.uninstall(
            names or None,
            machine,
            root=config_dir and config_dir.expanduser(),
            exports_too=(everything or purge) and not project,
            dry_run=dry_run,
            follow_symlinks=follow_symlinks,
        )
    _conclude(plan, names, purge=purge, dry_run=dry_run)


def _conclude(plan: Plan, names: list[str], *, purge: bool, dry_run: bool) -> None:
    locations = plan.locations
    if dry_run:
        installing.show_dry_run(plan)
        for path in _purged(plan) if purge else ():
            say(f"Would remove {path}", locations.home)
        return
    if not (plan.manifest.sites or plan.manifest.policy or _is_still_managed(plan)):
        housekeeping.forget_text(locations, everything=True)
    _report(plan, names, locations)
    if purge and not plan.manifest.sites:
        _purge(plan)
    else:
        _say_what_is_kept(plan, locations)


def _report(plan: Plan, names: list[str], locations: Locations) -> None:
    titles = {host.name: host.title for host in all_hosts()}
    for (name, root), changes in plan.changes_by_site.items():
        say(f"{titles.get(name, name)}: uninstalled from {root}", locations.home)
        installing.show_changes(changes, locations.home)
    for name in names:
        if all(name != removed for removed, _ in plan.changes_by_site):
            say(f"{titles.get(name, name)}: Sentinel was not installed")
    for line in [*plan.notes, *_what_remains(plan)]:
        say(line, locations.home)
    if not (names or plan.changes or plan.manifest.exports or _is_still_managed(plan)):
        where = "this project" if plan.machine.scope == "project" else "any host"
        say(f"Sentinel is not installed in {where}.")


def _is_still_managed(plan: Plan) -> bool:
    return plan.machine.scope != "managed" and bool(Locations.for_system(plan.locations.home).sites())


def _purged(plan: Plan) -> list[Path]:
    """A policy file that the user has put elsewhere is theirs."""
    locations = plan.locations
    if plan.machine.scope == "managed":
        return [locations.policy.parent] if locations.policy.parent.exists() else []
    is_usual = locations.policy == Locations.for_user().policy
    lock = locations.policy.with_name(f".{locations.policy.name}.lock")
    own = (locations.state, locations.mode_record, lock, *([locations.policy] if is_usual else []))
    return [path for path in own if os.path.lexists(path)]


def _purge(plan: Plan) -> None:
    locations = plan.locations
    stop_evaluator(locations)
    upkeep.forget(locations)
    for path in _purged(plan):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
        say(f"Removed {path}", locations.home)


def _say_what_is_kept(plan: Plan, locations: Locations) -> None:
    if plan.machine.scope == "managed":
        if locations.policy.exists():
            say(f"Kept: {locations.policy}, which stays a floor for users' own installs; --purge removes it.")
        return
    if plan.changes and not plan.manifest.policy:
        say(
            f"Kept: the policy in {locations.policy}, the audit log and backups in {locations.state}",
            locations.home,
        )
    if size := upkeep.summary(locations).bytes_kept:
        say(
            f"Kept: {upkeep.amount(size)} of copies of unsaved work, secrets included, in {locations.copies}."
            " `sentinel undo --forget` removes them, and `sentinel uninstall --purge` everything.",
            locations.home,
        )


def _what_remains(plan: Plan) -> list[str]:
    if plan.machine.stage:
        return []
    if _is_still_managed(plan):
        return ["The managed hooks stay. Only an administrator can remove them, with --managed."]
    if plan.manifest.policy and plan.manifest.projects and not plan.manifest.sites:
        return ["The launcher stays, because projects' hooks call it. `sentinel uninstall --all` removes it."]
    if plan.manifest.exports and not plan.manifest.sites:
        return [
            "The launcher stays, because exported plugins call it. "
            "Remove them from their hosts, then run `sentinel uninstall --all`."
        ]
    if not plan.changes_by_site:
        return []
    if plan.manifest.sites:
        return ["A session that is running keeps its hooks until you restart it."]
    return ["Sessions that are running go on, unguarded."]
