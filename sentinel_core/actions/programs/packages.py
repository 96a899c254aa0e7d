"""Package managers, where they run a command or a project's script."""

import json
import posixpath
import re
import shlex
from collections.abc import Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Weaken
from sentinel_core.actions.programs.words import without_leading
from sentinel_core.actions.services.subcommands import unknown_program
from sentinel_core.actions.tracing import contents, scripts
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.support.word_lists import word_list

_NODE_VALUED = (
    "-C -w -F -p -c --prefix --dir --cwd --workspace --filter --package --call --registry --loglevel"
)
_RUNNER_VALUED = (
    "-p -n -e -C -w --python --with --from --spec --name --prefix --project --directory --group --extra"
    " --env-file --package --environment --index --with-requirements"
)
_NODE_LOOKS = ("ls", "list", "why", "explain", "root", "bin", "prefix", "help")
_OWN_VERBS = frozenset(
    word_list("install i ci add remove rm uninstall update up publish unpublish link init create pack")
)
_TOOLCHAIN_LOOKS = ("version", "list", "show", "freeze", "doc", "tree", "metadata", "help", "check")
_MAX_FOLDERS_UP = 8


def node_manager(call: Invocation) -> str | None:
    valued = _NODE_VALUED.replace(" -w", "") if call.name == "pnpm" else _NODE_VALUED
    options = Options(call.args, valued, in_order=True)
    if call.name == "bun" and options.has("-e", "--eval", "-p"):
        return call.hand_over(["node", *call.args])
    scope = call.scope.child(options.value("-C", "--prefix", "--dir", "--cwd"))
    verb, *rest = options.operands or ["install"]
    if verb == "workspace":
        verb, *rest = rest[1:] or [""]
    if verb in ("exec", "dlx", "x"):
        return _run_package(call, scope, rest)
    if verb in ("run", "run-script"):
        name, *args = Options(rest, _NODE_VALUED, in_order=True).operands or [""]
        return _run_by_name(call, scope, name, args)
    if verb in _NODE_LOOKS or options.has("-v", "--version"):
        call.changes_nothing = True
        return marks.UNKNOWN
    return _node_verb(call, scope, verb, rest)


def _node_verb(call: Invocation, scope: Scope, verb: str, args: list[str]) -> str | None:
    if verb == "config" and (output := _node_config(call, scope, args)) is not None:
        return output
    if verb in ("install", "i", "ci") and not Options(args).operands and "--ignore-scripts" not in call.args:
        for stage in ("preinstall", "postinstall", "prepare"):
            _run_script(scope, stage, ())
        return marks.UNKNOWN
    if verb in _OWN_VERBS or (call.name == "npm" and verb not in ("test", "t", "start", "stop", "restart")):
        return unknown_program(call)
    return _run_by_name(call, scope, verb, args)


def _node_config(call: Invocation, scope: Scope, args: list[str]) -> str | None:
    """None for a setting of no concern."""
    if args[:1] == ["get"] and re.search("_auth|token", call.line, re.I):
        return scope.secret(call.line)
    if re.search("^set strict-ssl[ =]false", " ".join(args)):
        call.emit(Weaken("protection.off", call.line))
        return marks.UNKNOWN
    return None


def _run_by_name(call: Invocation, scope: Scope, name: str, args: list[str]) -> str | None:
    if (output := _run_script(scope, name, [word for word in args if word != "--"])) is not None:
        return output
    if call.name == "bun" and name.endswith((".js", ".ts", ".mjs", ".tsx", "-")):
        return scope.run(["node", name, *args], call.stdin)
    # Without a script of that name, these managers run an installed program.
    if call.name != "npm" and name and name not in ("test", "build", "npm", "run"):
        scope.run([name, *args], call.stdin)
    return unknown_program(call)


def each_script(call: Invocation) -> str:
    return "".join(call.scope.run(["npm", "run", name]) for name in Options(call.args).operands)


def node_runner(call: Invocation) -> str:
    return _run_package(call, call.scope, call.args)


