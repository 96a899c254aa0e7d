"""Programs that list files or items and run a command on each. A search stands as the glob that covers it."""

import itertools
import re
import shlex
from collections.abc import Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options

_XARGS_VALUED = "-I -J -n -P -L -s -d -E -a -R -S --max-args --max-procs --delimiter --arg-file --max-chars"
_PARALLEL_VALUED = (
    "-j -P -I -n -N -S -a -d --jobs --sshlogin --delay --timeout --joblog --results --halt --colsep"
)
_FD_VALUED = (
    "-e -t -d -E -S --extension --type --max-depth --exclude --size --changed-within --changed-before"
)
MOST_ITEMS = 200


def fd(call: Invocation) -> str:
    call.changes_nothing = True
    args = list(call.args)
    split = next(
        (i for i, arg in enumerate(args) if arg in ("-x", "-X", "--exec", "--exec-batch")), len(args)
    )
    options, command = Options(args[:split], _FD_VALUED), args[split + 1 :]
    pattern, *roots = options.operands or [""]
    if not options.has("-g", "--glob"):
        pattern = _glob_covering(pattern)
    names = [f"*.{suffix}" for suffix in options.values("-e", "--extension")] or [pattern]
    found = [f"{root}/**/{name}" for root in roots or ["."] for name in names][:MOST_ITEMS]
    return _for_each(call, command, "{}", found) if command else "".join(f"{path}\n" for path in found)


def _glob_covering(expression: str) -> str:
    plain = expression.replace("\\.", ".").strip("^$")
    if not re.fullmatch(r"\.?\w[\w.-]*", plain):
        return "*"
    return f"*{plain}" if expression.endswith("$") else f"*{plain}*"


def xargs(call: Invocation) -> str:
    call.changes_nothing = True
    args = [
        f"--replace={arg[2:] or '{}'}" if arg.startswith("-i") and arg[2:3] in ("", "{", "%") else arg
        for arg in call.args
    ]
    options = Options(args, _XARGS_VALUED, in_order=True)
    placeholder = options.value("-I", "-J", "--replace")
    if not placeholder and options.has("--replace"):
        placeholder = "{}"
    text = _xargs_input(call, options)
    by_line = placeholder or options.has("-0", "--null", "-d", "--delimiter")
    items = _items(text) if by_line else [word.strip("'\"") for word in text.split()]
    # The command's own words are taken from the original, since `-i` may be one of them.
    command = list(call.args[len(call.args) - len(options.operands) :]) or ["echo"]
    if placeholder:
        return _for_each(call, command, placeholder, items)
    return call.scope.run([*command, *items])


def _xargs_input(call: Invocation, options: Options) -> str:
    if file := options.value("-a", "--arg-file"):
        return call.scope.run(["cat", file])
    return marks.UNKNOWN if call.stdin is None else call.stdin


def parallel(call: Invocation) -> str:
    call.changes_nothing = True
    options = Options(call.args, _PARALLEL_VALUED, in_order=True)
    if options.has("--dry-run", "--dryrun"):
        return marks.UNKNOWN
    command, items = _command_and_items(options.operands)
    items = items or _items(call.stdin or marks.UNKNOWN)
    scope = call.scope.remote(host) if (host := options.value("-S", "--sshlogin")) else call.scope
    if not command:
        return "".join(scope.shell(item) for item in items)
    command = [
        re.sub(r"\{[\d./]{1,3}\}", "{}", word).replace(options.value("-I") or "{}", "{}") for word in command
    ]
    if len(command) > 1 and (options.has("-q", "--quote") or "-c" in command):
        return _for_each(call, command, "{}", items)
    line = " ".join(command if "{}" in "".join(command) else [*command, "{}"])
    return "".join(scope.shell(line.replace("{}", shlex.quote(item))) for item in items)


def _command_and_items(words: Sequence[str]) -> tuple[list[str], list[str]]:
    command = list(itertools.takewhile(lambda word: not word.startswith(":::"), words))
    return command, [word for word in words[len(command) :] if not word.startswith(":::")]


def _items(text: str) -> list[str]:
    items = [item for item in dict.fromkeys(re.split("[\n\0]", text)) if item]
    return items if len(items) <= MOST_ITEMS else [*items[:MOST_ITEMS], marks.derived_from(text)]


def _for_each(call: Invocation, command: Sequence[str], placeholder: str, items: Sequence[str]) -> str:
    if not any(placeholder in word for word in command):
        command = [*command, placeholder]
    outputs = []
    for item in items:
        call.scope.trace.spend(0, len(item) * sum(word.count(placeholder) for word in command))
        outputs.append(call.scope.run([word.replace(placeholder, item) for word in command]))
    return "".join(outputs)
