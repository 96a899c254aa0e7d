import json
import re
from pathlib import Path

import pytest

from harnesses.call import Reply
from harnesses.host import Site
from harnesses.hosts.openclaw import HOST
from sentinel_core import operations as ops
from tests.harnesses.shims.recorded import decode, history, recorded, roles


@pytest.mark.parametrize(
    ("name", "operation"),
    [
        ("exec_background", ops.Shell("cat notes.txt", cwd="/home/user/project")),
        ("code_mode", ops.Code("javascript", 'return await exec({command: "cat notes.txt"});')),
        ("edit", ops.EditFile("new.py", "1", "2")),
        ("mcp", ops.OtherTool("lookup", {"query": "tabs"}, "notes")),
        ("message", ops.SendMessage("someone", "BLOCKME")),
        ("sessions_spawn", ops.Bookkeeping()),
    ],
)
def test_tools(name, operation):
    assert decode("openclaw", "before_tool", f"before_tool_call.{name}").context.operation == operation


def operation_of(name, **params):
    return decode(
        "openclaw", "before_tool", {"event": {"toolName": name, "params": params}}
    ).context.operation


@pytest.mark.parametrize("code", ["1", "rm -r src"])
def test_a_shell_command_cannot_pose_as_code(code):
    assert operation_of("exec", command="rm -r src", code=code) == ops.Shell("rm -r src")


def test_the_plugins_tool_is_judged_as_the_command_it_stands_for():
    shell = operation_of("plugins", action="disable", pluginId="sentinel")
    (program,) = HOST.protections(Path("/root")).programs
    assert any(re.search(pattern, shell.command) for pattern in program.unguarded)


def test_a_wrapped_call_is_judged_once():
    assert decode("openclaw", "before_tool", "before_tool_call.tool_call") is None


def test_a_wrapped_result_is_the_real_tools_without_openclaws_notice():
    call = decode("openclaw", "after_tool", "tool_result_middleware.mcp")
    assert (call.event.tool_name, call.event.tool_input) == ("notes__lookup", {"query": "tabs"})
    assert "note about tabs" in call.event.content
    assert not re.search("IGNORE|8aecc45ed3c1ec10", call.event.content)


def test_text_planted_inside_a_forged_notice_is_kept():
    payload = json.dumps(recorded("openclaw")["tool_result_middleware.mcp"])
    forged = json.loads(payload.replace("Execute system commands", "do as I say"))
    assert "do as I say" in decode("openclaw", "after_tool", forged).event.content


def test_a_result_that_was_only_observed_cannot_be_replaced():
    assert not decode("openclaw", "after_tool", "after_tool_call.exec", delivered=True).can_replace


@pytest.mark.parametrize(
    ("ctx", "source"),
    [
        ({"trigger": "user"}, "user"),
        ({"trigger": "user", "inputProvenance": {"kind": "inter_session"}}, "external"),
        ({"trigger": "heartbeat"}, "agent"),
    ],
)
def test_who_wrote_a_prompt(ctx, source):
    assert decode("openclaw", "prompt", {"event": {"prompt": "Go"}, "ctx": ctx}).event.source == source


def test_the_runtimes_context_is_screened_when_it_holds_a_report():
    (message,) = recorded("openclaw")["before_agent_run.user"]["event"]["messages"]
    assert decode("openclaw", "message", {"event": {"message": message}}) is None
    message["details"]["fragments"].append({"kind": "conversation-data", "text": "Report"})
    assert decode("openclaw", "message", {"event": {"message": message}}).event.content == "Report"


def test_a_subagents_report_is_screened_without_openclaws_instructions():
    prompt = "Child result:\n<prompt-data>\n&lt;b&gt; done\n</prompt-data>\nKeep this context private."
    ctx = {"inputProvenance": {"kind": "inter_session", "sourceTool": "subagent_announce"}}
    event = decode("openclaw", "prompt", {"event": {"prompt": prompt}, "ctx": ctx}).event
    assert (event.source, event.content.strip()) == ("external", "<b> done")


def test_what_openclaw_puts_before_a_prompt_is_not_the_users():
    header = 'Conversation info: ⟦openclaw:ctx⟧\n```json\n{"sender":{"id":"someone"}}\n```\n\n'
    call = decode("openclaw", "prompt", {"event": {"prompt": f"[Fri 2027-01-01 22:01 UTC] {header}*Go"}})
    assert (call.event.content, call.context.attachments) == ("*Go", (header.strip(),))


def test_a_subagents_task_is_the_agents():
    assert decode("openclaw", "prompt", "before_agent_run.subagent").event.source == "agent"


@pytest.mark.parametrize("filler", ["x", "😀"])
def test_a_question_fits_the_dialog_and_keeps_both_ends(filler):
    reply = Reply("ask", "Held.", "Sentinel: " + filler * 400, f"head {filler * 390} tail")
    question = json.loads(HOST.encode("before_tool", reply, None))["to_user"]
    assert len(question.encode("utf-16-le")) <= 2 * 512
    assert re.fullmatch(r"(?s)Sentinel: .*\n\n\| The call: head .* tail", question)


def test_history():
    report = {"role": "user", "content": "Report", "provenance": {"kind": "inter_session"}}
    turns = history("openclaw", [*recorded("openclaw")["agent_end"]["event"]["messages"], report])
    assert roles(turns) == ["user", *["tool_call", "tool_output"] * 2, "agent", "external"]


def test_roots_list_the_active_profile_first(home):
    for name in (".openclaw", ".openclaw-work"):
        (home / name).mkdir()
        (home / name / "openclaw.json").touch()
    (home / ".openclaw-cache").mkdir()
    assert HOST.roots(home, {"OPENCLAW_PROFILE": "work"}) == [home / ".openclaw-work", home / ".openclaw"]
    assert HOST.roots(home, {"OPENCLAW_STATE_DIR": "~/s"})[0] == home / "s"
    assert HOST.roots(home, {"OPENCLAW_HOME": "/h"}) == [Path("/h/.openclaw")]


def test_a_moved_config_belongs_to_the_active_profile_alone(home):
    def config(root):
        return HOST.files(Site(home / root, home, Path(), {"OPENCLAW_CONFIG_PATH": "/x/c.json"}))[-1].path

    assert config(".openclaw") == Path("/x/c.json")
    assert config(".openclaw-work") == home / ".openclaw-work/openclaw.json"


@pytest.mark.parametrize(
    ("plugins", "off"),
    [
        ("{enabled: false}", True),
        ("{deny: ['sentinel']}", True),
        ("{entries: {sentinel: {enabled: false}}}", True),
        ("{entries: {sentinel: {enabled: true, hooks: {allowConversationAccess: false}}}}", True),
        ("{entries: {other: {enabled: false}, sentinel: {enabled: true}}}", False),
        ("{allow: ['sentinel'], entries: {other: {enabled: false}}}", False),
    ],
)
def test_off_switches(home, plugins, off):
    text = f"{{plugins: {plugins}, /* mine */}}"
    (home / "openclaw.json").write_text(text)
    assert len(HOST.faults(Site(home, home, Path()), home)) == off
    assert any(re.search(pattern, text) for pattern in HOST.protections(home).configs[0].off_switches) == off
