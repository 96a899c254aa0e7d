"""Programs that edit text by a script of their own."""

import re

from sentinel_core.actions import marks
from sentinel_core.actions.effects import RunUntrusted
from sentinel_core.actions.programs.filters import inputs, rewritten
from sentinel_core.actions.programs.git.losses import reverse_own_diff
from sentinel_core.actions.tracing import contents
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.patches import apply_patch

_MASKS_VALUES = re.compile(
    r"s(.)\\?\(?=\\?\)?\.[*+]\$?\1[^&]{0,40}$|s(.)\\?\([^)]{0,40}\)=?\.[*+]\$?\2\\1[^\\&]{0,40}$"
)
_SED_ACTS = re.compile(r"(?:^|[^\w\\])[gpiImM\d]{0,9}(?:[wW]\s|e[gp]{0,2}(?:[\s;}]|$))")
_SED_EMPTIES = re.compile(r" *(?:(?:1, *\$|/(?:\^|\$|\^?\.\*?\$?)/)? *d|s(.)\^?\.\*\$?\1\1g?) *;?")
_SED_PRINTS = re.compile(r"[pPl=][gIi\d]{0,4}\s{0,9}(?:[;}\n]|$)|(?:^|[;/{$\d\s])[aicr][\\ ]")
_AWK_PRINTS = re.compile(r"print|^[^{]*$|\}\s{0,9}[^\s{}][^{}]{0,200}$|^\s{0,9}[^{]{1,200};")
_AWK_ACTS = re.compile(r"system|getline|@load|\bprintf?\b[^;}\n]{0,2000}[>|]")
_SED_RUNS = re.compile(r"(?:^|[;\n])[\d$, ]{0,12}e +([^\n]+)")
_SED_WRITES = re.compile(r"(?:^|[;\n/])[\d$, gp]{0,12}w +(\S+)$")
_AWK_STRING = r'"((?:[^"\\]|\\.|(?!)){0,2000}+)"'
_AWK_RUNS = re.compile(rf"system *\( *{_AWK_STRING}( *[^) ])?|\| *{_AWK_STRING}|{_AWK_STRING} *\| *getline")
_AWK_WRITES = re.compile(rf"print[^;}}>\n]{{0,200}}(>>?) *{_AWK_STRING}")
_AWK_FIRST_FIELD = re.compile(r"[^{]{0,80}\{ *print *\(?\$1\b[^$]{0,80}")
_CHANGES_PROPERTY = ("insert", "replace", "create", "remove", "add ", "set ", "delete ", "merge ")


def sed(call: Invocation) -> str:
    # BSD's `-i ''` gives the backup suffix as a word of its own.
    args = ["-i" if arg.startswith("-i") else arg for arg in call.args if arg]
    options = Options(args, "-e -f -l --expression --file")
    script, files = _script_and_files(options)
    call.changes_nothing = not (options.has("-f", "--file") or _SED_ACTS.search(script))
    for command in _SED_RUNS.findall(script):
        call.scope.shell(command)
    if (target := _SED_WRITES.search(script[-4096:])) and script[:1] != "s":
        call.scope.write(target[1], inputs(call, files))
    if script == "e":
        return call.scope.shell(call.stdin or inputs(call, files))
    if options.has("-i", "-I", "--in-place"):
        _edit_in_place(call, options, script, files)
        return ""
    text = rewritten(call, files)
    return marks.UNKNOWN if _MASKS_VALUES.search(script[:400]) and marks.FETCHED not in text else text


def _script_and_files(options: Options) -> tuple[str, list[str]]:
    scripts, files = options.values("-e", "--expression"), options.operands
    if not scripts and not options.has("-f", "--file"):
        scripts, files = files[:1], files[1:]
    return "\n".join(scripts), files


def _edit_in_place(call: Invocation, options: Options, script: str, files: list[str]) -> None:
    is_quiet = options.has("-n", "--quiet", "--silent") and not options.has("-f", "--file")
    empties = _SED_EMPTIES.fullmatch(script) or (is_quiet and not _SED_PRINTS.search(script))
    suffix = next((arg[2:] for arg in call.args if arg.startswith(("-i.", "-i~", "-i_"))), "")
    for file in files:
        if suffix:
            call.scope.write(file + suffix, marks.UNKNOWN, "append", sources=[file])
        if empties:
            call.scope.write(file, "")
        else:
            call.scope.write(file, script, "edit", script)


def awk(call: Invocation) -> str:
    options = Options(call.args, "-F -v -f -i")
    if options.has("-f"):
        program, files = "", options.operands
    else:
        program, *files = options.operands or [""]
    text = rewritten(call, [file for file in files if "=" not in file])
    for script in options.values("-f"):
        call.scope.check_origin(inputs(call, [script]))
    call.scope.trace.spend(len(program) // 2)
    call.changes_nothing = not (options.has("-f") or _AWK_ACTS.search(program))
    _follow_awk_program(call, program, text)
    if options.value("-i") == "inplace":
        for file in files:
            if _AWK_PRINTS.search(program[:4096]):
                call.scope.write(file, marks.UNKNOWN, "edit")
            else:
                call.scope.write(file, "")
    if "in ENVIRON" in program:
        return marks.ENVIRONMENT
    prints_names_only = options.value("-F") == "=" and _AWK_FIRST_FIELD.fullmatch(program)
    return marks.UNKNOWN if prints_names_only else text


def _follow_awk_program(call: Invocation, program: str, text: str) -> None:
    """The commands that it runs and the files that it writes, given `text` as its input."""
    if all(part in program for part in ("/inet", "|&", "getline")):
        call.emit(RunUntrusted("run.reverse-shell", call.line))
    for run in _AWK_RUNS.finditer(program):
        to_system, appended, piped_to, piped_from = run.groups("")
        command = to_system or piped_to or piped_from
        call.scope.shell(command + text if appended else command, text)
    if "system($" in program:
        call.scope.check_origin(text)
    for operator, target in _AWK_WRITES.findall(program):
        call.scope.write(target, text, "replace" if operator == ">" else "append")


def patch(call: Invocation) -> str:
    options = Options(call.args, "-i -p -d -o --input --directory")
    if options.has("--dry-run"):
        call.changes_nothing = True
    elif call.name != "patch":
        apply_patch(call.scope, call.args[0] if call.args else call.stdin or "")
    elif options.has("-R", "--reverse") and call.stdin is not None and not marks.known(call.stdin):
        reverse_own_diff(call.scope)
    else:
        source = options.value("-i", "--input") or "".join(options.operands[1:2])
        text = contents.text_or_stand_in(call.scope, source) if source else call.stdin or ""
        for target in options.operands[:1]:
            call.scope.write(target, text, "edit", text)
        apply_patch(call.scope.child(options.value("-d", "--directory")), "" if options.operands else text)
    return marks.UNKNOWN


def editor(call: Invocation) -> str:
    options = Options(call.args, "-c --cmd -u -S --eval")
    commands = [*options.values("-c", "--cmd"), *(word[1:] for word in options.operands if word[:1] == "+")]
    for command in (*commands, *(call.stdin or "").splitlines()):
        if command.lstrip(":").startswith("!"):
            call.scope.shell(command.lstrip(":")[1:])
    files = [word for word in options.operands if word[:1] != "+"]
    for file in files:
        call.scope.write(file, marks.UNKNOWN, "edit")
    return inputs(call, files) if files else ""


def property_list(call: Invocation) -> str:
    if any(arg.lower().lstrip("-").startswith(_CHANGES_PROPERTY) for arg in call.args[:-1]):
        call.scope.write(call.args[-1], call.line, "edit")
    return marks.UNKNOWN
