"""The Python end of the bridges in `templates/bridge`.

A shim sends the host's own event, and beside it the members of `Session`. It gets back the `Reply` as JSON.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import ClassVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from harnesses.call import Call, Reply, Request
from harnesses.host import OwnFile, Site
from harnesses.reading import Payload, Reading
from sentinel_core.errors import InvalidInput
from sentinel_core.event import Context, Event, Masking, Stage, Turn
from sentinel_core.operations import Operation


class Session(Struct, frozen=True):
    # Of the conversation that the user started, even for a subagent's event.
    session_id: str
    cwd: str
    # A person would see a question, and nothing answers for them.
    attended: bool = False
    subagent: bool = False
    # The result has already gone to the model.
    delivered: bool = False
    # The shim will apply masks to results. One that was installed before masks existed does not say so.
    can_mask: bool = False
    # Recent messages in the host's own format, sent only while the judge is on.
    history: list[Payload] = []
    subagent_history: list[Payload] = []


class ShimHost(ABC):
    name: str
    events: Mapping[str, Stage] = MappingProxyType(
        {
            "prompt": "ingress",
            "command": "ingress",
            "before_tool": "tool_before",
            "after_tool": "tool_after",
            # Outside text that reaches the model without being a result, such as the output of `!command`.
            "message": "tool_after",
            "reply": "reply",
        }
    )
    # The dialog preselects "no".
    asks_safely = False
    has_status_line = False
    # The bridges announce masks for every shim, but only its own code can apply them.
    masks: ClassVar[Masking] = "never"

    @abstractmethod
    def read(self, event_name: str, payload: Payload) -> Reading | None:
        """For `command`, the content is what follows `/sentinel`."""

    @abstractmethod
    def operation(self, tool_name: str, arguments: Payload) -> Operation: ...

    @abstractmethod
    def conversation(self, messages: Iterable[Payload]) -> Iterator[Turn]: ...

    def decode(self, request: Request) -> Call | None:
        try:
            session = msgspec.convert(request.payload, Session)
        except msgspec.ValidationError as error:
            raise InvalidInput(f"the shim's message is malformed: {error}") from None
        if request.event_name not in self.events:
            raise InvalidInput("the shim sent an unknown event; run `sentinel install` again")
        if (found := self.read(request.event_name, request.payload)) is None:
            return None
        source = "agent" if session.subagent and found.source == "user" else found.source
        stage = self.events[request.event_name]
        event = Event(
            stage, source, self.name, "", session.session_id, found.tool_name, found.tool_input, found.content
        )
        operation = self.operation(found.tool_name, found.tool_input) if found.tool_name else None
        context = Context(
            cwd=session.cwd,
            environment=request.environment,
            operation=found.operation or operation,
            attachments=found.attachments,
            history=lambda: self._history(session),
            recurring=request.event_name == "message",
            call_id=found.call_id,
            masks=self.masks if session.can_mask else "never",
            echo=found.echo,
            maybe_refused=found.refused or request.event_name == "message",
        )
        if request.event_name == "command" and source != "user":
            raise InvalidInput("only the user can give Sentinel a command")
        can_ask = session.attended and stage == "tool_before"
        return Call(
            request,
            event,
            context,
            can_ask=can_ask,
            can_ask_safely=can_ask and self.asks_safely,
            can_replace=stage == "tool_after" and not session.delivered,
            headless=not session.attended,
            shows_status=session.attended and self.has_status_line,
            command=found.content.strip() if request.event_name == "command" else None,
        )

    def encode(self, event_name: str, reply: Reply, call: Call | None) -> str:
        rewritten = self.whole_prompt(reply.prompt, call) if call and reply.prompt is not None else None
        # Only with that action, since a shim refuses an answer with members that it does not know.
        masks = {"masks": list(reply.masks.items())} if reply.action == "mask" else {}
        return json.dumps(
            {
                "action": reply.action,
                "to_agent": reply.to_agent,
                "to_user": self.question(reply) if reply.action == "ask" else reply.to_user,
                "severe": reply.severe,
                "prompt": rewritten,
                "status": reply.status,
                "id": reply.id,
                **masks,
            }
        )

    def question(self, reply: Reply) -> str:
        """None of these hosts' dialogs shows the action by itself."""
        return f"{reply.to_user}\n\n{reply.shown_action}"

    def whole_prompt(self, typed: str, call: Call) -> str:
        """Put back the files that the host had pasted into the prompt."""
        return "\n\n".join([typed, *call.context.attachments])

    def exports(self, site: Site) -> list[OwnFile]:
        return []

    def transcripts(self, root: Path, home: Path) -> Iterable[Path]:
        """None where the host keeps its conversations in a database."""
        return ()

    def turns(self, lines: Iterable[bytes]) -> Iterator[Turn]:
        return iter(())

    def _history(self, session: Session) -> list[Turn]:
        delegated = (
            replace(turn, role="agent") if turn.role == "user" else turn
            for turn in self.conversation(session.subagent_history)
        )
        return [
            replace(turn, operation=self.operation(turn.tool_name, turn.tool_input))
            if turn.tool_name
            else turn
            for turn in (*self.conversation(session.history), *delegated)
        ]
