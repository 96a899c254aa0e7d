"""Archivers and compressors, through which secrets and downloads keep their origin."""

import posixpath
from collections.abc import Iterable, Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Destroy
from sentinel_core.actions.programs.filters import inputs
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.places import is_system_file
from sentinel_core.secrets.secret_files import is_secret_folder

_TAR_VALUED = (
    "-f -C -T -X -I -b --file --directory --files-from --exclude --exclude-from --to-command"
    " --use-compress-program --checkpoint-action -F --info-script --new-volume-script --rsh-command"
    " --strip-components --transform"
)
_TAR_COMMANDS = (
    "--to-command",
    "-I",
    "--use-compress-program",
    "--checkpoint-action",
    "--rsh-command",
    "-F",
    "--info-script",
    "--new-volume-script",
)
_SUFFIXES = {
    "gzip": ".gz",
    "pigz": ".gz",
    "bzip2": ".bz2",
    "xz": ".xz",
    "zstd": ".zst",
    "lz4": ".lz4",
    "brotli": ".br",
}


def tar(call: Invocation) -> str:
    scope = call.scope
    defaults = (scope.assigned("TAR_OPTIONS") or "").split()
    options = Options([*defaults, *_with_dashes(call.args)], _TAR_VALUED, abbreviated=True)
    archive = options.value("-f", "--file") or scope.assigned("TAPE") or "-"
    inside = scope.child(options.value("-C", "--directory"))
    for command in options.values(*_TAR_COMMANDS):
        scope.shell(command.removeprefix("exec="), call.stdin)
    if options.has("-c", "--create", "-r", "--append", "-u", "--update"):
        return _write_tar(call, options, inside, archive)
    text = inputs(call, [archive])
    call.changes_nothing = options.has("-t", "--list")
    if not call.changes_nothing:
        _unpack(inside, ".", text)
    return text if options.has("-O", "--to-stdout") else marks.UNKNOWN


def _with_dashes(args: Sequence[str]) -> Sequence[str]:
    """In tar's old form, every value follows the bundle of letters."""
    if not args or not args[0].isalpha():
        return args
    values = iter(args[1:])
    words = []
    for letter in args[0]:
        words.append(f"-{letter}")
        if letter in "fCTXIb":
            words.append(next(values, ""))
    return [*words, *values]


def _write_tar(call: Invocation, options: Options, inside: Scope, archive: str) -> str:
    listed = [call.scope.run(["cat", file], call.stdin) for file in options.values("-T", "--files-from")]
    members = [*options.operands, *"\n".join(listed).split()]
    text = _packed(inside, members, options.values("--exclude"))
    if options.has("--remove-files"):
        for member in members:
            inside.delete(member, recursive=True)
    if archive == "-":
        return text
    if ":" in archive.partition("/")[0] and not options.has("--force-local"):
        call.scope.send(archive, text)
    else:
        call.scope.write(archive, text)
    return ""


def zip_files(call: Invocation) -> str:
    args = list(call.args)
    split = args.index("-x") if "-x" in args else len(args)
    options = Options(args[:split], "-P -b -n -t -TT", clusters=call.name == "zip")
    call.scope.shell(options.value("-TT"))
    words = options.operands
    if call.name != "zip" and (not words or words.pop(0) not in ("a", "u")):
        return marks.UNKNOWN
    archive, *members = words or ["-"]
    if options.has("-@"):
        members += (call.stdin or "").split()
    text = _packed(call.scope, members, args[split + 1 :])
    if options.has("-m", "--move", "-sdel"):
        for member in members:
            call.scope.delete(member, recursive=True)
    if archive == "-":
        return text
    call.scope.write(archive, text, "append")
    return ""


def unzip(call: Invocation) -> str:
    options = Options(call.args, "-d -P -x")
    text = inputs(call, options.operands[:1])
    call.changes_nothing = options.has("-l", "-p", "-t", "-Z")
    if not call.changes_nothing:
        _unpack(call.scope, options.value("-d") or ".", text)
    return text if options.has("-p") else marks.UNKNOWN


def compress(call: Invocation) -> str:
    options = Options(call.args, "-o -S -T")
    if not options.operands or options.has("-c", "--stdout") or call.name.endswith("cat"):
        call.changes_nothing = True
        return inputs(call, options.operands)
    for file in options.operands:
        expands = call.name not in _SUFFIXES or options.has("-d", "--decompress")
        target = (
            posixpath.splitext(file)[0] if expands else file + (options.value("-S") or _SUFFIXES[call.name])
        )
        call.scope.write(options.value("-o") or target, call.scope.read(file), "append")
    return ""


def _packed(scope: Scope, members: Iterable[str], excluded: Iterable[str]) -> str:
    texts = [scope.read(member, recursive=True) for member in members]
    if not scope.machine and not any(".env" in pattern for pattern in excluded):
        for member in members:
            if disk.is_file(path := scope.path(f"{member}/.env")):
                texts.append(scope.trace.mark(marks.PRIVATE, f"an archive that holds {path}"))
    return marks.derived_from(*texts)


def _unpack(scope: Scope, folder: str, origins: str) -> None:
    scope.creates(folder)
    path = scope.path(folder)
    if not scope.machine and (path == "/" or is_system_file(f"{path}/") or is_secret_folder(path)):
        scope.emit(Destroy("fs.system-file", path, "would be unpacked over"))
    scope.write(folder, "", "attributes")
    if marks.FETCHED in origins:
        scope.trace.unpacked.add(scope.path(folder))
