"""A host of your own. Sentinel can veto a call; only the host's own authorisation can grant one."""

import json
from typing import Any

from sentinel_core import Guard, SecurityReviewRequired

PERMITTED_TOOLS = {"bash", "read_file"}
# For a reviewer who may only read. It holds no arguments, so nothing can be replayed from it.
review_queue: list[dict[str, object]] = []


def call_tool(guard: Guard, name: str, arguments: dict[str, Any]) -> str:
    """Returns what the model is told."""
    try:
        guard.before_tool(name, arguments)
    except SecurityReviewRequired as veto:
        fields = veto.verdict.to_dict()
        review_queue.append({key: fields[key] for key in ("id", "route", "reason_codes", "session_ref")})
        return str(veto)
    if name not in PERMITTED_TOOLS:  # No veto is not a permission.
        return f"This host does not permit {name}."
    result = f"(this example only pretends to run {name})"
    text, verdict = guard.after_tool(name, arguments, result)
    return verdict.message if text is None else f"{verdict.message}\n{text}".strip()


if __name__ == "__main__":
    guard = Guard(harness="my-host", mode="enforce")
    guard.user_goal("Tidy up the project.")
    print(call_tool(guard, "bash", {"command": "git status"}))
    print(call_tool(guard, "bash", {"command": "rm -rf ~"}))
    print(call_tool(guard, "create_ticket", {"title": "Tidy up"}))
    print(json.dumps(review_queue))
