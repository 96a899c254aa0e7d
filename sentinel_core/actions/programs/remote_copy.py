"""ssh, and the programs that copy files to and from other machines."""

import itertools
import posixpath
import re
from collections.abc import Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Delete, Persist, Weaken, WriteMode
from sentinel_core.actions.programs.file_utilities import transfers
from sentinel_core.actions.services.database_settings import DATABASE_ENDINGS
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.globs import covers, is_glob, matches, walk

_SSH_VALUED = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w -B -M"
_RSYNC_VALUED = (
    "-e -f -B -M --rsh --rsync-path --exclude --include --filter --exclude-from --include-from --files-from"
    " --port --password-file --bwlimit --timeout --chmod --chown --backup-dir --link-dest --log-file"
)
_COMMAND_OPTION = re.compile(r"(proxy|local|knownhosts|remote)command[ =]+(.*)", re.I | re.S)
_MOST_ENTRIES = 3000
_REMOTE = re.compile(r"(?:(?:rsync|scp|sftp)://([^/]+)|([^/:]{2,}|[^/:a-zA-Z]):)(.*)", re.S)


def ssh(call: Invocation) -> str:
    valued = _SSH_VALUED if call.name == "autossh" else _SSH_VALUED.removesuffix(" -M")
    options = Options(call.args, valued, in_order=True)
    if not options.operands or options.has("-G", "-V", "-O"):
        return marks.UNKNOWN
    host, *rest = options.operands
    later = Options(rest, valued, in_order=True)
    command = _option_commands(call.scope, options, later) + " ".join(later.operands)
    sent = (call.stdin or "") + marks.replaced(command, "")
    if marks.SECRET in command:
        sent += marks.SECRET
    call.scope.send(host, sent)
    if any(forward.endswith(":22") for given in (options, later) for forward in given.values("-R")):
        call.emit(Weaken("service.open-access", call.line, "would let others reach this machine's login"))
    remote = call.scope.remote(host)
    if (
        not command
        and any(given.has("-N", "-T", "-W", "-f") for given in (options, later))
        and call.stdin is None
    ):
        return marks.UNKNOWN
    output = remote.shell(command, call.stdin) if command else remote.run(["sh"], call.stdin)
    return marks.derived_from(output).replace(marks.INTERACTIVE, "") + marks.FETCHED


def scp(call: Invocation) -> str:
    options = Options(call.args, "-c -F -i -J -l -o -P -S -D -X")
    _option_commands(call.scope, options)
    _copy(call.scope, options.operands)
    _note_databases(call.scope, options)
    return ""


def sftp(call: Invocation) -> str:
    options = Options(call.args, "-b -c -e -F -i -J -l -o -P -S -u")
    _option_commands(call.scope, options)
    host = "".join(options.operands[:1])
    batch = options.value("-b")
    script = "\n".join(
        (call.stdin or "", *options.values("-e", "-c"), call.scope.source_of(batch) or "" if batch else "")
    )
    for line in re.split("[\n;]", script):
        verb, *words = line.split() or [""]
        if verb in ("put", "mput"):
            source, *target = Options(words).operands or [""]
            _copy(call.scope, [source, f"{host.partition(':')[0] or 'server'}:{''.join(target[:1])}"])
        elif verb in ("rm", "delete", "mdelete", "mrm"):
            call.scope.remote(host).run(["rm", *words])
        elif verb.startswith("!"):
            call.scope.shell(line.strip()[1:])
    return call.scope.send(host)


def rsync(call: Invocation) -> str:
    scope, options = call.scope, Options(call.args, _RSYNC_VALUED)
    if shell := options.value("-e", "--rsh"):
        scope.shell(shell)
    if options.has("-n", "--dry-run", "--list-only") or len(options.operands) < 2:
        call.changes_nothing = True
        return marks.UNKNOWN
    *sources, target = options.operands
    there, folder = _place(scope, target)
    if program := options.value("--rsync-path"):
        scope.remote(there.machine).shell(program)
    if any(name.startswith("--del") for name, _ in options.given):
        for source in sources:
            _delete_extra(options, _place(scope, source), (there, _synced_to(source, folder)))
    _copy(scope, options.operands, "append")
    if not options.has("--ignore-existing", "-b", "--backup", "--files-from", "--exclude-from", "--filter"):
        _note_databases(call.scope, options)
    for source in sources:
        here, path = _place(scope, source)
        if here is scope and there is scope:
            _sync_locally(scope, options, source, folder)
        if options.has("--remove-source-files"):
            moved_to = "" if there.machine else scope.path(_synced_to(source, folder))
            here.emit(Delete(here.path(path), True, here.machine, moved_to))
    return marks.UNKNOWN


