"""The record of what is installed where, and of how to take it out again."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from harnesses.host import ScopeName
from installers import disk
from installers.entries import Entries
from sentinel_core.errors import SentinelError
from sentinel_core.locations import InstalledSite, Locations, decode_manifest

VERSION = 1


class Merge(Struct, frozen=True):
    syntax: str
    entries: Entries
    displaced: dict[str, Any]
    # The digest of the file without Sentinel's entries, which names its backup. None if there was no file.
    original: str | None


class FileRecord(Struct, frozen=True, omit_defaults=True):
    path: str
    # The digest of what Sentinel last wrote.
    written: str | None
    # None for a file that is Sentinel's alone.
    merge: Merge | None = None


class SiteRecord(InstalledSite, frozen=True):
    files: list[FileRecord] = []
    follow_symlinks: bool = False


class Manifest(Struct):
    version: int = VERSION
    # The policy file that the launcher names, while there is a launcher.
    policy: str | None = None
    sites: list[SiteRecord] = []
    # Made by `install`, and removed once they are empty.
    folders: list[str] = []
    # Plugins exported to these folders call the launcher too.
    exports: list[str] = []
    # What `install --project` wrote.
    projects: list[SiteRecord] = []
    # In a managed install's: the Python that the launcher names, and the folders that it imports from.
    code: list[str] = []

    def records(self, scope: ScopeName) -> list[SiteRecord]:
        return self.projects if scope == "project" else self.sites

    def moved(self, move: Callable[[str], Path]) -> "Manifest":
        """A staged manifest names its files where they will be."""

        def moved_site(site: SiteRecord) -> SiteRecord:
            files = [replace(file, path=str(move(file.path))) for file in site.files]
            return replace(site, root=str(move(site.root)), files=files)

        folders = [str(move(folder)) for folder in self.folders]
        return replace(self, sites=list(map(moved_site, self.sites)), folders=folders)

    def find(self, host_name: str, root: Path, scope: ScopeName = "user") -> SiteRecord | None:
        sites = (site for site in self.records(scope) if site.host == host_name)
        return next((site for site in sites if os.path.realpath(site.root) == os.path.realpath(root)), None)


class _Versioned(Struct):
    version: int = VERSION


def load(locations: Locations) -> Manifest:
    return decode(disk.read(locations.manifest), locations)


def decode(data: bytes | None, locations: Locations) -> Manifest:
    if decode_manifest(data or b"", _Versioned).version > VERSION:
        raise SentinelError(f"{locations.manifest} was written by a newer Sentinel; upgrade this one")
    return decode_manifest(data or b"", Manifest)


def encode(manifest: Manifest) -> bytes:
    return msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"
