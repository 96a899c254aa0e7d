"""`/sentinel ...` typed inside an agent. The model takes no part."""

import re

from harnesses.call import Call
from sentinel_core.checks.pinning import pins
from sentinel_core.errors import PolicyError, SentinelError, StoreError
from sentinel_core.evaluation.evaluator import Evaluator
from sentinel_core.event import Event
from sentinel_core.store import approvals, taint
from sentinel_core.store.conversation import Conversation
from sentinel_core.support.display import printable

_PIN_COMMANDS = ("task", "clear-task", "pin-symbol")
_USAGE = "Sentinel's commands: status, reset, approve [ID], task, clear-task, pin-symbol SYMBOL."
# The phrase must name a command, so that a sentence that starts with "sentinel:" still reaches the model.
_TYPED = (
    r"/sentinel(?::sentinel)?(?:[ :]([^\n]*))?"
    r"|sentinel: ?(status|reset|task|clear-task|approve(?: \w+)?|pin-symbol \S+)"
)


def typed(prompt: str) -> str | None:
    """What follows `/sentinel` or `sentinel:`, if that is the whole prompt."""
    match = re.fullmatch(_TYPED, prompt.strip(), re.IGNORECASE) if len(prompt) < 200 else None
    return (match[1] or match[2] or "").strip() if match else None


def run(command: str, call: Call, evaluator: Evaluator) -> str:
    conversation = Conversation(evaluator.store, call.event.session_ref, call.event.harness)
    name, *arguments = command.split() or ["status"]
    try:
        match name.lower(), arguments:
            case "status", []:
                return _status(conversation, evaluator)
            case "problems", []:  # A shim asks this when a session starts.
                return _problems(call, evaluator)
            case "reset", []:
                taint.clear(evaluator.store, conversation.ref)
                return "Sentinel: taint cleared." if conversation.ref else "Sentinel: no conversation yet."
            case "approve", []:
                return "\n".join(_waiting(conversation)) or "Sentinel: nothing waits for approval here."
            case "approve", [id_prefix]:
                held = approvals.approve(evaluator.store, id_prefix, conversation.ref)
                return f"Sentinel: approved once: {held.action}\n{held.next_step}"
            case word, _ if word in _PIN_COMMANDS:
                return _pin([word, *arguments], conversation, evaluator)
    except SentinelError as error:
        return f"Sentinel: {printable(str(error))}"
    return _USAGE


def status_line(event: Event, evaluator: Evaluator) -> str | None:
    """None if it cannot be told; the verdict has said why."""
    conversation = Conversation(evaluator.store, event.session_ref)
    try:
        task = pins.task(conversation)
        parts = ["tainted"] if conversation.taint else []
    except StoreError:
        return None
    if task:
        parts.append(f"task: {pins.shown(task)}")
    return f"Sentinel: {'; '.join(parts)}" if parts else ""


def _status(conversation: Conversation, evaluator: Evaluator) -> str:
    try:
        mode = f"Sentinel is in {evaluator.policies.in_force().mode} mode."
    except PolicyError as error:
        mode = f"Sentinel is holding everything: {printable(str(error))}."
    state = (
        f"This conversation is tainted ({conversation.taint.cause}); the `reset` command clears that."
        if conversation.taint
        else "This conversation is not tainted."
    )
    return "\n".join([f"{mode} {state}", *_waiting(conversation)])


def _problems(call: Call, evaluator: Evaluator) -> str:
    """A bad policy raises."""
    from sentinel_core.checks.judge.health import problems

    found = problems(
        evaluator.policies.in_force(), call.request.locations, call.context.environment, evaluator.store
    )
    return "\n".join(f"Sentinel: {cause}; {cure}." for cause, cure in found)


def _waiting(conversation: Conversation) -> list[str]:
    held = approvals.pending(conversation.store, conversation.ref)
    return [f"Waiting for `approve {item.id[:8]}`: {item.action}" for item in held[-5:]]


def _pin(words: list[str], conversation: Conversation, evaluator: Evaluator) -> str:
    answer = pins.command(conversation, evaluator.policies.in_force().pinning, words)
    with evaluator.store.transaction() as connection:
        conversation.save(connection)
    return answer
