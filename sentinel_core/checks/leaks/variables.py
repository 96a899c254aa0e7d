"""Follows secrets and addresses through variables that a `.env` or an earlier call has set.

The analyser knows a secret variable only by its name. So the command is analysed again behind a line such as
`K=$K__STRIPE_KEY__SECRET`, which says what `K` stands for without holding its value.
"""

import re
import shlex

from msgspec.structs import replace

from sentinel_core.actions import marks
from sentinel_core.actions.analysis import Analysis, analyse
from sentinel_core.actions.tracing.trace import Trace
from sentinel_core.actions.weighing.sending import KEYS, description_of
from sentinel_core.checks.case import Case
from sentinel_core.checks.secrets.known import secret_sources
from sentinel_core.operations import Shell
from sentinel_core.secrets import CREDENTIAL, naming
from sentinel_core.secrets.holdings import holding_of
from sentinel_core.secrets.learned import Learned
from sentinel_core.secrets.secret_files import is_dotenv
from sentinel_core.support.addresses import hostname_of

_SUFFIX = "__SECRET"
# By name, what each variable stands for, as shell text. It holds names and hosts, and never a value.
_NOTE = "shell variables"
_MOST_VARIABLES = 100
_NAME = re.compile(r"[A-Za-z_]\w{0,80}", re.ASCII)


def remember(case: Case) -> None:
    if not (case.conversation.ref and isinstance(case.operation, Shell)):
        return
    earlier = case.conversation.note(_NOTE) or {}
    # What a script sets goes with its process.
    names = set(_NAME.findall(case.operation.command)).intersection(case.analysis.trace.assigned)
    trace = case.analysis.trace
    if any(marks.UNKNOWN in trace.assigned[name] for name in names):
        trace = resolved(case).trace  # It may be a copy of an earlier one.
    known = Learned(case.conversation, CREDENTIAL)
    now = {name: _meaning(name, trace, case, known) for name in sorted(names)[:_MOST_VARIABLES]}
    kept = [(name, meaning) for name, meaning in (earlier | now).items() if meaning]
    if (variables := dict(kept[-_MOST_VARIABLES:])) != earlier:
        case.conversation.set_note(_NOTE, variables)


def resolved(case: Case) -> Analysis:
    """The call's analysis, with the variables that it uses filled in as far as they are known."""
    shell, analysis = case.operation, case.analysis
    if case.event.stage != "tool_before" or not isinstance(shell, Shell) or shell.dialect != "posix":
        return analysis
    meanings = _in_settings(case) | (case.conversation.note(_NOTE) or {})
    used = sorted(set(_NAME.findall(shell.command)).intersection(meanings))
    if not used:
        return analysis
    lines = "".join(f"export {name}={meanings[name]}\n" for name in used)
    workspace, environment = analysis.workspace, case.context.environment
    operation = replace(shell, command=lines + shell.command)
    return analyse(
        operation, workspace.cwd, workspace.home, environment, case.protections, None, case.deadline
    )


def _meaning(name: str, trace: Trace, case: Case, known: Learned) -> str:
    """Empty if it is of no interest."""
    value = trace.assigned.get(name, "")
    for mark in KEYS + marks.ENVIRONMENT:
        if mark in value:
            return _secret(name, case.scrubber.text(description_of(mark, trace)))
    if found := known.find(value[: naming.MAX_LENGTH]):
        return _secret(name, found[0].name)
    if value.startswith(("http://", "https://")) and marks.known(host := hostname_of(value)):
        return shlex.quote(f"https://{host}")
    # A token that a server has handed out is no secret of the user's.
    return "fetched" if marks.FETCHED in value and naming.is_secret_variable(name) else ""


def _in_settings(case: Case) -> dict[str, str]:
    meanings = {}
    for path in reversed(list(filter(is_dotenv, secret_sources(case)))):  # The nearest wins.
        holding = holding_of(path)
        secret_names = {secret.name for secret in holding.secrets if secret.is_distinctive}
        for name, value, is_comment in holding.settings:
            if is_comment or not _NAME.fullmatch(name):
                continue
            if naming.is_secret_variable(name) or name in case.context.environment:
                continue
            if name in secret_names:
                meanings[name] = _secret(name)
            elif "." in value or "localhost" in value:
                meanings[name] = shlex.quote(value)
    return meanings


def _secret(name: str, description: str = "") -> str:
    words = dict.fromkeys(re.findall(r"[A-Z]{2,20}", description.upper()))
    return f"${name.upper()}__{'_'.join(words)[:60]}{_SUFFIX}"


def as_written(source: str) -> str:
    """The variable that a made-up one stands for."""
    return source.partition("__")[0] if is_made_up(source) else source


def is_made_up(source: str) -> bool:
    return source.endswith(_SUFFIX)
