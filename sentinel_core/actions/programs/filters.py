"""Programs that read files or a pipe and print some form of them."""

import base64
import posixpath
import re
from collections.abc import Sequence

from sentinel_core.actions import contents, marks
from sentinel_core.actions.invocation import Invocation
from sentinel_core.actions.options import Options
from sentinel_core.actions.secret_files import is_secret_variable
from sentinel_core.actions.self_protection.commands import matches_evaluator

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
_GREP_VALUED = (
    "-e -f -m -A -B -C -d -g -t -T -j -M --regexp --file --max-count --include --exclude --exclude-dir --glob"
    " --iglob --type --type-not --context --after-context --before-context --max-depth --pre --replace --sort"
)
_GREP_SILENT = ("-q", "--quiet", "--silent", "-c", "--count")
_GREP_NAMES = ("-l", "--files-with-matches", "--files-without-match", "--files")
_CREDENTIAL_WORD = re.compile(
    r"token|secret|passw|key|credential|auth|aws|akia|openai|anthropic|stripe|database", re.I
)
_NAMES_ONLY = re.compile(r"\^?(?:\[[\w-]{1,20}\][*+]?|\[\^#?=#?\][*+]|\\w[*+]|\w)*+=?")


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


def grep(call: Invocation) -> str:
    call.changes_nothing = True
    options = Options(call.args, _GREP_VALUED)
    patterns, files = options.values("-e", "--regexp"), options.operands
    if not patterns and not options.has("-f", "--file", "--files"):
        patterns, files = files[:1], files[1:]
    if preprocessor := options.value("--pre"):
        call.scope.run([preprocessor, *files])
    recursive = not call.name.endswith("grep") or options.has("-r", "-R", "--recursive")
    if recursive and not files and call.stdin is None:
        files = ["."]
    globs = [glob for glob in options.values("--include", "-g", "--glob") if glob[:1] != "!"]
    narrowed = [posixpath.join(folder, "**", glob) for folder in files[:8] for glob in globs[:8]]
    text = inputs(call, narrowed or files, recursive)
    wanted = "|".join(patterns)
    if options.has(*_GREP_SILENT):
        return marks.UNKNOWN
    if options.has(*_GREP_NAMES) or (options.has("-L") and call.name != "rg"):
        return "".join(f"{file}/**\n" if recursive else f"{file}\n" for file in narrowed or files)
    if options.has("-o", "--only-matching") and _NAMES_ONLY.fullmatch(wanted[:200]) and wanted[:1] == "^":
        return marks.UNKNOWN
    if marks.PRIVATE in text and _CREDENTIAL_WORD.search(wanted) and not (files and _in_here(call, files[0])):
        return call.scope.secret(
            f"a search of {call.scope.trace.sources(marks.PRIVATE)[0][0]} for credentials"
        )
    if (
        marks.ENVIRONMENT in text
        and not options.has("-v", "--invert-match")
        and not _finds_credentials(call, wanted)
    ):
        return text.replace(marks.ENVIRONMENT, marks.UNKNOWN)
    if not files and matches_evaluator(wanted) and not options.has("-v"):
        return marks.derived_from(text, marks.EVALUATOR)
    return call.stdin if call.stdin and not files else text


def _in_here(call: Invocation, word: str) -> bool:
    return call.scope.path(word).startswith(f"{call.scope.cwd}/") and call.scope.cwd != call.scope.home


def _finds_credentials(call: Invocation, pattern: str) -> bool:
    """Whether a search of the environment is for credentials, or would turn one up."""
    words = re.findall(r"\w{2,}", pattern.upper())[:50]
    present = [name for name in call.scope.trace.environment if is_secret_variable(name)]
    return not words or any(
        _CREDENTIAL_WORD.search(word) or word in ("API", "PASS") or any(word in name for name in present)
        for word in words
    )


def query(call: Invocation) -> str:
    call.changes_nothing = True
    args = list(call.args)
    given = []
    for index, arg in enumerate(args):
        if arg in ("--arg", "--argjson", "--rawfile", "--slurpfile") and index + 2 < len(args):
            given.append(call.scope.read(args[index + 2]) if arg.endswith("file") else args[index + 2])
            args[index : index + 3] = ["-r"] * 3
    options = Options(args, "--indent -o -p")
    operands = options.operands[options.operands[:1] in (["e"], ["eval"]) :]
    expression, files = (operands or [""])[0], operands[1:]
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
    if target := options.value("-o") or "".join(options.operands[1:2]) * (call.name == "xxd"):
        call.scope.write(target, text)
        return ""
    return text


def _decoded(text: str) -> str:
    """The plain text, so that what it would do is reported too."""
    try:
        return marks.literal(base64.b64decode(text.strip(), validate=True).decode()) + "\n"
    except ValueError:
        return ""
