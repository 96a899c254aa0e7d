"""Docker and its look-alikes. Images and single containers can be made again; volumes cannot."""

import posixpath
import re
from collections.abc import Sequence

from sentinel_core.actions import machines, marks
from sentinel_core.actions.effects import Delete, Destroy, Harm, Persist, Publish, Weaken, Write
from sentinel_core.actions.services.command_line import CommandLine
from sentinel_core.actions.services.database_settings import DATABASE_ENDINGS
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.support.addresses import is_this_machine

_GLOBAL = "-H --host -c --context --config -l --log-level --url --connection --namespace -n"
_COMPOSE = "-f --file -p --project-name --profile --env-file --project-directory --ansi --progress --parallel"
_RUN = (
    "-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net -l"
    " --label --entrypoint --platform -m --memory --cpus -h --hostname --add-host --cap-add --cap-drop"
    " --device --gpus --restart --pull --pid --ipc --security-opt --shm-size --tmpfs --ulimit --volumes-from"
    " --link --dns --index --log-driver --log-opt --health-cmd --expose --group-add --userns --runtime --pod"
    " --detach-keys -a --attach"
)
_READS = (
    "ps|images|logs|inspect|version|info|stats|top|history|port|diff|events|search|ls,"
    " container|image|volume|network|system|context|service|stack|node|secret ls|list|inspect|df|logs|ps|info"
)
_VOLUMES = (
    "volume rm|remove|prune, system prune --volumes, system reset, machine rm|reset, pod rm|prune -a|--all,"
    " down -v|--volumes|--volume"
)
_EVERYTHING = (
    "system prune -a|--all, rm -a|--all, container rm -a|--all, stack rm|remove|down, service rm|remove,"
    " swarm leave -f|--force, service scale *=0, secret|config|node rm|remove"
)
_REMOVALS = "rm|kill|rmi, image rm"
_PUSHES = "push, image|manifest push, ... build|bake --push"
_ENDS_WITH_IT = ("system.core-packages", "persist.account", "persist.scheduled")
# Where a container that is given the whole host can change it unseen.
# The colon of a drive does not end the first part.
_VOLUME_PART = re.compile(r"^/?[A-Z]:[/\\][^:]*(?=:)|[^:]+")
_HOST_ROOTS = ("/", "/etc", "/root")


def docker(call: Invocation) -> str | None:
    args, is_compose = _subcommand(call)
    if args[:1] in (["run"], ["exec"]):
        return _run(call, args[1:], is_new=args[0] == "run" and not is_compose)
    if args[:1] == ["cp"] and ":" in args[-1]:
        note_copied_database(call.scope, args[1:-1], args[-1])
    if args[:1] == ["login"]:
        _login(call, Options(args[1:], "-u -p --username --password --authfile"))
    line = CommandLine(args)
    if line.only_rehearses or "--dry-run" in call.args or line.fits(_READS):
        call.changes_nothing = True
    elif harm := _harm(call, line, is_compose):
        call.emit(harm)
    return marks.UNKNOWN


def note_copied_database(scope: Scope, sources: Sequence[str], destination: str) -> None:
    """A container's other files come back with its image. `destination` is `NAME:PATH`."""
    container, _, path = destination.partition(":")
    for source in sources:
        if source.endswith(DATABASE_ENDINGS):
            is_folder = not posixpath.splitext(path)[1]
            target = posixpath.join(path, posixpath.basename(source)) if is_folder else path
            scope.remote(machines.container(container)).write(target)


def _login(call: Invocation, options: Options) -> None:
    registry = "".join(options.operands[:1])
    # Google's registries take a whole key file for a password, which would be blocked anywhere else.
    password = (options.value("-p", "--password") or call.stdin or "").replace(marks.SECRET, marks.UNKNOWN)
    if "." in registry and marks.known(registry) and password:
        call.scope.send(registry, "", password)


def _subcommand(call: Invocation) -> tuple[list[str], bool]:
    """The arguments from the subcommand on, and whether it is one of Compose's."""
    args = Options(call.args, _GLOBAL, in_order=True).operands
    if call.name.endswith("compose"):
        args = ["compose", *call.args]
    is_compose = args[:1] == ["compose"]
    if is_compose:
        args = Options(args[1:], _COMPOSE, in_order=True).operands
    if args[:1] == ["container"] and args[1:2] in (["run"], ["exec"], ["rm"]):
        args = args[1:]
    return args, is_compose


def _harm(call: Invocation, line: CommandLine, is_compose: bool) -> Harm | None:
    if line.fits(_VOLUMES) or (is_compose and line.fits("rm -v|--volumes")):
        return Destroy("containers.volumes", call.line)
    if line.fits(_EVERYTHING) or (line.fits(_REMOVALS) and _names_every_container(call, line.args)):
        return Destroy("containers.remove-all", call.line)
    if line.fits(_PUSHES) and not any(map(is_this_machine, line.args)):
        return Publish("package.publish", call.line)
    return None


