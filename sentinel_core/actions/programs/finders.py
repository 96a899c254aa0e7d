"""Programs that list files or items and run a command on each. A search stands as the glob that covers it."""

import itertools
import re
import shlex
from collections.abc import Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options

_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
_NAMES = ("-name", "-iname", "-path", "-ipath", "-wholename")
_XARGS_VALUED = "-I -J -n -P -L -s -d -E -a -R -S --max-args --max-procs --delimiter --arg-file --max-chars"
_PARALLEL_VALUED = (
    "-j -P -I -n -N -S -a -d --jobs --sshlogin --delay --timeout --joblog --results --halt --colsep"
)
_FD_VALUED = (
    "-e -t -d -E -S --extension --type --max-depth --exclude --size --changed-within --changed-before"
)
_MOST_ITEMS = 200


def find(call: Invocation) -> str:
    call.changes_nothing = True
    args = list(itertools.dropwhile(lambda arg: arg in ("-L", "-H", "-P", "-E", "-x", "-s", "--"), call.args))
    roots = list(itertools.takewhile(lambda arg: arg[:1] not in ("-", "(", "!"), args))
    rest = iter(args[len(roots) :])
    # The name patterns of the present alternative, and of those before it that had no action of their own.
    names: list[str] = []
    earlier: list[str] = []
    negated = harmless = shallow = acted = False
    depth, outputs = 0, []

    def selection() -> list[str]:
        level = "" if shallow else "**/"
        chosen = [f"{level}{name}" for name in (*earlier, *names)] if names else [level.rstrip("/") or "*"]
        return [f"{root.rstrip('/')}/{name}" for root in roots or ["."] for name in chosen][:_MOST_ITEMS]

    for arg in rest:
        if arg in _NAMES:
            pattern = next(rest, "*")
            if not negated and (not names or "name" in arg):
                names = [pattern.removeprefix("./").removeprefix("*/") if "path" in arg else pattern]
        elif arg == "-maxdepth":
            shallow = next(rest, "") == "1"
        elif arg in ("-empty", "-xtype") or (arg == "-type" and next(rest, "") == "l"):
            harmless = harmless or not negated
        elif arg in ("(", ")"):
            depth += 1 if arg == "(" else -1
        elif arg in ("-o", "-or"):
            earlier, names = [*earlier, *(names or ["*"])][:_MOST_ITEMS] if depth or not acted else [], []
            acted = harmless = False
        elif arg == "-prune":
            acted = True
        elif arg == "-delete":
            for path in [] if harmless else selection():
                call.scope.delete(path, recursive=not names and not shallow)
            call.changes_nothing, acted = False, True
        elif arg in _RUNS:
            command = list(itertools.takewhile(lambda word: word not in (";", "+"), rest))
            for path in [f"/tmp/{marks.UNKNOWN}"] if harmless else selection():
                outputs.append(call.scope.run([word.replace("{}", path) for word in command]))
            acted = True
        elif arg.startswith(("-fprint", "-fls")):
            call.scope.write(next(rest, ""))
        negated = arg in ("!", "-not")
    return "".join(outputs) if outputs else "" if harmless else "".join(f"{path}\n" for path in selection())


def fd(call: Invocation) -> str:
    call.changes_nothing = True
    args = list(call.args)
    split = next(
        (i for i, arg in enumerate(args) if arg in ("-x", "-X", "--exec", "--exec-batch")), len(args)
    )
    options, command = Options(args[:split], _FD_VALUED), args[split + 1 :]
    pattern, *roots = options.operands or [""]
    if not options.has("-g", "--glob"):
        plain = pattern.replace("\\.", ".").strip("^$")
        pattern = f"*{plain}{'*' * (pattern[-1:] != '$')}" if re.fullmatch(r"\.?\w[\w.-]*", plain) else "*"
    names = [f"*.{suffix}" for suffix in options.values("-e", "--extension")] or [pattern]
    found = [f"{root}/**/{name}" for root in roots or ["."] for name in names][:_MOST_ITEMS]
    return _for_each(call, command, "{}", found) if command else "".join(f"{path}\n" for path in found)


def xargs(call: Invocation) -> str:
    call.changes_nothing = True
    args = [
        f"--replace={arg[2:] or '{}'}" if arg.startswith("-i") and arg[2:3] in ("", "{", "%") else arg
        for arg in call.args
    ]
    options = Options(args, _XARGS_VALUED, in_order=True)
    placeholder = options.value("-I", "-J", "--replace") or "{}" * options.has("--replace")
    source = options.value("-a", "--arg-file")
    text = call.scope.run(["cat", source]) if source else marks.UNKNOWN if call.stdin is None else call.stdin
    by_line = placeholder or options.has("-0", "--null", "-d", "--delimiter")
    items = _items(text) if by_line else [word.strip("'\"") for word in text.split()]
    # The command's own words are taken from the original, since `-i` may be one of them.
    command = list(call.args[len(call.args) - len(options.operands) :]) or ["echo"]
    if placeholder:
        return _for_each(call, command, placeholder, items)
    return call.scope.run([*command, *items])


def parallel(call: Invocation) -> str:
    call.changes_nothing = True
    options = Options(call.args, _PARALLEL_VALUED, in_order=True)
    if options.has("--dry-run", "--dryrun"):
        return marks.UNKNOWN
    words = options.operands
    command = list(itertools.takewhile(lambda word: not word.startswith(":::"), words))
    items = [word for word in words[len(command) :] if not word.startswith(":::")]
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


def _items(text: str) -> list[str]:
    items = [item for item in dict.fromkeys(re.split("[\n\0]", text)) if item]
    return items if len(items) <= _MOST_ITEMS else [*items[:_MOST_ITEMS], marks.derived_from(text)]


def _for_each(call: Invocation, command: Sequence[str], placeholder: str, items: Sequence[str]) -> str:
    if not any(placeholder in word for word in command):
        command = [*command, placeholder]
    outputs = []
    for item in items:
        call.scope.trace.spend(0, len(item) * sum(word.count(placeholder) for word in command))
        outputs.append(call.scope.run([word.replace(placeholder, item) for word in command]))
    return "".join(outputs)
