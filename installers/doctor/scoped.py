"""The checks that come with having several scopes."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from harnesses import registry
from harnesses.host import Host, Site
from harnesses.reading.members import objects, optional
from harnesses.reading.settings import read_settings
from installers import manifest, ownership
from installers.doctor.report import Check
from installers.entries import hooks_in
from installers.manifest import Manifest
from installers.scopes import declared, every_scope, misplacement
from installers.sites import Machine, has_traces, load_hosts
from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations


def known_to(machine: Machine) -> Manifest:
    """A managed manifest that users cannot read is for `owners` to report."""
    is_closed = machine.scope == "managed" and not os.access(machine.locations.manifest, os.R_OK)
    return Manifest() if is_closed else manifest.load(machine.locations)


def installed_sites(machine: Machine, host: Host) -> list[Site]:
    """Those that the manifest records, and those where Sentinel's hooks are found all the same."""
    known = known_to(machine)
    recorded = [machine.site(each.root) for each in known.sites if each.host == host.name]
    if machine.scope == "project":  # The manifest has other projects too, and none that was cloned.
        recorded = []
    roots = {os.path.realpath(site.root) for site in recorded}
    others = [site for site in machine.sites(host) if os.path.realpath(site.root) not in roots]
    return recorded + [site for site in others if has_traces(host, site)]


def owners(host: Host, site: Site, system: Locations, record: Manifest) -> Check:
    files = [file.path for file in host.files(site)]
    if flaw := ownership.first_flaw([*files, system.launcher, system.policy, system.manifest, *record.code]):
        return Check("owner", "fault", flaw.cause, f"as root, {flaw.cure}")
    return Check("owner", "ok", "root's, and open to every user")


def folder(host: Host, site: Site, user: Machine, cwd: Path) -> Iterator[Check]:
    """For a user's hooks."""
    if error := misplacement(host, site.root, user, cwd):
        cause, _, cure = str(error).rpartition("; ")
        yield Check(
            "folder", "fault", cause, f"run `sentinel uninstall {host.name} --config-dir` on it, and {cure}"
        )
    elif all(os.path.realpath(site.root) != os.path.realpath(each.root) for each in user.sites(host)):
        yield Check("folder", "note", f"{host.title} does not read it when started from this shell")


def rewriters(host: Host, machines: list[Machine]) -> Iterator[Check]:
    scopes = declared(host)
    settings = {
        (machine.scope, path): _settings(path)
        for machine in machines
        for site in machine.sites(host)
        for pattern in scopes.hook_files.get(machine.scope, ())
        for path in sorted(site.root.glob(pattern))
    }
    managed = {key: value for key, value in settings.items() if key[0] == "managed"}
    shut_out = any(optional(value, scopes.managed_only, bool) for value in managed.values())
    for (scope, path), value in (managed if shut_out else settings).items():
        if _has_other_hook(value, host.sample("true", path.parent)[0]):
            cure = "make sure that you trust it"
            if scopes.managed_only and scope != "managed":
                cure += f"; under a managed install, `{scopes.managed_only}` shuts it out"
            yield Check("other hooks", "note", f"one in {path} could rewrite a call that has passed", cure)


def at_a_glance(user: Machine, names: Iterable[str], cwd: Path) -> Iterator[Check]:
    """For `status`: what these checks find without running anything."""
    machines = every_scope(user, cwd)
    for host in load_hosts(name for name in names if name in registry.names()):
        for machine in machines:
            for site in installed_sites(machine, host):
                yield from (check for check in _glance(host, site, machine, cwd) if check.state != "ok")
        yield from rewriters(host, machines)


def _glance(host: Host, site: Site, machine: Machine, cwd: Path) -> Iterator[Check]:
    if site.scope == "managed":
        yield owners(host, site, machine.locations, known_to(machine))
        yield from (Check("host config", "fault", each.cause, each.cure) for each in host.faults(site, cwd))
    elif site.scope == "user":
        yield from folder(host, site, machine, cwd)
    elif not os.path.exists(site.launcher):
        cause = "the project's hooks find no launcher, and let everything pass"
        yield Check("launcher", "fault", cause, "run `sentinel install --project`")


def split_state(locations: Locations) -> Iterator[Check]:
    """Under a managed install. Hooks that share no evaluator cannot share a judgement."""
    own = Locations.for_user()
    named = own.installation().policy
    is_apart = named and (own.state, Path(named)) != (locations.state, locations.policy)
    has_moved = own.state != locations.state and locations.launcher.exists()
    if is_apart and not has_moved:
        yield Check(
            "installed",
            "fault",
            f"your own hooks use {named} and {own.state}, so calls are judged twice",
            f"move your settings to {locations.policy}; run `sentinel uninstall --all`, then `install`",
        )


def _settings(path: Path) -> Any:
    with suppress(SentinelError):
        return read_settings(path)


def _has_other_hook(settings: Any, event_name: str) -> bool:
    groups = objects(optional(settings, "hooks", dict), event_name)
    hooks = [hook for group in groups for hook in objects(group, "hooks") or [group]]
    return any(not any(hooks_in([hook])) for hook in hooks)
