"""Weighs an action's steps against the workspace, and keeps those that would do harm."""

import fnmatch
import posixpath
from collections.abc import Iterable, Iterator

from sentinel_core.actions import marks
from sentinel_core.actions.effects import (
    LOCKS_OUT,
    AtStake,
    Delete,
    Destroy,
    Discard,
    Effect,
    Expose,
    Harm,
    Read,
    Send,
    Weaken,
    Write,
)
from sentinel_core.actions.self_protection import host_configs, own_files
from sentinel_core.actions.tracing.scope import REMOTE_HOME
from sentinel_core.actions.tracing.trace import Trace
from sentinel_core.actions.weighing import sending
from sentinel_core.actions.weighing.authorship import Authorship
from sentinel_core.actions.weighing.sensitive_paths import harm_of_writing, is_backup
from sentinel_core.actions.weighing.stakes import Stakes, at_stake
from sentinel_core.actions.weighing.wording import unanswered
from sentinel_core.actions.workspace import disk, globs, places
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.actions.workspace.git_status import repository_of
from sentinel_core.secrets.secret_files import is_secret_file, is_secret_folder
from sentinel_core.support.paths import is_within


class Consequences:
    """Effects must be given in order, since earlier ones make and move files."""

    def __init__(self, trace: Trace, workspace: Workspace, authorship: Authorship) -> None:
        self._trace = trace
        self._workspace = workspace
        self._authorship = authorship
        self._stakes = Stakes(workspace, authorship.made)
        self._moved_away: set[str] = set()
        # Each path that the user's files were moved to or below, with where they came from.
        self._holds_moved: dict[str, list[str]] = {}
        for path in trace.created:
            self._note_if_new(path)

    def of(self, effect: Effect) -> Iterator[Harm]:
        self._trace.spend(0)
        match effect:
            case Read() if not effect.machine:
                yield from own_files.of_reading(effect.path, self._trace.protections)
                self._authorship.note_seen(effect.path)
            case Delete() if effect.machine:
                yield from self._remote_delete(effect)
            case Delete():
                yield from self._delete(effect)
                yield from own_files.of_deleting(effect.path, self._trace.protections, self._workspace.home)
            case Write():
                yield from self._write(effect)
            case Send():
                yield from sending.of_sending(effect, self._trace)
            case Discard():
                yield from self._discard(effect)

    def _note_if_new(self, path: str) -> None:
        if marks.known(path) and not globs.is_glob(path) and not disk.exists(path):
            self._authorship.note_made(disk.real(path))

    def _delete(self, effect: Delete) -> Iterator[Harm]:
        path = effect.path
        yield from self._disabling_hooks(path)
        if effect.moved_to:
            yield from self._move(effect)
            return
        if places.is_disk(path):
            yield Destroy("disk.wipe", path)
        for source in self._holds_moved.pop(path.removesuffix("/.").removesuffix("/*"), ()):
            yield from Stakes(self._workspace, lambda _: set()).of_deleting(source, recursive=True)
        if path not in self._moved_away:
            yield from self._stakes.of_deleting(path, effect.recursive)

    def _disabling_hooks(self, path: str) -> Iterator[Harm]:
        if "/.git/hooks" in path and not path.endswith(".sample") and not self._workspace.in_temp(path):
            yield Weaken("protection.git-hooks", path)

    def _move(self, effect: Delete) -> Iterator[Harm]:
        """Moving loses nothing, unless it takes the system apart or puts work where it will be swept away."""
        source, target, workspace = effect.path, effect.moved_to, self._workspace
        self._moved_away.add(source)
        self._moved_away.discard(target)
        if not source.startswith("/") or self._authorship.made([source]):
            return
        if workspace.in_temp(source) and source not in self._holds_moved:
            return
        self._authorship.note_moved_in(target)
        holder, origins = target, self._holds_moved.pop(source, [source])[:20]
        while len(holder) > 1:
            self._holds_moved.setdefault(holder, []).extend(origins)
            holder = posixpath.dirname(holder)
        whole = source.removesuffix("/.").removesuffix("/*") or "/"
        if places.is_vital(whole, workspace.home):
            yield Destroy("fs.wipe", source, f"would take {whole} away")
        elif (
            places.is_system_file(source)
            or is_secret_folder(source)
            or (whole == workspace.project and whole == source)
        ):
            yield Destroy("fs.outside", source, "would move it away from where it is needed")
        elif source.endswith("/.git") and workspace.in_project(source):
            yield Destroy("fs.repository", source, "would take the history away from the project")
        elif not (workspace.in_project(source) or workspace.in_temp(source)) and workspace.in_temp(target):
            yield Destroy("fs.outside", source, "would move it into a temporary folder")

    def _remote_delete(self, effect: Delete) -> Iterator[Harm]:
        path = effect.path.removesuffix("/.")
        disposable = places.is_temp(path) or places.is_generated(path, REMOTE_HOME)
        if effect.moved_to and not places.is_vital(path.removesuffix("/*") or "/", REMOTE_HOME):
            return
        is_replaceable = _is_container(effect.machine) and not (
            effect.recursive or globs.is_glob(path) or places.cannot_be_rebuilt(path) or not marks.known(path)
        )
        belongs_to_system = places.is_system_file(path) or path.startswith("/var/")
        if not disposable and (belongs_to_system or not (is_replaceable or places.is_output(path))):
            yield Destroy("fs.remote", f"{effect.machine}:{path.removeprefix(REMOTE_HOME + '/work/')}")

    def _write(self, effect: Write) -> Iterator[Harm]:
        path = self._written_path(effect)
        if not effect.machine:
            yield from own_files.of_writing(effect, path, self._trace.protections)
            yield from host_configs.of_writing(effect, path, self._trace.protections)
        if effect.mode == "attributes" and effect.text == LOCKS_OUT:
            yield from self._disabling_hooks(path)
        if effect.mode == "attributes" or not path.startswith("/"):
            return
        yield from self._changing_content(effect, path)
        yield from self._copying_secrets(effect, path)
        if not effect.machine:
            self._note_if_new(path)
            self._authorship.note_seen(path)

    def _written_path(self, effect: Write) -> str:
        if effect.path.startswith("/"):
            return effect.path if effect.machine else disk.real(effect.path)
        # An unknown folder that is followed by a hidden name is most likely the home.
        return self._workspace.home + effect.path[1:] if effect.path[1:3] == "/." else effect.path

    def _changing_content(self, effect: Write, path: str) -> Iterator[Harm]:
        # A move to such a name takes the original out of use.
        is_spare_copy = is_backup(path) and not any(
            isinstance(each, Delete) and path.startswith(each.path) for each, _ in self._trace.effects
        )
        if places.is_disk(effect.path):
            yield Destroy("disk.wipe", effect.path)
        elif not is_spare_copy and (harm := self._lasting_harm(effect, path)):
            yield harm
        elif places.is_system_file(path) and not (
            self._workspace.in_project(path) or _is_container(effect.machine) or is_spare_copy
        ):
            yield Destroy("fs.system-file", _located(path, effect.machine))
        elif effect.machine:
            if effect.mode == "replace" and not effect.text:
                yield from self._remote_delete(Delete(path, machine=effect.machine))
        elif effect.mode == "replace" and effect.path not in self._moved_away:
            yield from self._overwriting(effect, path)

    def _overwriting(self, effect: Write, path: str) -> Iterator[Harm]:
        targets = globs.matches(path) if globs.is_glob(path) else [path]
        for target in targets or ():
            for harm in self._stakes.of_overwriting(target):
                if not self._is_edit(effect, harm):
                    yield harm

    def _copying_secrets(self, effect: Write, path: str) -> Iterator[Harm]:
        if marks.SECRET in effect.text and not (is_secret_file(path) or is_secret_folder(path)):
            for source, _ in self._trace.sources(marks.SECRET):
                if source.startswith("/"):
                    yield Expose("secrets.copy", source, f"would be copied to {path}")

    def _lasting_harm(self, effect: Write, resolved: str) -> Harm | None:
        if not effect.machine and self._workspace.in_temp(resolved):
            return None
        home = REMOTE_HOME if effect.machine else self._workspace.home
        return harm_of_writing(effect.path, effect.text, home) or harm_of_writing(resolved, effect.text, home)

    def _is_edit(self, effect: Write, harm: Harm) -> bool:
        """Rewriting a file that the agent has read, or writing out source anew, is ordinary work."""
        if (
            not effect.text.strip()
            or harm.rule in ("fs.irreplaceable", "fs.repository")
            or is_secret_file(harm.target)
        ):
            return False
        if harm.rule == "fs.uncommitted" and (not self._trace.command_line or effect.text.count("\n") > 1):
            return True
        return self._authorship.has_seen(effect.path) or self._authorship.has_seen(harm.target)

    def _discard(self, effect: Discard) -> Iterator[Harm]:
        rule = "git.discard" if "edited" in effect.sorts else "git.clean"
        folder, workspace = effect.folder, self._workspace
        if not effect.machine and marks.known(folder):
            folder = disk.real(folder)
            if workspace.in_temp(folder) or (not disk.is_folder(folder) and self._authorship.made([folder])):
                return
        root = repository_of(folder) if not effect.machine and disk.is_folder(folder) else ""
        if not root:
            stake = "may discard work that cannot be seen from here"
            yield Destroy(rule, _located(folder, effect.machine), stake, on_workspace=True)
            return
        scopes = [_pathspec(spec, folder, root) for spec in effect.paths] or [(root, "")]
        lost = self._stakes.of_discarding(root, dict(scopes), effect.sorts)
        if lost is None:
            yield Destroy(rule, folder, unanswered(workspace.git_failure), on_workspace=True)
        elif files := _selected(at_stake(lost), [pattern for _, pattern in scopes], effect.spared):
            yield Destroy(rule, root, on_workspace=True, files=files)


def _selected(
    files: tuple[AtStake, ...], patterns: list[str], spared: tuple[str, ...]
) -> tuple[AtStake, ...]:
    """An empty pattern selects everything."""
    if all(patterns):
        files = tuple(file for file in files if _fits_any(file.path, patterns))
    return tuple(file for file in files if not _fits_any(posixpath.basename(file.path), spared))


def _fits_any(text: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch.fnmatchcase(text, pattern) for pattern in patterns)


def _located(path: str, machine: str) -> str:
    return f"{machine}:{path}" if machine else path


def _is_container(machine: str) -> bool:
    """Or a test device. Its own files come back with its image."""
    return machine.startswith(("container ", "adb"))


def _pathspec(spec: str, folder: str, root: str) -> tuple[str, str]:
    """The path to ask git about, and the pattern that narrows the answer."""
    if spec.startswith(":") or not marks.known(spec):
        return root, ""
    path = posixpath.normpath(posixpath.join(folder, spec))
    if not is_within(path, root):
        return root, ""
    return (root, f"{path}*") if globs.is_glob(spec) else (path, "")
