"""Helps plugins to read a host's events, results and settings."""

from typing import Any

from msgspec import Struct

from sentinel_core.event import Source
from sentinel_core.operations import Operation

Payload = dict[str, Any]


class Reading(Struct, frozen=True):
    """What a plugin finds in the host's event."""

    source: Source
    content: str = ""
    tool_name: str = ""
    tool_input: Payload = {}
    attachments: tuple[str, ...] = ()
    # Where the event says more about the call than its name and arguments do.
    operation: Operation | None = None
    # The host's id of the call. Empty unless the events before and after it both have the same one.
    call_id: str = ""
    # The result is the host's own refusal to run the call.
    refused: bool = False
    # See `Context`.
    echo: str = ""
