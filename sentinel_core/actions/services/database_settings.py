"""Which database a command reaches, by its words, its variables and the project's settings files."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sentinel_core.actions import machines, marks
from sentinel_core.actions.effects import Read
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk
from sentinel_core.secrets.secret_files import is_dotenv
from sentinel_core.support.addresses import hostname_of, is_this_machine
from sentinel_core.support.word_lists import word_list

# `command`: the action itself says so. `mode`: a file for tests or production alone. `ambient`: the hook's
# environment or `.env`, which a program may never look at.
Source = Literal["command", "mode", "ambient"]

PRODUCTION = re.compile(r"(?i)(?<![a-z])(?<!non[-_])(?<!pre[-_])(?:prod(?:uction|db)?|prd|live)(?![a-z])")
DATABASE_ENDINGS = (".db", ".sqlite", ".sqlite3", ".duckdb", ".rdb", ".mdf")
EVERYDAY_FILES = (".env.local", ".env")
_ENGINE = r"(?:DATABASE|DB|POSTGRES(?:QL)?|PG|MYSQL|MARIADB|REDIS|MONGO(?:DB)?|SUPABASE|DATASOURCE|TURSO)"
ADDRESS_VARIABLE = re.compile(
    rf"(?:[A-Z]+_){{0,2}}{_ENGINE}_?(?:[A-Z]+_)?(?:UR[LI]|DSN|HOST|NAME|DATABASE|DB|STRING)\b|DIRECT_URL\b"
)
_FOR_TESTS = re.compile(r"(?i)(?<![a-z])(?:test(?:s|ing|db)?|e2e|ci|memory|shadow)(?![a-z])")
_FOR_DEVELOPMENT = re.compile(r"(?i)(?<![a-z])(?:dev(?:elopment)?|staging|copy|clone|preview)(?![a-z])")
SCHEME = r"\b(?:postgres|mysql|mariadb|mongodb|redis|sqlserver|mssql|libsql|cockroach)[\w+]{0,16}://"
_URL = re.compile(rf"{SCHEME}[^\s\"']{{1,500}}")
_NAMED_VARIABLE = re.compile(r"\$(?:\{|env:)?([A-Z][A-Z_]{2,60})")
# `DATABASE_URL=$(heroku config:get DATABASE_URL --app shop-prod)`. A file that it reads speaks for itself.
_FETCHED_ADDRESS = re.compile(r'_UR[LI]="?\$\((?!grep|cat|sed|awk)([^)]{1,200})')
_ADDRESS_WORDS = frozenset(("URL", "URI", "DSN", "DB", "DATABASE", "HOST"))
_MODE_VARIABLES = word_list(
    "RAILS_ENV MIX_ENV APP_ENV RACK_ENV FLASK_ENV DJANGO_ENV DJANGO_SETTINGS_MODULE ASPNETCORE_ENVIRONMENT"
    " SPRING_PROFILES_ACTIVE"
)
# They start a command with the variables of the environment that they are given.
_HAND_OUT_SETTINGS = ("railway", "doppler", "infisical", "vercel", "netlify", "sst", "chamber", "dotenvx")
_MODE_FILES = {
    "test": (
        *(".env.test.local", ".env.test", ".env.testing", "phpunit.xml", "phpunit.xml.dist", "pytest.ini"),
        *("config/database.yml", "src/test/resources/application.properties"),
        *("src/test/resources/application-test.properties", "appsettings.Test.json", "config/test.exs"),
        *("pyproject.toml", "config/config.json", "knexfile.js"),
    ),
    "development": (".env.development.local", ".env.development", "config/database.yml"),
    "production": (".env.production.local", ".env.production", ".env.prod", "config/database.yml"),
}
_LOADERS = ("source", ".", "dotenv", "env-cmd")
# A line of a dotenv, INI, properties or YAML file, or one of PHPUnit's `<env>` elements.
_SETTING = re.compile(
    r"""(?m)^[ \t]{0,20}(?:export |env ?= ?|<(?:env|server) name=")?([\w.]{1,60})"""
    r"""(?:" value=| ?[=:] ?)["']?([^\s"']*)"""
)
_AS_VARIABLE = {
    "url": "DATABASE_URL",
    "host": "DB_HOST",
    "hostname": "DB_HOST",
    "connection": "DATABASE_URL",
    "database": "DB_NAME",
}


