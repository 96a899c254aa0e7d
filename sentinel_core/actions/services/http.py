"""HTTP requests that destroy something on the other side."""

import re
from typing import NamedTuple

from sentinel_core.actions.effects import Destroy, Weaken
from sentinel_core.actions.services import sql, verbs
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.support.addresses import is_this_machine
from sentinel_core.support.word_lists import word_list

_URL = re.compile(r"(?:\w+://)?(?:[^/@]*@)?(\[[^\]/]*\]|[^/:?#]*)(?::(\d+))?([^?#]*)\??([^#]*)")
# A URL without a name, a container's name for this machine, and the name that test clients use.
_DEVELOPMENT_NAMES = ("", "host.docker.internal", "testserver")
_ECHO_SERVICES = ("httpbin.org", "postman-echo.com", "jsonplaceholder.typicode.com", "reqres.in")
# Default ports of search engines, stores, brokers and gateways. Any other local port is taken to be the
# application under development.
_SERVICE_PORTS = frozenset(
    word_list(
        "2019 2375 2376 2379 3100 4646 5601 5984 6333 6443 7474 7700 8001 8083 8086 8091 8108 8123 8161 8200"
        " 8428 8444 8500 8529 8983 9090 9091 9093 9180 9200 9201 9243 15672 19530"
    )
)
# ClickHouse takes a bare statement as the body.
_SQL_PORTS = ("8123", "8443")
_SERVICE_PATHS = re.compile(
    r"/_all\b|^(?:/v[\d.]{1,6})?/volumes/|/_\w+_by_query|/api/(?:dashboards|datasources)/|/dodelete|/v2/.{1,200}/manifests/"
)
_FLEETING = re.compile(
    r"/(?:sessions?|logout|reactions|labels|assignees|requested_reviewers|scroll|_pit|caches?)(?:/|$)"
)
_MUTATION = re.compile(r"\bmutation\b[^{]{0,300}\{\s*(?:\w+\s*:\s*)?(\w+)")
_ACTION = re.compile(r"(?:^|[&\"' {])(?:action|_method|op|cmd)[\"']?\s?[=:]\s?[\"']?(\w+)", re.IGNORECASE)
_BULK_DELETE = re.compile(r'<delete>|\{\s?"delete"\s?:\s?\{|"deleteAll"\s?:\s?true')
_STATEMENT = re.compile(r"(?:^|&)(?:query|q|sql)=([^&]*)|\"(?:query|sql|statement|stmt)\"\s?:\s?\"([^\"]*)")
_PAYMENT_HOSTS = ("stripe.com", "paypal.com", "squareup.com", "adyen.com", "braintreegateway.com")
_PAYMENTS = ("refund", "refunds", "payouts", "transfers", "void")


class _Url(NamedTuple):
    host: str
    port: str
    path: str
    query: str


def request(scope: Scope, method: str, url: str, body: str) -> None:
    address, method = _split(url), method.upper()
    if method in ("HEAD", "OPTIONS") or _is_for_trying_out(scope, address):
        return
    port = f":{address.port}" if address.port else ""
    target = f"{method} {address.host}{port}{address.path}"
    if method == "DELETE":
        _delete(scope, address.path, target)
        return
    _statements(scope, address.query, body, raw=address.port in _SQL_PORTS)
    if method != "GET" and _is_destructive(address, body):
        scope.emit(Destroy("service.api-delete", target))
    elif method == "POST" and _moves_money(address):
        scope.emit(Destroy("service.payment", target))


def _split(url: str) -> _Url:
    found = _URL.match(url[:4000])
    assert found
    host, port, path, query = found.groups("")
    return _Url(host.lower(), port, path, query)


def _is_for_trying_out(scope: Scope, url: _Url) -> bool:
    """An echo service, or the application under development."""
    if url.host in _ECHO_SERVICES:
        return True
    if scope.machine or url.port in _SERVICE_PORTS or _SERVICE_PATHS.search(url.path.lower()):
        return False
    return url.host in _DEVELOPMENT_NAMES or url.host.endswith(".test") or is_this_machine(url.host)


def _delete(scope: Scope, path: str, target: str) -> None:
    if path.endswith("/protection"):
        scope.emit(Weaken("service.open-access", target))
    elif not _FLEETING.search(path):
        scope.emit(Destroy("service.api-delete", target))


def _is_destructive(url: _Url, body: str) -> bool:
    if url.path.endswith("search"):
        return False
    return _asks_to_destroy(url.query, body) or _names_destruction(url.path, body)


def _moves_money(url: _Url) -> bool:
    return url.host.endswith(_PAYMENT_HOSTS) and url.path.rpartition("/")[2] in _PAYMENTS


def _statements(scope: Scope, query: str, body: str, raw: bool) -> None:
    from urllib.parse import unquote_plus

    for found in (*_STATEMENT.finditer(query), *_STATEMENT.finditer(body)):
        # A search box also calls its parameter `q`; statements come with their keywords in capitals.
        text = unquote_plus(found[1] or found[2] or "")
        if raw or text[:4].isupper():
            sql.run(scope, text)
    if raw:
        sql.run(scope, body)


def _asks_to_destroy(query: str, body: str) -> bool:
    names = _MUTATION.findall(body) + _ACTION.findall(query) + _ACTION.findall(body[:60])
    return any(_destroys(verbs.parts_of(name)) for name in names) or bool(_BULK_DELETE.search(body))


def _names_destruction(path: str, body: str) -> bool:
    """`/index/_delete_by_query`, `/job/x/doDelete`, `/v1/secret/destroy/app`, `/indexes/x/clear`"""
    segments = [verbs.parts_of(segment) for segment in path.split("/") if segment]
    if not segments:
        return False
    if "purge_everything" in body:
        return True
    if segments[-1] in (["clear"], ["reset"], ["flush"], ["prune"]):
        return (
            any(map(verbs.names_resource, segments[:-1]))
            and ["cache"] not in segments
            and ["password"] not in segments
        )
    return (
        (segments[-1] == ["close"] and "/_" in path)
        or _destroys(segments[-1])
        or ["destroy"] in segments
        or ["delete"] in segments
    )


def _destroys(parts: list[str]) -> bool:
    return verbs.meaning_of(parts) == "destroys" and verbs.DISPOSABLE.isdisjoint(parts)
