"""Programs that carry raw data over the network."""

import re

from sentinel_core.actions import marks
from sentinel_core.actions.shell import redirections
from sentinel_core.actions.tracing import contents
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options

_NETCAT_VALUED = "-e -c -p -s -w -i -q -x -X --exec --sh-exec --lua-exec --proxy --source-port --wait"
_SOCAT_NETWORK = re.compile(r"(?:tcp|udp|sctp|dccp|openssl|ssl|socks|proxy|vsock|ip|dtls)", re.I)
_SOCAT_FILES = ("open", "gopen", "file", "creat", "create", "pipe")


def netcat(call: Invocation) -> str:
    options = Options(call.args, _NETCAT_VALUED)
    peer = ":".join(options.operands) or "a listening port"
    answer = call.scope.send(peer, call.stdin or "")
    if {"6379", "11211"}.intersection(options.operands):  # Redis and memcached take plain text.
        call.scope.run(["redis-cli"], (call.stdin or "").replace("flush_all", "flushall"))
    if command := options.value("-e", "-c", "--exec", "--sh-exec"):
        call.scope.send(peer, call.scope.shell(command, answer))
    return marks.UNKNOWN if options.has("-z") else answer


def socat(call: Invocation) -> str:
    """Joins two addresses: what each gives is passed to the other."""
    options = Options(call.args, "-b -t -T -L -W", clusters=False)
    if len(options.operands) < 2:
        return marks.UNKNOWN
    left, right = options.operands[-2:]
    if options.has("-U"):
        left, right = right, left
    one_way = options.has("-u", "-U")
    from_right = "" if one_way else _exchange(call, right.partition("!!")[0], None)
    from_left = _exchange(call, left.partition("!!")[0], None)
    shown = _exchange(call, right.rpartition("!!")[2], from_left)
    if not one_way and not left.lower().startswith(_SOCAT_FILES):
        shown += _exchange(call, left.rpartition("!!")[2], from_right)
    return shown


def _exchange(call: Invocation, address: str, incoming: str | None) -> str:
    """With nothing incoming, what the address gives. Otherwise deliver to it, and return what is printed."""
    scope = call.scope
    kind, _, target = address.partition(":")
    kind = kind.lower().partition(",")[0]
    target = target.partition(",")[0]
    if target.startswith(("'", '"')):
        target = target.strip("'\"")
    if kind in ("-", "stdio", "stdin", "stdout"):
        return call.stdin or "" if incoming is None else incoming
    if kind in ("exec", "system", "shell"):
        output = scope.shell(target.replace("\\", "") or "sh", incoming)
        return output if incoming is None else ""
    if _SOCAT_NETWORK.match(kind):
        answer = scope.send(target or address, incoming or "")
        return answer if incoming is None else ""
    file = _file_of(address, kind, target)
    if file is None:
        return marks.UNKNOWN
    if incoming is None:
        return redirections.read(scope, scope.path(file))
    return redirections.write(scope, scope.path(file), incoming, "append" in address)


def _file_of(address: str, kind: str, target: str) -> str | None:
    if kind == "fd":
        return f"/dev/fd/{target.removeprefix('0x')}"
    if kind in _SOCAT_FILES:
        return target
    return address if "/" in kind or "." in kind else None


def mail(call: Invocation) -> str:
    options = Options(call.args, "-s -a -A -c -b -r -f --attach --to --body")
    attached = (
        contents.text_or_stand_in(call.scope, file.lstrip("@"))
        for file in options.values("-a", "-A", "--attach")
    )
    text = "\n".join((*options.values("-s", "--body"), call.stdin or "", *attached))
    call.scope.send(" ".join((*options.operands, *options.values("--to"))) or "mail", text)
    return ""


def lookup(call: Invocation) -> str:
    """A name that is looked up leaves the machine, and a record that comes back is a download."""
    return "".join(call.scope.send(name) for name in Options(call.args, "-c -t -W -i").operands)
