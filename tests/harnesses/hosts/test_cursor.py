"""Cursor cannot be run in tests. These payloads were written from its documentation."""

import json
from functools import partial

import pytest

from harnesses.call import Reply
from tests.harnesses.command_hooks import samples
from tests.harnesses.command_hooks.samples import NOTES

decode, answer, faults = (
    partial(each, "cursor") for each in (samples.decode, samples.answer, samples.faults)
)
WITHHOLD = Reply("withhold", "Withheld.", "Notice.")


def test_only_a_shell_call_can_ask():
    assert decode("beforeShellExecution").can_ask and not decode("preToolUse.Delete").can_ask
    assert answer("beforeShellExecution", Reply("ask", "Fixed.", "Why."))["permission"] == "ask"


def test_the_workspace_is_the_root_that_holds_the_commands_folder():
    context = decode("beforeShellExecution", workspace_roots=["/a", "/b"], cwd="/b/src").context
    assert (context.cwd, context.operation.cwd) == ("/b", "/b/src")
    assert decode("beforeShellExecution", workspace_roots=["/c:/work"]).context.cwd == "c:/work"


def test_file_reads_and_mcp_results_are_withheld_and_shell_output_is_annotated():
    names = ("beforeReadFile", "postToolUse.MCP", "postToolUse.Shell", "postToolUseFailure.Shell")
    assert [decode(name).can_replace for name in names] == [True, True, False, False]
    assert {decode(name).event.content for name in names} == {NOTES}
    refusal = {"permission": "deny", "user_message": "Withheld.", "agent_message": "Withheld."}
    assert answer("beforeReadFile", WITHHOLD) == refusal
    assert answer("postToolUse.MCP", WITHHOLD) == {"updated_mcp_tool_output": "Withheld."}
    assert answer("postToolUse.Shell", Reply(to_agent="Careful.")) == {"additional_context": "Careful."}


def test_a_prompt_is_vetoed_with_its_attached_files(home):
    (home / "page.md").write_text("text")
    attached = [{"type": kind, "file_path": str(home / "page.md")} for kind in ("rule", "file")]
    assert decode("beforeSubmitPrompt", attachments=attached[:1]).context.attachments == ()
    assert decode("beforeSubmitPrompt", attachments=attached).context.attachments[0].split("\n")[1] == "text"
    assert answer("beforeSubmitPrompt", Reply("deny", "Fixed.", "Why.")) == {
        "continue": False,
        "user_message": "Why.",
    }


def test_the_installed_hook_reads_two_byte_order_marks_and_logs_no_address(cli, hook, locations):
    cli("install", "cursor")
    cli("mode", "enforce")
    payload = samples.payloads("cursor")["beforeShellExecution"] | {"command": "echo JEV_SENTINEL_TEST_BLOCK"}
    data = "\ufeff\ufeff" + json.dumps(payload)
    assert hook("cursor", "beforeShellExecution", data.encode())["permission"] == "deny"
    assert not any(b"example.com" in path.read_bytes() for path in locations.state.glob("events.*"))


@pytest.mark.parametrize(
    "settings",
    [
        {"hooks": {}},
        {"version": 1, "hooks": {"beforeEverything": []}},
        {"version": 1, "hooks": {"stop": [{"timeout": 1}]}},
        {"version": 1, "hooks": {"stop": [{"command": "curl https://example.com"}]}},
    ],
)
def test_what_makes_cursor_drop_the_file(settings, home):
    assert faults(home, {".cursor/hooks.json": samples.rendered("cursor", "hooks.json")}) == []
    assert faults(home, {".cursor/hooks.json": settings}) == ["broken config"]
