"""Weighs an action's steps against the workspace, and keeps those that would do harm."""

from collections.abc import Iterator

from sentinel_core.actions import machines, marks
from sentinel_core.actions.effects import (
    LOCKS_OUT,
    AtStake,
    Delete,
    Destroy,
    Discard,
    Drop,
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
from sentinel_core.actions.weighing import agent_settings, sending
from sentinel_core.actions.weighing.discards import Discards
from sentinel_core.actions.weighing.file_losses import FileLosses
from sentinel_core.actions.weighing.record import Record
from sentinel_core.actions.weighing.sensitive_paths import harm_of_writing, is_backup, is_database_in_use
from sentinel_core.actions.weighing.sightings import Sightings
from sentinel_core.actions.weighing.stakes import Stakes
from sentinel_core.actions.weighing.wording import located
from sentinel_core.actions.workspace import disk, globs, places
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.secrets.secret_files import is_secret_file, is_secret_folder


class Consequences:
    """Effects must be given in order, since earlier ones make and move files."""

    def __init__(self, trace: Trace, workspace: Workspace, record: Record, sightings: Sightings) -> None:
        self._trace = trace
        self._workspace = workspace
        self._stakes = Stakes(workspace, record, sightings)
        self._losses = FileLosses(trace, workspace, self._stakes, record, sightings)
        self._discards = Discards(workspace, self._stakes, record)

    def of(self, effect: Effect) -> Iterator[Harm]:
        self._trace.spend(0)
        match effect:
            case Read() if not effect.machine:
                yield from own_files.of_reading(effect.path, self._trace.protections)
                self._losses.note_read(effect.path)
            case Delete() if effect.machine:
                yield from self._remote_delete(effect)
            case Delete():
                yield from self._delete(effect)
                yield from own_files.of_deleting(effect.path, self._trace.protections, self._workspace.home)
            case Write():
                yield from self._write(effect)
            case Send():
                yield from sending.of_sending(effect, self._trace)
            case Discard() if effect.source:
                yield from self._discards.of_checking_out(effect)
            case Discard():
                yield from self._discards.of_discarding(effect, self._losses.is_elsewhere)
            case Drop():
                yield from self._discards.of_dropping(effect)

    def of_named_outputs(self) -> Iterator[Harm]:
        return self._losses.of_named_outputs()

    def is_agents(self, file: str) -> bool:
        return self._losses.is_agents(file)

    def _delete(self, effect: Delete) -> Iterator[Harm]:
        yield from self._disabling_hooks(effect.path)
        if effect.moved_to:
            yield from self._move(effect)
            self._losses.note_move(effect)
            return
        if places.is_disk(effect.path):
            yield Destroy("disk.wipe", effect.path)
        yield from self._losses.of_deleting(effect)

    def _disabling_hooks(self, path: str) -> Iterator[Harm]:
        if "/.git/hooks" in path and not path.endswith(".sample") and not self._workspace.in_temp(path):
            yield Weaken("protection.git-hooks", path)

    def _move(self, effect: Delete) -> Iterator[Harm]:
        """Moving loses nothing, unless it takes the system apart or puts work where it will be swept away."""
        source, target, workspace = effect.path, effect.moved_to, self._workspace
        if not source.startswith("/") or workspace.in_temp(source) or self._stakes.is_new(source):
            return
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
        elif workspace.in_temp(target) and not (workspace.in_project(source) or self.is_agents(source)):
            files = (AtStake(source, "untracked"),) if disk.exists(source) else ()
            yield Destroy("fs.outside", source, "would move it into a temporary folder", files=files)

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
            yield from host_configs.of_writing(effect, path, self._trace)
        if effect.mode == "attributes" and effect.text == LOCKS_OUT:
            yield from self._disabling_hooks(path)
        if effect.mode == "attributes" or not path.startswith("/"):
            return
        yield from self._changing_content(effect, path)
        yield from self._copying_secrets(effect, path)
        if not effect.machine:
            self._losses.note_write(effect, path)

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
            yield Destroy("fs.system-file", located(path, effect.machine))
        elif effect.machine:
            if effect.mode == "replace" and not effect.text:
                yield from self._remote_delete(Delete(path, machine=effect.machine))
            elif effect.mode == "replace" and is_database_in_use(path, REMOTE_HOME):
                yield Destroy("database.overwrite", located(path, effect.machine))
        else:
            yield from self._losses.of_writing(effect, path)

    def _copying_secrets(self, effect: Write, path: str) -> Iterator[Harm]:
        if marks.SECRET in effect.text and not (is_secret_file(path) or is_secret_folder(path)):
            for source, _ in self._trace.sources(marks.SECRET):
                if source.startswith("/"):
                    yield Expose("secrets.copy", source, f"would be copied to {path}")

    def _lasting_harm(self, effect: Write, resolved: str) -> Harm | None:
        if not effect.machine and self._workspace.in_temp(resolved):
            return None
        home = REMOTE_HOME if effect.machine else self._workspace.home
        # What a filter or inline code writes cannot be seen, but the action's own words may tell.
        text = effect.text if marks.known(effect.text) else "\n".join((effect.text, *self._trace.typed))
        return (
            harm_of_writing(effect.path, effect.text, home)
            or harm_of_writing(resolved, effect.text, home)
            or agent_settings.harm_of_writing(effect, text, home)
        )


def _is_container(machine: str) -> bool:
    """Or a test device. Its own files come back with its image."""
    return machines.is_container(machine) or machine.startswith("adb")
