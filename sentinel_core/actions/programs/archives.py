"""Archivers and compressors, through which secrets and downloads keep their origin."""

import posixpath
from collections.abc import Iterable, Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Delete, Destroy, WriteMode
from sentinel_core.actions.programs.filters import inputs
from sentinel_core.actions.programs.git.losses import ALL_EDITS, discard, earlier_git
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.actions.workspace.places import is_system_file
from sentinel_core.actions.workspace.unpacking import files_replaced_by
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
_KEEP_THEIR_INPUT = ("zstd", "unzstd", "lz4", "brotli")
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
        if not options.has("-O", "--to-stdout", "-k", "--keep-old-files", "--skip-old-files", "--backup"):
            _untar_over(call, options, inside, archive)
    return text if options.has("-O", "--to-stdout") else marks.UNKNOWN


def _untar_over(call: Invocation, options: Options, inside: Scope, archive: str) -> None:
    if archive != "-":
        stripped = options.value("--strip-components")
        depth = int(stripped[:3]) if stripped.isdecimal() else 0
        _replace_members(inside, call.scope.path(archive), options.operands, depth)
    elif not inside.machine and inside.cwd == call.scope.cwd and (exported := earlier_git(inside, "archive")):
        words = Options(exported[-1], "--format --prefix")
        if not words.has("--prefix"):
            discard(inside, ALL_EDITS, words.operands[1:] or ["."])


def _replace_members(scope: Scope, archive: str, wanted: Sequence[str], depth: int = 0) -> None:
    if scope.machine or not marks.known(archive + scope.cwd):
        return
    for name in files_replaced_by(archive, scope.cwd, wanted, depth):
        scope.write(name)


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
    is_whole = not options.has("--exclude", "-X", "--exclude-from", "--exclude-vcs", "--exclude-vcs-ignores")
    if options.has("--remove-files") and _is_temporary(call.scope, archive):
        is_whole = False
    if ":" in archive.partition("/")[0] and not options.has("--force-local"):
        call.scope.send(archive, text)
    elif archive != "-":
        mode: WriteMode = "replace" if options.has("-c", "--create") else "append"
        call.scope.write(archive, text, mode, sources=list(map(inside.path, members)) if is_whole else [])
    if options.has("--remove-files"):
        for member in members:
            inside.delete(member, recursive=True)
    return text if archive == "-" else ""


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
    removes = options.has("-m", "--move", "-sdel")
    if archive != "-":
        is_kept = not (removes and _is_temporary(call.scope, archive))
        call.scope.write(
            archive, text, "append", sources=_zipped_whole(call, options, members) if is_kept else []
        )
    if removes:
        for member in members:
            call.scope.delete(member, recursive=True)
    return text if archive == "-" else ""


def _zipped_whole(call: Invocation, options: Options, members: list[str]) -> list[str]:
    if "-x" not in call.args and (call.name != "zip" or options.has("-r")):
        return members
    return [member for member in members if disk.is_file(call.scope.path(member))]


def unzip(call: Invocation) -> str:
    options = Options(call.args, "-d -P -x")
    text = inputs(call, options.operands[:1])
    call.changes_nothing = options.has("-l", "-p", "-t", "-Z")
    if not call.changes_nothing:
        _unpack(call.scope, options.value("-d") or ".", text)
        if options.has("-o") and options.operands:
            inside = call.scope.child(options.value("-d"))
            _replace_members(inside, call.scope.path(options.operands[0]), options.operands[1:])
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
        target = options.value("-o") or target
        mode: WriteMode = "replace" if options.has("-f", "--force") else "append"
        call.scope.write(target, call.scope.read(file), mode, sources=[file])
        keeps = options.has("-k", "--keep") or (call.name in _KEEP_THEIR_INPUT and not options.has("--rm"))
        if not keeps:
            call.emit(Delete(call.scope.path(file), False, call.scope.machine, call.scope.path(target)))
    return ""


def _is_temporary(scope: Scope, archive: str) -> bool:
    return Workspace(scope.trace.cwd, scope.home).in_temp(scope.path(archive))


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
