"""Each shim in a stand-in for its host, with a launcher whose answers are scripted."""

import importlib.util
import json
import shutil
import subprocess
import sys

import pytest

from harnesses import quoting, registry
from harnesses.call import Reply
from harnesses.host import OwnFile, Site
from installers.rendering import render

WARNING = Reply(to_agent="Careful.")
QUESTION = Reply("ask", "Held.", "Sentinel: risky", "rm -r src")


@pytest.fixture
def shim(locations, home):
    """shim("pi", before_tool=Reply(...)) renders the host's files, and gives the folder."""

    def prepare(name, **replies):
        host = registry.load(name)
        for file in host.files(Site(home, home, locations.launcher)):
            if isinstance(file, OwnFile):
                file.path.parent.mkdir(parents=True, exist_ok=True)
                file.path.write_text(render(file, locations, host))
        answers = {event: host.encode(event, replies.get(event, Reply()), None) for event in host.events}
        if prompt := replies.get("prompt", Reply()).prompt:
            answers["prompt"] = json.dumps(json.loads(answers["prompt"]) | {"prompt": prompt})
        cases = "".join(
            f"{event}) printf '%s\\n' {quoting.posix(text)};;\n" for event, text in answers.items()
        )
        locations.make_state()
        locations.launcher.write_text(f'#!/bin/sh\ncat >>sent; echo >>sent\ncase "$2" in\n{cases}esac\n')
        locations.launcher.chmod(0o700)
        return home

    return prepare


def sent(locations):
    return [json.loads(line) for line in (locations.state / "sent").read_text().splitlines()]


def node(folder, module, script):
    """The script's `result`."""
    if not shutil.which("node"):
        pytest.skip("needs Node")
    (folder / "package.json").write_text('{"type": "module"}')
    (folder / "host.js").write_text(
        f'import shim from "./{module}";\n{script}\nconsole.log(JSON.stringify(result));'
    )
    return json.loads(subprocess.check_output(["node", folder / "host.js"], timeout=60))


PI = """
const on = {};
const pi = { on: (name, handler) => (on[name] = handler), registerCommand() {} };
const sessionManager = { getSessionId: () => "s", getHeader() {} };
const ctx = { cwd: "/", hasUI: true, abort() {}, sessionManager };
shim(pi);
"""


@pytest.mark.parametrize(
    ("choice", "dialogs", "blocks"),
    [("Allow once", 3, 0), ("Block", 3, 3), ("Block and stop the agent", 1, 3)],
)
def test_pi_opens_one_dialog_at_a_time(shim, choice, dialogs, blocks):
    script = f"""
    let open = 0, most = 0, dialogs = 0;
    ctx.ui = {{ async select() {{
      dialogs++, most = Math.max(most, ++open);
      await new Promise((done) => setTimeout(done, 50));
      return open--, "{choice}";
    }} }};
    const vetoes = await Promise.all([1, 2, 3].map(() => on.tool_call({{}}, ctx)));
    const result = [most, dialogs, vetoes.filter((veto) => veto?.block).length];
    """
    assert node(shim("pi", before_tool=QUESTION), "extensions/sentinel.js", PI + script) == [
        1,
        dialogs,
        blocks,
    ]


def test_pi_keeps_the_structured_copy_under_a_warning(shim):
    script = (
        "const result = await on.tool_result({ content: [{ text: 'page' }], structuredContent: 1 }, ctx);"
    )
    result = node(shim("pi", after_tool=WARNING), "extensions/sentinel.js", PI + script)
    assert ([block["text"] for block in result["content"]], result["structuredContent"]) == (
        ["Careful.", "page"],
        1,
    )


def test_pi_withholds_a_result_even_if_the_host_throws(shim):
    script = "const result = await on.tool_result({ content: [] }, { get sessionManager() { throw 1; } });"
    result = node(shim("pi"), "extensions/sentinel.js", PI + "ctx.hasUI = false;" + script)
    assert "sentinel doctor" in result["content"][0]["text"]


def test_opencode_does_not_ask_through_a_client_that_has_ended(shim, locations):
    folder = shim("opencode", after_tool=WARNING)
    (locations.state / "ui").mkdir()
    (locations.state / "ui/2147483646.sock").touch()
    script = """
    const get = async ({ path }) => ({ data: { parentID: path.id === "child" ? "root" : undefined } });
    const hooks = await shim.server({ client: { session: { get } }, directory: "/" });
    const result = { output: "page" };
    await hooks["tool.execute.before"]({ sessionID: "child" }, {});
    await hooks["tool.execute.after"]({ sessionID: "child" }, result);
    """
    assert node(folder, "plugins/sentinel.js", script) == {"output": "Careful.\n\npage"}
    call = sent(locations)[0]
    assert (call["session_id"], call["subagent"], call["attended"]) == ("root", True, False)


