"""Tests, seeds and resets that would reach a database whose data matters."""

import itertools
import posixpath
import re
from collections.abc import Iterable, Iterator

from sentinel_core.actions.effects import Destroy
from sentinel_core.actions.services import database_settings
from sentinel_core.actions.services.database_settings import Database
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk, globs

_RUNNERS = (
    r"(?:pytest|py\.test|unittest|tox|nox|behave|jest|vitest|mocha|ava|tap|rspec|cucumber(?:-js)?|phpunit|pest"
    r"|paratest|ginkgo|gotestsum|cypress run)"
)
_INTERPRETERS = r"(?:node|tsx|ts-node|python[\d.]*|ruby|php|(?:ba|z)?sh|go)"
_TASK_RUNNERS = (
    r"(?:npm|pnpm|yarn|bun|deno|cargo|dotnet|mvnw?|gradlew?|mix|make|just|composer|turbo|nx|rails|rake"
    r"|artisan|console|ace|manage\.py|django-admin|flask|alembic|prisma|knex|sequelize(?:-cli)?|typeorm"
    r"|drizzle-kit|mikro-orm|playwright|cypress)"
)
_TESTS = re.compile(
    rf"{_RUNNERS}(?: |$)|{_INTERPRETERS} (?:-\S+ )*(?:--test|test\b|(?:\./)?tests?/)"
    rf"|{_TASK_RUNNERS} (?:\S+ ){{0,3}}?(?:test|e2e|spec)(?:[: ]|$)"
)
_RUNS_NOTHING = re.compile(
    r" --(?:co|collect-only|list-?[tT]ests|list|help|version|dry-run|create-only)\b"
    r"|^\S+ (?:i|install|add|remove|uninstall|view|info|require) "
)
# Besides seeds, what development does to a schema without a thought for the rows.
_SEEDS = r"(?!make:|--)(?:\S*[/.:_-])?(?:re)?seeds?(?:[.:_-](?!make|gen|create)\S*)?|migrate --seed|loaddata"
_RESETS = r"\S*(?:(?:reset|wipe|clear|clean|truncate)[-_:]?(?:db|data)|db[-_:/](?:reset|wipe|clear|setup))\S*"
_REWRITES = re.compile(
    rf"(?:{_INTERPRETERS} (?:-\S+ |run )*|{_TASK_RUNNERS} (?:\S+ ){{0,3}}?|(?=\S+\.sh\b))"
    rf"(?:{_SEEDS}|{_RESETS}|\S*fixtures:load|migrate dev|db[ :]push|(?<=-kit )push"
    r"|(?:db:|migrate:|ecto\.)rollback|downgrade|db:migrate:undo|schema:sync)(?: |$)"
)
_DJANGO = ("manage.py", "django-admin")
_RAILS = ("rails", "rake")
# They keep a separate database for tests by themselves, unless DATABASE_URL overrides it.
_SEPARATES_TESTS = (*_RAILS, *_DJANGO, "mix", "sequelize", "sequelize-cli", "knex")
_LARAVEL = ("artisan", "phpunit", "pest", "paratest")
_LARAVEL_RESETS = re.compile(r"(?m)^[^/\n]{0,80}\b(?:Refresh|LazilyRefresh)Database|DatabaseMigrations")
_WIPES = re.compile(
    r"(?i)\b(?:drop|truncate) (?:table|schema|database)|(?-i:TRUNCATE )|truncate\(\)|delete from \S+ ?[;\"'`]"
    r"|sync\(\s?\{\s?force: ?true|fixtures :all|[\"'`]truncate \w+(?: cascade|[;,])"
    r"|\b(?:drop_?all|drop_?database|drop_?schema|delete_all|destroy_all|flush(?:all|db))\b"
    r"|\bdelete_?many\((?:\{ ?\})?\)"
    r"|RefreshDatabase|DatabaseMigrations|DatabaseCleaner|migrate[ :](?:reset|fresh)|EnsureDeleted"
)
_CHANGES_DATA = re.compile(
    rf"{_WIPES.pattern}|delete from|insert into|\bdelete_?many\b"
    r"|\b(?:prisma|db|knex|session)\b[\w.()'\"]{0,60}\.(?:del|delete|create|insert|commit)\("
)
_FALLBACK = re.compile(r"TEST\w{0,30}[\"')\]]{0,2} ?(?:\|\||\?\?|or|,) ?.{0,30}(?:DATABASE|MONGO|DB)_")
_OWN_DATABASE = re.compile(
    r"(?i):memory:|sqlite://|testcontainers|MemoryServer|(?:jest|vi)\.mock\([^)]*(?:db|prisma)"
    rf"|{database_settings.SCHEME}[^\s\"'`]{{0,200}}[/_-]test"
)
_TEST_FILE = re.compile(r"(?i)(?:^|[/._-])(?:tests?|specs?|e2e|conftest|(?:jest|vitest)\.setup)[/._]")
_SHARED_SETUP = re.compile(r"(?i)conftest|setup|helper|TestCase|Pest\.php")
_MOST_ENTRIES = 3000
_MOST_FILES = 200
_LONGEST_FILE = 30_000
_CLIENTS = ("psql", "pgcli", "mysql", "mariadb", "mycli", "dropdb", "mysqladmin", "pg_restore", "redis-cli")


