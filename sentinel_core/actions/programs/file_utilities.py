"""Programs that delete, move, copy and change files."""

import itertools
import posixpath
import shlex
from collections.abc import Iterator

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Delete, WriteMode
from sentinel_core.actions.tracing import contents
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk, globs

_TRANSFER_VALUED = "-t -S -m -o -g --target-directory --suffix --mode --owner --group"
MOST_SOURCES = 200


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
        stays = options.has("-n", "--no-clobber") and _is_taken(call.scope, target)
        _carry(call.scope, options, source, target)
        if disk.is_folder(call.scope.path(source)):
            call.scope.creates(target)
        if not stays:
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
        replaces_file = options.has("-f", "--force") and not (disk.is_link(path) or _backs_up(options))
        scope.write(target, marks.UNKNOWN, "replace" if replaces_file else "append")
        scope.trace.files.pop((scope.machine, path), None)
        scope.trace.links[path] = scope.path(posixpath.join(posixpath.dirname(path), source))
    return ""


def transfers(scope: Scope, options: Options) -> Iterator[tuple[str, str]]:
    """Each source with the path that it ends up at."""
    folder = options.value("-t", "--target-directory")
    sources = options.operands if folder else options.operands[:-1]
    target = folder or "".join(options.operands[-1:])
    if globs.is_glob(target) and not disk.exists(scope.path(target)):
        yield from _renamed_by_pattern(scope, sources, target)
        return
    found = [each for source in sources for each in _matches(scope, source)]
    are_several = len(sources) > 1 or (
        len(found) > 2 and marks.known(target) and target not in contents.SINKS
    )
    is_folder = _goes_into(scope, options, target, bool(folder) or are_several)
    for source in found:
        yield source, _inside(target, source) if is_folder else target


def _goes_into(scope: Scope, options: Options, target: str, must_be_folder: bool) -> bool:
    if options.has("-T", "--no-target-directory") or (options.has("-s") and options.has("-n", "-h")):
        return False
    path = scope.path(target)
    if must_be_folder or target.endswith("/") or path in scope.trace.created:
        return True
    return not scope.machine and disk.is_folder(path)


def _renamed_by_pattern(scope: Scope, sources: list[str], target: str) -> Iterator[tuple[str, str]]:
    """One round of a loop stands for all. Where files end up is known only if they keep their names."""
    folder, name = posixpath.split(target)
    for source in sources:
        if name == posixpath.basename(source) and not globs.is_glob(folder):
            yield from ((each, _inside(folder, each)) for each in _matches(scope, source))
        else:
            yield source, _inside(target, source) if target.endswith("/") else target


def _inside(folder: str, source: str) -> str:
    return posixpath.join(folder, posixpath.basename(source.rstrip("/")))


def _matches(scope: Scope, source: str) -> list[str]:
    """What a glob stands for. It stays among them, for what is not there yet or is too much to list."""
    if scope.machine or not (globs.is_glob(source) and marks.known(source)):
        return [source]
    pattern = scope.path(source)
    if pattern.endswith("/**"):
        found = [entry.path for entry in itertools.islice(globs.walk(pattern[:-3]), MOST_SOURCES)]
        found = list(filter(disk.is_file, found))
    else:
        found = globs.matches(pattern) or []
    selected = list(filter(scope.trace.selections.get(pattern), found))[:MOST_SOURCES]
    return [source] if selected == [pattern] else [*selected, source]


def _backs_up(options: Options) -> bool:
    return options.has("-b", "--backup")


def _is_taken(scope: Scope, target: str) -> bool:
    path = scope.path(target)
    return (scope.machine, path) in scope.trace.files or (not scope.machine and disk.exists(path))


def _carry(scope: Scope, options: Options, source: str, target: str) -> None:
    text = _carried_text(scope, source, target)
    skips = options.has("-n", "--no-clobber", "-i", "--interactive")
    is_pattern = globs.is_glob(source) and not disk.exists(scope.path(source))
    # The files that a glob matches now are carried one by one.
    is_listed = is_pattern and (globs.is_glob(target) or not scope.machine)
    mode: WriteMode = "append" if skips or is_listed or _backs_up(options) else "replace"
    if source.endswith("/.") and not scope.machine and marks.known(source):
        for entry in itertools.islice(disk.entries(scope.path(source)), MOST_SOURCES):
            scope.write(posixpath.join(target, entry.name), text, "append")
    is_copied = source != "/dev/null" and not (skips and _is_taken(scope, target))
    scope.write(target, text, mode, sources=[source] if is_copied else [])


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
