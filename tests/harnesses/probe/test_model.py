import re

import httpx
import pytest

from harnesses.probe.model import ScriptedModel

TOOLS = {"model": "m", "tools": [{"functionDeclarations": []}]}
CONVERSATIONS = {
    "/v1/messages": lambda call: {
        "messages": [
            {"content": [{"type": "tool_result", "tool_use_id": call, "content": [{"text": "out"}]}]}
        ]
    },
    "/v1/responses": lambda call: {
        "input": [{"type": "function_call_output", "call_id": call, "output": "out"}]
    },
    "/v1/chat/completions": lambda call: {
        "messages": [{"role": "tool", "tool_call_id": call, "content": "out"}]
    },
    "/v1beta/models/m:streamGenerateContent?alt=sse": lambda call: {
        "contents": [
            {"parts": [{"functionResponse": {"id": f"shell__{call}", "response": {"error": "out"}}}]}
        ]
    },
}


@pytest.fixture(scope="module")
def client():
    with httpx.Client(trust_env=False) as opened:
        yield opened


@pytest.mark.parametrize("path", CONVERSATIONS)
def test_each_api_gets_the_steps_then_the_reply(path, client):
    with ScriptedModel(["first", lambda saw: ("look", {"after": saw[0]})], "The end.") as model:
        model.shell_call = lambda command: ("shell", {"command": command})

        def send(call):
            return client.post(model.url + path, json=TOOLS | CONVERSATIONS[path](call)).text

        first = send("unknown")
        second = send(re.search(r"call\w{8}n0", first)[0])
        assert "shell" in first and "first" in first
        assert "look" in second and re.search(r'after\\?": \\?"out', second)
        assert "The end." in send("unknown")
        assert (model.saw, len(model.requests)) == (["out", None], 3)


def test_a_side_request_takes_no_step_and_nothing_is_proxied(client):
    with ScriptedModel([("look", {})]) as model:
        assert "look" not in client.post(f"{model.url}/v1/chat/completions", json={"messages": []}).text
        assert client.post(f"{model.url}/other", json={}).status_code == 404
        assert client.request("CONNECT", model.url).status_code == 501
