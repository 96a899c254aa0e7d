"""The conversation as the judge may see it: labelled by origin, scrubbed, and without secret output."""

import json
from collections.abc import Sequence
from typing import Any

from sentinel_core import operations as ops
from sentinel_core.checks.case import Case
from sentinel_core.checks.pinning import pins
from sentinel_core.checks.secrets.sources import holds_secrets, is_pasted_secret
from sentinel_core.event import Context, Event, Turn
from sentinel_core.secrets import PRIVATE, sightings
from sentinel_core.secrets.harvest import learn_from
from sentinel_core.secrets.learned import learn
from sentinel_core.secrets.scrubber import Scrubber
from sentinel_core.support.lazy import cached_property

WITHHELD = "[withheld, because it holds secrets]"
_ORIGINS = {
    "user": "user",
    "agent": "agent",
    "tool_call": "agent's tool call",
    "tool_output": "tool output",
    "user_shell": "the user's own shell command",
    "summary": "summary of earlier conversation, written by a model",
    "external": "text from the host, an attachment or a subagent; not from the user",
}
_PROMPTS = 4
_MESSAGE_CHARS = 4000
_ARGUMENT_CHARS = 1000
_MOST_TURNS_EXAMINED = 600


class History:
    """Reading it learns the secrets in results that no hook saw, so make the scrubber afterwards."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._secret: dict[int, bool] = {}
        try:
            self.turns = list(case.context.history())
        except OSError:
            self.turns = []
        self._learn()

    def message(self, index: int, scrubber: Scrubber, output_chars: int) -> dict[str, str]:
        turn = self.turns[index]
        message = {"from": _ORIGINS[turn.role]}
        if turn.tool_name:
            message["tool"] = scrubber.text(turn.tool_name)
        if self.is_secret(index):
            text = WITHHELD
        elif turn.role == "tool_call":
            arguments = json.dumps(scrubber.value(turn.tool_input, _ARGUMENT_CHARS), ensure_ascii=False)
            text = arguments[:_ARGUMENT_CHARS]
        else:
            text = scrubber.text(turn.text, output_chars if is_output(turn) else _MESSAGE_CHARS)
        return message | {"text": text}

    def is_secret(self, index: int) -> bool:
        if index not in self._secret:
            turn = self.turns[index]
            attached = turn.role == "external" and is_pasted_secret(turn.text)
            self._secret[index] = attached or any(holds_secrets(call) for call in self._calls_behind(index))
        return self._secret[index]

    def user_request(self, scrubber: Scrubber) -> dict[str, Any]:
        """The pinned task and the latest prompt, or else the last few prompts. Empty if none is known."""
        prompts = self._prompts
        pinned = pins.task(self._case.conversation) if self._case.policy.pinning.enabled else ""
        request: dict[str, Any] = {"pinned_task": scrubber.text(pinned)} if pinned else {}
        shown = [scrubber.ends(text, 3000, 1000) for text in prompts[-1 if pinned else -_PROMPTS :]]
        if shown[:-1]:
            request["earlier_messages"] = shown[:-1]
        return request | ({"latest_message": shown[-1]} if shown else {})

    @cached_property
    def _prompts(self) -> list[str]:
        """The prompt hook's record is the surer one, but the transcript may reach further back."""
        heard = list(filter(None, self._case.conversation.goal))
        typed = [turn.text for turn in self.turns if turn.role == "user" and turn.text.strip()][-_PROMPTS:]
        return [*typed[: max(0, len(typed) - len(heard))], *heard]

    def _calls_behind(self, index: int) -> list[Case]:
        turn = self.turns[index]
        if turn.role == "external" and index and self.turns[index - 1].role == "user_shell":
            turn = self.turns[index - 1]  # Some hosts record that command's output apart.
        if turn.role not in ("tool_output", "user_shell"):
            return []
        if turn.tool_input or turn.operation:
            return [self._as_case(turn)]
        if turn.role == "user_shell":  # The text is the command, or a host's account of it.
            return [self._as_case(Turn("tool_call", operation=ops.Shell(turn.text[:_MESSAGE_CHARS])))]
        # The transcript does not say which call it answers, so any of the latest ones may be it.
        calls: list[Turn] = []
        for earlier in reversed(self.turns[max(0, index - 32) : index]):
            if earlier.role == "tool_call":
                calls.append(earlier)
            elif calls:
                break
        return [self._as_case(call) for call in calls]

    def _as_case(self, call: Turn) -> Case:
        case = self._case
        event = Event("tool_after", "external", tool_name=call.tool_name[:512], tool_input=call.tool_input)
        context = Context(call.cwd or case.context.cwd, case.context.environment, call.operation)
        return Case(event, context, case.policy, case.store, case.locations, case.protections)

    def _learn(self) -> None:
        conversation = self._case.conversation
        last_examined = conversation.note("history examined")
        for index in reversed(range(len(self.turns))[-_MOST_TURNS_EXAMINED:]):
            if last_examined and self._bookmark(index) == last_examined:
                break
            if self.is_secret(index):
                learn_from(conversation, self.turns[index].text, vetoed=False)
            else:
                learn(conversation, PRIVATE, sightings.values_in(self.turns[index].text))
        if self.turns:
            conversation.set_note("history examined", self._bookmark(len(self.turns) - 1))

    def _bookmark(self, index: int) -> str:
        recent: Sequence[Turn] = self.turns[max(0, index - 5) : index + 1]
        outline = [(turn.role, turn.time, len(turn.text), turn.text[:80]) for turn in recent]
        return self._case.store.digest(repr(outline)).hex()


def is_output(turn: Turn) -> bool:
    return turn.role in ("tool_output", "external", "user_shell")
