"""`/sentinel ...` typed inside an agent. The model takes no part."""

import re

from harnesses import approving, registry
from harnesses.call import Call
from sentinel_core.checks.pinning import pins
from sentinel_core.errors import PolicyError, SentinelError, StoreError
from sentinel_core.evaluation.evaluator import Evaluator
from sentinel_core.event import Event
from sentinel_core.store import approvals, queries, taint
from sentinel_core.store.conversation import Conversation
from sentinel_core.support.display import printable

_PIN_COMMANDS = ("task", "clear-task", "pin-symbol")
_USAGE = (
    "Sentinel's commands: status, approve [ID] [--conversation], revoke ID, allow ID, undo [ID], reset,"
    " task, clear-task, pin-symbol SYMBOL."
)
# The phrase must name a command, so that a sentence that starts with "sentinel:" still reaches the model.
_TYPED = (
    r"/sentinel(?::sentinel)?(?:[ :]([^\n]*))?"
    r"|sentinel: ?(status|reset|task|clear-task|pin-symbol \S+)"
    # An id is unmistakable, so there the terminal's own spelling is understood too.
    r"|sentinel(?:: ?| )((?:approve|allow|revoke|undo)(?: --?[a-z]+)? [0-9a-f]{4,32}(?: .{1,150})?)"
    r"|sentinel: ?((?:approve|allow|revoke|undo)(?: [0-9a-f]{1,3})?)"
)
_MOST_LISTED = 5


def typed(prompt: str) -> str | None:
    """What follows `/sentinel` or `sentinel:`, if that is the whole prompt."""
    match = re.fullmatch(_TYPED, prompt.strip(), re.IGNORECASE) if len(prompt) < 200 else None
    return "".join(filter(None, match.groups())).strip() if match else None


def run(command: str, call: Call, evaluator: Evaluator) -> str:
    conversation = Conversation(evaluator.store, call.event.session_ref, call.event.harness)
    name, *arguments = command.split() or ["status"]
    try:
        match name.lower(), arguments:
            case "status", []:
                return _status(conversation, call, evaluator)
            case "problems", []:  # A shim asks this when a session starts.
                return _problems(call, evaluator)
            case "reset", []:
                evaluator.policies.resolve().policy.users.check_clearing()
                taint.clear(evaluator.store, conversation.ref)
                return "Sentinel: taint cleared." if conversation.ref else "Sentinel: no conversation yet."
            case "approve", _:
                return _approve(arguments, conversation)
            case "revoke", [id_prefix]:
                return _approve(["--revoke", id_prefix], conversation)
            case "allow", [id_prefix]:
                return _allow(id_prefix, conversation, evaluator)
            case "undo", _:
                from harnesses import session_undo  # Late: few events need it.

                return session_undo.run(command.lstrip()[len(name) :], call, evaluator)
            case word, _ if word in _PIN_COMMANDS:
                return _pin([word, *arguments], conversation, evaluator)
    except (SentinelError, OSError) as error:
        return f"Sentinel: {printable(str(error))}"
    return _USAGE


def _approve(arguments: list[str], conversation: Conversation) -> str:
    store, ref = conversation.store, conversation.ref
    match sorted(arguments):
        case []:
            return "\n".join(_approvals(conversation)) or "Sentinel: nothing waits for approval here."
        case ["--revoke", id_prefix]:
            return f"Sentinel: revoked {approvals.revoke(store, id_prefix, ref)[:8]}."
        case [id_prefix] | ["--conversation", id_prefix]:
            lasting = "--conversation" in arguments
            held = approvals.approve(store, id_prefix, ref, lasting=lasting)
            return f"Sentinel: {held.action}\n{approving.confirmation(held, lasting=lasting)}"
    return _USAGE


def _allow(id_prefix: str, conversation: Conversation, evaluator: Evaluator) -> str:
    from harnesses import allowing

    record = queries.by_id(evaluator.store, id_prefix)
    if record.session_ref != conversation.ref:
        raise SentinelError(
            f"that was in another conversation; in a terminal, run: sentinel allow {record.id[:8]}"
        )
    exceptions = allowing.allow(record, evaluator.store, evaluator.locations)
    lines = [printable(f"Sentinel now allows {each.rule} {each.scope}.") for each in exceptions]
    return "\n".join([*lines, "Ask the agent to try again. `sentinel allow --list` shows all exceptions."])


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


def _status(conversation: Conversation, call: Call, evaluator: Evaluator) -> str:
    try:
        mode = f"Sentinel is in {evaluator.policies.in_force(call.context.cwd).mode} mode."
    except PolicyError as error:
        mode = f"Sentinel's policy has a fault: {printable(str(error))}."
    state = "This conversation is not tainted."
    if conversation.taint:
        form = registry.load(call.event.harness).abilities.command
        met = taint.described(conversation.store, conversation.taint)
        state = f"This conversation is tainted: {met}. If that text is harmless, type: {form} reset"
    return "\n".join([f"{mode} {state}", *_approvals(conversation)])


def _approvals(conversation: Conversation) -> list[str]:
    waiting = approvals.pending(conversation.store, conversation.ref)[-_MOST_LISTED:]
    standing = approving.standing(conversation.store, conversation.ref)[-_MOST_LISTED:]
    return [
        *(f"Waiting for `approve {held.id[:8]}`: {held.action}" for held in waiting),
        *(f"Approved until `revoke {each['id'][:8]}`: {each['action']}" for each in standing),
    ]


def _problems(call: Call, evaluator: Evaluator) -> str:
    """A bad policy raises."""
    from sentinel_core.checks.judge.health import problems

    found = problems(
        evaluator.policies.in_force(), call.request.locations, call.context.environment, evaluator.store
    )
    return "\n".join(f"Sentinel: {cause}; {cure}." for cause, cure in found)


def _pin(words: list[str], conversation: Conversation, evaluator: Evaluator) -> str:
    answer = pins.command(conversation, evaluator.policies.in_force().pinning, words)
    with evaluator.store.transaction() as connection:
        conversation.save(connection)
    return answer
