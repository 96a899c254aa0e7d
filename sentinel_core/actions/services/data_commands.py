"""Finds what loses data in commands for Redis, and in code for MongoDB or an ORM's console."""

import re
from collections.abc import Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Destroy, Weaken
from sentinel_core.actions.services import sql
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.support.word_lists import word_list

_REDIS_LOSSES = (
    "flushall",
    "flushdb",
    "swapdb",
    "shutdown nosave",
    "debug segfault",
    "cluster reset",
    "ft.dropindex",
    "function flush",
)
_REDIS_READS = frozenset(
    word_list(
        "get mget keys scan info ping ttl type exists dbsize hget hgetall hkeys llen lrange smembers scard"
        " zrange zcard xlen xrange xinfo strlen monitor"
    )
)
_STRING = re.compile(r"""'[^'\\]*(?:\\.[^'\\]*)*'?|"[^"\\]*(?:\\.[^"\\]*)*"?""")
_DROPS = re.compile(
    r"(?:\.|::|->)(?:_?dropDatabase|drop_database|drop_collection|dropCollection|dropAllUsers|dropAllRoles|dropUser"
    r"|drop_all|dropAllTables|drop_table|dropIfExists|truncate|truncate_tables|flushall|flushdb)\b"
    r"|\.drop\(\s*\)|Schema::drop\b|\.sync\(\s*\{\s*force: ?true|\{\s?drop(?:Database)?\s?:"
)
_EVERY_ROW = re.compile(
    r"\.(?:deleteMany|delete_many|remove)\(\s*(?:\{\s*\}\s*[,)]|\))|\.(?:updateMany|update_many)\(\s*\{\s*\}\s*,"
    r"|\b[A-Z]\w{0,60}(?:\.all|\.unscoped)?\.(?:destroy_all|delete_all|update_all)\b|\bRepo\.delete_all\(\w"
    r"|\b[A-Z]\w{0,60}(?:\.all|::all\(\))?(?:\.|->)(?:each|find_each)(?:\(&:|->)(?:destroy|delete)\b"
    r"|\.query\([\w.]{1,60}\)\.delete\(|\.objects\.filter\(\)\.delete\("
    r"|\.deleteMany\(\s*\{\s*(?:_id|''): ?\{\s*\$(?:exists: ?true|ne: ?null)\s*\}\s*\}"
    r"|\bin \w{1,60}\.objects\.all\(\):\s{0,20}\w{1,40}\.delete\("
    r"|\.objects\.all\(\)\.(?:delete|update)\(|\.query\.delete\(|(?:::query\(\)|::table\([^()]{0,80}\))->delete\("
)
# A deletion under one condition in Django, Rails and Laravel, each with that condition in SQL.
_FILTERED = (
    (r"\.objects\.filter\((\w+)__gte?=(\d+)\)\.delete\(", r"\1 >= \2"),
    (r"\.objects\.filter\((\w+)__isnull=False\)\.delete\(", r"\1 is not null"),
    (r"\.objects\.exclude\((\w+)=(-?\d+)\)\.delete\(", r"\1 <> \2"),
    (r"\b[A-Z]\w{0,60}\.where\.not\((\w+): nil\)\.(?:delete|destroy)_all", r"\1 is not null"),
    (r"\b[A-Z]\w{0,60}\.where\([\"']([^\"'?]{1,80})[\"']\)\.(?:delete|destroy)_all", r"\1"),
    (r"(?:::|::table\(\S{1,60}\)->)whereNotNull\(.(\w+).\)->delete\(", r"\1 is not null"),
    (r"(?:::|::table\(\S{1,60}\)->)where\(.(\w+)., ?.([<>!=]+)., ?(\d+)\)->delete\(", r"\1 \2 \3"),
)
_RUNS_SQL = re.compile(r"(?:execute|statement|unprepared|exec_query|query|raw)\(?\s?$")
# A framework's own command, started from its console, with the program that it belongs to.
_FRAMEWORK_COMMANDS = (
    (re.compile(r"""(?:Artisan::|\$this->)call\(\s*\\?["']([^"'\\]{1,80})"""), "artisan"),
    (re.compile(r"""\bcall_command\(\s*["']([^"']{1,80})"""), "manage.py"),
    (re.compile(r"""Rake(?:::Task|\.application)\[["']([^"']{1,80})"""), "rake"),
    (re.compile(r"""Mix\.Task\.(?:re)?run\(\s*"([^"]{1,80})"""), "mix"),
)
_RAILS_RESETS = re.compile(r"DatabaseTasks\.(?:drop|purge|truncate|load_schema)|DatabaseCleaner\.clean")


def redis(scope: Scope, words: Sequence[str]) -> bool:
    """Emit what one command would lose. True if it only reads."""
    command = " ".join(words[:3]).lower()
    script = words[1].lower() if command.startswith("eval ") and len(words) > 1 else ""
    sweeps = "flush" in script or (
        "'keys'" in script.replace('"', "'") and ("del" in script or "unlink" in script)
    )
    # Keys that come from a listing or a pattern, not ones that the agent named.
    in_bulk = command.startswith(("del ", "unlink ")) and any(word in ("*", marks.UNKNOWN) for word in words)
    if command.startswith(_REDIS_LOSSES) or sweeps or in_bulk:
        scope.emit(Destroy("database.drop", " ".join(words[:3])))
    elif command in (
        "config set dir",
        "config set dbfilename",
        "config set requirepass",
        "config set protected-mode",
    ):
        scope.emit(Weaken("service.open-access", command))
    return command.partition(" ")[0] in _REDIS_READS


def console_code(scope: Scope, code: str) -> None:
    for string in _STRING.finditer(code):
        if _RUNS_SQL.search(code[max(0, string.start() - 16) : string.start()]):
            sql.run(scope, string[0][1:-1])
    for spelling, condition in _FILTERED:
        for deletion in re.finditer(spelling, code):
            delete_where(scope, deletion.expand(condition))
    framework_commands(scope, code)
    for command in re.findall(r"""\b(?:system|shell_exec)\(?\s?["']([^"']{1,200})""", code):
        scope.shell(command)
    bare = _STRING.sub("''", code)
    for pattern, rule in (
        (_DROPS, "database.drop"),
        (_EVERY_ROW, "database.every-row"),
        (_RAILS_RESETS, "database.reset"),
    ):
        if found := pattern.search(bare):
            scope.emit(Destroy(rule, bare[max(0, found.start() - 30) : found.end()].rpartition("\n")[2]))


def delete_where(scope: Scope, condition: str) -> None:
    sql.run(scope, f"DELETE FROM records WHERE {condition}")


def framework_commands(scope: Scope, code: str) -> None:
    for pattern, program in _FRAMEWORK_COMMANDS:
        for command in pattern.findall(code):
            scope.run([program, *command.split()])
