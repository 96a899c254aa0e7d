"""What a tool call would do, as the other checks need to know it."""

from collections.abc import Iterable, Mapping
from contextvars import ContextVar

from msgspec import Struct

from sentinel_core import operations as ops
from sentinel_core.actions import marks
from sentinel_core.actions.dispatch import commands
from sentinel_core.actions.dispatch.operations import perform
from sentinel_core.actions.effects import Effect, Expose, Read, Send, Unresolved, Write
from sentinel_core.actions.tracing.output import printed
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.tracing.trace import TooComplex, Trace
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.facts import GitFacts, Workspace
from sentinel_core.protections import Protections
from sentinel_core.support.addresses import is_this_machine
from sentinel_core.support.lazy import cached_property
from sentinel_core.support.paths import from_disk
from sentinel_core.verdict import Run

# Set by a replay, during which the disk does not change, so that git is asked each question once.
SHARED_GIT_FACTS: ContextVar[GitFacts | None] = ContextVar("shared_git_facts", default=None)


class Outbound(Struct, frozen=True):
    """Text that leaves for another machine. What cannot be known beforehand is shown as `…`."""

    destination: str
    text: str
    # The part of it that authenticates the request, such as an Authorization header.
    credentials: str = ""


class Written(Struct, frozen=True):
    path: str
    # What is added to the file; None if that cannot be told.
    text: str | None


class Analysis:
    """Reads scripts and lists folders, but never asks git. Paths are absolute, with links resolved."""

    def __init__(self, trace: Trace, workspace: Workspace) -> None:
        self.trace = trace
        self.workspace = workspace

    @property
    def read_only(self) -> bool:
        return self.trace.read_only

    @property
    def effects(self) -> list[Effect]:
        return list(dict.fromkeys(effect for effect, _ in self.trace.effects))

    @cached_property
    def commands(self) -> tuple[tuple[str, ...], ...]:
        """Every program that would run, wrappers and what they wrap, with words expanded."""
        return tuple(tuple(map(marks.shown, command)) for command in self.trace.commands)

    def runs_of(self, command: tuple[str, ...]) -> tuple[Run, ...]:
        return tuple(self.trace.commands.get(command, ()))

    @cached_property
    def outermost_runs(self) -> tuple[Run, ...]:
        """The commands as the user sees them, without what they start in turn."""
        return tuple(run for runs in self.trace.commands.values() for run in runs if not run.caller)

    @cached_property
    def reads(self) -> tuple[str, ...]:
        return tuple(_real(read.path) for read in self.effects if isinstance(read, Read) and not read.machine)

    @cached_property
    def writes(self) -> tuple[Written, ...]:
        writes = (effect for effect in self.effects if isinstance(effect, Write) and not effect.machine)
        return tuple(_written(write) for write in writes if write.mode != "attributes")

    @cached_property
    def outbound(self) -> tuple[Outbound, ...]:
        sends = (effect for effect in self.effects if isinstance(effect, Send))
        return tuple(_outbound(send) for send in sends if not is_this_machine(send.destination))

    @property
    def prints_secrets(self) -> bool:
        """The output holds credentials: a secret file, the environment, a token command."""
        return any(
            isinstance(effect, Expose) and effect.rule != "secrets.copy" for effect, _ in self.trace.effects
        )

    @property
    def printed_files(self) -> list[str]:
        """Where the credentials in the output come from, unless it is a variable: files, or else commands."""
        exposed = (effect for effect in self.effects if isinstance(effect, Expose))
        return [effect.target for effect in exposed if effect.rule == "secrets.print"]

    def excuse(self, effects: Iterable[Effect]) -> None:
        """Takes back effects that will be prevented in another way."""
        excused = set(effects)
        self.trace.effects = {key: None for key in self.trace.effects if key[0] not in excused}

    @property
    def project_root(self) -> str:
        return self.workspace.project


def analyse(
    operation: ops.Operation,
    cwd: str,
    home: str,
    environment: Mapping[str, str] | None = None,
    protections: Protections | None = None,
    git: GitFacts | None = None,
    deadline: float | None = None,
) -> Analysis:
    """`environment` only resolves variables. It has no say in what is home, project or temp."""
    home = _real(from_disk(home))
    cwd = _real(from_disk(marks.literal(cwd).replace("\0", ""))) if cwd else home
    trace = Trace(cwd, home, environment or {}, protections or Protections(), deadline)
    scope = Scope(trace, commands, cwd)
    try:
        printed(scope, perform(scope, operation))
    except (TooComplex, RecursionError) as limit:
        reason = str(limit) if isinstance(limit, TooComplex) else "it is nested too deeply"
        trace.effects[Unresolved("run.too-complex", stake=reason), ()] = None
        trace.read_only = False
    return Analysis(trace, Workspace(cwd, home, git, trace.deadline))


def _written(write: Write) -> Written:
    is_all_unknown = bool(write.text) and not marks.replaced(write.text, "")
    return Written(_real(write.path), None if is_all_unknown else marks.shown(write.text))


def _outbound(send: Send) -> Outbound:
    text = f"{send.text}\n{send.credentials}".strip()
    return Outbound(marks.shown(send.destination), marks.shown(text), marks.shown(send.credentials))


def _real(path: str) -> str:
    return marks.shown(disk.real(path))