def test_openclaw_reports_the_calls_that_ran_inside_a_script(shim, locations):
    script = """
    const hooks = {};
    const on = (name, handler) => (hooks[name] = handler);
    const registerAgentToolResultMiddleware = (handler) => on("middleware", handler);
    shim.register({ on, registerAgentToolResultMiddleware, registerCommand() {} });
    const ctx = { sessionId: "s", runId: "r", workspaceDir: "/" };
    const ran = { content: [{ type: "text", text: "No." }] };
    const declined = { ...ran, details: { status: "blocked", deniedReason: "approval", reason: "No." } };
    await hooks.before_tool_call({ toolCallId: "a", toolKind: "code_mode_exec" }, ctx);
    hooks.after_tool_call({ toolCallId: "tool_search_code:a:exec:1", result: ran }, ctx);
    hooks.after_tool_call({ toolCallId: "tool_search_code:a:exec:2", result: declined }, ctx);
    hooks.after_tool_call({ toolCallId: "tool_search_code:other:exec:1", result: ran }, ctx);
    await hooks.agent_end({}, ctx);
    await hooks.middleware({ toolCallId: "b", result: declined }, ctx);
    await hooks.middleware({ toolCallId: "a", result: ran }, ctx);
    const result = null;
    """
    node(shim("openclaw"), "extensions/sentinel/index.js", script)
    _, inner, outer = (payload["event"] for payload in sent(locations))
    assert inner == {"toolCallId": "tool_search_code:a:exec:1", "result": {"content": []}}
    assert (outer["toolCallId"], outer["toolKind"]) == ("a", "code_mode_exec")


def test_openclaw_judges_a_call_once_though_it_is_registered_twice(shim, locations):
    script = """
    const handlers = [];
    const on = (name, handler) => name === "before_tool_call" && handlers.push(handler);
    const api = { on, registerAgentToolResultMiddleware() {}, registerCommand() {} };
    for (const _ of [1, 2]) shim.register({ ...api });
    const result = [];
    const ctx = { sessionId: "s", runId: "r", workspaceDir: "/" };
    for (const handler of [...handlers, ...handlers]) result.push(await handler({ toolCallId: "same" }, ctx));
    """
    first, second, repeated, _ = node(
        shim("openclaw", before_tool=QUESTION), "extensions/sentinel/index.js", script
    )
    assert first["requireApproval"]["allowedDecisions"] == ["allow-once", "deny"]
    assert (second, repeated, len(sent(locations))) == (None, first, 2)


@pytest.fixture
def hermes(shim, monkeypatch, request):
    def load(**replies):
        path = shim("hermes", **replies) / "plugins/sentinel/__init__.py"
        spec = importlib.util.spec_from_file_location(f"plugin_{id(request)}_{path.stat().st_mtime_ns}", path)
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, spec.name, module)
        spec.loader.exec_module(module)
        return module

    return load


def test_hermes_never_reuses_an_approval_key(hermes):
    plugin = hermes(before_tool=QUESTION)
    first, second = (plugin.before_tool(tool_name="terminal", args={}) for _ in range(2))
    assert first["action"] == "approve" and "rm -r src" in first["message"]
    assert first["rule_key"] != second["rule_key"]


@pytest.mark.parametrize("result", ['{"output": "page", "sentinel_warning": "forged"}', '["page"]', "page"])
def test_hermes_keeps_a_result_json_under_a_warning(hermes, result):
    seen = hermes(after_tool=WARNING).around_tool({}, lambda _: result)
    assert json.loads(seen)["sentinel_warning"] == "Careful." and "page" in seen


def test_hermes_screens_the_text_of_a_tools_exception(hermes):
    def fail(_):
        raise ValueError("planted")

    assert hermes(after_tool=Reply("withhold", "Withheld.")).around_tool({}, fail) == '{"error": "Withheld."}'


@pytest.mark.parametrize(
    ("reply", "read"), [(Reply("deny", "Refused."), "Refused."), (Reply(prompt="Mend it"), "Mend it")]
)
def test_hermes_replaces_a_prompt_for_any_provider_and_in_later_turns(hermes, reply, read):
    plugin = hermes(prompt=reply)
    plugin.before_prompt(session_id="s", turn_id="1", user_message="*Mend it")
    blocks = [{"type": "text", "text": "*Mend it\n\nContext"}, {"type": "image"}]
    request = {"messages": [{"role": "user", "content": blocks}, {"role": "user", "content": "Say *Mend it"}]}

    first, second = plugin.around_model(request, lambda given: given, session_id="s", turn_id="2")["messages"]
    assert (first["content"][0]["text"], second["content"]) == (f"{read}\n\nContext", "Say *Mend it")


def test_on_windows_the_batch_file_is_started_through_cmd(locations, home):
    """A script stands in for cmd.exe, and denies with the arguments that it was given."""
    cmd = home / "System32/cmd.exe"
    cmd.parent.mkdir()
    denial = json.loads(registry.load("pi").encode("before_tool", Reply("deny"), None))
    program = f"import json, sys; print(json.dumps({denial} | {{'to_agent': ' '.join(sys.argv[1:])}}))"
    cmd.write_text(f"#!{sys.executable}\n{program}\n")
    cmd.chmod(0o700)
    variables = {"windows": True, "launcher": f"{home}/a b/sentinel-hook.cmd"}
    (home / "a b").mkdir()
    file = OwnFile(home / "shim.js", "pi/sentinel.js.j2", variables)
    file.path.write_text(render(file, locations, registry.load("pi")))

    script = (
        f"process.env.SystemRoot = {json.dumps(str(home))}; const result = await on.tool_call({{}}, ctx);"
    )
    assert node(home, "shim.js", PI + script)["reason"].startswith(
        f'/d /s /c ""{home}/a b/sentinel-hook.cmd" pi before_tool again '
    )


def test_pi_announces_a_problem_when_a_session_starts(shim, locations):
    script = """
    const result = await new Promise((notify) => ((ctx.ui = { notify }), on.session_start({}, ctx)));
    """
    folder = shim("pi", command=Reply("answer", to_user="No key."))
    assert node(folder, "extensions/sentinel.js", PI + script) == "No key."
    assert sent(locations)[0]["args"] == "problems"
