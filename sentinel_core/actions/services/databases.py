"""Database clients: finds the statements among their arguments, input and files."""

import re
import zlib

from sentinel_core.actions import machines, marks
from sentinel_core.actions.effects import Destroy, Read
from sentinel_core.actions.services import data_commands, production, sql
from sentinel_core.actions.services.command_line import CommandLine
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk, globs
from sentinel_core.actions.workspace.places import is_scratch
from sentinel_core.secrets.secret_files import is_secret_file

_ATTACHED = re.compile(r"--[\w-]+=|-[BNstA]{0,3}[ceqQ](?=\w+\s)")
_FILE_OPTIONS = "-f|--file|-i|-init|--init|--filename|--queries-file|--input-file"
_SHELL_ESCAPE = re.compile(r"^\s?(?:\\!|\.shell |\.system |system )(.*)", re.MULTILINE)
_SERVER_PROGRAM = re.compile(r"\b(?:from|to) program '([^']*)'", re.IGNORECASE)
_INCLUDE = re.compile(r"^\s?(?:\\ir? |\\\. |\.read |source |@)([^\s;]+)", re.MULTILINE | re.IGNORECASE)
# A client's own commands can write files, but for those that list and format.
_OWN_COMMAND = re.compile(r"^\s?(?:\.(?!tables|schema|mode|headers)|\\(?![dlx]))", re.MULTILINE)
_ESCAPES_WITH_BACKSLASH = ("my", "maria")
_OPENS_A_FILE = ("sqlite", "sqlite3", "duckdb")
_SENDS_SQL = frozenset(("sql", "query", "execute"))
_EXAMINES_SQL = frozenset(("test", "check", "explain", "lint", "format", "parse", "search"))
_PLAINLY_SQL = re.compile(r"(?:drop (?:table|database|schema)|truncate table|delete from) \S", re.I)
_GENERATED = re.compile(r"select (?:concat\(|format\()?'(drop table|truncate|delete from) ", re.I)
_DUMPERS = ("mysqldump", "mariadb-dump", "pg_dump", "pg_dumpall")
_MOST_FILES = 200
# A dump drops each table before it fills it, so its start tells. In a long file the rows are skipped.
_MOST_BYTES = 2**23
_LONG_FILE = 2**16
_MAY_LOSE = re.compile(rb"(?i)\n[ \t]{0,8}((?:drop|truncate|delete|update|alter) [^;]{1,2000};)")
_REDIS_VALUED = "-h -p -a -n -u -s -r -i -d --user --pass --cacert --cert --key --pattern --eval --rdb"


def sql_client(call: Invocation) -> str:
    line = CommandLine(call.args)
    if line.has("--help|--version"):
        call.changes_nothing = True
        return marks.UNKNOWN
    script = _script(call, line)
    output = _run_programs(call.scope, script)
    if marks.FETCHED in (call.stdin or "") and not _dumps(call):
        call.scope.check_origin(script)
    file = _only_file(call, script)
    if file is None or not is_scratch_database(call.scope, file):
        held_in = call.scope.path(file) if file and not call.scope.machine else ""
        backslashes = call.name.startswith(_ESCAPES_WITH_BACKSLASH)
        reads_only = sql.run(call.scope, script, backslashes, held_in)
        if not marks.known(script):
            # Each by itself: a table that one file makes may be there, and full, when the next drops it.
            for path in _unread_files(call, line):
                call.scope.trace.spend()
                sql.run(call.scope, _statements_in(path), backslashes, held_in)
            _check_copy(call)
            _check_generated(call)
        may_write = not script or _OWN_COMMAND.search(script) or line.has("-o|--output")
        call.changes_nothing = reads_only and not may_write
    return output + marks.UNKNOWN


def sqlite(call: Invocation) -> str:
    """Browsers and cloud tools keep their logins in such databases."""
    output = sql_client(call)
    return output + "".join(call.scope.read(word) for word in call.args[:4] if is_secret_file(word))


def _script(call: Invocation, line: CommandLine) -> str:
    """The statements in its arguments, its input and the files that these name."""
    values = [_ATTACHED.sub("", arg, count=1) for arg in call.args]
    texts = [text for text in values if text.startswith(("\\", ".", "@")) or len(text.split(maxsplit=1)) > 1]
    if call.stdin:
        texts.append(call.stdin)
    files = line.values(_FILE_OPTIONS) + [file for text in texts for file in _INCLUDE.findall(text)]
    texts += [call.scope.source_of(file) or marks.UNKNOWN for file in files]
    return "\n;\n".join(texts)


def _unread_files(call: Invocation, line: CommandLine) -> list[str]:
    """Files that reach it through a glob, a search or a filter, or that are too large to be taken whole."""
    scope = call.scope
    if scope.machine and call.stdin is None:
        return []
    named = line.values(_FILE_OPTIONS) + _INCLUDE.findall("\n".join(call.args))
    paths = [scope.path(word) for word in named if scope.source_of(word) is None]
    is_put_together = any((scope.machine, scope.path(word)) in scope.trace.files for word in named)
    if is_put_together or not marks.known(call.stdin or ""):
        paths += [effect.path for effect, _ in scope.trace.effects if isinstance(effect, Read)]
    return _sql_files(scope, paths)


