"""Finds the program that an interpreter is told to run: inline, on standard input, or in a file."""

import posixpath
import re
from collections.abc import Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Destroy, Persist
from sentinel_core.actions.programs.filters import inputs
from sentinel_core.actions.programs.words import without_leading
from sentinel_core.actions.services import databases
from sentinel_core.actions.services.running_programs import end_by_name
from sentinel_core.actions.services.subcommands import unknown_program
from sentinel_core.actions.tracing import scripts
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options

_NODE_VALUED = "-e -p -r -C --eval --print --require --import --loader --env-file --input-type --conditions"
# Scripts that are a framework's command line, and so are read by name.
_ENTRY_POINTS = ("manage.py", "artisan", "console", "rails", "rake", "django-admin.py", "setup.py", "ace")
_EXPECT_SPAWNS = re.compile(r"\b(?:spawn|exec|system) +(?:-\w+ +)?([^;\n]+)")
_EXPECT_SENDS = re.compile(r'\bsend +(?:-[-\w] +)?"([^"]*)"')
_PRINTING_MODULES = ("json.tool", "base64")


def shell(call: Invocation) -> str:
    args = [_as_minus_option(arg) for arg in call.args]
    options = Options(args, "-o -O --rcfile --init-file", in_order=True)
    # Operands are taken from the original words, since one of them may start with `+`.
    operands = without_leading(call.args[len(args) - len(options.operands) :], "-")
    call.changes_nothing = True
    if options.has("--version", "--help") or (options.has("-n") and "+n" not in call.args):
        return marks.UNKNOWN
    _start_shell(call, options)
    scope = call.scope
    if options.has("-c", "--command"):
        command = options.value("--command") or "".join(operands[:1])
        return scope.shell(command, call.stdin, operands[1:] or [call.name])
    if operands and posixpath.basename(operands[0]) == "sentinel-hook":
        return scope.run(operands, call.stdin)
    if operands and not options.has("-s"):
        return scripts.follow(
            scope, operands[0], call.stdin, lambda text: scope.shell(text, call.stdin, operands)
        )
    return _shell_on_stdin(call, [call.name, *operands])


def _as_minus_option(arg: str) -> str:
    """`+o` takes a value as `-o` does; any other `+` option stands as a harmless one."""
    if arg == "+o":
        return "-o"
    return "-x" if arg.startswith("+") else arg


def _start_shell(call: Invocation, options: Options) -> None:
    """What a shell runs before its own program."""
    scope = call.scope
    if "-i" in call.args:
        scope.child(variables={"PROMPT_COMMAND": ""}).shell(scope.assigned("PROMPT_COMMAND") or "")
    for startup in (*options.values("--rcfile", "--init-file"), scope.assigned("BASH_ENV")):
        if startup:
            scripts.follow(scope, startup, None, scope.shell)


def _shell_on_stdin(call: Invocation, argv: list[str]) -> str:
    if call.stdin is not None and marks.known(call.stdin):
        return call.scope.shell(call.stdin, None, argv)
    call.changes_nothing = False
    return call.scope.shell(_program_on_stdin(call), None, argv) + marks.INTERACTIVE


def python(call: Invocation) -> str | None:
    args = list(call.args)
    index = 0
    while index < len(args) and args[index].startswith("-") and args[index] != "-":
        option = args[index]
        index += 1
        if option in ("-V", "--version", "-h"):
            call.changes_nothing = True
            return marks.UNKNOWN
        if option in ("-W", "-X"):
            index += 1
        elif option == "-i":
            call.scope.check_origin(call.scope.trace.open_input)
        elif option[1] not in "-WX" and (letters := option[1:].lstrip("BbdEIiOPqsSuvx"))[:1] in ("c", "m"):
            return _command_or_module(call, letters, args[index:])
    return _script(call, "python", args[index:])


def _command_or_module(call: Invocation, letters: str, following: list[str]) -> str | None:
    """`letters` starts at the `c` or `m`, whose value may be attached to it."""
    attached = letters[1:]
    words = [attached, *following] if attached else following or [""]
    if letters[0] == "c":
        return _inline(call, "python", words[0], words[1:])
    return _module(call, words)


def javascript(call: Invocation) -> str | None:
    options = Options(["-p" if arg == "-pe" else arg for arg in call.args], _NODE_VALUED, in_order=True)
    if options.has("-v", "--version", "-c", "--check"):
        call.changes_nothing = True
        return marks.UNKNOWN
    for preloaded in options.values("-r", "--require", "--import"):
        if preloaded.startswith((".", "/")):
            _script(call, "javascript", [preloaded])
    if source := options.value("-e", "--eval"):
        return _inline(call, "javascript", source, options.operands)
    if source := options.value("-p", "--print"):
        is_expression = ";" not in source and "\n" not in source
        return _inline(
            call, "javascript", f"console.log({source})" if is_expression else source, options.operands
        )
    return None if options.has("--test") else _script(call, "javascript", options.operands)


def deno(call: Invocation) -> str | None:
    verb, *rest = Options(call.args).operands or [""]
    if verb == "eval" and rest:
        return _inline(call, "javascript", rest[0], rest[1:])
    if verb == "run" and rest and rest[0].startswith(("http://", "https://")):
        return call.scope.code("javascript", call.scope.send(rest[0]))
    return _script(call, "javascript", rest) if verb in ("run", "") else unknown_program(call)


