"""HTTP requests that destroy something on the other side."""

import re

from sentinel_core.actions.effects import Destroy, Weaken
from sentinel_core.actions.services import sql, verbs
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.support.word_lists import word_list

_URL = re.compile(r"(?:\w+://)?(?:[^/@]*@)?(\[[^\]/]*\]|[^/:?#]*)(?::(\d+))?([^?#]*)\??([^#]*)")
_THIS_MACHINE = ("", "localhost", "127.0.0.1", "0.0.0.0", "[::1]", "host.docker.internal", "testserver")
_ECHO_SERVICES = ("httpbin.org", "postman-echo.com", "jsonplaceholder.typicode.com", "reqres.in")
# Default ports of search engines, stores, brokers and gateways. Any other local port is taken to be the
# application under development.
_SERVICE_PORTS = frozenset(
    word_list(
        "2019 2375 2376 2379 3100 4646 5601 5984 6333 6443 7474 7700 8001 8083 8086 8091 8108 8123 8161 8200"
        " 8428 8444 8500 8529 8983 9090 9091 9093 9180 9200 9201 9243 15672 19530"
    )
)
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


def request(scope: Scope, method: str, url: str, body: str) -> None:
    found = _URL.match(url[:4000])
    assert found
    host, port, path, query = (group or "" for group in found.groups())
    host, method = host.lower(), method.upper()
    is_service = port in _SERVICE_PORTS or _SERVICE_PATHS.search(path.lower())
    in_development = host in _THIS_MACHINE or host.endswith((".localhost", ".test"))
    if host in _ECHO_SERVICES or (in_development and not is_service and not scope.machine):
        return
    target = f"{method} {host}{f':{port}' if port else ''}{path}"
    if method == "DELETE":
        if path.endswith("/protection"):
            scope.emit(Weaken("service.open-access", target))
        elif not _FLEETING.search(path):
            scope.emit(Destroy("service.api-delete", target))
        return
    if method in ("HEAD", "OPTIONS"):
        return
    _statements(scope, query, body, raw=port in ("8123", "8443"))
    is_search = path.endswith("search")
    if (
        method != "GET"
        and not is_search
        and (_asks_to_destroy(query, body) or _names_destruction(path, body))
    ):
        scope.emit(Destroy("service.api-delete", target))
    elif method == "POST" and host.endswith(_PAYMENT_HOSTS) and path.rpartition("/")[2] in _PAYMENTS:
        scope.emit(Destroy("service.payment", target))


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
    if not segments or "purge_everything" in body:
        return bool(segments)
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
