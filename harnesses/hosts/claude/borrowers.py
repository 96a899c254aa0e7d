"""Cursor and Copilot also run Claude Code's hooks, with payloads of their own.

Only the payload tells who sent it: a repository can set any variable in a real Claude Code hook.
"""

from typing import Protocol, cast

from harnesses import registry
from harnesses.call import Call, Reply, Request


class Borrower(Protocol):
    def decode_borrowed(self, request: Request) -> Call | None:
        """None where the host's own hook judges the same call."""

    def encode(self, event_name: str, reply: Reply, call: Call | None) -> str: ...


def sender(request: Request) -> Borrower | None:
    payload = request.payload
    if "cursor_version" in payload:
        return named("cursor")
    claudes_own = "tool_use_id" in payload or ("transcript_path" in payload and "stop_reason" not in payload)
    return named("copilot") if request.environment.get("COPILOT_CLI") == "1" and not claudes_own else None


def named(name: str) -> Borrower:
    return cast(Borrower, registry.load(name))
