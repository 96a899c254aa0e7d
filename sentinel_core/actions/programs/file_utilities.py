"""Programs that delete, move, copy and change files."""

import itertools
import posixpath
import shlex
from collections.abc import Iterator

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Delete
from sentinel_core.actions.tracing import contents
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk, globs

_TRANSFER_VALUED = "-t -S -m -o -g --target-directory --suffix --mode --owner --group"
_MOST_SOURCES = 200


def remove(call: Invocation) -> str:
    options = Options(
        call.args, "-n -s --iterations --size" if call.name == "shred" else "", abbreviated=True
    )
    recursive = options.has("-r", "-R", "--recursive") or call.name in ("rimraf", "del-cli")
    if options.has("--help", "--version"):
        return ""
    for operand in options.operands:
        call.scope.delete(operand, recursive)
    return ""


def trash(call: Invocation) -> str:
    """What goes to the bin, or is an empty folder, can be had back."""
    if call.name != "rmdir":
        for operand in Options(call.args).operands:
            bin_path = f"{call.scope.home}/.Trash/{posixpath.basename(operand)}"
            call.emit(Delete(call.scope.path(operand), True, call.scope.machine, bin_path))
    return ""


def move(call: Invocation) -> str:
    options = Options(call.args, _TRANSFER_VALUED, abbreviated=True)
    for source, target in transfers(call.scope, options):
        if target in contents.SINKS:
            call.scope.delete(source)
            continue
        _carry(call.scope, options, source, target)
        call.emit(Delete(call.scope.path(source), True, call.scope.machine, call.scope.path(target)))
    return ""


def copy(call: Invocation) -> str:
    options = Options(call.args, _TRANSFER_VALUED, abbreviated=True)
    if call.name == "install" and options.has("-d"):
        return make(call)
    shown = ""
    for source, target in transfers(call.scope, options):
        if target in contents.SINKS:
            text = call.scope.read(source)
            if target != "/dev/null":
                shown += text
        elif source in contents.STDIN:
            call.scope.write(target, call.stdin or marks.UNKNOWN)
        else:
            _carry(call.scope, options, source, target)
    return shown


def link(call: Invocation) -> str:
    scope, options = call.scope, Options(call.args, _TRANSFER_VALUED)
    if len(options.operands) == 1 and not options.has("-t"):
        options.operands.append(".")
    for source, target in transfers(scope, options):
        path = scope.path(target)
        if not options.has("-s", "--symbolic"):
            _carry(scope, options, source, target)
            scope.write(source, "link", "attributes")
            continue
        scope.write(target, marks.UNKNOWN, "replace" if options.has("-f", "--force") else "append")
        scope.trace.files.pop((scope.machine, path), None)
        scope.trace.links[path] = scope.path(posixpath.join(posixpath.dirname(path), source))
    return ""


def transfers(scope: Scope, options: Options) -> Iterator[tuple[str, str]]:
    """Each source with the path that it ends up at."""
    folder = options.value("-t", "--target-directory")
    sources = options.operands if folder else options.operands[:-1]
    target = folder or "".join(options.operands[-1:])
    path = scope.path(target)
    is_folder = folder or len(sources) > 1 or target.endswith("/") or path in scope.trace.created
    if options.has("-T", "--no-target-directory") or (options.has("-s") and options.has("-n", "-h")):
        is_folder = False
    else:
        is_folder = is_folder or (not scope.machine and disk.is_folder(path))
    for source in sources:
        yield source, posixpath.join(target, posixpath.basename(source.rstrip("/"))) if is_folder else target


def _carry(scope: Scope, options: Options, source: str, target: str) -> None:
    text = _carried_text(scope, source, target)
    keeps_old = options.has("-n", "--no-clobber", "-b", "--backup", "-i", "--interactive")
    visible = not scope.machine and marks.known(source)
    replaced: list[str] = []
    by_pattern = False
    if visible and source.endswith("/."):
        entries = itertools.islice(disk.entries(scope.path(source)), _MOST_SOURCES)
        replaced = [posixpath.join(target, entry.name) for entry in entries]
    elif globs.is_glob(source) and globs.is_glob(target):
        # Only names that the source really has can be overwritten.
        by_pattern = True
        if visible:
            replaced = _matches_moved_to(scope.path(source), posixpath.dirname(target))
    for path in replaced:
        scope.write(path, text, "append" if keeps_old else "replace")
    scope.write(target, text, "append" if keeps_old or by_pattern else "replace")


def _matches_moved_to(pattern: str, folder: str) -> list[str]:
    found = globs.matches(pattern) or []
    return [posixpath.join(folder, posixpath.basename(path)) for path in found[:_MOST_SOURCES]]


def _carried_text(scope: Scope, source: str, target: str) -> str:
    origins = scope.read(source, recursive=True)
    if origins in (marks.SECRET, marks.PRIVATE):
        return origins
    if source == "/dev/null":
        return ""
    text = scope.trace.files.get((scope.machine, scope.path(source)), origins)
    if text != marks.UNKNOWN:
        return text
    if "bin/" in source and marks.known(source):
        return f'exec /usr/bin/{shlex.quote(posixpath.basename(source))} "$@"'  # A program under a new name.
    if target.endswith((".json", ".toml", ".yaml", ".sh")):
        return scope.source_of(source) or text
    return text


def tee(call: Invocation) -> str:
    call.changes_nothing = True
    options = Options(call.args)
    text = marks.UNKNOWN if call.stdin is None else call.stdin
    for file in options.operands:
        call.scope.write(file, text, "append" if options.has("-a", "--append") else "replace")
    return text if call.name == "tee" else ""


def make(call: Invocation) -> str:
    scope = call.scope
    for operand in Options(
        call.args, "-m -d -t -r --mode" if call.name != "install" else "-m -o -g"
    ).operands:
        scope.write(operand, "", "attributes")
        if call.name == "touch":
            scope.write(operand, "", "append")
            continue
        path = scope.path(operand)
        scope.creates(path)
        while marks.known(path) and len(path := posixpath.dirname(path)) > 1 and not disk.exists(path):
            scope.creates(path)
    return ""


def truncate(call: Invocation) -> str:
    options = Options(call.args, "-s -r --size --reference")
    grows = options.value("-s", "--size").startswith(("+", ">"))
    for file in options.operands:
        call.scope.write(file, "", "append" if grows else "replace")
    return ""


def dd(call: Invocation) -> str:
    call.changes_nothing = True
    settings = dict(arg.split("=", 1) for arg in call.args if "=" in arg)
    text = (
        contents.text_or_stand_in(call.scope, settings["if"])
        if "if" in settings
        else call.stdin or marks.UNKNOWN
    )
    if settings.get("of", "/dev/stdout") == "/dev/stdout":
        return text
    blank = settings.get("if") in ("/dev/zero", "/dev/null", "/dev/random", "/dev/urandom")
    call.scope.write(
        settings["of"],
        "" if blank else text,
        "append" if "append" in settings.get("oflag", "") else "replace",
    )
    return ""


def split(call: Invocation) -> str:
    source, prefix = [*Options(call.args, "-a -b -C -l -n -f").operands, "", ""][:2]
    call.scope.write(f"{prefix or 'x'}aa", call.scope.read(source) if source else call.stdin or "", "append")
    return ""
