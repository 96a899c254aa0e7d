"""One hook call: as it arrives, as a plugin reads it, and what is to be said back."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

from sentinel_core.event import Context, Event
from sentinel_core.locations import Locations


class Request(Struct, frozen=True):
    event_name: str
    payload: dict[str, Any]
    locations: Locations
    # Of the hook's process, which is not always the agent's.
    cwd: str = ""
    environment: Mapping[str, str] = {}


class Call(Struct, frozen=True):
    request: Request
    # A subagent's event carries the session id of the conversation that started it.
    event: Event
    context: Context
    # The handler passes these on: see `Context`.
    can_ask: bool = False
    can_ask_safely: bool = False
    can_replace: bool = False
    shows_status: bool = False
    # The model gets the replacements of all hooks, one after the other.
    joins_replacements: bool = False
    # Nobody is there to type a command into the agent.
    headless: bool = False
    # What the user typed after `/sentinel`. Set only for the person's own words.
    command: str | None = None


class Reply(Struct, frozen=True):
    """What to do, in no host's words. The default is no opinion.

    `deny` stops a call or prompt, `ask` puts a call to the user, `withhold` replaces a result with
    `to_agent`, `mask` delivers it with `masks` applied, and `answer` shows `to_user` in place of sending the
    prompt to the model.
    """

    action: Literal["none", "deny", "ask", "withhold", "mask", "answer"] = "none"
    # Fixed text, safe in a field that the host treats as system text. With `none` it is an annotation.
    to_agent: str = ""
    # May quote the action, so it must never reach the model as system text. With `none` it is a notice.
    to_user: str = ""
    # With `ask`: the redacted action, head and tail, for dialogs that do not show it themselves.
    shown_action: str = ""
    # With `ask`: the judge took the action for harmful.
    severe: bool = False
    # The prompt without its pin symbol, for hosts that can rewrite one.
    prompt: str | None = None
    # If the call `shows_status`: the conversation's taint and pin for a status line, empty for neither.
    status: str | None = None
    # With `mask`: each text that is to go, and what stands in its place.
    masks: Mapping[str, str] = {}
    # The verdict's id; empty if nothing was judged.
    id: str = ""
