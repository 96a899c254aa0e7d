"""Other programs, evaluated code, the environment and output."""

from sentinel_core.actions import marks
from sentinel_core.actions.languages.library import file_functions
from sentinel_core.actions.languages.run import Call, Run
from sentinel_core.actions.languages.values import Thing, Value, derived, is_true, text_of
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.support.word_lists import word_list

_SHELLS = frozenset(word_list("sh bash zsh dash ash ksh cmd cmd.exe powershell powershell.exe"))
# These leave the child's output on the terminal unless told otherwise.
_INHERITS_OUTPUT = frozenset(
    word_list("system run call check_call Popen passthru execute execvp execv execl execlp")
)


def _start(call: Call, command: str | list[str]) -> Value:
    run = call.run
    words = command.split() if isinstance(command, str) else command
    is_shell = bool(words) and words[0].rpartition("/")[2].lower() in _SHELLS
    if is_shell and all(word in ("-i", "-l", "-p") or "&" in word[:3] for word in words[1:]):
        run.starts_shell = True
    scope = _scope_for(call)
    stdin = text_of(call.option("input")) or None
    if not words or not marks.known(words[0][:1]):
        scope.check_origin("".join(words[:1]))
        run.may_change_things()
        return Thing("child")
    output = scope.shell(command, stdin) if isinstance(command, str) else scope.run(command, stdin)
    captured = call.option("capture_output", "stdout")
    if (call.method in _INHERITS_OUTPUT and not captured) or call.option("stdio") == "inherit":
        run.printed.append(output)
    return Thing("child", output)


def _scope_for(call: Call) -> Scope:
    variables = call.option("env")
    given = (
        {name: text_of(value) for name, value in variables.items()} if isinstance(variables, dict) else None
    )
    return call.scope.child(text_of(call.option("cwd", "workdir")), given)


def shell(call: Call) -> Value:
    """One string for a shell, or the words of a command."""
    first = call.value(0, "args")
    if isinstance(first, dict):  # A host's own tool, called from its code mode.
        first = call.option("command", "cmd")
    if isinstance(first, list):
        words = [text_of(word) for word in first]
        return _start(call, " ".join(words) if is_true(call.option("shell")) else words)
    return _start(call, text_of(first))


def spawn(call: Call) -> Value:
    """A program, then its arguments in a list or one by one."""
    given = [arg for arg in call.args if isinstance(arg, str | list | Thing)]
    words = [text_of(word) for arg in given for word in (arg if isinstance(arg, list) else [arg])]
    if call.method.startswith(("execv", "execl", "spawnv", "spawnl", "posix_spawn")):
        # The program is named twice, and `os.spawn*` takes a mode before it.
        words = words[2:] if call.method.startswith("spawn") else words[1:]
    elif isinstance(options := call.value(1), dict) and isinstance(args := options.get("args"), list):
        words += map(text_of, args)
    return _start(call, " ".join(words) if len(words) == 1 or is_true(call.option("shell")) else words)


def evaluate(call: Call) -> Value:
    code = text_of(call.args[-1] if call.method == "Function" and call.args else call.value(0))
    if marks.known(code):
        call.run.printed.append(call.scope.code(call.run.language, code, call.run.stdin))
    else:
        call.scope.check_origin(code)
    call.run.may_change_things()
    return marks.UNKNOWN


def unpickle(call: Call) -> Value:
    call.run.may_change_things()
    if marks.FETCHED in call.text(0):
        call.scope.check_origin(marks.FETCHED)
    return marks.UNKNOWN


def character(call: Call) -> Value:
    codes = [text_of(arg) for arg in call.args]
    is_plain = all(code.isascii() and code.isdigit() and len(code) < 4 for code in codes)
    return "".join(chr(int(code)) for code in codes) if is_plain else marks.UNKNOWN


def variable_named(run: Run, name: str) -> str:
    return (run.scope.variable(name) if marks.known(name) else None) or marks.UNKNOWN


def variable(call: Call) -> Value:
    if not call.args:
        return marks.ENVIRONMENT
    value = variable_named(call.run, call.text(0))
    return call.value(1, "default") or value if value == marks.UNKNOWN else value


def show(call: Call) -> Value:
    file = call.option("file")
    text = " ".join(map(text_of, call.args))
    if isinstance(file, Thing) and file.name == "file":
        return file_functions.write_to_open(Call(call.run, call.name, [text], subject=file.text))
    call.scope.trace.spend(0, len(text))
    call.run.printed.append(text)
    return marks.UNKNOWN


def same(call: Call) -> Value:
    return call.value(0)


def reshaped(call: Call) -> Value:
    """The same information in another form."""
    return derived(*call.args)


def decoded(call: Call) -> Value:
    return marks.derived_from(marks.DECODED, call.text(0))


def buffer(call: Call) -> Value:
    return decoded(call) if call.text(1) in ("base64", "base64url", "hex") else call.value(0)


def words(call: Call) -> Value:
    """`shlex.split`: whoever takes the result reads the line as a shell would."""
    return call.text(0)


def pairs(call: Call) -> Value:
    """`enumerate`"""
    first = call.value(0)
    return [[marks.UNKNOWN, item] for item in (first if isinstance(first, list) else [derived(first)])]


def nothing(call: Call) -> Value:
    return marks.UNKNOWN
