"""Turns what a plugin finds in a payload into a call."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, ClassVar, Literal

from harnesses import session_commands
from harnesses.call import Call, Reply, Request
from harnesses.command_hooks.transcripts import tail
from harnesses.host import OwnFile, Site
from harnesses.reading import Payload, Reading
from harnesses.reading.members import only
from sentinel_core import operations as ops
from sentinel_core.actions.tool_names import operation_of
from sentinel_core.errors import InvalidInput
from sentinel_core.event import Context, Event, Masking, Stage, Turn
from sentinel_core.secrets.masks import masked

NATIVE_DIALECT: Literal["posix", "powershell"] = "powershell" if os.name == "nt" else "posix"


class CommandHost(ABC):
    name: str
    events: Mapping[str, Stage]
    # Twice the client's deadline, so that the host never gives up first.
    timeout_seconds = 12
    masks: ClassVar[Masking] = "never"
    joins_replacements: ClassVar[bool] = False
    # The arguments that the host's own tools act on.
    arguments: ClassVar[Mapping[str, str]] = {}
    # Tools of this host alone that touch nothing by themselves.
    bookkeeping: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def turns(self, lines: Iterable[bytes]) -> Iterator[Turn]: ...

    def exports(self, site: Site) -> list[OwnFile]:
        return []

    def operation(self, tool_name: str, arguments: Payload) -> ops.Operation:
        if tool_name in self.bookkeeping:
            return ops.Bookkeeping()
        known = self.arguments.get(tool_name)
        return operation_of(tool_name, only(arguments, known) if known else arguments)

    def stage(self, request: Request) -> Stage:
        if request.event_name not in self.events:
            raise InvalidInput("the hook names an unknown event; run `sentinel install` again")
        return self.events[request.event_name]

    def call(
        self,
        request: Request,
        found: Reading,
        session_id: str,
        cwd: str,
        transcript: str = "",
        *,
        can_ask: bool = False,
        can_replace: bool = False,
        headless: bool = False,
    ) -> Call:
        stage = self.stage(request)
        event = Event(
            stage, found.source, self.name, "", session_id, found.tool_name, found.tool_input, found.content
        )
        operation = found.operation
        if found.tool_name:
            operation = operation or self.operation(found.tool_name, found.tool_input)
        context = Context(
            cwd=cwd or request.cwd,
            environment=request.environment,
            operation=operation,
            attachments=found.attachments,
            history=lambda: list(self.turns(tail(transcript))),
            call_id=found.call_id,
            transcript=transcript,
            masks=self.masks,
            echo=found.echo,
        )
        typed_by_user = stage == "ingress" and found.source == "user" and not found.attachments
        return Call(
            request,
            event,
            context,
            can_ask=can_ask and stage == "tool_before",
            can_replace=can_replace and stage == "tool_after",
            joins_replacements=self.joins_replacements,
            headless=headless,
            command=session_commands.typed(found.content) if typed_by_user else None,
        )


def holds_hook(config: Path) -> bool:
    """Whether the very file that a running host reads names the launcher."""
    return any(b"sentinel-hook" in line for line in tail(str(config)))


def answer(**members: Any) -> str:
    """Leaves out what is empty: some hosts take an empty member for a failure."""
    return json.dumps({key: value for key, value in members.items() if value not in ("", None, {})})


def masked_text(result: str, reply: Reply) -> str:
    """For hosts that take one text in place of a result. The note is first, since a long text may be cut."""
    return f"{reply.to_agent}\n\n{masked(result, reply.masks)}"


def claude_style_sample(tool_name: str, event_name: str, command: str, cwd: Path) -> tuple[str, Payload]:
    common = {"hook_event_name": event_name, "session_id": "", "transcript_path": "", "cwd": str(cwd)}
    return event_name, common | {"tool_name": tool_name, "tool_input": {"command": command}}
