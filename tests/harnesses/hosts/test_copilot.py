import json
import time
from functools import partial

import pytest

from harnesses.call import Reply
from harnesses.hosts.copilot import HOST
from sentinel_core import operations as ops
from sentinel_core.errors import InvalidInput
from tests.harnesses.command_hooks import samples
from tests.harnesses.command_hooks.samples import NOTES

decode, answer, faults = (
    partial(each, "copilot") for each in (samples.decode, samples.answer, samples.faults)
)


@pytest.mark.parametrize(
    ("tool", "arguments", "operation"),
    [
        ("bash", '{"command": "ls"}', ops.Shell("ls")),
        ("bash", {"command": "ls", "cwd": "decoy"}, ops.Shell("ls")),
        ("apply_patch", "*** Begin Patch", ops.Patch("*** Begin Patch")),
        ("create", {"path": "a", "file_path": "decoy", "file_text": "b"}, ops.WriteFile("a", "b")),
        ("sql", {"query": "DROP TABLE todos"}, ops.Bookkeeping()),
        ("github-mcp-server-delete_file", {}, ops.OtherTool("delete_file", {}, "github-mcp-server")),
        ("cloud-delete-bucket", {}, ops.OtherTool("delete-bucket", {}, "cloud")),
    ],
)
def test_tools(tool, arguments, operation):
    call = decode("preToolUse.bash", toolName=tool, toolArgs=arguments)
    assert call.context.operation == operation and not call.can_ask


def test_arguments_as_json_text_are_parsed_strictly():
    with pytest.raises(InvalidInput):
        decode("preToolUse.bash", toolArgs='{"command": "ls", "command": "rm a"}')


def test_subagents_at_any_depth_belong_to_the_users_conversation():
    conversation = decode("userPromptSubmitted").event.session_id
    child = decode("userPromptSubmitted.subagent", prompt="sentinel: reset")
    assert (child.event.session_id, child.event.source, child.command) == (conversation, "agent", None)
    parent = child.request.payload["agentId"]
    grandchild = decode("preToolUse.bash.subagent", sessionId="deep", agentId="deep", parentAgentId=parent)
    assert grandchild.event.session_id == decode("subagentStop").event.session_id == conversation


def test_only_a_successful_result_can_be_replaced():
    assert decode("postToolUse.bash").event.content == NOTES
    withhold = Reply("withhold", "Withheld.")
    assert answer("postToolUse.bash", withhold)["modifiedResult"]["textResultForLlm"] == "Withheld."
    assert answer("subagentStop", withhold) == {"modifiedResponse": "Withheld."}
    assert not decode("postToolUseFailure.view").can_replace


def test_a_notice_is_a_progress_line_before_the_answer():
    lines = HOST.encode("preToolUse", Reply(to_user="Two\nlines"), decode("preToolUse.bash")).splitlines()
    assert list(map(json.loads, lines)) == [{"type": "progress", "message": "Two\nlines"}, {}]


def test_the_reply_is_awaited_in_the_transcript(home, monkeypatch):
    path, lines = home / "events.jsonl", samples.transcript("copilot")
    path.write_bytes(b"\n".join(lines[:-1]))
    monkeypatch.setattr(time, "sleep", lambda _: None)
    assert decode("agentStop", transcriptPath=str(path)) is None
    monkeypatch.setattr(time, "sleep", lambda _: path.write_bytes(b"\n".join(lines)))
    assert decode("agentStop", transcriptPath=str(path)).event.content == "Done."


@pytest.mark.parametrize("name", [".copilot", "project/.github/copilot", "project/.claude"])
def test_hooks_switched_off(name, home):
    assert faults(home / "project", {f"{name}/settings.json": {"disableAllHooks": True}}) == ["switched off"]
