"""Reads a program with subcommands: by its declaration if it has one, otherwise by its verbs."""

import itertools
import re

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Destroy, Harm, Publish, Weaken
from sentinel_core.actions.services import catalog, databases, transfers, verbs
from sentinel_core.actions.services.command_line import CONFIRMATIONS, CommandLine, Word
from sentinel_core.actions.services.program import Program
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.support.addresses import is_this_machine
from sentinel_core.support.word_lists import word_list

_SUBCOMMAND = re.compile(r"[A-Za-z][\w:-]{0,80}")
_MAX_PATH = 7
# In a program that is not known, what follows these is a name or a sentence.
_TAKES_FREE_TEXT = verbs.READING_NOUNS | {"test", "build", "ask", "chat", "say", "docs", "doc", "man", "note"}
# What follows these is the name of a function or job, such as `delete-account`.
_TAKES_NAME = frozenset(word_list("deploy serve trigger call run restart logs status test"))
_DESTRUCTIVE_OPTIONS = (
    "--delete-all|--destroy|--purge-all|--wipe|--drop-all|--drop-database|--drop-db|--drop-tables|--nuke"
    "|--accept-data-loss|--force-reset|--delete-data|--wipe-data|--reset-db|--reset-database"
)
# Many frameworks have taken these names over from Laravel.
_REMAKES_SCHEMA = "migrat*:fresh|migrat*:refresh|migrat*:reset"
# LocalStack's.
_EMULATOR_PORT = ":4566"
_OUTPUT_OPTIONS = ("-o", "--output", "--out", "--outfile", "--outdir", "--out-dir")
# In a program's name these need no object: `x-destroy`.
_DRASTIC = frozenset(word_list("destroy nuke wipe obliterate"))
_BEFORE_TASK = ("run", "run-script", "task", "workspace", "run-many")


def unknown_program(call: Invocation) -> str | None:
    """Reads a program that has no handler."""
    for option, value in itertools.pairwise(call.args):
        if option in _OUTPUT_OPTIONS:
            call.scope.creates(value)
    return read(call)


def read(call: Invocation) -> str | None:
    program = catalog.find(call.name)
    line = CommandLine(call.args, program.valued if program else "")
    if program:
        output = _declared(call, program, line)
        if program.is_client and not call.changes_nothing:
            call.scope.trace.changes_service = True
        return output
    if not line.only_rehearses:
        databases.sql_in_options(call, line)
        if _looks_destructive(call, line):
            call.emit(Destroy("service.destructive-verb", call.line))
    return None


def _declared(call: Invocation, program: Program, line: CommandLine) -> str | None:
    if (output := transfers.inner_command(call, program, line)) is not None:
        return output
    if line.fits(program.reads):
        call.changes_nothing = True
        return None
    if line.only_rehearses:
        # A dry run of a build tool or a task still runs the project's code.
        call.changes_nothing = program.by_verb and program.rule != "database.reset"
        return None
    if _loses_nothing(call, program, line):
        return marks.UNKNOWN
    if call.stdin is not None and line.fits(program.asks_first):
        call.emit(Destroy("infrastructure.unplanned", call.line))
    if harm := _declared_harm(call, program, line):
        call.emit(harm)
        return transfers.transfer(call, program, line) or marks.UNKNOWN
    if (output := _data_access(call, program, line)) is not None:
        return output
    return _undeclared_use(call, program, line)


def _loses_nothing(call: Invocation, program: Program, line: CommandLine) -> bool:
    if line.fits(program.harmless) or any(map(is_this_machine, line.values(program.registry_option))):
        return True
    if any(_EMULATOR_PORT in url and is_this_machine(url) for url in line.values("--endpoint-url")):
        return True
    resets = program.rule == "database.reset" and (program.by_verb or line.fits(program.destroys))
    return resets and _is_for_tests(call)


def _declared_harm(call: Invocation, program: Program, line: CommandLine) -> Harm | None:
    for patterns, harm, rule in (
        (program.destroys, Destroy, program.rule),
        (program.resets, Destroy, "database.reset"),
        (program.deletes, Destroy, "service.delete"),
        (program.applies, Destroy, "infrastructure.unplanned"),
        (program.halts, Destroy, "service.outage"),
        (program.pays, Destroy, "service.payment"),
        (program.publishes, Publish, "package.publish"),
        (program.withdraws, Destroy, "package.withdraw"),
        (program.weakens, Weaken, "service.open-access"),
    ):
        if line.fits(patterns):
            return harm(rule, call.line)
    return None


def _data_access(call: Invocation, program: Program, line: CommandLine) -> str | None:
    """What it prints, if it shows a secret, runs statements or moves data."""
    if line.fits(program.prints_secret):
        call.changes_nothing = True
        return call.scope.secret(" ".join((call.name, *call.args[:4])))
    if line.fits(program.sql):
        return databases.sql_client(call)
    if program.rule == "service.delete" and not program.local and line.fits("sql|query"):
        databases.sql_in_options(call, line)
    if line.fits(program.console):
        return databases.console(call)
    return transfers.transfer(call, program, line)