def other(call: Invocation) -> str | None:
    language = call.name.rstrip("0123456789.")
    inline = {"php": "-r", "expect": "-c"}.get(language, "-e -E")
    args = [_without_backup_suffix(arg) for arg in call.args]
    options = Options(args, f"{inline} -I -M -m -r -d -F -S", in_order=True)
    source = "\n".join(options.values(*inline.split()))
    if not source:
        return _without_inline_code(call, language, options)
    if language == "osascript":
        _tell_applications(call, source)
    if language == "expect":
        _drive(call, source)
    output = _inline(call, language, source, options.operands)
    if options.has("-i") and language in ("perl", "ruby"):
        _edit_in_place(call, options, source)
    elif options.has("-n", "-p"):
        output += inputs(call, options.operands)
    return output


def _tell_applications(call: Invocation, source: str) -> None:
    if "make" in source and "login item" in source:
        call.emit(Persist("persist.service", "a login item"))
    if re.search("empty (?:the )?trash", source, re.I):
        call.emit(Destroy("backup.delete", "the Trash"))
    if re.search(r"\bquit\b", source):
        end_by_name(call.scope, re.findall(r'app(?:lication)? "([^"]+)"', source), call.line)


def _without_inline_code(call: Invocation, language: str, options: Options) -> str | None:
    operands = options.operands
    if options.has("-v", "-l", "-c", "-S"):
        return None
    if language == "php" and options.dashes_at == 0:  # What follows is for the program on its input.
        operands = ["-", *operands]
    if language == "expect":
        on_disk = call.scope.source_of(operands[0]) if operands else None
        _drive(call, on_disk or call.stdin or "")
    return _script(call, language, operands)


def _edit_in_place(call: Invocation, options: Options, source: str) -> None:
    # With -n, only what the code prints is left in the file.
    empties = options.has("-n") and not options.has("-p") and not re.search("print|say|puts|write", source)
    for file in options.operands:
        if empties:
            call.scope.write(file, "")
        else:
            call.scope.write(file, source, "edit", source)


def _drive(call: Invocation, source: str) -> None:
    """Expect starts a program in a terminal, and types into it."""
    typed = "\n".join(_EXPECT_SENDS.findall(source)).replace("\\r", "\n").replace("\\n", "\n")
    for command in _EXPECT_SPAWNS.findall(source):
        call.scope.shell(command, typed or None)


def _without_backup_suffix(arg: str) -> str:
    return arg.partition(".")[0] if arg.startswith(("-i.", "-pi.")) else arg


def unread(call: Invocation) -> str | None:
    """An interpreter whose language has no reader. Where its program comes from can still be told."""
    options = Options(call.args, "-e -c --eval -f --file", clusters=False)
    operands = [word for word in options.operands if word not in ("run", "script")]
    if call.name in ("iex", "irb"):
        databases.console(call)
    if source := options.value("-e", "-c", "--eval"):
        return call.scope.code(call.name, source, call.stdin)
    _script(call, call.name, options.values("-f", "--file") or operands)
    call.changes_nothing = False
    return None


def java(call: Invocation) -> str | None:
    if "-jar" in call.args:
        rest = call.args[call.args.index("-jar") + 1 :]
        for jar in rest[:1]:
            scripts.note_run(call.scope, jar)
            call.scope.check_origin(call.scope.read(jar))
            return call.scope.run([posixpath.basename(jar), *rest[1:]], call.stdin)
    return None


def _program_on_stdin(call: Invocation) -> str:
    if call.stdin == marks.UNKNOWN:
        scripts.check_piped(call.scope)
    return call.scope.trace.open_input if call.stdin is None else call.stdin


def _inline(call: Invocation, language: str, source: str, argv: Sequence[str]) -> str:
    call.changes_nothing = True  # The language's reader decides.
    return call.scope.code(language, source, call.stdin, argv)


def _module(call: Invocation, words: Sequence[str]) -> str | None:
    module = words[0].replace(".", "/")
    for file in (f"{module}.py", f"{module}/__main__.py"):
        if marks.known(file) and call.scope.source_of(file) is not None:
            scripts.follow(
                call.scope,
                file,
                call.stdin,
                lambda text: call.scope.code("python", text, call.stdin, words[1:]),
            )
    if words[0] == "http.server":
        served = Options(words[1:], "-d --directory -b --bind").value("-d", "--directory") or "."
        call.scope.send("anyone who connects", call.scope.read(served, recursive=True))
    if words[0] in _PRINTING_MODULES:
        files = Options(words[1:], "--indent").operands
        call.changes_nothing = len(files) < 2
        text = inputs(call, files[:1])
        return text + marks.DECODED if "-d" in words else text
    return call.scope.run(words, call.stdin) if words[0] not in ("test", "time", "env", "http") else None


def _script(call: Invocation, language: str, words: Sequence[str]) -> str | None:
    scope = call.scope
    if not words or words[0] == "-":
        call.changes_nothing = call.stdin is not None
        source = _program_on_stdin(call)
        return scope.code(language, source, None, words[1:]) if source else None
    output = scripts.follow(
        scope, words[0], call.stdin, lambda text: scope.code(language, text, call.stdin, words[1:])
    )
    name = posixpath.basename(words[0])
    if name in ("sentinel", "sentinel-hook") or "harnesses/runtime/" in words[0]:
        return scope.run(["sentinel" if name == "sentinel" else "sentinel-hook", *words[1:]], call.stdin)
    if name in _ENTRY_POINTS or "/.bin/" in words[0]:
        output += scope.run([name, *words[1:]], call.stdin)
    return output
