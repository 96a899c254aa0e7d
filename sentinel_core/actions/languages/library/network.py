"""Requests, sockets, databases and the clients of services."""

import re

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Destroy
from sentinel_core.actions.languages.run import Call, Step
from sentinel_core.actions.languages.values import Function, Thing, Value, is_true, text_of
from sentinel_core.actions.services import data_commands, databases, http, sql, verbs
from sentinel_core.support.word_lists import word_list

_METHODS = ("get", "post", "put", "patch", "delete", "head")
_SQL_DRIVERS = frozenset(
    word_list(
        "database psycopg psycopg2 asyncpg pymysql MySQLdb mysql mysql2 mariadb pyodbc pymssql mssql oracledb"
        " cx_Oracle sqlalchemy snowflake clickhouse_driver cassandra pg postgres knex sequelize @prisma"
        " @neondatabase"
    )
)
_RUNS_SQL = frozenset(
    word_list(
        "execute executescript executemany exec_driver_sql query exec run raw sql prepare unsafe $executeRaw"
        " $executeRawUnsafe $queryRawUnsafe"
    )
)
_SERVICE_CLIENTS = _SQL_DRIVERS | frozenset(
    word_list(
        "boto3 aioboto3 google azure kubernetes pymongo motor redis elasticsearch opensearchpy stripe github"
        " gitlab firebase_admin pinecone qdrant_client weaviate minio huggingface_hub algoliasearch"
        " meilisearch kafka pika aws-sdk @aws-sdk @google-cloud @azure @kubernetes @octokit @elastic mongodb"
        " mongoose ioredis firebase-admin"
    )
)
# These mean one thing, whatever object they are called on.
_WIPES = frozenset(
    word_list(
        "flushall flushdb dropdatabase dropcollection dropall deletebucket terminateinstances"
        " deletedbinstance deletecluster deletenamespace clearobjects deletealldocuments deleteindex"
    )
)
_GIVES_SECRET = frozenset(word_list("getsecretvalue accesssecretversion getpassword getfrozencredentials"))
_SENDS = frozenset(word_list("smtplib ftplib websocket websockets nodemailer ws"))
_UPLOADS = frozenset(word_list("uploadfile uploadfolder uploadfromfilename"))
_ONE_RECORD = frozenset(word_list("one message messages item document scroll session"))
_EVERY_ROW = ("deleteMany", "delete_many", ".objects.all().delete", ".query.delete", ".query().delete")
# Supabase refuses a deletion without a filter, so people write one that any row meets.
_COMPARISONS = {"neq": "<>", "gt": ">", "gte": ">=", "not": "is not"}
_SQLITE_URL = re.compile(r"sqlite[+\w]*://(?:/(.*))?")


def request(call: Call) -> Value:
    """`requests.post(url, ...)`, `fetch(url, options)`, `requests.request(method, url)` and the like."""
    method, url, rest = _method_and_url(call)
    body, credentials = _body_and_credentials(call, rest)
    url = url or marks.UNKNOWN
    if marks.known(url[0]) or call.run.is_inline:
        http.request(call.scope, method or ("POST" if body else "GET"), url, body)
    call.scope.send(url, body, credentials)
    if call.name in ("http.request", "https.request"):
        # Node takes the body afterwards.
        return Thing("outgoing", url)
    return Thing("response", marks.FETCHED)


def _method_and_url(call: Call) -> tuple[str, str, list[Value]]:
    """With the arguments that follow them."""
    args = call.args
    method = call.method if call.method in _METHODS else text_of(call.option("method"))
    if args and text_of(args[0]).lower() in _METHODS:
        method, args = text_of(args[0]), args[1:]
    if not args or isinstance(args[0], dict):
        return method, text_of(call.option("url", "hostname", "host")) + text_of(call.option("path")), args
    url = text_of(args[0])
    if call.name.startswith("connection."):
        url = call.subject + url
    return method, url, args[1:]


def _body_and_credentials(call: Call, args: list[Value]) -> tuple[str, str]:
    fields = dict(call.keywords)
    for arg in args:
        if isinstance(arg, dict):
            fields.update(arg)
    credentials = text_of([fields.pop(name, "") for name in ("headers", "auth", "cert")]).strip()
    for name in ("url", "hostname", "host", "path", "method", "timeout", "verify"):
        fields.pop(name, None)
    parts = [*(arg for arg in args if not isinstance(arg, dict | Function)), *fields.values()]
    return "\n".join(map(_as_form, parts)), credentials


def _as_form(value: Value) -> str:
    """Keeps each name with its value, which tells a key that signs in from one that is carried away."""
    if not isinstance(value, dict):
        return text_of(value)
    return "&".join(f"{name}={text_of(item)}" for name, item in value.items())


def write_body(call: Call) -> Value:
    return call.scope.send(call.subject, call.text(0))


