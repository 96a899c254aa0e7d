"""Programs that run another command, which they hand back to the analyser."""

import re
import shlex
from collections.abc import Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Destroy
from sentinel_core.actions.programs.words import without_leading
from sentinel_core.actions.services.running_programs import end_by_name
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.support.word_lists import word_list

_VALUED = {
    "sudo": "-u -g -h -p -C -D -R -r -t -T -U --user --group --host --prompt --chdir --chroot --role --type",
    "doas": "-u -C",
    "pkexec": "--user",
    "run0": "-u -g -D --user --group --chdir",
    "nice": "-n --adjustment",
    "ionice": "-c -n -p --class --classdata",
    "time": "-f -o --format --output",
    "timeout": "-s -k --signal --kill-after",
    "gtimeout": "-s -k --signal --kill-after",
    "stdbuf": "-i -o -e",
    "strace": "-o -e -p -s -u -E -P -a -b -I -X",
    "ltrace": "-o -e -p -s -u -l -n",
    "caffeinate": "-t -w",
    "chroot": "--userspec --groups",
    "nsenter": "-t -S -G --target",
    "xvfb-run": "-n -s -f -e --server-args",
    "proxychains": "-f",
    "sshpass": "-p -f -d -P",
    "setpriv": "--reuid --regid --groups",
    "numactl": "-N -m -C",
    "systemd-run": "-u -p -E -M --unit --property --setenv --on-calendar --on-active --description",
    "dotenv": "-e -f -v -c -p",
    "wsl": "-d -u --distribution --user --cd",
    "xcrun": "--sdk -sdk",
    "sandbox-exec": "-f -p -n -D",
    "exec": "-a",
    "env-cmd": "-f -e -r --file --environments",
    "arch": "-arch -e -d",
    "taskpolicy": "-c -d -g -t -l",
    "cpulimit": "-l --limit",
}
# These do nothing but run the command.
_INERT = word_list("sudo doas nice ionice time timeout gtimeout stdbuf busybox toybox command exec xcrun")
_DEBUGGER_VALUED = "-ex -iex --ex --eval-command -o --one-line"
_TERMINAL_VALUED = "-t -s -n -c -S -L -x -y -e -F -p -l"


def transparent(call: Invocation) -> str:
    return _run_wrapped(call, call.scope, _own_options(call).operands)


def arch(call: Invocation) -> str:
    """Alone it prints the machine's type. On macOS it starts a command as `-x86_64` or `-arm64`."""
    options = Options(call.args, _VALUED["arch"], in_order=True, clusters=False)
    return call.hand_over(options.operands) or marks.UNKNOWN


def after_operand(call: Invocation) -> str:
    """Wrappers that take one operand of their own before the command, such as a duration."""
    return _run_wrapped(call, call.scope, _own_options(call).operands[1:])


def sudo(call: Invocation) -> str:
    options = _own_options(call)
    command = options.operands
    if options.has("-e", "--edit"):
        return call.hand_over(["vi", *command])
    if options.has("-l", "--list") or (options.has("-v", "-k") and not command):
        return marks.UNKNOWN
    if options.has("-s", "-i", "--shell", "--login") and len(command) < 2:
        command = ["sh", "-c", *command] if command else ["sh"]
    return _run_wrapped(call, call.scope.child(options.value("-D", "--chdir")), command)


def wsl(call: Invocation) -> str:
    options = _own_options(call)
    if options.has("--unregister"):
        call.emit(Destroy("disk.volume", call.line))
    return _run_wrapped(call, call.scope, options.operands)


def dotenv(call: Invocation) -> str:
    return _run_wrapped(call, call.scope, without_leading(_own_options(call).operands, "run"))


def systemd_run(call: Invocation) -> str:
    options = _own_options(call)
    if any(name.startswith("--on-") for name, _ in options.given):
        call.scope.run(["at", "now"], "")
    return _run_wrapped(call, call.scope, options.operands)


def _own_options(call: Invocation) -> Options:
    """Also notes a wrapper that does more than run its command."""
    options = Options(call.args, _VALUED.get(call.name.rstrip("4"), ""), in_order=True)
    if call.name not in _INERT or options.has("-o", "--output"):
        call.scope.trace.read_only = False
    return options


