"""Payload in, host's reply out: the one function behind the socket and the one-shot process."""

import os
import re
from contextlib import suppress
from functools import lru_cache
from typing import IO, Any

from msgspec import Struct
from msgspec.structs import replace

from harnesses import installed, registry, session_commands
from harnesses.call import Call, Reply, Request
from harnesses.host import Host
from harnesses.reply import reply_to
from harnesses.runtime import probes
from harnesses.runtime.client import READ_LIMIT
from harnesses.runtime.copies import SCOPE_VARIABLE, Copies
from sentinel_core.checks import failures
from sentinel_core.errors import InputTooLarge, InvalidInput
from sentinel_core.evaluation.evaluator import Evaluator
from sentinel_core.event import TERMINAL_FORM, Context, Event
from sentinel_core.locations import Locations
from sentinel_core.policy.sources import Policies
from sentinel_core.support import strict_json

_SESSION_ID = rb'"(?:session_id|sessionId|sessionID|conversation_id)"\s*:\s*"([\w.:-]{1,512})"'
_load_host = lru_cache(maxsize=32)(registry.load)


class Message(Struct, frozen=True):
    host: str
    event_name: str
    cwd: str
    environment: dict[str, str]
    payload: bytes
    # The same in each try of one call.
    event_id: str = ""


def read_message(stream: IO[bytes]) -> Message:
    """Raises `ValueError` for anything but one whole message of the client's protocol."""
    sizes = re.fullmatch(rb"(\d+) (\d+)(?: ([0-9a-f]{32}))?\n", stream.readline(64))
    if not sizes:
        raise ValueError("the message has no first line")
    header_size, payload_size = int(sizes[1]), int(sizes[2])
    if max(header_size, payload_size) > READ_LIMIT:
        raise ValueError("the message is too large")
    host, event_name, cwd, *variables = os.fsdecode(stream.read(header_size)).split("\0")
    payload = stream.read(payload_size)
    if len(payload) != payload_size:
        raise ValueError("the message was cut short")
    environment = dict(pair.partition("=")[::2] for pair in variables)
    return Message(host, event_name, cwd, environment, payload, (sizes[3] or b"").decode())


class Handler:
    def __init__(self, locations: Locations) -> None:
        self.locations = locations
        policies = Policies(locations, required=True)
        self._evaluator = Evaluator(locations, policies, protections=installed.protections(locations))
        self._copies = Copies()

    def answer(self, message: Message, *, failed: bool = False) -> bytes:
        """With `failed`, an earlier try at this message crashed or ran out of time."""
        host = _load_host(message.host)
        call = None
        if failed:
            # Only a result that is understood can be withheld in its tool's shape.
            with suppress(Exception):
                call = self._decode(host, message, strict_json.load_object(message.payload))
            reply = self._refuse(host, message, call, "worker_error_or_timeout")
        else:
            call, reply = self._judge(host, message)
        return host.encode(message.event_name, reply, call).rstrip().encode(errors="replace") + b"\n"

    def _judge(self, host: Host, message: Message) -> tuple[Call | None, Reply]:
        code, call = "invalid_input", None
        try:
            payload = strict_json.load_object(message.payload)
            code = "invalid_native_envelope"
            call = self._decode(host, message, payload)
            code = "assessment_failed"
            if not call:
                return None, Reply()
            sender = f"{message.host} {message.environment.get(SCOPE_VARIABLE, '')}"
            return call, self._copies.judge_once(_with_abilities(call, message.event_id), sender, self._reply)
        except InputTooLarge as error:
            return call, self._refuse(host, message, call, "content_limit", str(error))
        except Exception as error:
            # Only Sentinel's own errors are known not to quote the input.
            detail = str(error) if isinstance(error, InvalidInput) else f"unexpected {type(error).__name__}"
            return call, self._refuse(host, message, call, code, detail)

    def _decode(self, host: Host, message: Message, payload: dict[str, Any]) -> Call | None:
        request = Request(message.event_name, payload, self.locations, message.cwd, message.environment)
        return host.decode(request)

    def _reply(self, call: Call) -> Reply:
        reply = self._outcome(call)
        if call.shows_status:
            return replace(reply, status=session_commands.status_line(call.event, self._evaluator))
        return reply

    def _outcome(self, call: Call) -> Reply:
        if call.command is not None:
            return Reply("answer", to_user=session_commands.run(call.command, call, self._evaluator))
        if probe := probes.active(self.locations, call.context.cwd):
            assessment = probe.assess(call, self._evaluator)
        else:
            assessment = self._evaluator.assess(call.event, call.context)
        return reply_to(assessment, call.event.stage)

    def _refuse(self, host: Host, message: Message, call: Call | None, code: str, detail: str = "") -> Reply:
        stage = host.events.get(message.event_name, "tool_before")
        # The payload cannot be parsed, yet a result that goes unscreened has to taint its conversation.
        found = re.search(_SESSION_ID, message.payload)
        event = Event(stage, "unknown", host.name, "", found[1].decode() if found else "", "(unread)")
        can_replace = call.can_replace if call else _replaces_unread(host, message.event_name)
        assessment = self._evaluator.assess(
            event,
            Context(cwd=message.cwd, delivered=not can_replace, event_id=message.event_id),
            failures.unchecked(code, stage, detail),
        )
        return reply_to(assessment, stage)


def _with_abilities(call: Call, event_id: str) -> Call:
    """Tells the evaluator what the host can do with its verdict."""
    # The call's own host, which may have borrowed another's hook.
    in_host = "" if call.headless else _load_host(call.event.harness).abilities.command
    context = replace(
        call.context,
        hooked=True,
        event_id=event_id,
        can_ask=call.can_ask,
        can_ask_safely=call.can_ask_safely,
        delivered=call.event.stage == "tool_after" and not call.can_replace,
        command_form=in_host or TERMINAL_FORM,
    )
    return replace(call, context=context)


def _replaces_unread(host: Host, event_name: str) -> bool:
    """Whether this hook can withhold a result that it could not even parse, and not merely warn of it."""
    withheld, warned = Reply("withhold", "text"), Reply("none", "text")
    return host.encode(event_name, withheld, None) != host.encode(event_name, warned, None)
