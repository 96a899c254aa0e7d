"""What the evaluator is asked about: the public event, and what travels beside it."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, get_args

from msgspec import Struct

from sentinel_core.errors import InvalidInput
from sentinel_core.operations import Operation

Stage = Literal["ingress", "tool_before", "tool_after", "context", "memory", "egress", "reply"]
Source = Literal["user", "agent", "external", "unknown"]
# When a host lets part of a result be replaced: not for a command that is still running, or that has failed.
Masking = Literal["always", "once_finished", "on_success", "never"]
_CHOICES = (("stage", get_args(Stage)), ("source", get_args(Source)))
MAX_NAME_LENGTH = 512
TERMINAL_FORM = "sentinel"
# The hook's client gives up at 6 s; this leaves time to record and deliver the verdict.
ALLOWANCE_SECONDS = 5.0


class Event(Struct, frozen=True):
    stage: Stage
    source: Source
    harness: str = ""
    profile: str = ""
    session_id: str = ""
    tool_name: str = ""
    tool_input: dict[str, Any] = {}
    content: str = ""

    def __post_init__(self) -> None:
        for field, allowed in _CHOICES:
            if getattr(self, field) not in allowed:
                raise InvalidInput(f"`{field}` must be one of {', '.join(allowed)}")
        for field in ("harness", "profile", "session_id", "tool_name"):
            value = getattr(self, field)
            if not isinstance(value, str) or len(value) > MAX_NAME_LENGTH:
                raise InvalidInput(f"`{field}` must be a string of at most {MAX_NAME_LENGTH} characters")
        if not isinstance(self.tool_input, dict):
            raise InvalidInput("`tool_input` must be an object")
        if not isinstance(self.content, str):
            raise InvalidInput("`content` must be a string")
        if self.stage == "tool_before" and not self.tool_name:
            raise InvalidInput("a `tool_before` event needs a `tool_name`")

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> "Event":
        """Build an event from its JSON form, which must have exactly the eight fields."""
        if missing := [name for name in cls.__struct_fields__ if name not in fields]:
            raise InvalidInput(f"the event lacks {', '.join(missing)}")
        if len(fields) != len(cls.__struct_fields__):
            raise InvalidInput(f"the event may hold only {', '.join(cls.__struct_fields__)}")
        return cls(**fields)

    @property
    def session_ref(self) -> str:
        return _reference(self.harness, self.profile, self.session_id) if self.session_id else ""


@lru_cache(maxsize=256)
def _reference(harness: str, profile: str, session_id: str) -> str:
    return hashlib.sha256(json.dumps([harness, profile, session_id]).encode()).hexdigest()


class Turn(Struct, frozen=True):
    """One message of a conversation, from a transcript or a shim.

    `user` is only for words that the person typed. What the host, a subagent or an attachment put in
    the user's place is `external`.
    """

    role: Literal["user", "agent", "tool_call", "tool_output", "user_shell", "summary", "external"]
    text: str = ""
    tool_name: str = ""  # Set, with `tool_input`, on an output too if its call is known.
    tool_input: dict[str, Any] = {}
    operation: Operation | None = None
    time: float | None = None
    cwd: str = ""
    session_id: str = ""
    # An output that no hook could have kept from the model, though the host lets it keep others.
    delivered: bool = False


class Context(Struct, frozen=True):
    cwd: str = ""
    # The hook's variables. A repository can set them, so they may never loosen anything.
    environment: Mapping[str, str] = {}
    # Set by a plugin where the tool's name and arguments alone would be misread.
    operation: Operation | None = None
    # External text that arrived inside the user's prompt, such as an attached file.
    attachments: tuple[str, ...] = ()
    # Oldest first. A function, because only the judge pays for reading a transcript.
    history: Callable[[], Sequence[Turn]] = tuple
    # The `time.monotonic()` by which the verdict is due; None gives the usual allowance.
    deadline: float | None = None
    # Given by a caller that may have to try again, so that the event is recorded once.
    event_id: str = ""
    # A host's hook sent this, which `check` and the SDK cannot claim.
    hooked: bool = False
    # The host presents this text again whenever the conversation is resumed.
    recurring: bool = False
    # The host's own id of a tool call, the same before and after it. Empty where the host sends none.
    call_id: str = ""
    # The host's record of the conversation, if it keeps one in a file.
    transcript: str = ""
    # The host would put this very call to a person, and nothing answers for them.
    can_ask: bool = False
    # A "yes" is offered with "no" preselected, so the judge's BLOCK may be asked too.
    can_ask_safely: bool = False
    # The host cannot keep this text from the model.
    delivered: bool = False
    masks: Masking = "never"
    # The part of a result that quotes a file which the agent has just edited. It is masked, but not screened.
    echo: str = ""
    # This result may be the host's own refusal, so it does not show that the call ran.
    maybe_refused: bool = False
    # What the user types before `approve` and the like: in a terminal, or inside this host.
    command_form: str = TERMINAL_FORM
