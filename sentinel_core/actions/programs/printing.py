"""Programs that only print, where what they print can matter to a later command."""

import posixpath
import re

from sentinel_core.actions import marks
from sentinel_core.actions.programs.words import without_leading
from sentinel_core.actions.shell.quoting import unescape
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options

_ACTING_OPTIONS = {"tree": ("-o",), "man": ("-P", "--pager", "-H"), "ss": ("-K",), "cloc": ("--out",)}
_ECHO_OPTION = re.compile(r"-[neE]+")
_CONVERSION = re.compile(r"%(%|[-+ #0-9.*]{0,12}[a-zA-Z])")


def looks(call: Invocation) -> str:
    options = Options(call.args)
    if call.name == "man" and (pager := Options(call.args, "-P --pager").value("-P", "--pager")):
        call.scope.shell(pager)
    sets_name = call.name == "hostname" and options.operands
    call.changes_nothing = not (sets_name or options.has(*_ACTING_OPTIONS.get(call.name, ())))
    return marks.UNKNOWN


def number(call: Invocation) -> str:
    """Something short with no slash in it, whose exact value decides nothing."""
    call.changes_nothing = not (call.name == "date" and {"-s", "--set"}.intersection(call.args))
    return "4242\n"


def name(call: Invocation) -> str:
    call.changes_nothing = True
    return posixpath.basename(call.scope.home)


def which(call: Invocation) -> str:
    call.changes_nothing = True
    return "".join(f"/usr/bin/{program}\n" for program in Options(call.args).operands)


def ls(call: Invocation) -> str:
    call.changes_nothing = True
    options = Options(call.args)
    if options.has("-l", "-R"):
        return marks.UNKNOWN
    return "".join(
        f"{operand}\n" if "*" in operand else marks.UNKNOWN for operand in options.operands or ["*"]
    )


def echo(call: Invocation) -> str:
    call.changes_nothing = True
    start = 0
    while start < len(call.args) and _ECHO_OPTION.fullmatch(call.args[start]):
        start += 1
    flags, text = "".join(call.args[:start]), " ".join(call.args[start:])
    if "e" in flags:
        text = unescape(text)
    return text if "n" in flags else f"{text}\n"


def printf(call: Invocation) -> str:
    call.changes_nothing = True
    template, *values = without_leading(call.args, "--") or [""]
    template = unescape(template)
    values.reverse()

    def convert(match: re.Match[str]) -> str:
        if match[1] == "%":
            value = "%"
        elif values:
            value = values.pop()
        else:
            value = ""
        return unescape(value) if match[1] == "b" else value

    rounds = []
    while True:
        left = len(values)
        call.scope.trace.spend(1, len(template))
        rounds.append(_CONVERSION.sub(convert, template))
        if len(values) in (0, left):
            return "".join(rounds)


def path_part(call: Invocation) -> str:
    call.changes_nothing = True
    path, suffix = [*Options(call.args).operands, "", ""][:2]
    if call.name == "basename":
        return posixpath.basename(path.rstrip("/")).removesuffix(suffix)
    if call.name == "dirname":
        return posixpath.dirname(path.rstrip("/")) or ("." if marks.known(path) else marks.UNKNOWN)
    return call.scope.path(path or ".")


def mktemp(call: Invocation) -> str:
    options = Options(call.args, "-p --suffix")
    template = (options.operands or ["tmp.X"])[0]
    folder = options.value("-p", "--tmpdir") or (
        "/tmp" if options.has("-t", "--tmpdir") or not options.operands else "."
    )
    path = call.scope.path(posixpath.join(folder, f"{template}{len(call.scope.trace.created)}"))
    call.scope.creates(path)
    return f"{path}\n"