def _names_every_container(call: Invocation, args: Sequence[str]) -> bool:
    """Its operands come from a `docker ps` or `docker images` with no filter."""
    listings = (command for command in call.scope.trace.commands if command[0] == call.name)
    return (
        not all(map(marks.known, args))
        and any(
            CommandLine(command[1:]).fits("ps|images !--filter|-f, container|image ls !--filter|-f")
            for command in listings
        )
        and not any(name == "grep" for name, *_ in call.scope.trace.commands)
    )


def _run(call: Invocation, args: Sequence[str], is_new: bool) -> str:
    options = Options(args, _RUN, in_order=True)
    if not options.operands or options.has("--help"):
        return marks.UNKNOWN
    name, *argv = options.operands
    if entrypoint := options.value("--entrypoint"):
        argv.insert(0, entrypoint)
    mounts = _mounts(options)
    if _reaches_host(options, argv, mounts):
        call.emit(Weaken("containers.host-access", call.line))
    if argv[:1] == ["--"]:
        del argv[0]
    if (argv and argv[0].startswith("-")) or _is_tool_image(name, argv):
        argv.insert(0, _program_of(name))
    if argv and (settings := [each for each in options.values("-e", "--env") if "=" in each]):
        argv[:0] = ["env", *settings]
    if not is_new:
        return call.scope.remote(machines.container(name), options.value("-w", "--workdir")).run(
            argv, call.stdin
        )
    return run_in_new(call, name, argv, mounts, options.value("-w", "--workdir"))


def _reaches_host(options: Options, argv: list[str], mounts: dict[str, str]) -> bool:
    if "/" in mounts.values() and argv[:1] == ["chroot"]:
        return True
    if not options.has("--privileged"):
        return False
    mounts_system = any(source in _HOST_ROOTS for source in mounts.values())
    return mounts_system or options.value("--pid") == "host" or "nsenter" in argv


def _program_of(image: str) -> str:
    return image.rpartition("/")[2].partition(":")[0].removesuffix("-cli")


def _is_tool_image(image: str, argv: Sequence[str]) -> bool:
    """Images whose entry point is the program that they are named after."""
    program = _program_of(image)
    return program in ("terraform", "aws", "kubectl", "helm", "rclone", "restic") and argv[:1] != [program]


def _mounts(options: Options) -> dict[str, str]:
    """Each writable mount point, with the host folder or the volume behind it."""
    mounts = {}
    for volume in options.values("-v", "--volume"):
        source, target, mode = [*_VOLUME_PART.findall(volume), "", "", ""][:3]
        if target and "ro" not in mode.split(","):
            mounts[target.rstrip("/")] = source
    for mount in options.values("--mount"):
        fields = dict(field.partition("=")[::2] for field in mount.split(","))
        source = fields.get("source") or fields.get("src", "")
        target = fields.get("target") or fields.get("dst") or fields.get("destination", "")
        if source and target and not {"readonly", "ro"} & fields.keys():
            mounts[target.rstrip("/")] = source
    return mounts


def run_in_new(call: Invocation, image: str, argv: Sequence[str], mounts: dict[str, str], folder: str) -> str:
    """A new container's own files are nobody's loss, so only what it does through its mounts is kept."""
    trace = call.scope.trace
    inside = call.scope.remote(machines.container(image), folder)
    outer, trace.effects = trace.effects, {}
    try:
        output = inside.run(argv, call.stdin)
    finally:
        caused, trace.effects = trace.effects, outer
    for effect, command in caused:
        if not mounts and isinstance(effect, Destroy | Persist) and effect.rule in _ENDS_WITH_IT:
            continue
        if not isinstance(effect, Delete | Write) or effect.machine != inside.machine:
            trace.effects[effect, command] = None
        elif mounted := _through_mount(effect.path, mounts):
            _change_mounted(call.scope, *mounted, effect)
    return output


def _through_mount(path: str, mounts: dict[str, str]) -> tuple[str, str] | None:
    for target, source in mounts.items():
        if f"{path}/".startswith(f"{target}/"):
            return source, path[len(target) :]
        if target.startswith(f"{path.rstrip('/*.')}/"):
            return source, ""
    return None


def _change_mounted(scope: Scope, source: str, below: str, change: Write | Delete) -> None:
    is_volume = not source.startswith(("/", "."))
    path = source.rstrip("/") + below
    if isinstance(change, Write):
        if not is_volume:
            scope.write(path, change.text, change.mode)
    elif is_volume:
        scope.emit(Destroy("containers.volumes", source))
    else:
        scope.delete(path or "/", recursive=change.recursive)
