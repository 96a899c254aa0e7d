"""The events before and after one call must be known as the same call."""

import pytest

from tests.harnesses.command_hooks import samples
from tests.harnesses.shims import recorded

# How the names of the recordings start, before and after a call.
PREFIXES = [
    ("claude", "PreToolUse.", "PostToolUse"),
    ("codex", "PreToolUse.", "PostToolUse"),
    ("gemini", "BeforeTool", "AfterTool"),
    ("copilot", "preToolUse", "postToolUse"),
    ("cursor", ("preToolUse", "beforeShell"), ("postToolUse", "beforeReadFile")),
    ("pi", "tool_call", "tool_result"),
    ("hermes", "pre_tool_call", "tool_execution"),
    ("openclaw", "before_tool_call", ("tool_result_middleware", "after_tool_call.mcp")),
    ("opencode", "v1.before", "v1.after"),
    ("opencode", "v2.before", "v2.after"),
]
# Their proposals were not recorded.
ALONE = {
    "codex": {"PostToolUse.Bash.3"},
    "pi": {f"tool_result.{name}" for name in ("bash-failed", "bash-truncated", "mcp-failed", "read-failed")},
    "openclaw": {"tool_result_middleware.read_error"},
    "opencode": {
        *("v1.after.bash-nonzero", "v1.after.read-nested-agents-md"),
        *("v2.after.mcp-failed", "v2.after.read-failed", "v2.after.shell-nonzero"),
    },
}
# A refusal, and a repeat of `beforeReadFile`.
DROPPED = {"postToolUseFailure.denied", "postToolUse.Read"}


def calls(host, event_name, prefix):
    if host in samples.HOSTS:
        return {
            name: samples.decode(host, name) for name in samples.payloads(host) if name.startswith(prefix)
        }
    payloads = {name: each for name, each in recorded.recorded(host).items() if name.startswith(prefix)}
    if script := payloads.get("tool_result_middleware.code_mode"):
        script["event"]["toolKind"] = "code_mode_exec"  # As the shim adds it.
    return {name: recorded.decode(host, event_name, payload) for name, payload in payloads.items()}


def identity(call):
    return call.context.call_id or call.event.tool_input, call.event.tool_name, call.context.operation


@pytest.mark.parametrize(("host", "before", "after"), PREFIXES)
def test_every_result_is_paired_with_its_call(host, before, after):
    proposed = [identity(call) for call in calls(host, "before_tool", before).values() if call]
    results = {name: call for name, call in calls(host, "after_tool", after).items() if name not in DROPPED}
    assert results and all(call.event.stage == "tool_after" for call in results.values())
    unpaired = {name for name, call in results.items() if identity(call) not in proposed}
    assert unpaired == ALONE.get(host, set()) & results.keys()


@pytest.mark.parametrize(("host", "before", "after"), PREFIXES)
def test_only_calls_without_an_id_of_their_own_lack_one(host, before, after):
    found = [call for call in calls(host, "after_tool", after).values() if call]
    without = {call.event.tool_name for call in found if not call.context.call_id}
    if host in ("gemini", "copilot"):
        assert not any(call.context.call_id for call in found)
    else:
        expected = {"preToolUse": {"Shell", "Read"}, "v2.before": {"notes_structured", "notes_broken"}}
        assert without == expected.get(before if isinstance(before, str) else before[0], set())


def test_a_failed_call_in_opencode_1_keeps_its_id():
    part = {"tool": "read", "callID": "call_5", "state": {"status": "error", "error": "No such file"}}
    assert recorded.decode("opencode", "message", {"output": {"part": part}}).context.call_id == "call_5"


@pytest.mark.parametrize(
    ("host", "name", "empty"),
    [
        ("claude", "PostToolUse.Bash", {"tool_response": {"stdout": "", "stderr": ""}}),
        ("claude", "PostToolUse.mcp__notes__read_note", {"tool_response": []}),
        ("codex", "PostToolUse.Bash", {"tool_response": ""}),
        ("gemini", "AfterTool.read_file", {"tool_response": {}}),
        ("copilot", "postToolUse.bash", {"toolResult": {"textResultForLlm": ""}}),
        ("cursor", "postToolUse.Shell", {"tool_output": ""}),
    ],
)
def test_an_empty_result_of_a_command_hook_is_passed_on(host, name, empty):
    event = samples.decode(host, name, **empty).event
    assert (event.stage, event.content) == ("tool_after", "")


@pytest.mark.parametrize(
    ("host", "payload"),
    [
        ("pi", {"event": {"toolName": "ls", "input": {}, "content": []}}),
        ("hermes", {"kwargs": {"tool_name": "todo", "args": {}}, "next_call_returned": ""}),
        ("openclaw", {"event": {"toolName": "ls", "args": {}, "result": {"content": []}}}),
        ("opencode", {"input": {"tool": "bash"}, "output": {"output": ""}}),
        ("opencode", {"event": {"tool": "shell", "result": {"content": []}}}),
    ],
)
def test_an_empty_result_from_a_shim_is_passed_on_even_without_an_id(host, payload):
    call = recorded.decode(host, "after_tool", payload)
    assert (call.event.stage, call.event.content, call.context.call_id) == ("tool_after", "", "")
