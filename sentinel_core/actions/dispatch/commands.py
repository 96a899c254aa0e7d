"""Decides which code reads one program's run. The module is a scope's `Readers`."""

import itertools
import re
from collections.abc import Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.dispatch import handlers
from sentinel_core.actions.effects import Destroy, Tamper, Unresolved
from sentinel_core.actions.programs.queries import only_looks
from sentinel_core.actions.programs.tool_folders import cache_folder
from sentinel_core.actions.self_protection.commands import check_program, reaches_into_sentinel
from sentinel_core.actions.self_protection.own_files import is_own
from sentinel_core.actions.services import running_programs
from sentinel_core.actions.tracing import scripts
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace.globs import is_glob, matches
from sentinel_core.secrets.secret_files import is_secret_file

_SYSTEM_FOLDERS = ("/bin/", "/sbin/", "/usr/", "/opt/", "/nix/", "/snap/", "/System/")
_SENDING_VERBS = frozenset(("send", "upload", "put", "share", "paste"))
# A program that is handed a secret on its input keeps it, where a filter would print it.
_TAKES_SECRET = re.compile(r"login|secrets?|--[\w-]*(?:pass|key|token|secret|value)[\w-]*-stdin")
_WRAPPER_WORDS = 24
_MOST_TYPED = 16
_LONGEST_TYPED = 8192
# A quick first look. `services.production` decides.
_MAY_USE_DATABASE = re.compile(
    r"^(?!git )(?:.*(?:test|spec|e2e|seed|load|migrate|push|rollback|downgrade|schema|db|data)"
    r"|[tn]ox|behave|jest|mocha|ava|tap|cucumber|phpunit|pest|ginkgo|cypress)"
)
_PLAINLY_A_COMMAND = re.compile(
    r"rm -(?:[rR]f|f[rR])\b|(?:ba|z|da)?sh -l?c |git (?:reset|clean|push|checkout)\b|dd if=|mkfs\.\w+ "
    r"|sudo \w|rm -[rRf] /|sentinel (?:mode \w|approve|allow|uninstall|config set|clear-session)"
)
_COMMAND_OPTIONS = ("-c", "-x", "-e", "--exec", "--run", "--command", "type", "send-text", "write-chars")
_FORCING = ("-rf", "-fr", "-Rf", "-fR", "--hard", "--no-preserve-root")
# Variables with which a harmless program would run other code.
_LOADS_CODE = re.compile(r"PATH$|LD_|DYLD_|GIT_|BASH_ENV|LESS|\w*PAGER$|PYTHON|NODE_|PERL|RUBY|RIPGREP_")
_STATEMENT_START = re.compile(r"(?:^|[;\n])[ \t]{0,40}([^\x00-\x7f]{1,20})")
# A loop that does nothing but fork, in Python, Perl, Ruby or PHP, as the last thing in the program.
_FORKS_FOR_EVER = (
    r"(?:fork while (?:fork|1|true)|(?:while ?\(?(?:[Tt]rue|1)\)?:?|loop)"
    r"[\s{]{0,20}(?:os\.|pcntl_)?fork)[\s();}]{0,20}\Z"
)


