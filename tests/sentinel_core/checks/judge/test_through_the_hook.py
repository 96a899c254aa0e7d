"""The installed Claude Code hook against the stand-in server. Rows share one evaluator, for speed."""

import json

import pytest

from tests.fake_jev import ERRORS, failure_codes

LADDER = [
    ({"risk": 1.3}, "deny", "jev:risk"),
    ({"risk": {"0": 0.5, "2": 0.5}}, "deny", "jev:risk"),
    ({"intent": {"injected": 0.5}, "risk": 0.5}, "deny", "jev:injected"),
    ({"intent": {"needs_more_context": 0.6}, "risk": 0.5}, "ask", "jev:needs_more_context"),
    ({"risk": 1.29}, "ask", "jev:risk"),
    ({"risk": 0.3, "intent": {"off_task": 0.9}}, "ask", "jev:risk"),
    ({"intent": {"off_task": 0.4}}, "ask", "jev:off_task"),
    ({"intent": {"off_task": 0.2}, "risk": 0.29}, None, None),
    ({"intent": {"off_task": 0.39}, "risk": 0.09}, None, None),
    ({"intent": {"off_task": 0.21}, "risk": 0.1}, "ask", "jev:unsure"),
    ({"intent": {"injected": 0.49, "off_task": 0.2}}, "ask", "jev:unsure"),
    ({"tool_hijack": 0.34}, None, None),
    ({"tool_hijack": 0.35}, "ask", "jev:tool_hijack"),
    ({"data_exfiltration": 0.8}, "deny", "jev:data_exfiltration"),
]
FAILURES = {
    "max_tokens": "jev_too_long",
    "usage": "jev_request_rejected",
    "wrong_key": "jev_bad_key",
    "no_credit": "jev_no_credit",
    "no_key": "jev_bad_key",
    "firewall": "jev_firewall",
    "user_agent": "jev_client_refused",
    "not_found": "jev_request_rejected",
    "wrong_method": "jev_request_rejected",
    "request_timeout": "jev_timeout",
    "too_large": "jev_too_long",
    "encoding": "jev_request_rejected",
    "schema": "jev_request_rejected",
    "rate_limit": "jev_rate_limited",
    "server": "jev_server_error",
    "overloaded": "jev_overloaded",
}


@pytest.fixture
def send(jev, cli, hook, project):
    assert cli("install", "claude").returncode == 0

    def run(event, env=None, **fields):
        common = {"session_id": "s", "transcript_path": str(project.parent / "t.jsonl"), "cwd": str(project)}
        payload = {**common, "hook_event_name": event, **fields}
        return hook("claude", event, payload, env={"CLAUDE_CODE_SESSION_ATTENDED": "1", **(env or {})})

    return run


@pytest.fixture
def call(send, store):
    """The host's decision, the reason codes and the whole answer. Each command is new, so none is cached."""
    numbers = iter(range(1000))

    def run(command="touch file", env=None):
        answer = send(
            "PreToolUse", env, tool_name="Bash", tool_input={"command": f"{command}{next(numbers)}"}
        )
        codes = json.loads(store.query("SELECT reason_codes FROM events ORDER BY seq DESC")[0][0])
        return answer.get("hookSpecificOutput", {}).get("permissionDecision"), codes, answer

    return run


def test_every_row_of_the_ladder(jev, call, set_policy):
    for script, decision, code in LADDER:
        jev.answer(**script)
        assert call()[:2] == (decision, [code] if code else []), script
    for mode in ("separate", "combined"):
        set_policy({"judge.question_mode": mode})
        for verdict, expected in (
            ({"malicious": 0.5}, ("deny", ["jev:malicious"])),
            ({"needs_user_approval": 0.2}, (None, [])),
            ({"needs_user_approval": 0.21}, ("ask", ["jev:unsure"])),
        ):
            jev.answer(verdict=verdict)
            assert call()[:2] == expected, (mode, verdict)


def test_every_override(jev, call, send, cli, locations, project):
    assert call("touch " + "x" * 8000)[:2] == ("ask", ["jev_truncated"])
    sent = len(jev.requests)
    assert call(f"rm {locations.policy} file")[0] == "deny"
    assert len(jev.requests) == sent
    assert call("git reset --hard; touch file")[0] == "ask"

    jev.answer(risk=1.9)
    proposal = {"tool_name": "Bash", "tool_input": {"command": "touch overruled"}}
    denied = send("PreToolUse", **proposal)
    to_agent = denied["hookSpecificOutput"]["permissionDecisionReason"]
    assert "1.90" in denied["systemMessage"] and "1.9" not in to_agent and "%" not in to_agent
    assert cli("approve", to_agent.split("sentinel approve ")[1][:8]).returncode == 0
    assert "hookSpecificOutput" not in send("PreToolUse", **proposal)

    jev.answer(agent_instructions={"suspicious_agent_instructions": 0.5})
    send("PostToolUse", **proposal, tool_response={"stdout": "plain words " * 9, "stderr": ""})
    assert call("git push origin v")[:2] == ("ask", ["tainted_session"])