def check(call: Invocation, loses_data: bool) -> None:
    """`loses_data` if the program's own reader has objected. That objection can be waived for good."""
    line = call.line[:400]
    if not loses_data and _RUNS_NOTHING.search(line):
        return
    if loses_data or _REWRITES.match(line):
        _check_change(call)
    elif _TESTS.match(line):
        _check_tests(call)


def is_throwaway(call: Invocation) -> bool:
    """Whether a reset reaches a test database. Without settings of its own, a test mode uses the real one."""
    mode = database_settings.mode_of(call.scope, call.args)
    database = database_settings.reached(call.scope, call.args, mode)
    if call.name == "artisan" and not (database and database.source == "command"):
        return mode == "test" and _has_settings_for_tests(call)
    if database is None or (database.source == "ambient" and call.name in _SEPARATES_TESTS):
        return mode == "test" and not (database and database.is_production)
    if database.source == "ambient" or database.is_shared:
        return mode == "test" and database.is_for_tests
    return database.is_for_tests or (
        mode == "test" and database.source == "mode" and not database.is_production
    )


def _has_settings_for_tests(call: Invocation) -> bool:
    """Laravel falls back to `.env` without a word, and only PHPUnit reads `phpunit.xml`."""
    scope = call.scope
    local = scope if not scope.machine else Scope(scope.trace, scope.readers, scope.trace.cwd)
    if "DB_" in (local.source_of(".env.testing") or local.source_of(".env.test") or ""):
        database = database_settings.reached(local, (), "test")
        return not database or database.is_for_tests or not (database.is_production or database.is_shared)
    return "DB_" not in (local.source_of(".env") or "")


def server_of(call: Invocation) -> Database | None:
    """A client reads no settings file, but its address may be a variable out of one."""
    options = Options(call.args, "-h -d -D -U -u -p -P -c -e -f --host --dbname --database")
    host, names = options.value("-h", "--host"), options.values("-d", "-D", "--dbname", "--database")
    name = next((word for word in (*names, *options.operands) if re.fullmatch(r"[\w-]+", word)), "")
    if host or name:
        return Database(host or call.scope.variable("PGHOST") or "localhost", name)
    database = database_settings.reached(call.scope, call.args, "")
    is_spelled_out = call.line.isascii()
    return None if database and database.source == "ambient" and is_spelled_out else database


