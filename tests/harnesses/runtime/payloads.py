"""Claude Code's payloads, and what the hook made of them."""

import json


def payload(command, event="PreToolUse", cwd="/", **more):
    common = {"session_id": "s", "transcript_path": "/none", "cwd": str(cwd), "hook_event_name": event}
    return {**common, "tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "t", **more}


def decision(answer):
    return answer.get("hookSpecificOutput", {}).get("permissionDecision")


def codes(store):
    return [json.loads(row[0]) for row in store.query("SELECT reason_codes FROM events ORDER BY seq")]