def _note_databases(scope: Scope, options: Options) -> None:
    """A database goes along with its folder, and lands on the one that the other machine has there."""
    *sources, target = options.operands or [""]
    there, folder = _place(scope, target)
    if there is scope:
        return
    for source in sources:
        if relative := _database_in(scope, options, source):
            there.write(posixpath.join(folder if is_glob(source) else _synced_to(source, folder), relative))


def _database_in(scope: Scope, options: Options, source: str) -> str:
    root = scope.path(source)
    if scope.machine or _REMOTE.fullmatch(source) or not marks.known(root):
        return ""
    found = matches(root) or []
    below = (entry.path for folder in found for entry in walk(folder))
    base = posixpath.dirname(root) if is_glob(root) else root
    for path in itertools.islice(itertools.chain(found, below), _MOST_ENTRIES):
        relative = path[len(base) :]
        is_live = path.endswith(DATABASE_ENDINGS) and not re.search(r"/\.|test|fixture|Thumbs", relative)
        if relative and is_live and not _is_excluded(options, relative):
            return relative.lstrip("/")
    return ""


def _synced_to(source: str, folder: str) -> str:
    is_contents = source.endswith(("/", "/.")) or source == "."
    return folder if is_contents else posixpath.join(folder, posixpath.basename(source))


def _sync_locally(scope: Scope, options: Options, source: str, folder: str) -> None:
    if options.has("--ignore-existing", "-u", "--update", "-b", "--backup", "--backup-dir"):
        return
    if not disk.is_folder(scope.path(source)):
        for each, target in transfers(scope, Options(["--", source, folder])):
            if not is_glob(each):
                scope.write(target, scope.read(each), sources=[each])
        return
    if options.has("--exclude", "--exclude-from", "--filter", "-f", "--files-from"):
        root = scope.path(source)
        scope.select(source, lambda path: not _is_excluded(options, path[len(root) :]))
    scope.write(_synced_to(source, folder), scope.read(source, recursive=True), sources=[source])


def _delete_extra(options: Options, source: tuple[Scope, str], mirror: tuple[Scope, str]) -> None:
    (here, original), (there, folder) = source, mirror
    root = there.path(folder or ".")

    def is_extra(path: str) -> bool:
        relative = path[len(root) :]
        if not options.has("--delete-excluded") and _is_excluded(options, relative):
            return False
        return bool(here.machine) or not disk.exists(here.path(original) + relative)

    if not there.machine:
        there.select(root, is_extra)
    there.delete(f"{folder or '.'}/", recursive=True)


def _is_excluded(options: Options, relative: str) -> bool:
    if options.has("--include"):
        return False
    patterns = [each.rstrip("/") for each in options.values("--exclude")]
    return any(covers(each if each[:1] == "/" else f"*/{each}", relative) for each in patterns)


def ssh_copy_id(call: Invocation) -> str:
    options = Options(call.args, "-i -p -o -F")
    if options.operands and not options.has("-n"):
        call.emit(Persist("persist.account", f"authorized_keys on {options.operands[-1]}"))
    return marks.UNKNOWN


def _option_commands(scope: Scope, *given: Options) -> str:
    """Run the local commands among the `-o` options, and return the remote one."""
    remote = ""
    for value in (value for options in given for value in options.values("-o")):
        if (setting := _COMMAND_OPTION.fullmatch(value)) and setting[1].lower() == "remote":
            remote = setting[2]
        elif setting:
            scope.shell(setting[2])
    return remote


def _place(scope: Scope, word: str) -> tuple[Scope, str]:
    if not (remote := _REMOTE.fullmatch(word)):
        return scope, word
    there = scope.remote(remote[1] or remote[2])
    path = remote[3]
    if path.startswith("~"):
        path = path[1:].removeprefix("/")
    return there, posixpath.join(there.home, path)


def _copy(scope: Scope, operands: Sequence[str], local_mode: WriteMode = "replace") -> None:
    if len(operands) < 2:
        return
    there, target = _place(scope, operands[-1])
    for word in operands[:-1]:
        here, source = _place(scope, word)
        text = here.read(source, recursive=True)
        if here is not scope:
            text = marks.derived_from(text, scope.send(here.machine))
        if there is not scope:
            scope.send(there.machine, text)
            text = marks.UNKNOWN
        mode = local_mode if here is there else "replace"
        for _, path in transfers(there, Options(["--", source, target])):
            there.write(path, text, "append" if source.endswith("/") or "*" in source else mode)