def open_url(call: Call) -> Value:
    """`urlopen`, whose argument may be a request that has been counted already."""
    first = call.value(0)
    return (
        first
        if isinstance(first, Thing) and first.name == "response" and len(call.args) == 1
        else request(call)
    )


def download(call: Call) -> Value:
    call.scope.write(call.text(1, "filename"), call.scope.send(call.text(0, "url")))
    return marks.UNKNOWN


def session(name: str) -> Step:
    return lambda call: Thing(name, call.text(0))


def connect(call: Call) -> Value:
    address = " ".join(text_of(arg) for arg in call.args if not isinstance(arg, Function))
    host = next((word for word in address.split() if not word.isdigit() and word not in ("host", "port")), "")
    call.run.peer = host or marks.UNKNOWN
    call.scope.send(call.run.peer)
    return Thing("socket", marks.FETCHED)


def transmit(call: Call) -> Value:
    call.scope.send(call.run.peer or call.text(1) or marks.UNKNOWN, call.text(0))
    return marks.UNKNOWN


def receive(call: Call) -> Value:
    return marks.FETCHED


def open_database(call: Call) -> Value:
    """A file database, or an engine given by its URL."""
    call.run.may_change_things()
    place = call.text(0, "database", "url")
    if found := _SQLITE_URL.match(place):
        place = found[1] or ""
    is_file = bool(found) or "engine" not in call.method
    if is_file and (databases.is_scratch_database(call.scope, place) or not marks.known(place)):
        call.run.uses_scratch_database = True
        return Thing("scratch")
    return Thing("database")


def client_call(call: Call) -> str:
    """A function that no table names may still belong to the client of a database or a service."""
    library = re.split(r"[./(]", call.name, maxsplit=1)[0]
    method = call.method.replace("_", "").lower()
    if method in _GIVES_SECRET:
        return call.scope.secret(call.method)
    _note_sign_in(call)
    if library in _SENDS and (method.startswith(("send", "stor", "upload", "put")) or method == "write"):
        call.scope.send(library, text_of([*call.args, call.keywords]))
    elif library in _SERVICE_CLIENTS and method in _UPLOADS:
        path = call.text(0, "Filename", "filename", "path_or_fileobj", "folder_path")
        call.scope.send(library, call.scope.read(path, recursive=True) if path else marks.UNKNOWN)
    elif method == "execcommand":
        return call.scope.remote("").shell(call.text(0, "command"))
    elif call.name.startswith("git.") and ".git." in call.name:
        call.scope.run(["git", call.method.replace("_", "-"), *map(text_of, call.args)])
    elif library == "database" or not call.run.uses_scratch_database:
        _data_call(call, library, method)
    return marks.UNKNOWN


def _note_sign_in(call: Call) -> None:
    """A client that is made with an address and a key will hand that key over."""
    address = text_of(call.option("base_url", "baseURL", "baseUrl", "api_base"))
    if address.startswith("http") and (key := text_of(call.option("api_key", "apiKey", "token", "auth"))):
        call.scope.send(address, "", key)


def _data_call(call: Call, library: str, method: str) -> None:
    if library in _SQL_DRIVERS and call.method in _RUNS_SQL:
        call.run.steps_taken += 1
        sql.run(call.scope, call.text(0))
    elif (
        method == "sync" and is_true(call.option("force")) and (call.run.is_inline or library == "sequelize")
    ):
        call.scope.emit(Destroy("database.drop", "sync({force: true})"))
    elif call.name.endswith(_EVERY_ROW) and call.run.is_inline and _has_no_filter(call):
        call.scope.emit(Destroy("database.every-row", call.name))
    elif call.name.endswith(f".delete().{method}") and method in _COMPARISONS and call.args:
        value = call.text(len(call.args) - 1)
        literal = value if value.isdigit() or value == "null" else f"'{value}'"
        data_commands.delete_where(call.scope, f"{call.text(0)} {_COMPARISONS[method]} {literal}")
    elif method in _WIPES or (library in _SERVICE_CLIENTS and _destroys(call, library)):
        operands = text_of([*call.args, call.keywords]).strip()
        rule = "database.drop" if method.startswith(("drop", "flush")) else "service.delete"
        call.scope.emit(Destroy(rule, f"{call.method}({operands[:80]})"))


def _has_no_filter(call: Call) -> bool:
    """A bucket's objects are deleted in the same words as Django's rows."""
    return not (any(call.args) or call.keywords or ".Bucket()." in call.name)


def _destroys(call: Call, library: str) -> bool:
    parts = verbs.parts_of(call.method)
    if parts in (["delete", "many"], ["update", "many"]):
        return not call.value(0, "filter")
    if parts == ["delete"] and (library in _SQL_DRIVERS or "redis" in library):
        return False
    if parts == ["destroy"] and library in _SQL_DRIVERS:
        return False  # It closes the connection.
    return (
        verbs.meaning_of(parts) == "destroys"
        and _ONE_RECORD.isdisjoint(parts)
        and verbs.DISPOSABLE.isdisjoint(parts)
    )
