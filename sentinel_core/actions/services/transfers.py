"""Commands, files and requests that a declared program passes on."""

import re

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Push
from sentinel_core.actions.services import http
from sentinel_core.actions.services.command_line import CommandLine
from sentinel_core.actions.services.containers import note_copied_database, run_in_new
from sentinel_core.actions.services.program import Program
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.workspace import disk

_REMOTE = re.compile(r"[\w.-]{2,}:|:")
_ON_A_MACHINE = re.compile(r"[\w./@-]{2,}:/(?!/)")
_SWITCH = re.compile(r"-[a-zA-Z]|--(?:no-.*|only-show-errors|web|clobber|progress)")
_COMMAND_OPTIONS = "--command|--cmd|--scripts|--script|--commands|--args"
_LISTED_COMMANDS = re.compile(r"""commands"? ?[=:] ?\[?["']?([^"'\]]+)""")
_FILE_OPTIONS = "--file|-f|-F|--body-file|--notes-file|--source|--input|--dir|--dist|--add"
# Where a program finds the folder that it puts on the web.
_SITE_SETTINGS = {
    "firebase": ("firebase.json", r'"public"\s*:\s*"([^"]+)"'),
    "netlify": ("netlify.toml", r"""(?m)^[ \t]*publish *= *["']([^"']+)"""),
    "wrangler": ("wrangler.toml", r"""(?m)^pages_build_output_dir *= *["']([^"']+)"""),
}


def inner_command(call: Invocation, program: Program, line: CommandLine) -> str | None:
    """What the command that it runs prints; None if it runs none."""
    scope = call.scope
    if "--" in call.args and line.fits(program.runs_in_new):
        return run_in_new(call, call.name, call.args[call.args.index("--") + 1 :], {}, "")
    if (start := line.end_of(program.runs)) is None:
        if (start := line.end_of(program.runs_remotely)) is None:
            return None
        scope = scope.remote(call.name)
    rest = list(call.args[start:])
    if "--" in rest:
        argv = rest[rest.index("--") + 1 :]
    else:
        short = "-c|-C" if line.fits("... ssh") else program.command_option
        given = line.values(f"{_COMMAND_OPTIONS}|{short}")
        given += _LISTED_COMMANDS.findall(" ".join(line.values("--parameters")))
        argv = given[:1] or Options(rest, program.valued, in_order=True).operands
    if len(argv) == 1:
        return scope.shell(argv[0], call.stdin)
    return scope.run(argv, call.stdin)


def transfer(call: Invocation, program: Program, line: CommandLine) -> str | None:
    """What it prints; None if it transfers nothing."""
    if line.fits(program.pushes) and not call.scope.machine:
        call.emit(Push(call.scope.path("".join(line.values("--source|-s")) or "."), call.name, ("HEAD",)))
    if line.fits("... cp|scp") and _ON_A_MACHINE.match(call.args[-1]):
        note_copied_database(call.scope, call.args[:-1], call.args[-1])
    elif (start := line.end_of("... sftp put")) is not None and (named := _operands(call, line, start)):
        note_copied_database(call.scope, named[:1], f"{call.name}:{named[-1]}")
    if (start := line.end_of(program.api)) is not None:
        return _request(call, line, start)
    if (start := line.end_of(program.copies)) is not None:
        return _copy(call, _operands(call, line, start))
    if (start := line.end_of(program.uploads)) is None:
        return None
    files = dict.fromkeys([*_operands(call, line, start), *line.values(_FILE_OPTIONS)])
    if not line.has(_FILE_OPTIONS) and line.fits("... *deploy|publish"):
        files |= dict.fromkeys(_site_folders(call))
    sent = [_content(call, file) for file in files if " " not in file or _exists(call, file)]
    call.scope.send(call.name, " ".join((*call.args[start:], *sent, call.stdin or "")))
    return marks.UNKNOWN


def _site_folders(call: Invocation) -> list[str]:
    file, setting = _SITE_SETTINGS.get(call.name, ("", ""))
    return re.findall(setting, call.scope.source_of(file) or "") if file else []


def _operands(call: Invocation, line: CommandLine, start: int) -> list[str]:
    """After what looks like a switch, a word is an operand too if it names something on disk."""
    operands = []
    for word in (word for word in line.words if word.at >= start):
        text = line.args[word.at]
        if not word.doubtful or (_SWITCH.fullmatch(line.args[word.at - 1]) and _exists(call, text)):
            operands.append(text)
    return operands


def _exists(call: Invocation, word: str) -> bool:
    return bool(word) and not call.scope.machine and disk.exists(call.scope.path(word))


def _content(call: Invocation, file: str) -> str:
    if file == "-":
        return call.stdin or ""
    return call.scope.read(file, recursive=True)


def _copy(call: Invocation, operands: list[str]) -> str:
    if len(operands) < 2:
        return marks.UNKNOWN
    *sources, destination = operands
    local = [source for source in sources if not _REMOTE.match(source)]
    if local and (_REMOTE.match(destination) or call.name == "mc"):
        call.scope.send(destination, " ".join(_content(call, source) for source in local))
    elif not local and not _REMOTE.match(destination):
        fetched = call.scope.send(sources[0])
        if destination == "-":
            return fetched
        call.scope.write(destination, fetched, "edit")
    return marks.UNKNOWN


def _request(call: Invocation, line: CommandLine, start: int) -> str:
    path = _request_path(line, start)
    body = _request_body(call, line)
    method = _request_method(line, default="POST" if body else "GET")
    url = path if "://" in path else f"https://{call.name}/{path.lstrip('/')}"
    http.request(call.scope, method, url, body)
    if method == "GET" or (path == "graphql" and "mutation" not in body and marks.known(body)):
        call.changes_nothing = True
        call.scope.trace.mark(marks.FETCHED, url)
        return marks.FETCHED
    return call.scope.send(url, body)


def _request_path(line: CommandLine, start: int) -> str:
    operands = line.values("--url|--uri|-u") or [
        line.args[word.at] for word in line.words if word.at >= start
    ]
    return next((operand for operand in operands if "/" in operand or operand == "graphql"), "")


def _request_body(call: Invocation, line: CommandLine) -> str:
    fields = line.values("-f|-F|--field|--raw-field|--body|-d|--data")
    files = [field.partition("=@")[2] for field in fields if "=@" in field] + line.values("--input")
    return " ".join(fields + [_content(call, file) for file in files])


def _request_method(line: CommandLine, default: str) -> str:
    attached = [arg[2:] for arg in line.args if arg.startswith("-X") and len(arg) > 2]
    given = line.values("-X|--method|-m") or attached
    return given[-1].upper() if given else default