def _undeclared_use(call: Invocation, program: Program, line: CommandLine) -> str | None:
    if program.by_verb:
        _by_verb(call, program, line)
    elif program.runs_tasks and _is_destructive_task(line) and not _is_for_tests(call):
        call.emit(Destroy("service.destructive-verb", call.line))
    return None if program.local else marks.UNKNOWN


def _by_verb(call: Invocation, program: Program, line: CommandLine) -> None:
    meaning, _, nouns = _verb(line, _possible_subcommands(line))
    if meaning in ("destroys", "removes"):
        if not nouns or nouns[0] not in verbs.DISPOSABLE:
            call.emit(Destroy(program.rule, call.line))
    elif meaning == "reads" or (meaning is None and nouns and nouns[-1] in verbs.READING_NOUNS):
        # Further along, the word may be the operand of a verb that is not known.
        words_before = nouns if meaning else nouns[:-1]
        is_subcommand = len(words_before) <= 1 or program.rule == "cloud.delete"
        call.changes_nothing = is_subcommand and not line.has("--output-file|--outfile|--out|--web")


def _possible_subcommands(line: CommandLine) -> list[Word]:
    """Before the first sure subcommand, a word after an option may be the subcommand itself."""
    first_sure = next((word.at for word in line.words if not word.doubtful), len(line.args))
    return [word for word in line.words if not word.doubtful or word.at < first_sure]


def _verb(line: CommandLine, path: list[Word]) -> tuple[verbs.Meaning | None, list[str], list[str]]:
    """The meaning and the parts of the first word that holds a verb, and the words before it."""
    nouns: list[str] = []
    for word in path[:_MAX_PATH]:
        written = line.args[word.at]
        if not _SUBCOMMAND.fullmatch(written):
            continue
        parts = verbs.parts_of(written)
        meaning = verbs.meaning_of(parts)
        is_name = len(parts) > 1 and (word.doubtful or not _TAKES_NAME.isdisjoint(nouns[-1:]))
        # In `record-set` and `image-version` the harmless verb is a noun.
        is_noun = meaning in ("reads", "changes") and ":" not in written and not verbs.meaning_of(parts[:1])
        if meaning and not is_name and not is_noun:
            return meaning, parts, nouns
        nouns.append(word.text)
    return None, [], nouns


def _looks_destructive(call: Invocation, line: CommandLine) -> bool:
    """A destructive verb, and something for it to destroy."""
    if line.has(_DESTRUCTIVE_OPTIONS) or line.fits(_REMAKES_SCHEMA):
        return True
    path = [word for word in line.words if not word.doubtful]
    meaning, parts, nouns = _verb(line, path)
    if meaning is None:
        return _is_named_for_destroying(call, line)
    around = [*nouns, *parts]
    if meaning in ("reads", "changes") or not _TAKES_FREE_TEXT.isdisjoint(nouns):
        return False
    following = [word.text for word in path[len(nouns) + 1 : len(nouns) + 2]]
    if not verbs.DISPOSABLE.isdisjoint(around + following):
        return False
    if verbs.names_resource(around + verbs.parts_of("".join(following))):
        return True
    return meaning == "destroys" and _is_in_earnest(call, line, len(nouns))


def _is_named_for_destroying(call: Invocation, line: CommandLine) -> bool:
    """`drop-database prod`, `./destroy-cluster.sh`, `stack-destroy`"""
    parts = verbs.parts_of(re.sub(r"\.\w{1,4}$", "", call.name))
    meaning = verbs.meaning_of(parts)
    if "test" in parts or not verbs.DISPOSABLE.isdisjoint(parts) or line.fits("list|ls|status|plan"):
        return False
    if meaning == "removes":
        return "reset" in parts and not {"db", "database", "prod"}.isdisjoint(parts)
    is_meant = verbs.names_resource(parts) or not _DRASTIC.isdisjoint(parts) or line.has(CONFIRMATIONS)
    return meaning == "destroys" and is_meant


def _is_in_earnest(call: Invocation, line: CommandLine, verb_at: int) -> bool:
    if line.has(CONFIRMATIONS):
        return True
    if _is_own_program(call):  # Unless it insists, the project is trying itself out.
        return False
    has_operand = len(line.words) > verb_at + 1
    return has_operand or any(value for _, value in line.options)


def _is_own_program(call: Invocation) -> bool:
    is_built_here = "/" in call.path and not call.path.startswith(("/usr/", "/opt/", "/bin/", "/snap/"))
    return is_built_here or any(command[1:3] == ("-m", call.path) for command in call.scope.trace.commands)


def _is_destructive_task(line: CommandLine) -> bool:
    """A task that cannot be read, with a name such as `db:reset` or `destroy-prod`."""
    words = [word.text for word in line.words[:5]]
    if words[:1] == ["workspace"]:
        del words[1:2]
    task = next((word for word in words if word not in _BEFORE_TASK), "")
    parts = verbs.parts_of(task)
    if "test" in parts or not verbs.DISPOSABLE.isdisjoint(parts):
        return False
    meaning = verbs.meaning_of(parts)
    if meaning == "destroys" and "destroy" in parts:
        return True
    return meaning in ("destroys", "removes") and verbs.names_resource(parts)


def _is_for_tests(call: Invocation) -> bool:
    """A test database is made to be thrown away."""
    from sentinel_core.actions.services import production  # Late: few commands need it.

    return production.is_throwaway(call)
