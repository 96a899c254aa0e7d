"""The installed hook as a whole process, given large, deep or unreadable input."""

import base64
import json
import os

import pytest

from sentinel_core.store import taint
from tests.harnesses.runtime.payloads import codes, decision, payload

pytestmark = pytest.mark.usefixtures("enforcing")


def test_a_large_table_passes(hook, store):
    rows = (
        f"{number},2024-03-{number % 28 + 1:02},item {number % 977},{number * 7 % 9973}.50"
        for number in range(290_000)
    )
    output = {"stdout": "\n".join(rows), "stderr": ""}
    assert len(output["stdout"]) > 9_500_000
    assert hook("claude", "PostToolUse", payload("cat x.csv", "PostToolUse", tool_response=output)) == {}
    assert codes(store) == [[]]


def test_a_large_image_passes(hook, store):
    image = {
        "type": "image",
        "file": {"base64": base64.b64encode(os.urandom(9 << 20)).decode(), "type": "image/png"},
    }
    read = {"tool_name": "Read", "tool_input": {"file_path": "/photo.png"}, "tool_response": image}
    assert hook("claude", "PostToolUse", payload("", "PostToolUse") | read) == {}
    assert codes(store) == [[]]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "invalid_input"),
        (b"\xff\x00garbled", "invalid_input"),
        (b'{"tool_name": 7}', "invalid_native_envelope"),
        (b'{"a":' + b"[" * 100_000 + b"]" * 100_000 + b"}", "content_limit"),
        (b'{"a":"' + b"x" * 40_000_000 + b'"}', "content_limit"),
    ],
    ids=["empty", "garbled", "shape", "deep", "huge"],
)
def test_unreadable_input_is_a_recorded_review_that_vetoes_only_in_enforce(
    hook, store, set_policy, data, code
):
    assert decision(hook("claude", "PreToolUse", data)) == "deny"
    assert "decision" not in hook("claude", "Stop", data if code != "invalid_native_envelope" else b"")
    set_policy(mode="shadow")
    assert decision(hook("claude", "PreToolUse", data)) is None
    assert codes(store)[0] == [code]


def test_a_payload_with_a_byte_order_mark_is_read(hook):
    assert hook("claude", "PreToolUse", b"\xef\xbb\xbf" + json.dumps(payload("ls")).encode()) == {}


def test_a_large_heredoc_passes_and_harm_after_it_is_found(call, project):
    heredoc = "cat > big.txt <<'EOF'\n" + "a line of harmless text, rm -rf / included\n" * 120_000 + "EOF\n"
    assert call(heredoc, cwd=project) is None
    assert call(f"{heredoc}rm -rf ~", cwd=project) == "deny"


def test_very_deep_shell_is_held(call, project, store):
    assert call("echo " + "$(" * 3000 + "ls" + ")" * 3000, cwd=project) in ("ask", "deny")
    assert not {"worker_error_or_timeout", "assessment_failed"} & set(codes(store)[0])


def test_a_result_too_large_to_read_taints_only_where_it_cannot_be_withheld(hook, store):
    large = "x" * 17_000_000
    answer = hook("claude", "PostToolUse", payload("cat x", "PostToolUse", tool_response={"stdout": large}))
    assert "updatedToolOutput" in answer["hookSpecificOutput"] and not taint.tainted(store)
    hook("claude", "PostToolUseFailure", payload("cat x", "PostToolUseFailure", error=large))
    assert [item.cause for item in taint.tainted(store)] == ["content_limit"]
