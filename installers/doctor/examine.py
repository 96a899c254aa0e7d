"""Runs every check, for each host's config folders and for what the hosts share."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harnesses import quoting, registry
from harnesses.host import Host, Site
from installers import manifest, transaction
from installers.doctor import canary, installed_files, machine_tools, real_host, self_check, telemetry
from installers.doctor.report import Check, Report
from installers.export import exporting_hosts
from installers.manifest import Manifest
from installers.sites import Machine, all_hosts, has_traces
from sentinel_core.errors import PolicyError, SentinelError, StoreError
from sentinel_core.policy.load import load
from sentinel_core.store import audit
from sentinel_core.store.database import Store

_FAULT_ROWS = {"untrusted": "trusted", "switched off": "switched on", "broken config": "host config"}


class Examination:
    def __init__(self, machine: Machine, store: Store, project: Path, *, live: bool = False) -> None:
        self.machine, self.store, self.project, self.live = machine, store, project, live
        self.locations = machine.locations
        self.manifest: Manifest = manifest.load(self.locations)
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
        usual = self.machine.sites(host)
        sites = [self.machine.site(each.root) for each in self.manifest.sites if each.host == host.name]
        others = [site for site in usual if not self.manifest.find(host.name, site.root)]
        sites += [site for site in others if has_traces(host, site)]
        for site in sites:
            cure = _install_command(host, None if site in usual else site)
            checks = list(self._site(host, site, cure))
            yield Report(host.name, host.title, str(site.root), checks, self.last_calls.get(host.name))
        for site in others:
            wanted = named and not sites
            if site not in sites and (wanted or self.machine.has(host)):
                yield Report(
                    host.name, host.title, str(site.root), list(self._not_installed(host, site, wanted))
                )

    def _not_installed(self, host: Host, site: Site, wanted: bool) -> Iterator[Check]:
        if not (self.manifest.exports and host.exports(site)):
            yield Check("installed", "fault" if wanted else "note", "no", _install_command(host, None))
            return
        yield Check("installed", "note", f"only if {host.title} lists the exported plugin as active")
        for fault in host.faults(site, self.project):
            # A host asks for trust only if it has the plugin. Its other faults matter only if it does.
            certain = fault.kind == "untrusted"
            yield Check(_FAULT_ROWS[fault.kind], "fault" if certain else "note", fault.cause, fault.cure)

    def _site(self, host: Host, site: Site, cure: str) -> Iterator[Check]:
        yield installed_files.check(
            host, site, self.manifest.find(host.name, site.root), self.locations, cure
        )
        yield canary.check(host, site, self.locations)
        faults = host.faults(site, self.project)
        for fault in faults:
            yield Check(_FAULT_ROWS[fault.kind], "fault", fault.cause, fault.cure)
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
        if self.store_error:
            yield Check("audit log", "fault", self.store_error)
        else:
            yield machine_tools.check_store(self.store)
            yield from telemetry.checks(self.locations, self.store)
        if self.locations.launcher.exists() or self.locations.policy.exists():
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
            policy = load(self.locations.policy)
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


def _install_command(host: Host, unusual: Site | None) -> str:
    return f"run `sentinel install {host.name}{f' --config-dir {_quoted(unusual)}' if unusual else ''}`"


def _quoted(site: Site) -> str:
    try:
        return quoting.cmd(site.root) if site.windows else quoting.posix(site.root)
    except SentinelError:
        return "DIR"
