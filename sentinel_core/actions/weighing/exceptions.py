"""Matches the user's exceptions."""

import fnmatch
import hashlib
import itertools
import re
import shlex
from collections.abc import Sequence
from functools import lru_cache

from sentinel_core.actions import marks
from sentinel_core.actions.dispatch import handlers
from sentinel_core.actions.weighing.user_rules import absolute, at_home, covers
from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.actions.workspace.worktrees import in_main_work_tree
from sentinel_core.policy.rules import Exemption
from sentinel_core.secrets import REDACTED
from sentinel_core.support.paths import is_within
from sentinel_core.verdict import Run

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
# The operand says where these act. For the others a variable such as `RAILS_ENV` may decide it.
_PLACED_BY_OPERAND = ("fs.", "git.")


def exempts(exception: Exemption, target: str, runs: Sequence[Run], workspace: Workspace) -> bool:
    if exception.project and not _in_project(exception, target, workspace):
        return False
    if exception.command.strip() and not (runs and all(_is_named(run, exception, workspace) for run in runs)):
        return False
    if exception.command_hash and {command_hash(spelled(run.chain[0])) for run in runs} != {
        exception.command_hash
    }:
        return False
    if not exception.target:
        return True
    if target.startswith("/"):
        return marks.known(target) and covers(absolute(exception.target, workspace), target)
    return fnmatch.fnmatchcase(marks.shown(target), exception.target)


def spelled(run: Run) -> str:
    """As an exception's `command` would name it."""
    assignments = (variable.partition("=") for variable in run.variables)
    prefix = "".join(f"{name}={shlex.quote(marks.shown(value))} " for name, _, value in assignments)
    return prefix + shlex.join(map(marks.shown, run.words))


def command_hash(command: str) -> str:
    """Of a command as `spelled` gives it. What stands for a secret may have been quoted or not."""
    bare = command.replace("'", "") if REDACTED in command else command
    return hashlib.sha256(bare.encode(errors="surrogatepass")).hexdigest()[:24]


def _in_project(exception: Exemption, target: str, workspace: Workspace) -> bool:
    # Git can be pointed at another repository from here.
    place = target if exception.rule.startswith("git.") and target.startswith("/") else workspace.cwd
    project = absolute(exception.project, workspace)
    return is_within(place, project) or is_within(in_main_work_tree(place), in_main_work_tree(project))


def _is_named(run: Run, exception: Exemption, workspace: Workspace) -> bool:
    """By its own words, or by those of a command that starts it, such as `make db-reset`."""
    variables, words = _parsed(exception.command)
    wanted = [at_home(word, workspace) for word in words]
    for step in run.chain:
        # The same words on another machine are another act, unless the target names that machine.
        if step.machine and exception.rule != "fs.remote":
            return False
        any_variables = exception.rule.startswith(_PLACED_BY_OPERAND) and not variables
        if _same_words(step.words, wanted) and (
            any_variables or _same_words(sorted(step.variables), variables)
        ):
            return True
    return False


@lru_cache(maxsize=512)
def _parsed(command: str) -> tuple[list[str], list[str]]:
    words = shlex.split(command)
    variables = list(itertools.takewhile(_ASSIGNMENT.match, words[:-1]))
    program, *rest = words[len(variables) :]
    return sorted(variables), [handlers.program_name(program), *rest]


def _same_words(given: Sequence[str], wanted: Sequence[str]) -> bool:
    """An exception is exact: word for word, unless it ends in a lone `...`."""
    if wanted and wanted[-1] == "...":
        wanted, given = wanted[:-1], given[: len(wanted) - 1]
    return len(given) == len(wanted) and all(map(_same_word, given, wanted))


def _same_word(given: str, wanted: str) -> bool:
    """A policy holds no secret, so any may stand where one was scrubbed."""
    if REDACTED not in wanted:
        return given == wanted
    pattern = r"[^\s@]*".join(map(re.escape, wanted.split(REDACTED)))
    return bool(marks.known(given) and re.fullmatch(pattern, given))
