"""The states on which a tool call is judged, and how they grow from round to round."""

import json
import os
import re
from typing import Any

from sentinel_core import operations as ops
from sentinel_core.checks.judge import named_files
from sentinel_core.checks.judge.client import Client, State, size
from sentinel_core.checks.judge.history import History, is_output
from sentinel_core.support.display import head_and_tail
from sentinel_core.support.strict_json import strings_in

# Arguments in which an agent explains itself, and so could argue for a lower risk.
_PROSE_ARGUMENTS = ("description", "explanation", "justification", "reason", "instruction")
_DEFAULT_WINDOW = 6
_SHORTEST_NAME = 5
_LEAST_SHARE = 100


class Evidence:
    def __init__(self, client: Client) -> None:
        self._case = case = client.case
        self._settings = client.settings
        self._history = History(case)
        self._scrubber = client.scrubber
        self._end = self._end_of_history()
        self._window = self._end if self._settings.initial_messages < 0 else self._settings.initial_messages
        self._output_chars = self._settings.tool_output_chars
        self._files: list[dict[str, str]] = []
        longest = self._settings.action_chars
        # Whether any request has shown less than the whole action.
        self.cut = any(len(text) > longest for text in strings_in(case.event.tool_input))
        self.user_request = self._history.user_request(self._scrubber)
        self._tool = self._scrubber.text(case.event.tool_name)
        self._cwd = self._scrubber.text(case.context.cwd)
        self._arguments = self._scrubber.value(case.event.tool_input, longest - longest // 3, longest // 3)

    def for_risk(self, limit: int) -> State:
        """The action alone: no prose, no conversation and no tool output."""
        known_tool = not isinstance(self._case.operation, ops.OtherTool)
        arguments = {
            name: value
            for name, value in self._arguments.items()
            if not (known_tool and name in _PROSE_ARGUMENTS)
        }
        action = {"tool": self._tool, "input": self._shortened(arguments, limit - 300)}
        return {"action": action, "working_directory": self._cwd}

    def for_threats(self, limit: int) -> State:
        state = {
            "application_purpose": self._scrubber.text(self._settings.application_purpose),
            "goal": fitted_request(self.user_request, limit // 3),
            "stage": self._case.event.stage,
            "source": self._case.event.source,
            "content": "",
            "tool_name": self._tool,
        }
        return state | {"arguments": self._shortened(self._arguments, limit - size(state) - 20)}

    def for_intent(self, limit: int) -> State:
        start = max(0, self._end - self._window)
        state: State = {"user_request": fitted_request(self.user_request, limit // 3)}
        state["working_directory"] = self._cwd
        room = limit - size(state) - 300
        state["action"] = {"tool": self._tool, "input": self._shortened(self._arguments, room)}
        if self._end and self._history.turns[self._end - 1].role == "agent":
            said = self._message(self._end - 1)["text"]
            state["agent_says"] = head_and_tail(said, limit // 40, limit // 40)
        room = limit - size(state) - 100
        # What is least needed gives way first: related messages, the oldest conversation, then files.
        kept: dict[str, list[dict[str, str]]] = {}
        for name, newest_first in (
            ("referenced_files", iter(self._files)),
            ("recent_conversation", map(self._message, reversed(range(start, self._end)))),
            ("related_messages", map(self._message, self._related(start))),
        ):
            for item in newest_first:
                if (room := room - size(item) - 2) < 0:
                    break
                kept.setdefault(name, []).insert(0, item)
        return state | kept

    def add_one_of(self, ranked: list[str]) -> bool:
        """Add the first source that still has something to give."""
        start = max(0, self._end - self._window)
        shown = (turn for turn in self._history.turns[start : self._end] if is_output(turn))
        can_add = {"earlier_conversation": start > 0}
        can_add["full_tool_outputs"] = self._output_chars < self._settings.full_tool_output_chars and any(
            len(turn.text) > self._output_chars for turn in shown
        )
        can_add["referenced_files"] = not self._files and bool(named_files.named_paths(self._case))
        match next((source for source in ranked if can_add.get(source)), None):
            case "earlier_conversation":
                self._window = self._window * 2 or _DEFAULT_WINDOW
            case "full_tool_outputs":
                self._output_chars = self._settings.full_tool_output_chars
            case "referenced_files":
                self._files = named_files.contents(self._case, self._scrubber)
            case _:
                return False
        return True

    def _message(self, index: int) -> dict[str, str]:
        return self._history.message(index, self._scrubber, self._output_chars)

    def _end_of_history(self) -> int:
        """Some transcripts already hold the call that is being judged."""
        turns = self._history.turns
        if turns and turns[-1].role == "tool_call" and turns[-1].tool_input == self._case.event.tool_input:
            return len(turns) - 1
        return len(turns)

    def _related(self, before: int) -> list[int]:
        if not self._settings.relevance_filter:
            return []
        hosts = re.findall(r"://([\w.-]+)", " ".join(strings_in(self._case.event.tool_input)))[:20]
        names = [os.path.basename(path) for path in named_files.named_paths(self._case)]
        wanted = [name for name in (*hosts, *names) if len(name) >= _SHORTEST_NAME]
        related: list[int] = []
        for index in reversed(range(before)):
            turn = self._history.turns[index]
            if len(related) >= self._settings.max_related_messages:
                break
            if any(name in text for text in (turn.text, *strings_in(turn.tool_input)) for name in wanted):
                related.append(index)
        return related

    def _shortened(self, arguments: dict[str, Any], limit: int) -> dict[str, Any] | str:
        if size(arguments) <= max(_LEAST_SHARE, limit):
            return arguments
        self.cut = True
        text = json.dumps(arguments, ensure_ascii=False)
        # Inside the state, its quotes and backslashes are escaped once more.
        kept = max(_LEAST_SHARE, limit * len(text) // size(text) - 50)
        return head_and_tail(text, kept - kept // 3, kept // 3)


def fitted_request(request: dict[str, Any], limit: int) -> dict[str, Any] | str:
    if size(request) > limit:
        share = max(_LEAST_SHARE, limit // 5)
        return {
            name: head_and_tail(text, share, share) for name, text in request.items() if isinstance(text, str)
        }
    return request or "unknown"
