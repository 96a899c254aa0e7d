"""One event under evaluation, with everything that the checks share."""

import os
import time
from typing import TYPE_CHECKING, Any

from sentinel_core.actions.tool_names import operation_of
from sentinel_core.checks import exports
from sentinel_core.errors import StoreError
from sentinel_core.event import ALLOWANCE_SECONDS, Context, Event
from sentinel_core.locations import Locations
from sentinel_core.operations import Bookkeeping, Fetch, Operation, ReadFiles, Remember, SendMessage, Shell
from sentinel_core.policy.schema import Policy
from sentinel_core.protections import Protections
from sentinel_core.store.conversation import Conversation
from sentinel_core.store.database import Store
from sentinel_core.store.proposals import Proposal
from sentinel_core.support.display import printable
from sentinel_core.support.lazy import cached_property
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Backend, Finding

if TYPE_CHECKING:
    from sentinel_core.actions.analysis import Analysis
    from sentinel_core.actions.weighing.record import Record
    from sentinel_core.secrets.scrubber import Scrubber

_MOST_SOURCES = 3


class Case:
    def __init__(
        self,
        event: Event,
        context: Context,
        policy: Policy,
        store: Store,
        locations: Locations,
        protections: Protections,
        conversation: Conversation | None = None,
    ) -> None:
        self.id = context.event_id or os.urandom(16).hex()
        self.event = event
        self.context = context
        self.policy = policy
        self.store = store
        self.locations = locations
        self.protections = protections
        self.deadline = context.deadline or time.monotonic() + ALLOWANCE_SECONDS
        self.conversation = conversation or Conversation(store, event.session_ref, printable(event.harness))
        # False if the event only stands for input that could not be read.
        self.readable = True
        # A system policy is in force.
        self.has_floor = False
        # False in a replay, a probe or a trial, which store nothing.
        self.keeps_copies = False
        # Where its findings are queued for telemetry; empty if nowhere.
        self.channel = ""
        # Once the verdict is settled: the veto is put to the user in the host's dialog, so the call may run.
        self.asks = False
        self.findings: list[Finding] = []
        # Before a call: what a check's `after_run` will need, as JSON values. It is stored in clear.
        self.carried: dict[str, Any] = {}
        # After a call: what was said of it, if it had a finding or something was carried.
        self.proposal: Proposal | None = None
        # The findings that an approval has lifted.
        self.released: list[Finding] = []
        # Texts in a result that the model is not to see, each with what stands in its place.
        self.masks: dict[str, str] = {}
        self.backend: Backend = "local"
        self.probabilities: dict[str, float] = {}
        # Said whatever the decision, such as a pin's confirmation and its restatement.
        self.user_notes: list[str] = []
        self.agent_notes: list[str] = []
        self.rewritten_prompt: str | None = None

    @cached_property
    def operation(self) -> Operation:
        return self.context.operation or operation_of(self.event.tool_name, self.event.tool_input)

    # These import late: a one-shot process should load only what its event needs.

    @cached_property
    def exported(self) -> dict[str, str]:
        """What earlier calls may have left in the shell."""
        try:
            return exports.recalled(self.conversation)
        except StoreError:  # The checks will meet it too, and report it.
            return {}

    @cached_property
    def analysis(self) -> "Analysis":
        """The effects of the call: proposed at `tool_before`, already run at `tool_after`."""
        from sentinel_core.actions.analysis import SHARED_GIT_FACTS, analyse

        event, context = self.event, self.context
        operation: Operation = Bookkeeping()
        if event.stage == "egress":
            operation = SendMessage(str(event.tool_input.get("destination", "")), event.content)
        elif event.stage == "memory":
            operation = Remember(event.content)
        elif event.tool_name or context.operation:
            operation = self.operation
        home = str(self.locations.home)
        return analyse(
            operation,
            context.cwd,
            home,
            {**context.environment, **self.exported} if self.exported else context.environment,
            self.protections,
            SHARED_GIT_FACTS.get(),
            self.deadline,
        )

    @cached_property
    def record(self) -> "Record":
        """Whose work a file is, and whether there is a copy."""
        if not (self.keeps_copies and self.policy.undo.enabled):
            from sentinel_core.actions.weighing.record import NoRecord

            return NoRecord()
        from sentinel_core.unsaved.keeper import keeper_of
        from sentinel_core.unsaved.record import KeptRecord

        return KeptRecord(keeper_of(self.locations), self.conversation.ref, self.policy.undo, self.deadline)

    @cached_property
    def scrubber(self) -> "Scrubber":
        from sentinel_core.secrets.scrubber import Scrubber

        return Scrubber(self.context.environment, self.conversation, strings_in(self.event.tool_input))

    @cached_property
    def source(self) -> str:
        """Where the text came from, for the user: a file, a page or a program. Scrubbed."""
        return printable(self.scrubber.ends(self._source(), 120, 60))

    def _source(self) -> str:
        if self.event.stage != "tool_after":
            return "text that came with a prompt" if self.event.stage == "ingress" else "external text"
        match self.operation:
            case ReadFiles(paths=places) | Fetch(urls=places) if places:
                return ", ".join(places[:_MOST_SOURCES])
            case Shell() if self.analysis.commands:
                analysis = self.analysis
                addresses = [each.destination for each in analysis.outbound if "/" in each.destination]
                named = ", ".join([*addresses, *analysis.reads][:_MOST_SOURCES])
                programs = dict.fromkeys(run.words[0] for run in analysis.outermost_runs)
                return named or f"the output of {', '.join(list(programs)[:_MOST_SOURCES])}"
        return f"a result of {self.event.tool_name or 'a tool'}"

    @property
    def sensitive(self) -> bool:
        """Whether the event could change anything, here or elsewhere."""
        if self.event.stage != "tool_before":
            return self.event.stage in ("memory", "egress")
        listed = self.policy.read_only_tools.get(self.event.harness, ())
        return self.event.tool_name not in listed and not self.analysis.read_only
