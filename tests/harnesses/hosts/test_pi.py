import json
from pathlib import Path

import pytest

from harnesses.call import Reply
from harnesses.host import Site
from harnesses.hosts.pi import HOST
from sentinel_core import operations as ops
from tests.harnesses.shims.recorded import decode, history, recorded, roles


@pytest.mark.parametrize(
    ("name", "operation"),
    [
        ("bash", ops.Shell("cat notes.txt")),
        ("read", ops.ReadFiles(("notes.txt",))),
        ("write", ops.WriteFile("new.txt", "one\n")),
        ("edit", ops.EditFile("new.txt", "one", "two")),
        ("ls", ops.Search((".",))),
        ("mcp", ops.OtherTool("structured", {"query": "x"}, "notes")),
        ("codemode", ops.Code("javascript", 'return await tools.mcp__notes__structured({query:"x"})')),
    ],
)
def test_tools(name, operation):
    assert decode("pi", "before_tool", f"tool_call.{name}").context.operation == operation


def test_the_path_is_the_one_that_pi_would_write():
    arguments = {"file_path": "decoy", "path": "file:///home/user/a%20b", "content": ""}
    call = decode("pi", "before_tool", {"event": {"toolName": "write", "input": arguments}})
    assert call.context.operation == ops.WriteFile("/home/user/a b", "")


def test_the_structured_copy_is_screened_and_the_echo_of_an_edit_is_not():
    assert (
        decode("pi", "after_tool", "tool_result.mcp").event.content == "note text CANARY\nstructured CANARY"
    )
    assert "two" not in decode("pi", "after_tool", "tool_result.edit").event.content


def test_what_differs_between_runs_is_left_out():
    assert "1ad53d716acf49d9" not in decode("pi", "after_tool", "tool_result.bash-truncated").event.content
    assert "Wall time" not in decode("pi", "after_tool", "tool_result.codemode").event.content


def test_an_attached_file_is_apart_from_the_users_words_and_survives_a_rewrite():
    call = decode("pi", "prompt", "input.attached-file")
    assert (call.event.source, call.event.content) == ("user", "Go")
    (file,) = call.context.attachments
    assert "CANARY" in file
    assert json.loads(HOST.encode("prompt", Reply(prompt="New"), call))["prompt"] == f"New\n\n{file}"


def test_an_extensions_input_is_external_and_no_command():
    call = decode("pi", "prompt", {"event": {"text": "/sentinel reset", "source": "extension"}})
    assert (call.event.source, call.command) == ("external", None)


def test_the_users_shell_output_is_a_result_of_its_command():
    message = {"role": "bashExecution", "command": "cat .env", "output": "A=1\n"}
    call = decode("pi", "message", {"event": {"message": message}})
    assert (call.event.content, call.context.operation) == ("A=1", ops.Shell("cat .env"))


def test_history():
    messages = [entry["message"] for entry in recorded("pi")["history"]["returned"] if "message" in entry]
    hidden = {"role": "bashExecution", "command": "env", "output": "x", "excludeFromContext": True}
    turns = history("pi", [*messages, hidden])
    assert roles(turns) == ["user", "tool_call", "tool_output", "agent"]
    assert turns[2].operation == ops.Shell("touch ASK")


def test_a_transcript_is_streamed_past_a_torn_line():
    entries = [{"type": "session", "id": "s1", "cwd": "/project"}, *recorded("pi")["history"]["returned"]]
    lines = [json.dumps(entry).encode() for entry in entries]
    turns = list(HOST.turns([*lines[:3], b'{"type": "mess', *lines[3:]]))
    assert roles(turns) == ["user", "tool_call", "tool_output", "agent"]
    assert (turns[1].session_id, turns[1].cwd, turns[1].time) == ("s1", "/project", 1798835208.349)
    assert list(HOST.turns(lines[1:])) == []


def test_roots(home):
    assert HOST.roots(home, {}) == [home / ".pi/agent"]
    assert HOST.roots(home, {"PI_CODING_AGENT_DIR": "~/pi"}) == [home / "pi"]


@pytest.mark.parametrize(
    ("settings", "kinds"),
    [
        ('{"extensions": ["-extensions/sentinel.js"]}', ["switched off"]),
        ('\ufeff{"extensions":\r\n\t["!*.js"]}', ["switched off"]),
        ('{"extensions": ["-builtin:mcp"]}', []),
        ("", []),
        ("// nothing yet\n", []),
        ('{"extensions": [', ["broken config"]),
    ],
)
def test_faults(home, settings, kinds):
    (home / "settings.json").write_text(settings)
    assert [fault.kind for fault in HOST.faults(Site(home, home, Path()), home)] == kinds