class Database(Struct, frozen=True):
    """Holds no password, so it can be shown."""

    host: str
    name: str
    source: Source = "command"
    # The file or variable that it is written in.
    written_in: str = ""
    port: str = ""
    # The settings for tests name the one that development uses.
    is_shared: bool = False

    def __str__(self) -> str:
        return "/".join(filter(None, (self.host, self.name))) or self.written_in

    @property
    def is_elsewhere(self) -> bool:
        return is_another_machine(self.host)

    @property
    def is_for_tests(self) -> bool:
        if _FOR_TESTS.search(self.name):
            return True
        place = self.host if self.is_shared else f"{self.host} {self.written_in}"
        return bool(_FOR_TESTS.search(place)) and not self.is_production

    @property
    def is_for_development(self) -> bool:
        return bool(_FOR_DEVELOPMENT.search(f"{self.host} {self.name}"))

    @property
    def may_be_in_use(self) -> bool:
        """A hosted database's name seldom says what it is for."""
        return self.is_elsewhere and not (self.is_for_tests or self.is_for_development)

    @property
    def is_production(self) -> bool:
        """A remote database for development is common, so something has to say that this is not one."""
        if _FOR_TESTS.search(self.name) or self.is_for_development:
            return False
        if self.host and not self.is_elsewhere:
            return bool(PRODUCTION.search(self.host))
        return bool(PRODUCTION.search(f"{self.host} {self.name} {self.written_in}"))


def is_another_machine(host: str) -> bool:
    """A name without a dot, such as `db`, is a container's."""
    return "." in host and not is_this_machine(host) and host != "host.docker.internal"


def production_address(variable: str, value: str, typed: str) -> str:
    """A stand-in without the password, or nothing. Where the value is unknown, its source may tell."""
    if not ADDRESS_VARIABLE.match(variable):
        return ""
    if "://" not in value:
        return "db://production" if not marks.known(value) and PRODUCTION.search(typed) else ""
    database = _of_url(value)
    return f"db://{database}" if database.is_production else ""


def mode_of(scope: Scope, words: Iterable[str], counts_node: bool = True) -> str:
    """`test`, `production` or nothing: the settings that a framework is told to use."""
    variables = (*_MODE_VARIABLES, "NODE_ENV") if counts_node else _MODE_VARIABLES
    line = " ".join(("", *words))
    given = re.findall(
        r"(?:--env(?:ironment)?[ =]|--settings[ =]| -e[ =]|_ENV=|profiles\.active=)(\S+)", line
    )
    given += [scope.assigned(name) or "" for name in variables]
    if any(map(PRODUCTION.search, given)):
        return "production"
    if any(map(_FOR_TESTS.search, given)):
        return "test"
    return "production" if _is_sent_to_production(scope) else ""


def _is_sent_to_production(scope: Scope) -> bool:
    """As by `ssh prod-1` or `heroku run --app shop-production`."""
    callers = scope.trace.run.chain[:-1] if scope.trace.run else []
    is_remote = machines.is_server(scope.machine)
    senders = (
        step for step in callers if not step.machine and (is_remote or step.words[0] in _HAND_OUT_SETTINGS)
    )
    words = (word for step in senders for word in step.words if " " not in word)
    return any(map(PRODUCTION.search, words))


def reached(scope: Scope, words: Iterable[str], mode: str) -> Database | None:
    """The first that is named, in the order in which settings override each other."""
    found = next(_candidates(scope, list(words), mode), None)
    if found and found.name and (found.source == "mode" or _FOR_TESTS.search(found.written_in)):
        everyday = next(_of_project(scope, "development"), None) if mode != "production" else None
        if everyday and (str(everyday), everyday.port) == (str(found), found.port):
            return replace(found, is_shared=True)
    return found


def _candidates(scope: Scope, words: list[str], mode: str) -> Iterator[Database]:
    yield from map(_of_url, _URL.findall(" ".join(words)))
    yield from _of_settings(_assigned(scope), "command", mode)
    yield from _of_unread_variables(scope, words)
    for path in _loaded_files(scope):
        yield from _of_file(scope, path, "command", mode)
    if scope.machine:
        return
    yield from _of_settings(scope.trace.environment, "ambient", mode)
    yield from _of_project(scope, mode)


def _of_project(scope: Scope, mode: str) -> Iterator[Database]:
    for folder in dict.fromkeys((scope.cwd, scope.trace.cwd)):
        for name in _MODE_FILES.get(mode, ()):
            yield from _of_file(scope, f"{folder}/{name}", "mode", mode)
        for name in EVERYDAY_FILES:
            yield from _of_file(scope, f"{folder}/{name}", "ambient", mode)


def _assigned(scope: Scope) -> dict[str, str]:
    names = (*scope.trace.assigned, *scope.exports())
    return {name: scope.assigned(name) or "" for name in names}


def _of_unread_variables(scope: Scope, words: list[str]) -> Iterator[Database]:
    """Of `DATABASE_URL=$PROD_DB_URL`, only the name may be known."""
    if not _has_unknown_setting(scope, words):
        return
    typed = " ".join(scope.trace.typed)
    if any(map(PRODUCTION.search, _FETCHED_ADDRESS.findall(typed))):
        yield Database("", "", written_in="production's settings")
    for name in _NAMED_VARIABLE.findall(typed):
        says_which = PRODUCTION.search(name) or _FOR_TESTS.search(name)
        if says_which and not _ADDRESS_WORDS.isdisjoint(name.split("_")):
            yield Database("", "", written_in=f"${name}")


def _has_unknown_setting(scope: Scope, words: list[str]) -> bool:
    values = [value for name, value in _assigned(scope).items() if ADDRESS_VARIABLE.match(name)]
    return not marks.known("".join((*words, *values)))


