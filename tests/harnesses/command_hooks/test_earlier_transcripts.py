import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harnesses import registry
from harnesses.hosts.codex.scripts import tool_calls
from sentinel_core import operations as ops

PATCH = "*** Begin Patch\n*** Delete File: a.txt\n*** End Patch"


def read(host, *rows, indent=None):
    text = "\n".join(json.dumps(row, indent=indent) for row in rows)
    return list(registry.load(host).turns(text.encode().splitlines(keepends=True)))


def told(turns):
    return [(turn.role, turn.tool_name, turn.text) for turn in turns]


def rollout(*payloads, **extra):
    header = {"type": "session_meta", "payload": {"id": "s", "cwd": "/work/app"}}
    return read("codex", header, *({"type": "response_item", "payload": each} | extra for each in payloads))


def call(call_id, name, **arguments):
    return {"type": "function_call", "call_id": call_id, "name": name, "arguments": json.dumps(arguments)}


def output(call_id, text):
    return {"type": "function_call_output", "call_id": call_id, "output": text}


@pytest.mark.parametrize(
    "written",
    [
        call("1", "exec_command", cmd="ls -l", workdir="/work/lib"),
        call("1", "shell_command", command="ls -l", workdir="/work/lib"),
        call("1", "shell", command=["bash", "-lc", "ls -l"], workdir="/work/lib"),
        {"type": "local_shell_call", "action": {"command": ["ls", "-l"], "working_directory": "/work/lib"}},
        {
            "type": "custom_tool_call",
            "name": "exec",
            "input": "text(await tools.exec_command({cmd: 'ls -l', \"workdir\": `/work/lib`}))",
        },
    ],
)
def test_each_of_codexs_shell_calls_reads_as_its_hook_gives_it(written):
    (turn,) = rollout(written)
    assert (turn.tool_name, turn.cwd, turn.session_id) == ("Bash", "/work/lib", "s")
    assert turn.operation == registry.load("codex").operation("Bash", {"command": "ls -l"})


def test_a_poll_is_no_call_and_its_output_is_the_running_commands():
    turns = rollout(
        call("1", "exec_command", cmd="make"),
        output("1", "Chunk ID: a1\nWall time: 1 seconds\nProcess running with session ID 7\nOutput:\nfirst"),
        call("2", "write_stdin", session_id=7, chars=""),
        output("2", "Chunk ID: b2\nWall time: 2 seconds\nProcess exited with code 0\nOutput:\nlast"),
    )
    assert told(turns) == [
        ("tool_call", "Bash", ""),
        ("tool_output", "Bash", "first"),
        ("tool_output", "Bash", "last"),
    ]


def test_a_codex_call_counts_once_and_a_refusal_is_no_result():
    patch = {"type": "custom_tool_call", "call_id": "1", "name": "apply_patch", "input": PATCH}
    (turn,) = rollout(patch, patch, output("1", "patch rejected by user"))
    assert turn.operation == ops.Patch(PATCH)
    assert rollout(patch, ordinal=3) == []  # Such a rollout has the call as an item too.


def test_a_scripts_constants_are_filled_in_and_the_rest_is_marked():
    script = (
        "const cmd = 'rm ' + \"a\"; await tools.one({cmd}); tools.two(`${cmd} ${f()}\\x21`); // tools.no()"
    )
    assert tool_calls(script) == [("one", {"cmd": "rm a"}), ("two", "rm a ${computed}!")]


@given(st.text(st.characters(max_codepoint=0xD7FF)))
def test_any_text_survives_a_script(words):
    assert tool_calls(f"await tools.apply_patch({json.dumps(words)})") == [("apply_patch", words)]


def claude(role, **block):
    return {"type": role, "sessionId": "s", "cwd": "/work/app", "message": {"content": [block]}}


def progress(row):
    data = {"type": "agent_progress", "message": {"type": row["type"], "message": row["message"]}}
    return {"type": "progress", "sessionId": "s", "cwd": "/work/app", "data": data}


USE = claude("assistant", type="tool_use", id="1", name="Bash", input={"command": "ls"})


def test_a_subagents_call_is_read_once_and_its_task_is_not_the_users():
    task = claude("user", type="text", text="Look around.")
    result = claude("user", type="tool_result", tool_use_id="1", content="a.txt")
    turns = read("claude", *map(progress, (task, USE, USE, result, result)))
    assert told(turns) == [
        ("agent", "", "Look around."),
        ("tool_call", "Bash", ""),
        ("tool_output", "Bash", "a.txt"),
    ]


@pytest.mark.parametrize(
    ("error", "delivered"),
    [
        ("Permission for this action was denied by a rule. Stop and tell the user.", []),
        ("<tool_use_error>Cancelled</tool_use_error>", []),
        ("Exit code 1\nThe user doesn't want to proceed", [True]),
    ],
)
def test_only_a_command_that_ran_has_an_error_to_screen(error, delivered):
    result = claude("user", type="tool_result", tool_use_id="1", content=error, is_error=True)
    assert [turn.delivered for turn in read("claude", USE, result)[1:]] == delivered


@pytest.mark.parametrize("indent", [None, 2])
def test_geminis_single_object(indent):
    shell = {
        "name": "run_shell_command",
        "args": {"command": "ls"},
        "description": "ls [current working directory /work/app]",
        "result": [{"functionResponse": {"response": {"output": "Output: a.txt"}}}],
    }
    messages = [
        {"id": "1", "type": "user", "content": [{"text": "List it."}]},
        {"id": "2", "type": "gemini", "content": "", "toolCalls": [shell, shell | {"status": "cancelled"}]},
    ]
    turns = read("gemini", {"sessionId": "s", "projectHash": "h", "messages": messages}, indent=indent)
    assert [turn.role for turn in turns] == ["user", "tool_call", "tool_output", "tool_call"]
    assert (turns[2].text, {turn.cwd for turn in turns}) == ("a.txt", {"/work/app"})


@pytest.mark.parametrize("indent", [None, 2])
def test_an_opencode_export(indent):
    states = [
        {"status": "completed", "output": "a.txt"},
        {"status": "error", "error": "The user rejected permission to use this tool."},
    ]
    parts = [
        {"type": "tool", "tool": "bash", "state": each | {"input": {"command": "ls"}}} for each in states
    ]
    message = {"info": {"role": "assistant", "time": {"created": 5000}}, "parts": parts}
    export = {"info": {"id": "s", "directory": "/work/app"}, "messages": [message]}
    turns = read("opencode", export, indent=indent)
    assert told(turns) == [
        ("tool_call", "bash", ""),
        ("tool_output", "bash", "a.txt"),
        ("tool_call", "bash", ""),
    ]
    assert {(turn.operation, turn.cwd, turn.time) for turn in turns} == {(ops.Shell("ls"), "/work/app", 5)}
