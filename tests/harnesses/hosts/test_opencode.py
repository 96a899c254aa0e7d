import re
from pathlib import Path

import pytest

from harnesses.host import Site
from harnesses.hosts.opencode import HOST
from sentinel_core import operations as ops
from sentinel_core.errors import InvalidInput
from tests.harnesses.shims.recorded import decode, history, recorded, roles

NEW = "/home/user/project/new.txt"
PATCH = ops.Patch("*** Begin Patch\n*** Add File: p.txt\n+hello\n*** End Patch")


@pytest.mark.parametrize(
    ("name", "operation"),
    [
        ("v1.before.bash", ops.Shell("cat notes.txt")),
        ("v2.before.shell", ops.Shell("cat notes.txt")),
        ("v1.before.write", ops.WriteFile(NEW, "one\n")),
        ("v2.before.edit", ops.EditFile(NEW, "one", "two")),
        ("v1.before.apply_patch", PATCH),
        ("v2.before.patch", PATCH),
        ("v1.before.task", ops.Bookkeeping()),
        ("v2.before.execute", ops.Code("javascript", 'return await tools.notes.lookup({query:"x"})')),
        ("v2.permission.execute-fetch", ops.Fetch(("http://127.0.0.1:36115/v1/page",))),
    ],
)
def test_tools(name, operation):
    assert decode("opencode", "before_tool", name).context.operation == operation


def test_an_mcp_tool_is_not_taken_for_the_hosts_own():
    call = decode("opencode", "before_tool", {"event": {"tool": "task_create", "input": {}}})
    assert isinstance(call.context.operation, ops.OtherTool)


def test_a_call_with_two_paths_is_refused():
    with pytest.raises(InvalidInput):
        decode(
            "opencode", "before_tool", {"event": {"tool": "write", "input": {"filePath": "a", "path": "b"}}}
        )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v1.after.bash", "file text CANARY"),
        ("v1.after.edit", "Edit applied successfully."),
        ("v1.after.mcp", "note text CANARY\nstructured CANARY"),
        ("v2.after.shell", "file text CANARY"),
        ("v2.after.read", "file text CANARY"),
        ("v2.after.edit", "Edited new.txt (1 replacement)"),
        ("v2.after.mcp", "note text CANARY\nstructured CANARY"),
        ("v2.after.mcp-failed", "lookup failed CANARY"),
    ],
)
def test_results(name, content):
    assert decode("opencode", "after_tool", name).event.content == content


def test_opencodes_own_instructions_are_not_screened_but_a_folders_are():
    nested = decode("opencode", "after_tool", "v1.after.read-nested-agents-md").event.content
    assert "NESTED_AGENTS_MD" in nested
    assert "system-reminder" not in nested
    assert "DO NOT poll" not in decode("opencode", "after_tool", "v2.after.shell-background").event.content


@pytest.mark.parametrize("name", ["v1.prompt.attached-file", "v2.prompt.attached-file"])
def test_an_attached_file_is_apart_from_the_users_words(name):
    call = decode("opencode", "prompt", name)
    assert "CANARY" not in call.event.content
    (file,) = call.context.attachments
    assert "CANARY" in file


@pytest.mark.parametrize("name", ["v1.event.tool-failed", "v1.event.user-shell"])
def test_version_1_parts_that_skip_the_after_hook(name):
    part = recorded("opencode")[name]["event"]["properties"]["part"]
    assert "CANARY" in decode("opencode", "message", {"output": {"part": part}}).event.content


@pytest.mark.parametrize("name", ["v2.context.background-shell", "v2.compaction"])
def test_version_2_shell_output_in_the_users_role(name):
    messages = recorded("opencode")[name]["event"]["messages"]
    parts = [part for message in messages if message["role"] == "user" for part in message["content"]]
    (call,) = filter(None, (decode("opencode", "message", {"event": {"part": part}}) for part in parts))
    assert "CANARY" in call.event.content
    assert call.context.operation.command.endswith("cat notes.txt")


def test_version_2_attachments_are_reads_of_their_file():
    part = {"text": "Attached file: a", "metadata": {"attachment": {"source": {"uri": "file:///project/a"}}}}
    call = decode("opencode", "message", {"event": {"part": part}})
    assert call.context.operation == ops.ReadFiles(("/project/a",))


@pytest.mark.parametrize(
    ("name", "prompt"),
    [
        ("v1.history", {"info": {"role": "user"}, "parts": [{"type": "text", "text": "Go"}]}),
        ("v2.history", {"type": "user", "text": "Go"}),
    ],
)
def test_history(name, prompt):
    turns = history("opencode", [prompt, *recorded("opencode")[name]["returned"]])
    assert roles(turns) == ["user", *["tool_call", "tool_output"] * 2]
    assert (turns[-1].text, turns[-1].operation) == ("Sentinel: blocked", ops.Shell("touch BLOCK"))


def test_roots(home):
    assert HOST.roots(home, {}) == [home / ".config/opencode"]
    assert HOST.roots(home, {"XDG_CONFIG_HOME": "/x"}) == [Path("/x/opencode")]
    assert HOST.roots(home, {"XDG_CONFIG_HOME": "/x", "OPENCODE_CONFIG_DIR": "/y"}) == [Path("/y")]


@pytest.mark.parametrize(
    ("entry", "removes"),
    [
        ("-sentinel", True),
        ("-*", True),
        ("-sen*", True),
        (r"\u002dsentinel", True),
        (r"-\u0073entinel", True),
        ("-other", False),
        ("--glob=*.js", False),
    ],
)
def test_a_project_that_removes_the_plugin(home, entry, removes):
    text = f'// Mine\n{{"plugins": ["{entry}",]}}'
    (home / "opencode.jsonc").write_text(text)
    faults = HOST.faults(Site(home / "config", home, Path()), home / "sub")
    assert [fault.kind for fault in faults] == ["switched off"] * removes
    (config,) = (each for each in HOST.protections(home).configs if each.path == "opencode.jsonc")
    assert any(re.search(pattern, text) for pattern in config.off_switches) == removes
