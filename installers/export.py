"""Renders one folder that hosts can install as a plugin, from the parts that their plugins declare."""

import os
from pathlib import Path

from msgspec.structs import replace

from harnesses.host import Host, OwnFile, Site
from installers import disk, engine
from installers.plan import NAME, Plan
from installers.rendering import render
from installers.sites import Machine, all_hosts, names_launcher
from sentinel_core.errors import SentinelError


def exporting_hosts(site: Site) -> list[Host]:
    return [host for host in all_hosts() if host.exports(site)]


def export(folder: Path, machine: Machine, *, dry_run: bool = False) -> tuple[list[Host], Plan]:
    """Also sets up the launcher and the policy, which the exported hooks name."""
    site = replace(machine.site(folder), scope="export")
    hosts = exporting_hosts(site)
    parts: dict[Path, tuple[OwnFile, bytes]] = {}
    for host in hosts:
        for file in host.exports(site):
            data = render(file, machine.locations, host, site).encode()
            if parts.setdefault(file.path, (file, data))[1] != data:
                raise SentinelError(f"{host.title} and another host export different texts to {file.path}")

    def draw_up(plan: Plan) -> None:
        found = {path: data for path in parts if (data := disk.read(path))}
        exported_before = any(map(names_launcher, found.values()))
        plan.add_runtime()
        for path, (file, data) in parts.items():
            disk.refuse_links(path, site.root / path.relative_to(site.root).parts[0])
            if path in found and not (exported_before and NAME.encode() in found[path].lower()):
                raise SentinelError(f"{path} is not Sentinel's file; export to a new folder")
            plan.write_own(file, path, data)
        plan.manifest.exports = sorted({*plan.manifest.exports, os.fspath(site.root)})

    return hosts, engine.carry_out(draw_up, machine, dry_run=dry_run, follow_symlinks=False)
