"""Works out every change of an install or uninstall, and refuses before anything is written."""

import os
import sys
from pathlib import Path

from msgspec.structs import replace

from harnesses.host import Host, OwnFile, SharedFile, Site
from harnesses.runtime import launcher, scoped
from installers import disk, manifest, shared_files
from installers.manifest import FileRecord, SiteRecord
from installers.rendering import render
from installers.sites import Machine, has_traces, names_launcher
from installers.transaction import Change
from sentinel_core.errors import SentinelError
from sentinel_core.policy.edit import default_text
from sentinel_core.policy.schema import Mode

# Names the folders that are Sentinel's, and must occur in the text of each file that is.
NAME = "sentinel"


def _lacks_standby(data: bytes | None) -> bool:
    return names_launcher(data) and b"sentinel-standby" not in (data or b"")


class Plan:
    def __init__(self, machine: Machine, *, follow_symlinks: bool = False) -> None:
        self.machine = machine
        self.locations = locations = machine.locations
        self._is_managed = machine.scope == "managed"
        # Every user has to read a managed install's files, and a project's are to be committed.
        self._own_mode = 0o644 if self._is_managed else 0o600
        self._shared_mode = 0o600 if machine.scope == "user" else 0o644
        self.follow_symlinks = follow_symlinks
        self._manifest_data = disk.read(locations.manifest)
        self.manifest = manifest.decode(self._manifest_data, locations).moved(machine.staged)
        self.records = self.manifest.records(machine.scope)
        # In the order of writing, without the backups and the manifest.
        self.changes: list[Change] = []
        self.changes_by_site: dict[tuple[str, str], list[Change]] = {}
        self.notes: list[str] = []
        self._backups: dict[Path, bytes] = {}

    def all_changes(self) -> list[Change]:
        changes = [Change(str(path), disk.read(path), data, 0o600) for path, data in self._backups.items()]
        changes = [change for change in changes if change.before != change.after] + self.changes
        data = manifest.encode(self.manifest.moved(self.machine.unstaged))
        if data != (self._manifest_data or manifest.encode(manifest.Manifest())):
            changes.append(Change(str(self.locations.manifest), self._manifest_data, data, self._own_mode))
        return changes

    def changes_at(self, host_name: str, root: Path) -> list[Change]:
        record = self.manifest.find(host_name, root, self.machine.scope)
        return self.changes_by_site[host_name, record.root] if record else []

    def add_runtime(self, mode: Mode | None = None) -> None:
        named = self.machine.named
        if self.manifest.policy not in (None, str(named.policy)):
            raise SentinelError(
                f"the hooks use {self.manifest.policy}, not {self.locations.policy};"
                " unset JEV_SENTINEL_CONFIG, or run `sentinel uninstall --all` first to change that"
            )
        self.manifest.policy = str(named.policy)
        if mode:
            self.set_mode(self.locations.policy, mode, default_text(), self._own_mode)
        elif not os.path.lexists(self.locations.policy):
            self._change(self.locations.policy, None, default_text().encode(), self._own_mode)
        for file in self._runtime_files():
            self.write_own(file, self.machine.staged(file.path), render(file, named).encode())
        # uv and pipx tag their caches so.
        if any((folder / "CACHEDIR.TAG").exists() for folder in Path(sys.prefix).parents):
            self.notes.append(
                "Sentinel is running from a cache, as with `uvx` or `pipx run`, and its hooks will fail once"
                " that is cleaned. Install it with `uv tool install` or `pipx install`, and run this again."
            )

    def set_mode(self, policy: Path, mode: Mode, new_text: str, new_file_mode: int) -> None:
        path = Path(os.path.realpath(policy))  # A dotfiles link stays a link.
        current = disk.read(path)
        start = current if current and current.strip() else new_text.encode()
        self._change(path, current, shared_files.with_setting(path, start, "mode", mode), new_file_mode)

    def remove_runtime(self) -> None:
        self.manifest.policy, self.manifest.code = None, []
        may_be_running = self.machine.scope != "project" and not self.machine.stage
        was_named_bare = may_be_running and any(_lacks_standby(change.before) for change in self.changes)
        for path in (self.machine.staged(file.path) for file in self._runtime_files()):
            current = disk.read(path)
            if path == self.locations.launcher and current and was_named_bare:
                self._leave_farewell(current)
            else:
                self._change(path, current, None, 0o700)

    def _runtime_files(self) -> list[OwnFile]:
        return (scoped.managed_files if self._is_managed else launcher.files)(self.machine.named)

    def _leave_farewell(self, current: bytes) -> None:
        """A hook whose command is the launcher alone would refuse every call of a session that still runs."""
        data = render(launcher.farewell(self.locations), self.locations).encode()
        self._change(self.locations.launcher, current, data, 0o700)
        option = "--managed" if self._is_managed else "--all"
        self.notes.append(
            f"{self.locations.launcher} now lets everything pass, for sessions that are still running."
            f" Once they have ended, `sentinel uninstall {option}` removes it."
        )

    def add_site(self, host: Host, site: Site) -> None:
        known = self.manifest.find(host.name, site.root, site.scope)
        if known and known.root != str(site.root):
            site = replace(site, root=Path(known.root))
        old = known or self.assumed_record(host, site)
        record = SiteRecord(host.name, str(site.root), [], old.follow_symlinks or self.follow_symlinks)
        records = {file.path: file for file in old.files}
        start = len(self.changes)
        # A config that enables a plugin is written after the plugin.
        for file in sorted(host.files(site), key=lambda file: isinstance(file, SharedFile)):
            path = self._destination(file.path, record)
            self._own_folders(disk.missing_folders(path))
            rendered, before = render(file, self.machine.named, host, site), records.pop(str(file.path), None)
            if isinstance(file, OwnFile):
                record.files.append(self._add_own(file, path, rendered.encode(), before))
            else:
                record.files.append(self._add_shared(file, path, rendered, before))
        for dropped in records.values():
            self._remove_file(dropped, record)
        self.changes_by_site[host.name, record.root] = self.changes[start:]
        sites = [*(each for each in self.records if each is not known), record]
        self.records[:] = sorted(sites, key=lambda each: (each.host, each.root))
        self._refuse_sharing(record)

    def remove_site(self, record: SiteRecord) -> None:
        start = len(self.changes)
        for file in sorted(record.files, key=lambda file: file.merge is None):
            self._remove_file(file, record)
        self.changes_by_site[record.host, record.root] = self.changes[start:]
        self.records[:] = [each for each in self.records if each is not record]

    def assumed_record(self, host: Host, site: Site) -> SiteRecord:
        """For a site that the manifest does not know. It has files only if Sentinel has been there."""
        record = SiteRecord(host.name, str(site.root), [])
        for file in host.files(site) if has_traces(host, site) else ():
            rendered = render(file, self.machine.named, host, site)
            if isinstance(file, SharedFile):
                record.files.append(shared_files.assumed_record(file, rendered))
                continue
            record.files.append(FileRecord(str(file.path), disk.digest(rendered.encode())))
            inside = [folder for folder in file.path.parents if site.root in folder.parents]
            self._own_folders([folder for folder in inside if NAME in folder.relative_to(site.root).parts])
        return record

    def _add_own(self, file: OwnFile, path: Path, data: bytes, record: FileRecord | None) -> FileRecord:
        current = disk.read(path)
        if current and current != data:
            if not (record and NAME.encode() in current.lower()):
                raise SentinelError(f"{file.path} is not Sentinel's file; move it away and try again")
            self._save_edits(record, current)
        self.write_own(file, path, data)
        return FileRecord(str(file.path), disk.digest(data))

    def write_own(self, file: OwnFile, path: Path, data: bytes) -> None:
        current, mode = disk.read(path), disk.mode_of(path, 0o644)
        if file.executable and not (mode & 0o100 or os.name == "nt"):
            self._refuse_and_add(Change(str(path), current, data, 0o755 if self._is_managed else 0o700))
        else:
            self._change(path, current, data, mode)

    def _add_shared(self, file: SharedFile, path: Path, rendered: str, old: FileRecord | None) -> FileRecord:
        current = disk.read(path)
        data, record, original = shared_files.added(file, rendered, current, old)
        if original is not None:
            self._back_up(file.path, original)
        self._change(path, current, data, self._shared_mode)
        return record

    def _remove_file(self, file: FileRecord, site: SiteRecord) -> None:
        if not os.path.exists(file.path):
            return
        path = self._destination(Path(file.path), site)
        current = disk.read(path) or b""
        if file.merge:
            backup = disk.read(self._backup_path(Path(file.path), file.merge.original))
            self._change(path, current, shared_files.removed(file, current, backup), 0o600)
            if shared_files.moves_other_hooks(file, current):
                self.notes.append(
                    f"Your later hooks in {file.path} have moved up. "
                    "A host that trusts hooks by their position needs you to trust them again."
                )
        elif current and NAME.encode() not in current.lower():
            self.notes.append(f"{file.path} is no longer Sentinel's file, and stays.")
        else:
            self._save_edits(file, current)
            self._change(path, current, None, 0o644)
            # A Python host leaves these beside a plugin, and they would keep its folder alive.
            for compiled in path.parent.glob(f"__pycache__/{path.stem}.*.pyc"):
                self._change(compiled, disk.read(compiled), None, 0o644)
                self._own_folders([compiled.parent])

    def _save_edits(self, record: FileRecord, current: bytes) -> None:
        if current and disk.digest(current) != record.written:
            backup = self._back_up(Path(record.path), current)
            self.notes.append(f"{record.path} had been changed; its copy is {backup}.")

    def _back_up(self, path: Path, data: bytes) -> Path:
        backup = self._backup_path(path, disk.digest(data))
        self._backups[backup] = data
        return backup

    def _backup_path(self, path: Path, digest: str | None) -> Path:
        return self.locations.state / "backups" / f"{(digest or '')[:16]}-{path.name}"

    def _destination(self, path: Path, site: SiteRecord) -> Path:
        if site.follow_symlinks or self.follow_symlinks:
            return Path(os.path.realpath(path))
        disk.refuse_links(path, Path(site.root))
        return path

    def _refuse_sharing(self, record: SiteRecord) -> None:
        ours = {os.path.realpath(file.path) for file in record.files}
        for other in self.records:
            if other is not record and (both := ours & {os.path.realpath(file.path) for file in other.files}):
                raise SentinelError(
                    f"{record.root} and {other.root} share the file {min(both)}; "
                    "give each its own, or name only one with --config-dir"
                )

    def _own_folders(self, folders: list[Path]) -> None:
        if stage := self.machine.stage:
            folders = [folder for folder in folders if stage in folder.parents]
        self.manifest.folders = sorted({*self.manifest.folders, *map(str, folders)})

    def _change(self, path: Path, before: bytes | None, after: bytes | None, default_mode: int) -> None:
        if before != after:
            self._refuse_and_add(Change(str(path), before, after, disk.mode_of(path, default_mode)))

    def _refuse_and_add(self, change: Change) -> None:
        disk.refuse_read_only(Path(change.path))
        self.changes.append(change)