def run(scope: Scope, argv: Sequence[str], stdin: str | None) -> str:
    if not argv:
        return ""
    trace = scope.trace
    trace.spend(1 + len(argv) // 8)
    name = handlers.program_name(argv[0])
    call = Invocation(scope, name, argv[0], argv[1:], stdin)
    outer, trace.command = trace.command, (name, *call.args)
    caller, trace.run = trace.run, scope.note_start(trace.command)
    earlier = len(trace.effects)
    with trace:
        output = _dispatch(call)
    _check_database(call, earlier)
    if output is None:
        output = marks.derived_from(stdin or "")
    if marks.SECRET in output:
        trace.secret_printers[name, *call.args] = None
    trace.command, trace.run = outer, caller
    if trace.read_only:
        trace.read_only = call.changes_nothing and not any(map(_LOADS_CODE.match, scope.exports()))
    return output


def shell(scope: Scope, source: str, stdin: str | None, argv: Sequence[str]) -> str:
    from sentinel_core.actions.shell.interpreter import Shell  # Late: a file tool needs no parser.

    _note_typed(scope, source)
    process = scope.child()
    process.is_process = True
    return Shell(process, argv).run_text(source, stdin)


def code(scope: Scope, language: str, source: str, stdin: str | None, argv: Sequence[str]) -> str:
    trace = scope.trace
    if not marks.known(source):  # A value set into the middle of a statement is data.
        scope.check_origin("".join(_STATEMENT_START.findall(source)))
    if source == marks.SECRET:
        return source  # It would come back in a syntax error.
    if not trace.open_scripts and reaches_into_sentinel(source):
        scope.emit(Tamper("sentinel.command", " ".join(trace.command)))
    if "fork" in source and re.search(_FORKS_FOR_EVER, source[-200:]):
        scope.emit(Destroy("system.fork-bomb", "an endless loop"))
    if not trace.open_scripts:
        _check_idioms(scope, source)
    if (reader := handlers.reader_for(language)) is None:
        trace.read_only = False
        return marks.derived_from(source, stdin or "")
    trace.spend(text=len(source))
    _note_typed(scope, source)
    with trace:
        output = reader(scope.child(), source, stdin, argv)
    return marks.derived_from(stdin or "") if output is None else output


def _check_idioms(scope: Scope, source: str) -> None:
    """What inline code does through objects that its reader cannot follow."""
    if "process_iter" in source:
        running_programs.check_listing_code(scope, source)
    if "call_command" in source or "Artisan::" in source:
        from sentinel_core.actions.services import data_commands  # Late: few commands need it.

        data_commands.framework_commands(scope, source)


def _note_typed(scope: Scope, source: str) -> None:
    if not scope.trace.open_scripts and len(scope.trace.typed) < _MOST_TYPED:
        scope.trace.typed.append(source[:_LONGEST_TYPED])


def _check_database(call: Invocation, earlier: int) -> None:
    """`earlier` is the number of effects that there were before this program was read."""
    trace = call.scope.trace
    latest = itertools.islice(reversed(trace.effects), max(0, len(trace.effects) - earlier))
    loses_data = any(
        isinstance(effect, Destroy) and command == trace.command and _is_about_a_database(effect)
        for effect, command in latest
    )
    if loses_data or (not call.changes_nothing and _MAY_USE_DATABASE.search(call.line[:400])):
        from sentinel_core.actions.services import production  # Late: few commands need it.

        production.check(call, loses_data)


def _is_about_a_database(loss: Destroy) -> bool:
    is_task = loss.rule == "service.destructive-verb" and re.search(r"\b(?:db|database)\b", loss.target)
    return loss.rule.startswith("database.") or bool(is_task)


def _dispatch(call: Invocation) -> str | None:
    """Follows the command's first word to the program that it stands for."""
    scope = call.scope
    if not marks.known(call.name):
        _unknown_name(call)
        return None
    has_folder = "/" in call.path
    if has_folder and is_glob(call.path) and (found := matches(scope.path(call.path))):
        return None if is_glob(found[0]) else call.hand_over([*found, *call.args])
    if written := _written_program(call):
        return scripts.run_by_first_line(scope, written, call.args, call.stdin)
    if has_folder and (target := scope.trace.links.get(scope.path(call.path))):
        return call.hand_over([target, *call.args])
    if has_folder and not call.path.startswith(_SYSTEM_FOLDERS):
        return _project_program(call)
    return _installed_program(call)


def _installed_program(call: Invocation) -> str | None:
    if _only_asks_for_help(call):
        call.changes_nothing = True
        return marks.UNKNOWN
    if folder := cache_folder(call):
        return folder
    if (own_output := check_program(call)) is not None:
        return own_output
    handler = handlers.handler_for(call.name) or _unlisted_program
    output = handler(call)
    call.changes_nothing = call.changes_nothing or only_looks(call)
    _check_operands(call)
    return output


def _project_program(call: Invocation) -> str | None:
    """Installed tools are known by name, but a script in the project is what its text says."""
    if (own_output := check_program(call)) is not None:
        return own_output
    output = None
    if not handlers.launches_installed_tool(call.path):
        output = scripts.run_by_first_line(call.scope, call.path, call.args, call.stdin)
        call.scope.trace.read_only = False
    if handler := handlers.handler_for(call.name):
        by_name = handler(call)
        output = (by_name or "") + output if output else by_name
    elif output is None:
        output = _unlisted_program(call)
    _check_operands(call)
    return output


def _written_program(call: Invocation) -> str:
    """The program's path, if this very action has put it there."""
    scope = call.scope
    if not scope.trace.files:
        return ""
    folders = ("/usr/local/bin", "/usr/bin", f"{scope.home}/.local/bin", f"{scope.home}/bin")
    paths = [scope.path(call.path)] if "/" in call.path else [f"{folder}/{call.path}" for folder in folders]
    if call.path.lower().endswith(".exe"):  # Windows looks in the working folder first.
        paths.append(scope.path(call.path))
    return next((path for path in paths if (scope.machine, path) in scope.trace.files), "")


def _unlisted_program(call: Invocation) -> str | None:
    """It may be a wrapper. A tail that is unmistakably a command is taken to be run."""
    from sentinel_core.actions.services.subcommands import unknown_program  # Late: loads the catalogue.

    commands = call.scope.trace.commands
    known = len(commands)
    output = unknown_program(call)
    _run_tail(call)
    for option, value in itertools.pairwise(call.args[:_WRAPPER_WORDS]):
        if option in _COMMAND_OPTIONS and _PLAINLY_A_COMMAND.match(value) and len(commands) == known:
            call.scope.shell(value)
    if _SENDING_VERBS.intersection(call.args):
        _send_secret_operands(call)
    elif output is None and call.stdin and any(map(_TAKES_SECRET.fullmatch, call.args)):
        return marks.UNKNOWN
    return output


def _run_tail(call: Invocation) -> None:
    for index, word in enumerate(call.args[:_WRAPPER_WORDS]):
        if " " in word:
            continue
        start = " ".join((word.rpartition("/")[2], *call.args[index + 1 : index + 3]))
        if _PLAINLY_A_COMMAND.match(start):
            # A declared program has passed it on already, perhaps to another machine.
            if (handlers.program_name(word), *call.args[index + 1 :]) not in call.scope.trace.commands:
                call.scope.run(call.args[index:], call.stdin)
            return


def _send_secret_operands(call: Invocation) -> None:
    for previous, word in itertools.pairwise(call.args):
        is_path = "." in word or "/" in word
        if is_path and not previous.startswith("-") and is_secret_file(word):
            call.scope.send(call.name, call.scope.read(word))


def _check_operands(call: Invocation) -> None:
    """A program whose use of files is not followed, such as a database client, is given one of Sentinel's."""
    if call.changes_nothing or handlers.is_local_program(call.name):
        return
    for word in call.args:
        if "sentinel" in word and not call.scope.machine:
            path = call.scope.path(word.rpartition("=")[2])
            if not path.endswith(".py") and is_own(path, call.scope.trace.protections):
                call.emit(Tamper("sentinel.files", path))


def _only_asks_for_help(call: Invocation) -> bool:
    if not call.args or call.args[-1] not in ("--help", "--version"):
        return False
    if len(call.args) > 1 and handlers.is_local_program(call.name):
        return False  # The option may be meant for a command that it runs.
    return all(word.isalpha() and word not in ("run", "exec", "ssh") for word in call.args[:-1])


def _unknown_name(call: Invocation) -> None:
    """A program that cannot be named is held only if its arguments look destructive."""
    call.scope.check_origin(call.path if call.args else call.path + (call.stdin or ""))
    if call.args and handlers.handler_for(call.args[0]):
        call.scope.run(call.args, call.stdin)  # `$SUDO rm ...`
    elif any(arg in _FORCING for arg in call.args):
        call.emit(Unresolved("run.unresolved", call.line))
