"""Reads the recipes that `make` and `just` are about to run."""

import re
from collections.abc import Callable, Mapping, Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.services.subcommands import unknown_program
from sentinel_core.actions.tracing import scripts
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope

# Each target's prerequisites and recipe lines.
Recipes = dict[str, tuple[list[str], list[str]]]

_ASSIGNMENT = re.compile(r"(?:export +|override +)?([\w.-]++) *+(::?=|[?+]?=) *(.*)")
_TARGET = re.compile(r"([^\s:#=][^:#=]*+)::?(?!=)([^;#]*+)(?:;(.*))?")
_JUST_TARGET = re.compile(r"@?([\w-]++)[^:]*+:(?!=)([^#]*+)()")
_MAKE_REFERENCE = re.compile(r"\$(?:[({]([^(){}]*+)[)}]|([^({]))")
_JUST_REFERENCE = re.compile(r"\{\{ *+([^{} ]*+) *+\}\}()")
_BUILT_IN = {"RM": "rm -f", "MAKE": "make", "CC": "cc", "$": "\ufde7"}
_EXPANSION_ROUNDS = 6


def make(call: Invocation) -> str | None:
    options = Options(call.args, "-C -f -I -o -W -E --eval --directory --file --makefile")
    if options.has("-n", "--dry-run", "--just-print", "-q", "--question", "-v"):
        return marks.UNKNOWN
    scope = call.scope.child(options.value("-C", "--directory"))
    files = options.values("-f", "--file", "--makefile") or ["GNUmakefile", "makefile", "Makefile"]
    return _run(
        call, scope, files, options.operands, _TARGET, _MAKE_REFERENCE, options.values("-E", "--eval")
    )


def just(call: Invocation) -> str | None:
    options = Options(call.args, "-f -d --justfile --working-directory", in_order=True)
    if options.has("-n", "--dry-run", "-l", "--list", "--show", "-s", "--summary"):
        return marks.UNKNOWN
    files = options.values("-f", "--justfile") or ["justfile", "Justfile", ".justfile"]
    return _run(call, call.scope, files, options.operands, _JUST_TARGET, _JUST_REFERENCE)


def _run(
    call: Invocation,
    scope: Scope,
    files: Sequence[str],
    operands: Sequence[str],
    target: re.Pattern[str],
    reference: re.Pattern[str],
    preamble: Sequence[str] = (),
) -> str | None:
    text = next(filter(None, (call.stdin if file == "-" else scope.source_of(file) for file in files)), "")
    if not text:
        for file in files:
            scripts.check_size(scope, scope.path(file))
    else:
        scripts.note_run(scope, next((file for file in files if scope.source_of(file)), files[0]))
    text = "\n".join((*preamble, text))
    scope.check_origin(text)
    recipes, variables = _parse(text, target)
    variables = (
        _BUILT_IN
        | {"CURDIR": scope.cwd}
        | variables
        | dict(word.split("=", 1) for word in operands if "=" in word)
    )
    goals = [word for word in operands if "=" not in word] or [name for name in recipes if name[0] != "."][:1]
    if not any(goal in recipes for goal in goals):
        return unknown_program(call)
    return _follow(scope, recipes, goals, lambda line: _expand(scope, line, variables, reference))


def _parse(text: str, target: re.Pattern[str]) -> tuple[Recipes, dict[str, str]]:
    recipes: Recipes = {}
    variables: dict[str, str] = {}
    current: list[str] = []
    for line in text.replace("\\\n", " ").splitlines():
        if line[:1] in ("\t", " ") and current:
            for name in current:
                recipes[name][1].append(line.strip())
        elif assignment := _ASSIGNMENT.match(line):
            name, operator, value = assignment.groups()
            value = value.partition(" #")[0].strip()
            if target is _JUST_TARGET:
                value = value.strip('"')
            variables[name] = f"{variables.get(name, '')} {value}" if operator == "+=" else value
            current = []
        elif rule := target.match(line):
            current = rule[1].split()[:20]
            for name in current:
                needs, lines = recipes.setdefault(name, ([], []))
                needs += rule[2].split()
                lines += filter(None, [rule[3]])
    return recipes, variables


def _expand(scope: Scope, line: str, variables: Mapping[str, str], reference: re.Pattern[str]) -> str:
    def value(match: re.Match[str]) -> str:
        name = match[1] or match[2] or ""
        found = variables[name] if name in variables else scope.variable(name) or marks.UNKNOWN
        scope.trace.spend(1, len(found))
        return found

    for _ in range(_EXPANSION_ROUNDS):
        line = reference.sub(value, line)
    return line.replace(_BUILT_IN["$"], "$")


def _follow(scope: Scope, recipes: Recipes, goals: Sequence[str], expand: Callable[[str], str]) -> str:
    pending, outputs = list(goals), []
    done: set[str] = set()
    while pending:
        goal = pending.pop()
        key = f"{scope.cwd}#{goal}"
        if goal in done or goal not in recipes or key in scope.trace.open_scripts:
            continue
        done.add(goal)
        needs, lines = recipes[goal]
        pending += expand(" ".join(needs)).split()
        with scripts.reading(scope, key):
            commands = ["\n".join(lines)] if lines and lines[0].startswith("#!") else lines
            outputs += [scope.shell(expand(command).lstrip("@-+ ")) for command in commands]
    return "".join(outputs)