def environment_runner(call: Invocation) -> str | None:
    options = Options(call.args, _RUNNER_VALUED, in_order=True)
    words = options.operands
    if words[:2] == ["tool", "run"]:
        words = words[1:]
    if words[:1] not in (["run"], ["exec"], ["x"]):
        return unknown_program(call)
    inner = Options(words[1:], _RUNNER_VALUED, in_order=True)
    command = inner.operands
    if call.name == "mise" and "--" in command:
        command = command[command.index("--") + 1 :]
    elif call.name == "mise" and words[0] == "run":
        return unknown_program(call)
    if inner.has("-m", "--module"):
        command = ["python", "-m", *command]
    elif command and command[0].startswith(("http://", "https://")):
        return call.scope.code("python", call.scope.send(command[0]))
    elif command and (command[0].endswith(".py") or command[0] == "-"):
        command = ["python", *command]
    return call.scope.child(inner.value("--directory") or options.value("--directory")).run(
        command, call.stdin
    )


def uvx(call: Invocation) -> str:
    program, *args = Options(call.args, _RUNNER_VALUED, in_order=True).operands or [""]
    return call.scope.run([re.split("[@=]", program)[0], *args], call.stdin)


def toolchain(call: Invocation) -> str | None:
    verb = "".join(call.args[:1])
    if verb in _TOOLCHAIN_LOOKS and (call.name, verb) != ("cargo", "check"):
        call.changes_nothing = True
        return marks.UNKNOWN
    if verb == "run" and call.name != "pip":
        return _run_built_program(call)
    return unknown_program(call)


def _run_built_program(call: Invocation) -> str | None:
    """`go run ./cmd/admin WORDS` and `cargo run -- WORDS` start the project's own program."""
    if call.name == "go":
        program, *args = Options(call.args[1:], "-tags -ldflags", in_order=True, clusters=False).operands or [
            ""
        ]
    else:
        options = Options(call.args[1:], "-p -F --bin --example --package --features --target --profile")
        program, args = options.value("--bin", "-p"), options.operands
    if program in contents.STDIN:
        call.scope.check_origin(call.stdin or "")
    elif program.endswith(".go"):
        scripts.note_run(call.scope, program)
        call.scope.check_origin(call.scope.source_of(program) or "")
    name = posixpath.basename(program).partition("@")[0]
    # No name of the catalogue: this is the project's program, whatever it is called.
    return unknown_program(Invocation(call.scope, f"./{name}", f"./{name}", args, call.stdin))


def _run_package(call: Invocation, scope: Scope, args: Sequence[str]) -> str:
    options = Options(args, _NODE_VALUED, in_order=True)
    if command := options.value("-c", "--call"):
        return scope.shell(" ".join((command, *options.operands)), call.stdin)
    program, *rest = options.operands or [""]
    name = program if program.startswith((".", "/")) else program[:1] + program[1:].partition("@")[0]
    if name.startswith("@") and name.endswith("/cli"):
        name = name[1:].partition("/")[0]
    if " " in name:
        return scope.shell(name)
    return scope.run([name, *without_leading(rest, "--")], call.stdin)


def _run_script(scope: Scope, name: str, args: Sequence[str]) -> str | None:
    folder = scope.cwd
    for _ in range(_MAX_FOLDERS_UP):
        if (text := scope.source_of(f"{folder}/package.json")) is not None:
            break
        folder = posixpath.dirname(folder)
    try:
        listed = json.loads(text or "")["scripts"]
        steps = [
            listed.get(f"pre{name}", ""),
            f"{listed[name]} {shlex.join(args)}",
            listed.get(f"post{name}", ""),
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
    if (key := f"{folder}/package.json#{name}") in scope.trace.open_scripts:
        return marks.UNKNOWN
    scripts.note_run(scope, f"{folder}/package.json")
    with scripts.reading(scope, key):
        return "".join(scope.child(folder).shell(marks.literal(str(step))) for step in steps if step)