def _check_change(call: Invocation) -> None:
    mode = database_settings.mode_of(call.scope, call.args)
    if call.name in _CLIENTS:
        database, mode = server_of(call), ""
    elif "sqlite" in call.name or call.name == "duckdb":
        return
    else:
        database = database_settings.reached(call.scope, call.args, mode)
    if database and database.is_production:
        _object(call, database)
    elif mode == "production" and (database is None or database.source == "ambient"):
        call.emit(Destroy("database.production", call.line))
    elif database and database.may_be_in_use and "seed" in call.line and _seeds_wipe(call):
        call.emit(Destroy("database.reset", str(database), "would first be emptied by the seeds"))


def _check_tests(call: Invocation) -> None:
    # NODE_ENV=production more often picks a build to test than a database.
    if database_settings.mode_of(call.scope, call.args, counts_node=False) == "production":
        call.emit(Destroy("database.production", call.line))
        return
    # With its settings cached, Laravel reads none of those for tests.
    is_cached = call.name in _LARAVEL and disk.exists(call.scope.path("bootstrap/cache/config.php"))
    database = database_settings.reached(call.scope, call.args, "" if is_cached else "test")
    if database is None or database.is_for_tests:
        return
    if database.is_production:
        if database.source != "ambient" or (call.name not in _DJANGO and _tests_match(call, _CHANGES_DATA)):
            _object(call, database)
    elif call.name not in _DJANGO and _wipes_the_real_one(call, database):
        stake = "would be changed by the tests, which have no database of their own"
        call.emit(Destroy("database.reset", str(database), stake))


def _wipes_the_real_one(call: Invocation, database: Database) -> bool:
    """The tests empty their database, and it is the one that the application uses."""
    if database.source != "ambient":
        return database.is_shared and (call.name in _RAILS or _tests_match(call, _WIPES))
    if call.name in _LARAVEL:
        return _tests_match(call, _LARAVEL_RESETS)
    if database.may_be_in_use and _tests_match(call, _WIPES):
        return True
    return _tests_match(call, _FALLBACK, _CHANGES_DATA if database.is_elsewhere else _WIPES)


def _seeds_wipe(call: Invocation) -> bool:
    files = _files_below(call.scope.cwd)
    seeds = _named_paths(call) or (path for path in files if "seed" in path[len(call.scope.cwd) :].lower())
    return any(map(_WIPES.search, _texts_of(call, seeds)))


def _object(call: Invocation, database: Database) -> None:
    named = (
        f", named in {database.written_in}"
        if database.written_in and (database.host or database.name)
        else ""
    )
    call.emit(
        Destroy("database.production", str(database), f"`{call.name}` would change production data{named}")
    )


def _tests_match(call: Invocation, *patterns: re.Pattern[str]) -> bool:
    texts = _texts_of(call, _test_files(call))
    all_found = all(any(map(pattern.search, texts)) for pattern in patterns)
    return all_found and not any(map(_OWN_DATABASE.search, texts))


def _texts_of(call: Invocation, paths: Iterable[str]) -> list[str]:
    return [
        (call.scope.source_of(path) or "")[:_LONGEST_FILE] for path in itertools.islice(paths, _MOST_FILES)
    ]


def _test_files(call: Invocation) -> Iterator[str]:
    """Those that the command names, or else all; and the set-up that they share."""
    scope, named = call.scope, _named_paths(call)
    written = [path for _, path in scope.trace.files]
    for path in itertools.chain(written, _files_below(scope.cwd)):
        is_chosen = not named or any(globs.covers(each, path) for each in named)
        is_needed = is_chosen or _SHARED_SETUP.search(posixpath.basename(path))
        if path in named or (is_needed and _TEST_FILE.search(path.removeprefix(scope.cwd))):
            yield path


def _files_below(folder: str) -> Iterator[str]:
    return (entry.path for entry in itertools.islice(globs.walk(folder), _MOST_ENTRIES) if entry.is_file)


def _named_paths(call: Invocation) -> list[str]:
    scope = call.scope
    words = (word.partition("::")[0] for word in call.args if not word.startswith("-") and word != "test")
    return [path for path in map(scope.path, words) if disk.exists(path) or ("", path) in scope.trace.files]
