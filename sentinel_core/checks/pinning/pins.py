"""The pinned task: what the judge measures every step against, whatever is said in between."""

import re
from collections.abc import Sequence

from sentinel_core.policy.judge import PinSettings
from sentinel_core.store.conversation import Conversation
from sentinel_core.support.display import head_and_tail, printable

MAX_TASK_CHARS = 4096
_TASK = "pinned task"
_SYMBOL = "pin symbol"


def task(conversation: Conversation) -> str:
    return conversation.note(_TASK) or ""


def pin(conversation: Conversation, redacted: str) -> None:
    conversation.set_note(_TASK, redacted)


def symbol(conversation: Conversation, settings: PinSettings) -> str:
    return conversation.note(_SYMBOL) or settings.symbol


def task_in(prompt: str, mark: str) -> str:
    """What follows the symbol; nothing if the symbol is Markdown or part of a file pattern."""
    prompt = prompt.strip()
    if not prompt.startswith(mark):
        return ""
    rest = prompt.removeprefix(mark)
    first, *others = rest.splitlines() or [""]
    if first[:1].isspace() or not first:
        is_list = any(line.lstrip().startswith((f"{mark} ", f"{mark}\t")) for line in others)
        return "" if is_list or not first.strip(f" {mark}") else rest.strip()
    is_emphasis = re.search(rf"\w[.!?:]?{re.escape(mark)}(?![\w./])", first)
    return "" if is_emphasis or first.startswith((mark, ".", "/")) else rest


def shown(redacted: str) -> str:
    return printable(head_and_tail(" ".join(redacted.split()), 150, 50))


def command(conversation: Conversation, settings: PinSettings, words: Sequence[str]) -> str:
    """Answer `task`, `clear-task` or `pin-symbol S`. The caller saves the conversation."""
    if not settings.enabled:
        return "Sentinel: pinning is off; `sentinel config set pinning.enabled true` turns it on."
    if not conversation.ref:
        return "Sentinel: no conversation yet."
    mark = symbol(conversation, settings)
    match list(words):
        case ["task"] if task(conversation):
            return f"Sentinel: the pinned task is: {shown(task(conversation))}"
        case ["task"]:
            return f"Sentinel: no task is pinned. Start a prompt with {mark} to pin it."
        case ["clear-task"]:
            conversation.set_note(_TASK, None)
            return "Sentinel: no task is pinned now."
        case ["pin-symbol", new]:
            try:
                conversation.set_note(_SYMBOL, PinSettings(symbol=new).symbol)
            except ValueError as error:
                return f"Sentinel: {error}."
            return f"Sentinel: in this conversation, a prompt that starts with {new} pins the task."
    return f"Sentinel: use task, clear-task or pin-symbol SYMBOL. To pin a task, start a prompt with {mark}."
