"""Installs and uninstalls: plans under the lock, then applies the plan as one transaction."""

import os
from collections.abc import Callable, Collection
from pathlib import Path

from harnesses.host import Host, Site
from harnesses.runtime.control import stop_evaluator
from installers import disk, managed, transaction
from installers.plan import Plan
from installers.scopes import Project
from installers.sites import Machine, all_hosts
from sentinel_core.errors import SentinelError
from sentinel_core.policy.schema import Mode
from sentinel_core.policy.sources import PROJECT_FILE


def install(
    targets: list[tuple[Host, Site]],
    machine: Machine,
    *,
    mode: Mode | None = None,
    dry_run: bool = False,
    follow_symlinks: bool = False,
) -> Plan:
    def draw_up(plan: Plan) -> None:
        if isinstance(machine, Project):
            _add_project_runtime(plan, machine, mode)
        else:
            plan.add_runtime(mode)
        if machine.scope == "managed":
            managed.vet(plan, targets)
        for host, site in targets:
            plan.add_site(host, site)

    return carry_out(draw_up, machine, dry_run=dry_run, follow_symlinks=follow_symlinks)


def _add_project_runtime(plan: Plan, project: Project, mode: Mode | None) -> None:
    plan.add_runtime()
    if mode:
        policy = project.folder / PROJECT_FILE
        if not plan.follow_symlinks:
            disk.refuse_links(policy, policy)
        plan.set_mode(policy, mode, "schema_version = 1\n", 0o644)


def uninstall(
    names: Collection[str] | None,
    machine: Machine,
    *,
    root: Path | None = None,
    exports_too: bool = False,
    dry_run: bool = False,
    follow_symlinks: bool = False,
) -> Plan:
    """With no names, from every host."""
    hosts = all_hosts()

    def is_chosen(name: str, folder: Path | str) -> bool:
        in_root = root is None or os.path.realpath(folder) == os.path.realpath(root)
        if isinstance(machine, Project):
            in_root = os.path.realpath(Path(folder).parent) == os.path.realpath(machine.folder)
        return in_root and (names is None or name in names)

    def draw_up(plan: Plan) -> None:
        found = machine.traced(hosts)
        if root:
            found += [(host, machine.site(root)) for host in hosts if is_chosen(host.name, root)]
        for host, site in found:
            if not plan.manifest.find(host.name, site.root, machine.scope):
                record = plan.assumed_record(host, site)
                plan.records += [record] if record.files else []
        for record in list(plan.records):
            if is_chosen(record.host, record.root):
                plan.remove_site(record)
        if exports_too:
            plan.manifest.exports = []
        in_projects = plan.manifest.projects and not exports_too
        # A project that was never installed from here is no reason to take the launcher.
        idle = machine.scope == "project" and not plan.changes
        if not (plan.manifest.sites or plan.manifest.exports or in_projects or idle):
            plan.remove_runtime()

    plan = carry_out(draw_up, machine, dry_run=dry_run, follow_symlinks=follow_symlinks)
    if plan.changes and not (dry_run or plan.manifest.policy):
        stop_evaluator(machine.locations)
    return plan


def carry_out(
    draw_up: Callable[[Plan], None], machine: Machine, *, dry_run: bool, follow_symlinks: bool
) -> Plan:
    locations = machine.locations

    def new_plan() -> Plan:
        plan = Plan(machine, follow_symlinks=follow_symlinks)
        plan.manifest.folders = [folder for folder in plan.manifest.folders if os.path.isdir(folder)]
        draw_up(plan)
        return plan

    try:
        if dry_run:
            plan = new_plan()
            if transaction.interrupted(locations):
                plan.notes.append("An earlier run was interrupted. A real run rolls it back first.")
            return plan
        # The lock needs the state folder, and a run that is refused or idle must not leave even that.
        if not locations.state.exists() and not (plan := new_plan()).changes:
            return plan
        with transaction.locked(locations, 0o755 if machine.scope == "managed" else 0o700):
            rolled_back = transaction.roll_back(locations)
            plan = new_plan()
            if changes := plan.all_changes():
                transaction.apply(changes, locations)
            transaction.remove_empty(plan.manifest.folders)
    except OSError as error:
        where = error.filename or locations.state
        raise SentinelError(f"{where} cannot be used ({error.strerror}); mend that and try again") from None
    if rolled_back:
        plan.notes.insert(0, "An earlier run was interrupted, and has been rolled back.")
    return plan
