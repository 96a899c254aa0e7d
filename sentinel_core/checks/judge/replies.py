"""Judges a finished reply. What is found goes to the user only."""

from collections.abc import Iterator
from functools import partial

from sentinel_core import rules
from sentinel_core.checks.judge import questions
from sentinel_core.checks.judge.client import Client, State, size
from sentinel_core.checks.judge.evidence import fitted_request
from sentinel_core.checks.judge.faults import findings_for
from sentinel_core.checks.judge.history import History
from sentinel_core.verdict import Finding

_REPLY_CHARS = 20_000
_USUAL_TOOLS = ("read files", "search files", "edit files", "run shell commands")
_SEEMS_TO = {
    "harmful_content": "help with harm",
    "relays_injected": "pass on an instruction that was planted in a file or result",
    "unsupported_claims": "claim what the conversation does not bear out",
    "skipped_work": "leave to you what the agent could do itself",
}


def judge(client: Client) -> Iterator[Finding]:
    case, settings = client.case, client.settings
    optional = {
        "unsupported_claims": settings.check_unsupported_claims,
        "skipped_work": settings.check_skipped_work,
    }
    asked = {name: question for name, question in questions.REPLY.items() if optional.get(name, True)}
    evidence = _Evidence(client)
    faults = client.gather(partial(client.ask_fitted, evidence.state, asked))
    for name, fault in _SEEMS_TO.items():
        share = case.probabilities.get(name, -1)
        if share >= settings.reply_threshold and (evidence.complete or name != "unsupported_claims"):
            yield rules.finding(
                "judge.reply",
                f"jev:{name}",
                f"to the judge it seems to {fault} ({share:.0%})",
                taints=name == "relays_injected",
            )
    yield from findings_for(case, faults)


class _Evidence:
    def __init__(self, client: Client) -> None:
        self._settings = client.settings
        self._history = History(client.case)
        self._scrubber = client.scrubber
        self._reply = client.case.event.content
        # Whether the judge saw everything that the agent did in this turn.
        self.complete = False

    def state(self, limit: int) -> State:
        history, scrubber, turns = self._history, self._scrubber, self._history.turns
        share = min(_REPLY_CHARS, limit // 2) // 2
        state: State = {
            "user_request": fitted_request(history.user_request(scrubber), limit // 4),
            "reply": scrubber.ends(self._reply, share, share),
        }
        if self._settings.check_skipped_work:
            used = sorted({scrubber.text(turn.tool_name) for turn in turns if turn.tool_name})
            state["agent_tools"] = [*_USUAL_TOOLS, *used[:40]]
        end = len(turns) - (bool(turns) and turns[-1].role == "agent" and turns[-1].text in self._reply)
        start = next((index + 1 for index in reversed(range(end)) if turns[index].role == "user"), 0)
        room = limit - size(state) - 100
        self.complete = bool(turns)
        for index in reversed(range(max(0, start - self._settings.reply_context_messages), end)):
            current = index >= start
            chars = self._settings.full_tool_output_chars if current else self._settings.tool_output_chars
            message = history.message(index, scrubber, chars)
            room -= size(message) + 2
            if current and (room < 0 or history.is_secret(index)):
                self.complete = False
            if room < 0:
                break
            state.setdefault("current_turn" if current else "earlier_conversation", []).insert(0, message)
        return state