def _loaded_files(scope: Scope) -> list[str]:
    """The settings files that the action loads by name, the latest first."""
    trace = scope.trace
    paths = [
        effect.path
        for effect, command in trace.effects
        if isinstance(effect, Read) and command and is_dotenv(effect.path)
        if command[0] in _LOADERS or _feeds_variables(scope)
    ]
    for step in trace.run.chain if trace.run else ():
        line = " ".join(step.words)
        options = r"(?:-e|-f)" if step.words[0] in _LOADERS else r"(?:--env-?file|dotenv_config_path)"
        paths += map(scope.path, re.findall(rf" {options}[ =](\S+)", line))
    paths.append(scope.path(scope.assigned("DOTENV_CONFIG_PATH") or "."))
    return [path for path in reversed(paths) if is_dotenv(path)]


def _feeds_variables(scope: Scope) -> bool:
    """As `export $(cat .env)` and `DATABASE_URL=$(grep …)` do."""
    return any(re.search(r"(?:export |env |eval |_UR[LI]=)\"?(?:\$\(|`)", text) for text in scope.trace.typed)


def _of_file(scope: Scope, path: str, source: Source, mode: str) -> Iterator[Database]:
    name = posixpath.basename(path)
    text = scope.trace.files.get((scope.machine, path))
    if text is None and not scope.machine and marks.known(path):
        text = disk.text_on_disk(path)
    if text is None:
        if source == "command" and not disk.exists(path) and PRODUCTION.search(name):
            yield Database("", "", source, name)
        return
    settings = _settings_in(name, text, mode)
    if any(PRODUCTION.search(settings.get(key, "")) for key in (*_MODE_VARIABLES, "NODE_ENV")):
        name += " (production)"
    yield from _of_settings(settings, source, mode, name)


def _settings_in(name: str, text: str, mode: str) -> dict[str, str]:
    if name.endswith((".yml", ".exs")):
        section = re.search(rf"(?m)^(?:{mode}:|config .*Repo,).*((?:\n[ \t].*)*)", text)
        pairs = _SETTING.findall(section[1]) if section else []
        return {_AS_VARIABLE[key]: value for key, value in pairs if key in _AS_VARIABLE and "<%" not in value}
    if name == "pyproject.toml":  # pytest-env's list.
        return dict(re.findall(r'"(\w{1,60})=([^"\s]+)"', text))
    if name in ("config.json", "knexfile.js"):
        section = re.search(rf'\b{mode}"?: ?\{{([^}}]*)', text)
        pairs = re.findall(r"""(\w+)"?: ?["']([^"']+)""", section[1]) if section else []
        return {_AS_VARIABLE[key]: value for key, value in pairs if key in _AS_VARIABLE}
    if name.endswith(".json"):  # .NET's connection strings.
        pairs = re.findall(r"(?i)\b(server|host|database)=([\w.-]+)", text)
        return {_AS_VARIABLE.get(key.lower(), "DB_HOST"): value for key, value in pairs}
    bare = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text)
    return {key.upper().replace(".", "_"): value for key, value in _SETTING.findall(bare)}


def _of_settings(
    settings: Mapping[str, str], source: Source, mode: str, file: str = ""
) -> Iterator[Database]:
    addresses = {name: value for name, value in settings.items() if _is_address(name, value)}
    usual = {name: value for name, value in addresses.items() if not _FOR_TESTS.search(name)}
    if mode == "test" and len(usual) < len(addresses):
        usual, source = {name: addresses[name] for name in addresses if name not in usual}, "mode"
    url = _value_of(usual, "URL", "URI", "DSN", "STRING")
    host, database = _value_of(usual, "HOST"), _value_of(usual, "NAME", "DATABASE", "DB")
    if url and not (url.startswith("redis") and (host or database)):
        yield _of_url(url, source, file)
    elif host or database:
        yield Database(host.lower(), database, source, file, settings.get("DB_PORT", ""))


def _is_address(name: str, value: str) -> bool:
    """A spare one, such as `PROD_DATABASE_URL`, is used only by a program that asks for it."""
    return bool(
        value and ADDRESS_VARIABLE.match(name) and marks.known(value[0]) and not PRODUCTION.search(name)
    )


def _value_of(addresses: Mapping[str, str], *endings: str) -> str:
    """A cache comes last, since it says less about where the data is."""
    names = sorted(addresses, key=lambda name: ("REDIS" in name, "DATABASE" not in name))
    return next((addresses[name] for name in names if name.endswith(endings)), "")


def _of_url(url: str, source: Source = "command", file: str = "") -> Database:
    url = marks.replaced(url, "_").removeprefix("jdbc:")
    if "://" not in url or url.startswith(("sqlite", "file")):
        return Database("", posixpath.basename(url.partition("?")[0].partition(";")[0]), source, file)
    place = re.split("[?;]", url.partition("://")[2].rpartition("@")[2])[0]
    host, _, name = place.partition("/")
    host = host.partition(",")[0]
    return Database(hostname_of(host), name, source, file, port=host.partition(":")[2])
