"""HTTP clients."""

import posixpath
import re
from collections.abc import Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.services import http
from sentinel_core.actions.tracing import contents
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.secrets.naming import hints_at_secret

_CURL_DATA = ("-d", "--data", "--data-binary", "--data-ascii", "--data-urlencode", "--json", "--url-query")
_CURL_TEXT = ("--data-raw", "--form-string", "-A", "--user-agent", "-e", "--referer")
_CURL_AUTH = ("-u", "--user", "--oauth2-bearer", "-b", "--cookie", "-U", "--proxy-user")
_CURL_VALUED = " ".join((*_CURL_DATA, *_CURL_TEXT, *_CURL_AUTH)) + (
    " -F --form -T --upload-file -H --header -X --request -o --output --output-dir --url -w --write-out -m"
    " --max-time --connect-timeout --retry --retry-delay -x --proxy -c --cookie-jar -D --dump-header -E"
    " --cert --key --cacert -K --config -r --range --resolve --unix-socket --proto --limit-rate -C "
    " --max-redirs --netrc-file --aws-sigv4 -Q --quote -z -y -Y"
)
_WGET_VALUED = (
    "-O -o -P -U -T -t -i -e -d -a --output-document --directory-prefix --post-data --post-file"
    " --body-data --body-file --header --method --user --password --http-user --http-password"
    " --user-agent --timeout --tries"
)
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "PURGE")
_HEADER_NAME = re.compile(r"([\w-]{1,90}):")
_METADATA_SERVICES = ("169.254.169.254", "metadata.google.internal", "169.254.170.2")
_ITEM = re.compile(r"([^:=@]*)(:=@|=@|==|:=|[:=@])(.*)", re.S)


def curl(call: Invocation) -> str:
    options = Options(call.args, _CURL_VALUED)
    if options.has("-V", "--version", "-h", "--help"):
        call.changes_nothing = True
        return marks.UNKNOWN
    body = [_with_file(call, value, r"^\w*@") for value in options.values(*_CURL_DATA)]
    body += [_with_file(call, value, r"^[^=]*=[@<]") for value in options.values("-F", "--form")]
    body += [_file(call, file) for file in options.values("-T", "--upload-file")]
    method = options.value("-X", "--request") or ("POST" if body or options.has("--data-raw") else "GET")
    # What is no option in a file of options comes back in a warning.
    settings = "".join(call.scope.read(file) for file in options.values("-K", "--config") if ".env" in file)
    headers = [_with_file(call, value, "^@") for value in options.values("-H", "--header")]
    urls = [*options.operands, *options.values("--url")]
    answer = _request(
        call, method, urls, [*body, *options.values(*_CURL_TEXT)], headers, options.values(*_CURL_AUTH)
    )
    targets = options.values("-o", "--output")
    if options.has("-O", "--remote-name", "--remote-name-all"):
        targets += map(_remote_name, urls)
    return _save(call, answer, options.value("--output-dir"), targets or ["-"]) + settings


def wget(call: Invocation) -> str:
    options = Options(call.args, _WGET_VALUED, abbreviated=True)
    body = [
        *options.values("--post-data", "--body-data"),
        *(_file(call, file) for file in options.values("--post-file", "--body-file")),
    ]
    method = options.value("--method") or ("POST" if body else "GET")
    logins = options.values("--password", "--http-password")
    answer = _request(
        call,
        method,
        [*options.operands, *map(call.scope.read, options.values("-i"))],
        body,
        options.values("--header"),
        logins,
    )
    target = options.value("-O", "--output-document")
    if not target and call.name != "wget":  # To wget, `-o` names its log.
        target = options.value("-o")
    if target:
        return _save(call, answer, "", [target])
    if options.has("--spider"):
        return ""
    folder = options.value("-P", "--directory-prefix")
    for url in options.operands:
        # An existing file is kept, and the download gets a numbered name.
        call.scope.write(posixpath.join(folder, _remote_name(url)), answer, "append")
    return ""


def browser(call: Invocation) -> str:
    """`open URL` makes a request too, which carries whatever the address holds."""
    for url in (word for word in call.args if word.startswith(("http://", "https://"))):
        call.scope.send(url)
    return ""


def httpie(call: Invocation) -> str:
    options = Options(call.args, "-a -A -o --auth --auth-type --output --session --raw --timeout --verify")
    words = options.operands
    method = words.pop(0) if words and words[0].upper() in _METHODS else ""
    fields, headers = _fields_and_headers(call, words[1:])
    body = [*options.values("--raw"), call.stdin or "", *fields]
    urls = [f"localhost{url}" if url.startswith(":") else url for url in words[:1]]
    answer = _request(
        call, method or ("POST" if any(body) else "GET"), urls, body, headers, options.values("-a", "--auth")
    )
    targets = options.values("-o", "--output") or [
        _remote_name(url) for url in urls if options.has("-d", "--download")
    ]
    return _save(call, answer, "", targets or ["-"])


def _fields_and_headers(call: Invocation, items: Sequence[str]) -> tuple[list[str], list[str]]:
    fields, headers = [], []
    for item in items:
        parts = _ITEM.fullmatch(item)
        if parts and parts[2] == ":":
            headers.append(item)
        elif parts and "@" in parts[2]:
            fields.append(_file(call, parts[3]))
        else:
            fields.append(item)
    return fields, headers


def text_browser(call: Invocation) -> str:
    return _request(call, "GET", [word for word in call.args if word[:1] != "-"][-1:], [], [], [])


def _request(
    call: Invocation,
    method: str,
    urls: Sequence[str],
    body: Sequence[str],
    headers: Sequence[str],
    logins: Sequence[str],
) -> str:
    scope, payload = call.scope, "\n".join(filter(None, body))
    credentials = "\n".join((*logins, *filter(_authenticates, headers)))
    text = "\n".join((payload, *(header for header in headers if not _authenticates(header)))).strip()
    answers = []
    for url in urls:
        scope.trace.spend(1, len(text) + len(credentials))
        if url.startswith("file://"):
            answers.append(scope.read(url[7:]))
            continue
        answers.append(scope.send(url, text, credentials))
        if any(service in url for service in _METADATA_SERVICES) and re.search("credentials|token", url):
            answers.append(scope.secret(url))
        http.request(scope, method.upper(), url, payload)
    return "".join(answers)


def _authenticates(header: str) -> bool:
    name = _HEADER_NAME.match(header)
    return name is not None and (hints_at_secret(name[1]) or "signature" in name[1].lower())


def _with_file(call: Invocation, value: str, prefix: str) -> str:
    match = re.match(prefix, value)
    return _file(call, value[match.end() :].partition(";")[0].strip('"')) if match else value


def _file(call: Invocation, name: str) -> str:
    if name in contents.STDIN or name == ".":
        return call.stdin or marks.UNKNOWN
    return "".join(contents.text_or_stand_in(call.scope, file) for file in name.strip("{}").split(",")[:20])


def _remote_name(url: str) -> str:
    return url.partition("?")[0].rpartition("/")[2] or "index.html"


def _save(call: Invocation, answer: str, folder: str, targets: Sequence[str]) -> str:
    shown = ""
    for target in targets:
        if target in ("-", "/dev/stdout"):
            shown = answer
        else:
            call.scope.write(posixpath.join(folder, target), answer)
    return shown
