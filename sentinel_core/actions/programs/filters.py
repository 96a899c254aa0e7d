"""Programs that read files or a pipe and print some form of them."""

import base64
import re
from collections.abc import Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.programs.words import without_leading
from sentinel_core.actions.tracing import contents
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options

_VALUED = {
    "head": "-n -c --lines --bytes",
    "tail": "-n -c -s --lines --bytes --pid",
    "sort": "-o -k -t -S -T --output",
    "diff": "-x -U -I -X --exclude --label",
    "iconv": "-f -t -o",
    "od": "-A -t -N -j",
    "shuf": "-n -i -o",
    "strings": "-n -t -e",
}
# What these print is a selection of the lines that they were given.
_KEEPS_LINES = ("head", "tail", "sort", "uniq", "tac", "shuf", "pv")


def inputs(call: Invocation, files: Sequence[str], recursive: bool = False) -> str:
    """The origins of what the program reads: these files, or else its standard input."""
    texts = [
        call.stdin or "" if file in contents.STDIN else call.scope.read(file, recursive)
        for file in files or "-"
    ]
    return marks.derived_from(*texts)


def rewritten(call: Invocation, files: Sequence[str]) -> str:
    """Text that was there to read is hidden once a filter has rewritten it."""
    return marks.DECODED if not files and call.stdin and marks.known(call.stdin) else inputs(call, files)


def cat(call: Invocation) -> str:
    call.changes_nothing = True
    files = Options(call.args).operands or ["-"]
    stdin = call.scope.trace.open_input or marks.UNKNOWN if call.stdin is None else call.stdin
    return "".join(
        stdin if file in contents.STDIN else contents.text_or_stand_in(call.scope, file) for file in files
    )


def transform(call: Invocation) -> str:
    call.changes_nothing = "--compress-program" not in call.line
    options = Options(call.args, _VALUED.get(call.name, ""))
    files = [] if call.name == "tr" else options.operands
    target = options.value("-o", "--output") or (
        files.pop() if call.name == "uniq" and len(files) == 2 else ""
    )
    text = inputs(call, files, recursive=options.has("-r") and call.name == "diff")
    if call.name == "diff" and options.has("-q", "--brief"):
        return marks.UNKNOWN
    if call.stdin and not files:
        if call.name in _KEEPS_LINES:
            text = call.stdin
        elif call.name == "rev":
            text = "\n".join(line[::-1] for line in call.stdin.split("\n"))
        elif call.name == "tr":
            text = rewritten(call, files)
    if target:
        call.scope.write(target, text)
        return ""
    return text


def cut(call: Invocation) -> str:
    call.changes_nothing = True
    options = Options(call.args, "-d -f -c -b --delimiter --fields")
    text = rewritten(call, options.operands)
    names_only = options.value("-d", "--delimiter") == "=" and options.value("-f", "--fields") == "1"
    return marks.UNKNOWN if names_only else text


def summarise(call: Invocation) -> str:
    call.changes_nothing = True
    inputs(call, Options(call.args, "-a").operands)
    return marks.UNKNOWN


def query(call: Invocation) -> str:
    call.changes_nothing = True
    args = list(call.args)
    given = []
    for index, arg in enumerate(args):
        if arg in ("--arg", "--argjson", "--rawfile", "--slurpfile") and index + 2 < len(args):
            given.append(call.scope.read(args[index + 2]) if arg.endswith("file") else args[index + 2])
            args[index : index + 3] = ["-r"] * 3
    options = Options(args, "--indent -o -p")
    expression, *files = without_leading(options.operands, "e", "eval") or [""]
    text = marks.derived_from(inputs(call, files), *given)
    if options.has("-i", "--inplace", "--in-place"):
        for file in files:
            call.scope.write(file, expression + marks.UNKNOWN, "edit", expression)
        return ""
    if expression in ("env", "$ENV"):
        return marks.ENVIRONMENT
    last_step = expression.rpartition("|")[2].strip()
    return (
        marks.UNKNOWN
        if last_step.startswith(("keys", "length", "has(", "type", "empty"))
        else text + _changes(expression)
    )


def _changes(expression: str) -> str:
    """A filter that assigns or deletes stays in the output, to say what a rewritten file would get."""
    return expression if re.search(r"(?<![=!<>])=(?!=)|del\(|\+ ?\{", expression) else ""


def encode(call: Invocation) -> str:
    call.changes_nothing = True
    options = Options(call.args, "-w -o -c -l -s -g --wrap")
    text = inputs(call, options.operands[:1])
    if call.name == "uudecode" or options.has("-d", "-D", "--decode", "-r"):
        text = _decoded(call.stdin or "") + marks.derived_from(text, marks.DECODED)
    target = options.value("-o")
    if not target and call.name == "xxd" and len(options.operands) > 1:
        target = options.operands[1]
    if target:
        call.scope.write(target, text)
        return ""
    return text


def _decoded(text: str) -> str:
    """The plain text, so that what it would do is reported too."""
    try:
        return marks.literal(base64.b64decode(text.strip(), validate=True).decode()) + "\n"
    except ValueError:
        return ""
