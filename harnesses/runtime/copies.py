"""One judgement for a call that reaches Sentinel through several hooks.

Each hook names its scope. A hook sends a call once, so the same call from the same hook is a new one.
"""

import hashlib
import threading
import time
from collections.abc import Callable

from msgspec.structs import replace

from harnesses.call import Call, Reply

# Whoever forges it can only make two hooks look like one, and have a call judged twice.
SCOPE_VARIABLE = "SENTINEL_SCOPE"
# Hosts that run hooks in turn may run slow ones of the user's in between.
_KEPT_SECONDS = 60
_MOST_KEPT = 256


class _Judgement:
    def __init__(self, content: bytes) -> None:
        self.content = content
        self.senders: set[str] = set()
        self.reply: Reply | None = None
        self.began = time.monotonic()
        self.turn = threading.Lock()

    def covers(self, call: Call, content: bytes) -> bool:
        if content == self.content:
            return True
        # Some hosts give a later hook the result as an earlier one left it.
        reply, text = self.reply, call.event.content
        if reply and reply.action == "mask":
            is_masked = any(mask in text for mask in reply.masks.values())
            return is_masked and not any(secret in text for secret in reply.masks)
        return bool(reply and reply.action == "withhold" and reply.to_agent in text)


class Copies:
    def __init__(self) -> None:
        self._recent: dict[bytes, _Judgement] = {}
        self._lock = threading.Lock()

    def judge_once(self, call: Call, sender: str, judge: Callable[[Call], Reply]) -> Reply:
        content = _digest(call.event.content, call.context.attachments)
        judgement = self._join(call, content, sender)
        with judgement.turn:
            if judgement.reply is None:
                judgement.reply = judge(call)
                return judgement.reply
        if content != judgement.content:
            return Reply(id=judgement.reply.id)
        return _repeated(judgement.reply, call)

    def _join(self, call: Call, content: bytes, sender: str) -> _Judgement:
        event, context = call.event, call.context
        key = _digest(replace(event, content=""), context.call_id, context.cwd)
        with self._lock:
            self._forget_old()
            judgement = self._recent.get(key)
            if not judgement or sender in judgement.senders or not judgement.covers(call, content):
                self._recent.pop(key, None)
                judgement = self._recent[key] = _Judgement(content)
            judgement.senders.add(sender)
            return judgement

    def _forget_old(self) -> None:
        while self._recent:
            key, oldest = next(iter(self._recent.items()))
            if len(self._recent) < _MOST_KEPT and time.monotonic() - oldest.began < _KEPT_SECONDS:
                return
            del self._recent[key]


def _repeated(reply: Reply, call: Call) -> Reply:
    """What stops or changes something is said again, since a host may heed only one hook. Notices are not."""
    if reply.action == "none":
        return replace(reply, to_agent="", to_user="")
    if reply.action == "mask" and call.joins_replacements:
        return Reply(id=reply.id)
    if reply.action == "ask" or call.event.stage == "ingress":
        return reply
    return replace(reply, to_user="")


def _digest(*parts: object) -> bytes:
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).digest()
