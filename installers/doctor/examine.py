"""Runs every check, for each host's config folders and for what the hosts share."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec.structs import replace

from harnesses import quoting, registry
from harnesses.host import Host, Site
from installers import manifest, transaction
from installers.doctor import canary, installed_files, machine_tools, real_host, scoped, self_check, telemetry
from installers.doctor.report import Check, Report
from installers.export import exporting_hosts
from installers.manifest import Manifest
from installers.scopes import every_scope
from installers.sites import Machine, all_hosts
from sentinel_core.errors import PolicyError, SentinelError, StoreError
from sentinel_core.locations import Locations
from sentinel_core.policy.sources import Policies
from sentinel_core.store import audit
from sentinel_core.store.database import Store

_FAULT_ROWS = {"untrusted": "trusted", "switched off": "switched on", "broken config": "host config"}


class Examination:
    def __init__(self, machine: Machine, store: Store, project: Path, *, live: bool = False) -> None:
        self.machine, self.store, self.project, self.live = machine, store, project, live
        self.locations = machine.locations
        self.manifest: Manifest = manifest.load(self.locations)
        self.scopes = every_scope(machine, project)
        self.system = Locations.for_system(self.locations.home)
        self.store_error = ""
        try:
            self.last_calls = audit.last_calls(store)
        except StoreError as error:
            self.last_calls, self.store_error = {}, str(error)

    def reports(self, named: list[Host]) -> list[Report]:
        """With no host named, on every host that is installed or found."""
        # Some hosts take seconds to print their version. Live runs are heavy, so they take turns.
        with ThreadPoolExecutor(1 if self.live else 4) as pool:
            each = pool.map(lambda host: list(self._host(host, bool(named))), named or all_hosts())
            reports = [report for reports in each for report in reports]
        shared = list(self._shared(nothing_installed=not named and not any(r.installed for r in reports)))
        return [*reports, Report(None, "Sentinel", str(self.locations.state), shared)]

    def _host(self, host: Host, named: bool) -> Iterator[Report]:
        installed = [
            (machine, site) for machine in self.scopes for site in scoped.installed_sites(machine, host)
        ]
        is_covered = False
        for index, (machine, site) in enumerate(installed):
            checks = list(self._site(host, site, machine, is_covered=is_covered))
            if site.scope == "managed":
                is_covered = all(check.state != "fault" for check in checks)
            if index == 0:
                checks += scoped.rewriters(host, self.scopes)
            last_call = self.last_calls.get(host.name)
            yield Report(host.name, host.title, str(site.root), checks, last_call, site.scope)
        if any(site.scope == "managed" for _, site in installed):
            return
        roots = {os.path.realpath(site.root) for _, site in installed}
        wanted = named and not installed
        for site in self.machine.sites(host):
            if os.path.realpath(site.root) not in roots and (wanted or self.machine.has(host)):
                checks = list(self._not_installed(host, site, wanted))
                yield Report(host.name, host.title, str(site.root), checks)

    def _not_installed(self, host: Host, site: Site, wanted: bool) -> Iterator[Check]:
        if not (self.manifest.exports and host.exports(site)):
            yield Check("installed", "fault" if wanted else "note", "no", _install_command(host, site))
            return
        yield Check("installed", "note", f"only if {host.title} lists the exported plugin as active")
        for fault in host.faults(site, self.project):
            # A host asks for trust only if it has the plugin. Its other faults matter only if it does.
            certain = fault.kind == "untrusted"
            yield Check(_FAULT_ROWS[fault.kind], "fault" if certain else "note", fault.cause, fault.cure)

    def _site(self, host: Host, site: Site, machine: Machine, *, is_covered: bool) -> Iterator[Check]:
        """Where managed hooks cover the host, it stays guarded whatever keeps these from running."""
        known = scoped.known_to(machine)
        cure = _install_command(host, site, usual=site in machine.sites(host))
        yield installed_files.check(
            host, site, known.find(host.name, site.root, site.scope), machine.named, cure
        )
        if site.scope == "managed":
            yield scoped.owners(host, site, machine.locations, known)
        elif site.scope == "user":
            yield from scoped.folder(host, site, machine, self.project)
        answer = canary.check(host, site, self.locations)
        yield replace(answer, cure=cure) if answer.cure and site.scope != "user" else answer
        faults = host.faults(site, self.project)
        for fault in faults:
            yield Check(_FAULT_ROWS[fault.kind], "note" if is_covered else "fault", fault.cause, fault.cure)
        if not faults:
            yield Check("host config", "ok", "nothing keeps the hooks from running here")
        yield from real_host.checks(host, site, self.locations, live=self.live)

    def _shared(self, *, nothing_installed: bool) -> Iterator[Check]:
        if nothing_installed and not self.manifest.exports:
            yield Check("installed", "fault", "no agent is guarded", "run `sentinel install`")
        if self.manifest.exports:
            yield self._exports()
        for name in sorted({site.host for site in self.manifest.sites} - set(registry.names())):
            cure = f"install its package again, or run `sentinel uninstall {name}`"
            yield Check("installed", "fault", f"the plugin for {name} is gone, but its hooks are not", cure)
        if transaction.interrupted(self.locations):
            yield Check("installed", "fault", "a run was interrupted", "run `sentinel install`")
        if self.system.sites():
            yield from scoped.split_state(self.locations)
        if self.store_error:
            yield Check("audit log", "fault", self.store_error)
        else:
            yield machine_tools.check_store(self.store)
            yield from telemetry.checks(self.locations, self.store)
        if any(map(os.path.exists, (self.locations.launcher, self.locations.policy, self.system.policy))):
            yield self_check.check(self.locations)
            yield machine_tools.check_git(self.locations)
            yield from self._policy()

    def _exports(self) -> Check:
        """Where a host has copied an exported plugin is its own affair, but they all call the launcher."""
        site = self.machine.site(self.manifest.exports[0])
        found = canary.check(exporting_hosts(site)[0], site, self.locations)
        cure = f"run `sentinel plugin export {_quoted(site)}`"
        return Check("exports", found.state, f"the launcher: {found.detail}", found.cure and cure)

    def _policy(self) -> Iterator[Check]:
        try:
            policy = Policies(self.locations).in_force(str(self.project))
        except PolicyError as error:
            yield Check("policy", "fault", str(error))
            return
        if policy.mode == "enforce":
            yield Check("policy", "ok", "enforce")
        else:
            yield Check("policy", "note", "shadow: findings are recorded only", "run `sentinel mode enforce`")
        if policy.judge.backend == "jev":
            from sentinel_core.checks.judge.health import problems

            found = problems(policy, self.locations, self.machine.environment, self.store)
            for cause, cure in found:
                # Jev's firewall refuses single texts, which is no outage.
                yield Check("judge", "note" if cause.endswith("[jev_firewall]") else "fault", cause, cure)
            if not found:
                yield Check("judge", "ok", "Jev is set up; `sentinel judge check` calls it")


def _install_command(host: Host, site: Site, *, usual: bool = True) -> str:
    if site.scope == "managed":
        return f"as root, run `sentinel install {host.name} --managed`"
    if site.scope == "project":
        return f"run `sentinel install {host.name} --project`"
    return f"run `sentinel install {host.name}{'' if usual else f' --config-dir {_quoted(site)}'}`"


def _quoted(site: Site) -> str:
    try:
        return quoting.cmd(site.root) if site.windows else quoting.posix(site.root)
    except SentinelError:
        return "DIR"
