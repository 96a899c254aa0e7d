"""The checks that start the host itself."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from harnesses.host import Host, Site
from harnesses.probe import process
from harnesses.probe.proof import prove
from installers.doctor.report import Check
from sentinel_core.locations import Locations


def checks(host: Host, site: Site, locations: Locations, *, live: bool) -> Iterator[Check]:
    executable = process.find(host.executable, site)
    version = process.version_of(executable, site) if executable else None
    yield _version(host, version)
    if live:
        yield _live(host, site, locations, version)


def _version(host: Host, version: str | None) -> Check:
    if version is None:
        return Check("version", "note", f"`{host.executable}` is not on PATH")
    if version in host.tested_versions:
        return Check("version", "ok", f"{version}, as tested")
    tested = " and ".join(host.tested_versions) or "none"
    return Check("version", "note", f"{version or 'unknown'}; tested: {tested}")


def _live(host: Host, site: Site, locations: Locations, version: str | None) -> Check:
    if site.scope == "project":
        return Check("live", "note", "not proven: a trial runs outside the project")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        # Without the user's own hooks, only the managed ones can stop the canary.
        tried = replace(site, root=Path(empty)) if site.scope == "managed" else site
        proof = prove(host, tried, locations, version)
    if proof.status == "failed":
        cure = f"mend any fault above, or else run `sentinel install {host.name}`. {host.next_step}"
        return Check("live", "fault", f"failed: {proof.reason}", cure.strip())
    return Check("live", "ok" if proof.status == "proven" else "note", f"{proof.status}: {proof.reason}")
