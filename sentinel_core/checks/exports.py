"""Remembers a production database that a call has exported, since many hosts keep one shell for all calls."""

import re
from typing import TYPE_CHECKING

from sentinel_core.store.conversation import Conversation

if TYPE_CHECKING:
    from sentinel_core.actions.tracing.trace import Trace

_NOTE = "exported databases"
_SETS_FOR_LATER = re.compile(r"(?:\b(export|unset) |\$env:)([A-Z][A-Z_]{2,60})\b(\S{0,200})")


def recalled(conversation: Conversation) -> dict[str, str]:
    """By variable, an address without its password."""
    return (conversation.note(_NOTE) or {}) if conversation.remembers_any(_NOTE) else {}


def remember(conversation: Conversation, command: str, trace: "Trace") -> None:
    if not (settings := _SETS_FOR_LATER.findall(command)):
        return
    from sentinel_core.actions.services import database_settings  # Late: few commands need it.

    earlier = recalled(conversation)
    exported = dict(earlier)
    for verb, name, typed in settings:
        exported.pop(name, None)
        address = database_settings.production_address(name, trace.assigned.get(name, ""), typed)
        if address and verb != "unset":
            exported[name] = address
    if exported != earlier:
        conversation.remember(_NOTE, [""])
        conversation.set_note(_NOTE, exported)