def _sql_files(scope: Scope, paths: list[str]) -> list[str]:
    files = [
        file
        for path in dict.fromkeys(paths)
        for file in globs.matches(_as_glob(path)) or ()
        if ".sql" in file[-8:] and (scope.trace.selections.get(path) or disk.is_file)(file)
    ]
    return files[:_MOST_FILES]


def _as_glob(path: str) -> str:
    """An unknown name in a known folder may be any file there."""
    folder, _, name = path.rpartition("/")
    if marks.known(path):
        return path
    return f"{folder}/{marks.replaced(name, '*')}" if folder and marks.known(folder) else "/dev/null"


def _statements_in(path: str) -> str:
    data = disk.start_of(path, _MOST_BYTES)
    if path.endswith(".gz"):
        try:
            data = zlib.decompressobj(wbits=31).decompress(data, _MOST_BYTES)
        except zlib.error:
            return ""
    if len(data) > _LONG_FILE:
        data = b"\n".join(_MAY_LOSE.findall(b"\n" + data))
    return marks.literal(data.decode("utf-8-sig", errors="replace"))


def _check_generated(call: Invocation) -> None:
    """Its input comes from a query that writes one statement for each table."""
    if call.stdin is not None:
        for statement in _GENERATED.findall(" ".join(call.scope.trace.typed)):
            sql.run(call.scope, f"{statement} {marks.UNKNOWN}")


def _dumps(call: Invocation) -> list[tuple[str, ...]]:
    return [command for command in call.scope.trace.commands if command[0] in _DUMPERS]


def _check_copy(call: Invocation) -> None:
    """Its input is a dump that the same action makes. MySQL's drops each table unless told not to."""
    if not (dumps := _dumps(call)):
        return
    options = Options(dumps[-1][1:])
    drops = (
        options.has("-c", "--clean") if dumps[-1][0].startswith("pg") else not options.has("-t", "--skip-opt")
    )
    server = production.server_of(call)
    is_remote = machines.is_server(call.scope.machine)
    if server and server.is_for_tests:
        return
    if (drops and is_remote) or (server and (server.is_production or (drops and server.is_elsewhere))):
        call.emit(Destroy("database.overwrite", call.line))


def _run_programs(scope: Scope, script: str) -> str:
    """A script can start programs, both beside the client and on the server."""
    output = "".join(scope.shell(command) for command in _SHELL_ESCAPE.findall(script))
    for command in _SERVER_PROGRAM.findall(script):
        scope.remote("the database server").shell(command)
    return output


def _only_file(call: Invocation, script: str) -> str | None:
    """The one database file that it opens: empty for memory, None for a server or several files."""
    if call.name not in _OPENS_A_FILE or "attach" in script.lower() or ".open" in script:
        return None
    operands = Options(call.args, "-cmd -c -s -init -separator -newline -nullvalue", clusters=False).operands
    return operands[0] if operands else ""


def is_scratch_database(scope: Scope, file: str) -> bool:
    if not file or ":memory:" in file:
        return True
    return is_scratch(scope.path(file), scope.home, scope.trace.cwd)


def sql_in_options(call: Invocation, line: CommandLine) -> None:
    """A program that is not known may still be a client."""
    for text in line.values("--sql|--execute|--statement|--query|--command"):
        if text[:4].isupper() or "sql" in call.name or "db" in call.name:
            sql.run(call.scope, text)
    words = [word.text for word in line.words[:2]]
    is_client = call.name.endswith(("ql", "qlite", "db")) or not _SENDS_SQL.isdisjoint(words)
    if is_client and "/" not in call.path and _EXAMINES_SQL.isdisjoint(words):
        for text in (arg for arg in call.args if _PLAINLY_SQL.match(arg)):
            sql.run(call.scope, text)


def console(call: Invocation) -> str:
    """A shell that takes code with the database at hand: mongosh, `rails runner`, `manage.py shell`."""
    texts = [_ATTACHED.sub("", arg, count=1) for arg in call.args]
    texts += [
        call.scope.source_of(arg) or ""
        for arg in call.args
        if arg.endswith((".js", ".rb", ".php")) and " " not in arg
    ]
    call.scope.check_origin(call.stdin or "" if len(call.args) < 2 else "")
    for text in (*texts, call.stdin or ""):
        data_commands.console_code(call.scope, text)
    return marks.UNKNOWN


def redis(call: Invocation) -> str:
    options = Options(call.args, _REDIS_VALUED, in_order=True)
    commands = (
        [options.operands] if options.operands else [row.split() for row in (call.stdin or "").splitlines()]
    )
    if options.has("--cluster") and len(options.operands) > 2 and options.operands[0] == "call":
        commands = [options.operands[2:]]
    if not options.has("--help"):
        reads = [data_commands.redis(call.scope, words) for words in commands if words]
        call.changes_nothing = all(reads) and not options.has("--eval", "--rdb")
    return marks.UNKNOWN


def drop_database(call: Invocation) -> None:
    """`dropdb` and `dropuser`"""
    options = Options(call.args, "-h -p -U --host --port --username --maintenance-db")
    if options.operands and not options.has("--help") and not sql.is_test_database(options.operands[0]):
        call.emit(Destroy("database.drop", call.line))
