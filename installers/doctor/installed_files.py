"""Compares a host's files with what `install` wrote and would write now."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from harnesses.host import Host, OwnFile, SharedFile, Site
from installers import disk, shared_files
from installers.doctor.report import Check
from installers.entries import hooks_in
from installers.manifest import FileRecord, SiteRecord
from installers.rendering import render
from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations


def check(host: Host, site: Site, record: SiteRecord | None, locations: Locations, cure: str) -> Check:
    records = {file.path: file for file in record.files} if record else {}
    outdated = False
    for file in host.files(site):
        try:
            data = disk.read(file.path)
            if data is None:
                return Check("installed", "fault", f"{file.path} is missing", cure)
            if _is_current(file, data, render(file, locations, host, site)):
                continue
            if not _is_as_written(file, data, records.get(str(file.path))):
                what = "the file" if isinstance(file, OwnFile) else "one of Sentinel's entries"
                return Check("installed", "fault", f"{file.path}: {what} was changed or removed", cure)
            outdated = True
        except SentinelError as error:
            cause, _, own_cure = str(error).rpartition("; ")
            return Check("installed", "fault", cause, own_cure)
    if outdated:
        return Check("installed", "note", "by another version of Sentinel", cure)
    if record is None and site.scope != "project":
        return Check("installed", "note", "yes, but the manifest has no record of it", cure)
    return Check("installed", "ok", "yes")


def command_hooks(host: Host, site: Site) -> Iterator[dict[str, Any]]:
    """Sentinel's entries as they stand in the host's config. A host that loads a plugin has none."""
    for file in host.files(site):
        with suppress(SentinelError, ValueError):
            if isinstance(file, SharedFile):
                yield from hooks_in(shared_files.value_of(file, disk.read(file.path) or b""))
            elif file.path.suffix == ".json":
                yield from hooks_in(json.loads(disk.read(file.path) or b""))


def _is_current(file: OwnFile | SharedFile, data: bytes, rendered: str) -> bool:
    if isinstance(file, OwnFile):
        return data == rendered.encode()
    return shared_files.holds(file, data, shared_files.entries_of(file, rendered))


def _is_as_written(file: OwnFile | SharedFile, data: bytes, record: FileRecord | None) -> bool:
    if record and record.merge and isinstance(file, SharedFile):
        return shared_files.holds(file, data, record.merge.entries)
    return record is not None and record.written == disk.digest(data)