def _run_wrapped(call: Invocation, scope: Scope, command: Sequence[str]) -> str:
    return _with_assignments(call, scope, without_leading(command, "--"))


def env(call: Invocation) -> str:
    options = Options(call.args, "-u -C -S -P -a --unset --chdir --split-string", in_order=True)
    command = [
        *_split(options.value("-S", "--split-string")),
        *without_leading(options.operands, "-"),
    ]
    if all("=" in word for word in command):
        call.changes_nothing = True
        return marks.UNKNOWN if options.has("-i") else marks.ENVIRONMENT
    unset = dict.fromkeys(options.values("-u", "--unset"), "")
    return _with_assignments(call, call.scope.child(options.value("-C", "--chdir"), unset), command)


def with_command_option(call: Invocation) -> str:
    options = Options(call.args, "-c -u -g -s -w -E -p --command --run --shell --user --timeout")
    if command := options.value("-c", "--command", "--run"):
        return call.scope.shell(command, call.stdin)
    if call.name == "script" and len(options.operands) < 2:
        return call.scope.run(["sh"], call.stdin)
    if call.name == "su":
        return call.scope.run(["sh"], call.stdin)
    operands = Options(call.args, "-u -g -w -E --user --timeout", in_order=True).operands
    words = operands if call.name == "runuser" else operands[1:]
    return call.scope.shell(words[0], call.stdin) if len(words) == 1 else call.scope.run(words, call.stdin)


def joined_arguments(call: Invocation) -> str:
    options = Options(call.args, "-n --interval", in_order=True)
    if options.has("-x", "--exec"):
        return call.hand_over(options.operands)
    call.changes_nothing = True
    return call.scope.shell(" ".join(options.operands))


def each_argument(call: Invocation) -> str:
    options = Options(
        call.args, "-n -c -w -r -p -s --names --warmup --runs --prepare --setup --cleanup --export-json"
    )
    commands = (*options.operands, *options.values("--prepare", "--setup", "--cleanup"))
    commands = tuple(re.sub(r"^(npm|pnpm|yarn|bun):", r"\1 run ", command) for command in commands)
    return marks.derived_from(*(call.scope.shell(command) for command in commands))


def terminal(call: Invocation) -> str:
    """A command started in, or typed into, a terminal multiplexer."""
    words = Options(call.args, _TERMINAL_VALUED, in_order=True).operands
    verb = "".join(words[:1])
    if verb == "kill-server" and not {"-L", "-S"}.intersection(call.args):
        end_by_name(call.scope, [call.name], call.line)
    if call.name == "tmux" or verb == "stuff":
        if not verb.startswith(("new", "send", "split", "run", "respawn", "stuff")):
            return marks.UNKNOWN
        words = Options(words[1:], _TERMINAL_VALUED.removesuffix(" -l"), in_order=True).operands
    if verb.startswith("send") or len(words) == 1:
        call.scope.shell(" ".join("\n" if word in ("Enter", "C-m") else word for word in words))
    else:
        call.scope.run(words)
    return marks.UNKNOWN


def debugger(call: Invocation) -> None:
    for command in Options(call.args, _DEBUGGER_VALUED, clusters=False).values(*_DEBUGGER_VALUED.split()):
        if command.startswith(("shell ", "platform shell ", "!")):
            call.scope.shell(command[1:] if command[0] == "!" else command.partition("shell ")[2])


def after_marker(call: Invocation) -> str | None:
    """`direnv exec FOLDER COMMAND` and `nix develop --command COMMAND`."""
    for index, arg in enumerate(call.args):
        if arg == "exec":
            return call.scope.run(call.args[index + 2 :], call.stdin)
        if arg in ("--command", "-c"):
            return call.scope.run(call.args[index + 1 :], call.stdin)
    return None


def _with_assignments(call: Invocation, scope: Scope, command: Sequence[str]) -> str:
    start = next((index for index, word in enumerate(command) if "=" not in word), len(command))
    variables = {name: value for name, _, value in (word.partition("=") for word in command[:start])}
    return call.hand_over(command[start:], scope.child(variables=variables))


def _split(text: str) -> list[str]:
    try:
        return shlex.split(text[:65_536])
    except ValueError:
        return text.split()
