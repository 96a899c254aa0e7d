"""Masking from a host's payload to its answer. What is masked is in `tests/scenarios/masking.jsonl`."""

import json

import pytest

from harnesses.runtime.handler import Handler, Message
from sentinel_core import Guard, SecurityReviewRequired

SECRET = "plum-7431-kiwi"
DOTENV = f"PORT=3000\nDB_PASSWORD={SECRET}\nADMIN_PASSWORD=Zq7!x\n"
MASKED = "PORT=3000\nDB_PASSWORD=[masked:DB_PASSWORD]\nADMIN_PASSWORD=[masked:ADMIN_PASSWORD]\n"


@pytest.fixture
def send(locations, project, set_policy):
    set_policy(mode="enforce")
    locations.make_state()
    (project / ".env").write_text(DOTENV)
    handler = Handler(locations)

    def run(host, event_name, *, failed=False, environment=None, **members):
        payload = json.dumps({"session_id": "s", "cwd": str(project)} | members).encode()
        message = Message(host, event_name, str(project), environment or {}, payload)
        return json.loads(handler.answer(message, failed=failed).splitlines()[-1])

    return run


def read(content):
    file = {"filePath": ".env", "content": content, "numLines": 3}
    return {"tool_name": "Read", "tool_input": {"file_path": ".env"}, "tool_response": {"file": file}}


def bash(command, **members):
    return {"tool_name": "Bash", "tool_input": {"command": command}, **members}


def delivered(answer):
    return answer["hookSpecificOutput"]["updatedToolOutput"]


def test_the_rest_of_a_result_arrives_unchanged_and_no_value_is_stored(send, locations):
    answer = send("claude", "PostToolUse", **read(DOTENV))
    assert delivered(answer) == read(MASKED)["tool_response"]
    assert "DB_PASSWORD, ADMIN_PASSWORD from .env" in answer["systemMessage"]
    assert not any(SECRET.encode() in file.read_bytes() for file in locations.state.glob("events.*"))


def test_a_value_that_the_host_has_cut_off_is_masked(send):
    answer = send("claude", "PostToolUse", **read(f"DB_PASSWORD={SECRET[:9]}\n[truncated]\n{SECRET[5:]}"))
    assert "7431" not in json.dumps(answer)


def test_a_late_check_withholds_the_result_in_its_shape(send):
    content = delivered(send("claude", "PostToolUse", failed=True, **read(DOTENV)))["file"]["content"]
    assert "withheld" in content and SECRET not in content


def test_a_value_of_the_environment_is_masked(send):
    result = bash("./server", tool_response={"stdout": "using pear-9920-lime"})
    answer = send("claude", "PostToolUse", environment={"SHOP_TOKEN": "pear-9920-lime"}, **result)
    assert delivered(answer) == {"stdout": "using [masked:SHOP_TOKEN]"}


def test_the_user_is_told_what_could_not_be_masked(send):
    answer = send("claude", "PostToolUseFailure", **bash("./server", error=f"bad password {SECRET}"))
    assert "the model saw DB_PASSWORD from .env" in answer["systemMessage"]


def test_shadow_mode_replaces_nothing_and_names_the_secret(send, set_policy):
    set_policy(mode="shadow")
    answer = send("claude", "PostToolUse", **read(DOTENV))
    assert list(answer) == ["systemMessage"] and "the model saw DB_PASSWORD" in answer["systemMessage"]


def test_the_user_can_release_one_result_or_except_the_file(send, cli, project):
    def is_masked():
        return "hookSpecificOutput" in send("claude", "PostToolUse", **read(DOTENV))

    for command, expected in (("approve", [False, True]), ("allow", [False, False])):
        held = send("claude", "PostToolUse", **read(DOTENV))["systemMessage"].split("approve ")[1][:8]
        assert cli(command, held, cwd=project).returncode == 0
        assert [is_masked(), is_masked()] == expected


@pytest.mark.parametrize(
    "setting", [{"rules.decisions": {"secrets.masked": "off"}}, {"content.withhold": False}]
)
def test_no_read_passes_on_a_promise_that_the_policy_breaks(send, set_policy, setting):
    assert send("claude", "PreToolUse", **bash("cat .env")) == {}
    set_policy(setting)
    assert "would print credentials" in json.dumps(send("claude", "PreToolUse", **bash("cat .env")))


@pytest.mark.parametrize(
    ("host", "command", "passes"),
    [
        ("claude", "cat .env; false", False),
        ("codex", "cat .env; false", True),
        ("codex", "cat .env; make", False),
    ],
)
def test_a_read_is_held_with_advice_where_the_host_might_not_mask_it(send, host, command, passes):
    answer = send(host, "PreToolUse", **bash(command))
    assert answer == {} if passes else "A plain read of the file" in json.dumps(answer)


@pytest.mark.parametrize(
    ("announced", "actions"), [({"can_mask": True}, ["none", "mask"]), ({}, ["deny", "none"])]
)
def test_only_a_shim_that_says_that_it_masks_is_relied_on(send, announced, actions):
    call = {"toolName": "bash", "toolCallId": "1", "input": {"command": "cat .env"}}
    result = call | {"content": [{"type": "text", "text": DOTENV}]}
    answers = [
        send("pi", "before_tool", event=call, **announced),
        send("pi", "after_tool", event=result, **announced),
    ]
    assert [answer["action"] for answer in answers] == actions
    assert ("masks" in answers[1]) == bool(announced)


def test_cursor_masks_only_the_results_of_mcp_tools(send):
    assert send("cursor", "beforeShellExecution", command="cat .env")["permission"] == "ask"
    output = json.dumps({"content": [{"type": "text", "text": DOTENV}]})
    answer = send("cursor", "postToolUse", tool_name="MCP:notes", tool_input={}, tool_output=output)
    assert answer["updated_mcp_tool_output"] == {"content": [{"type": "text", "text": MASKED}]}


def test_the_sdk_masks_results_and_lets_a_read_pass_only_on_the_callers_promise(project):
    (project / ".env").write_text(DOTENV)
    call = ("bash", {"command": "cat .env"})
    guard = Guard(mode="enforce", cwd=project)
    assert guard.after_tool(*call, DOTENV)[0] == MASKED
    with pytest.raises(SecurityReviewRequired):
        guard.before_tool(*call)
    assert not Guard(mode="enforce", cwd=project, masks_results=True).before_tool(*call).veto


def test_the_log_says_whether_the_model_saw_a_secret(send, cli):
    send("claude", "PostToolUse", **read(DOTENV))
    send("claude", "PostToolUseFailure", **bash("./server", error=f"bad password {SECRET}"))
    rows = [json.loads(line) for line in cli("log", "--json").stdout.splitlines()]
    assert [row["outcome"] for row in rows] == ["masked", "delivered"]