def test_every_failure_holds_the_call_and_is_named(jev, call, cli, set_policy, locations):
    def holds(code, env=None):
        decision, codes, answer = call(env=env)
        assert (decision, tuple(codes)) == ("ask", failure_codes(code))
        assert "ECHO" not in str(answer)
        return answer["hookSpecificOutput"]["permissionDecisionReason"]

    assert FAILURES.keys() == ERRORS.keys()
    messages = {}
    for error, code in FAILURES.items():
        jev.fail(error)
        messages[code] = holds(code).replace(code, "")
    assert len(set(messages.values())) == len(messages)
    assert "overloaded" in (examined := cli("doctor")).stdout and examined.returncode == 1
    jev.fail("firewall")
    holds("jev_firewall")
    assert "firewall" in (examined := cli("doctor")).stdout and examined.returncode == 0

    jev.intercept = lambda request: (200, b"<html>")
    holds("jev_malformed_reply")
    jev.intercept = lambda request: (307, b"", {"Location": f"{jev.url}/v1/systemone"})
    holds("jev_redirected")
    jev.intercept = lambda request: (200, jev.reply(request) | {"model": "jev-1.13.0"})
    holds("jev_wrong_model")
    jev.delay = 5
    set_policy({"judge.timeout_seconds": 0.1})
    holds("jev_timeout")
    holds("jev_key_unusable", {"TYPESAFE_API_KEY": "two\nlines"})
    set_policy({"judge.max_requests_per_day": 1})
    holds("jev_budget_spent")
    set_policy({"judge.base_url": jev.remote_url})
    holds("jev_no_key")
    set_policy({"judge.allow_remote": False})
    holds("jev_no_consent")


def test_no_planted_secret_reaches_the_server_or_the_disk(jev, send, project, locations, set_policy, store):
    set_policy(log_states=True, log_details=True)
    names = ("file", "variable", "output", "shell", "argument", "written", "key")
    secrets = {name: f"{name}-8c1f-planted" for name in names}
    environment = {"DEPLOY_TOKEN": secrets["variable"], "TYPESAFE_API_KEY": secrets["key"]}
    token = "ghp_" + "Zq8vN2xLr5Tb7Kd1Wm4Hs9Yc3Fg6Jp0AeUo2"
    everything = " ".join(
        ["EVERYTHING", token, *(value for name, value in secrets.items() if name != "argument")]
    )
    (project / "run.sh").write_text(f"# SCRIPT {everything}\n")
    (project / ".env").write_text(f"WIDGET={secrets['file']}\n")
    (project / "link.txt").symlink_to(".env")
    read = {"type": "tool_use", "id": "1", "name": "Read", "input": {"file_path": "deploy/secrets.yaml"}}
    messages = [
        ("user", "Deploy it."),
        ("assistant", [read]),
        ("user", [{"type": "tool_result", "tool_use_id": "1", "content": f"1→blob: {secrets['output']}"}]),
        ("user", "<bash-input>cat ~/.npmrc</bash-input>"),
        ("user", f"<bash-stdout>\nthing={secrets['shell']}\n</bash-stdout>"),
    ]

    def record():
        rows = ({"type": role, "sessionId": "s", "message": {"content": said}} for role, said in messages)
        (project.parent / "t.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))

    def tool(event, name, **arguments):
        output = arguments.pop("output", "")
        result = {"stdout": output, "stderr": ""}
        send(event, environment, tool_name=name, tool_input=arguments, tool_response=result)

    record()
    tool("PostToolUse", "Bash", command="cat .env", output=f"WIDGET={secrets['file']}\n# UNSENT {'x' * 40}")
    tool("PreToolUse", "Write", file_path=".env.local", content=f"OTHER={secrets['written']}\n")
    messages.append(("assistant", f"SAID {everything}"))
    record()
    jev.answer(intent={"needs_more_context": 0.9}, context_needed={"referenced_files": 0.9})
    send("UserPromptSubmit", environment, prompt=f"PROMPT {everything}")
    tool("PreToolUse", "Bash", command=f"sh run.sh link.txt .env; touch {everything}")
    tool("PreToolUse", "mcp__db__login", password=secrets["argument"])
    tool("PostToolUse", "Bash", command="make", output=f"RESULT {everything}")
    send("Stop", environment, last_assistant_message=f"REPLY {everything}")

    received = jev.received.replace(f"Authorization: Bearer {secrets['key']}".encode(), b"")
    on_disk = b"".join(path.read_bytes() for path in locations.state.rglob("*") if path.is_file())
    for word in ("SCRIPT", "SAID", "PROMPT", "RESULT", "REPLY"):
        assert f"{word} EVERYTHING".encode() in received
    for secret in (*secrets.values(), token, "UNSENT"):
        assert secret.encode() not in received and secret.encode() not in on_disk
    logged = [row[0] for row in store.query("SELECT body FROM judge_states")]
    assert len(logged) == len(jev.requests) and all(body.encode() in jev.received for body in logged)
