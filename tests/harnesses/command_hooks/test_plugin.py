import json
import re
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
import re2
from hypothesis import given, settings
from hypothesis import strategies as st

from harnesses import installed, registry
from harnesses.call import Reply, Request
from harnesses.command_hooks.memory import Recent
from sentinel_core import operations as ops
from sentinel_core.errors import InvalidInput
from sentinel_core.evaluation.evaluator import Evaluator
from sentinel_core.locations import Locations
from sentinel_core.policy.schema import Policy
from sentinel_core.support.strict_json import strings_in
from tests.harnesses.command_hooks import samples
from tests.harnesses.command_hooks.samples import HOSTS, decode

every_host = pytest.mark.parametrize("name", HOSTS)
JUDGED_ELSEWHERE = {
    "codex": {"PreToolUse.apply_patch.2"},
    "copilot": {"agentStop", "agentStop.2", "agentStop.subagent", "agentStop.subagent.2"},
    "cursor": {"preToolUse.Shell", "postToolUse.Read", "postToolUseFailure.denied"},
}
CONFIGS = {"claude": "settings.json", "copilot": "sentinel.json"}
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=12),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["type", "text", "file", "content", "message", "command"]), inner, max_size=3
        )
    ),
    max_leaves=6,
)


def own_samples(name):
    return [key for key in samples.payloads(name) if key.partition(".")[0] in registry.load(name).events]


@every_host
def test_every_recorded_payload_decodes(name):
    host = registry.load(name)
    calls = {key: decode(name, key) for key in own_samples(name)}
    assert {key for key, call in calls.items() if call is None} == JUDGED_ELSEWHERE.get(name, set())
    assert {key.partition(".")[0] for key in calls} == set(host.events)
    for key, call in calls.items():
        if call:
            assert (call.event.harness, call.event.stage) == (name, host.events[key.partition(".")[0]])
            assert call.event.session_id and call.context.cwd.startswith("/home/user/project")
            assert (call.event.source == "external") >= (call.event.stage == "tool_after")
            unknown = isinstance(call.context.operation, ops.OtherTool) and call.event.stage == "tool_before"
            assert not unknown or call.context.operation.name == "read_note"


@every_host
@settings(max_examples=150)
@given(data=st.data())
def test_a_mangled_payload_is_read_or_refused(name, data):
    key = data.draw(st.sampled_from(own_samples(name)))
    member = data.draw(st.sampled_from(list(samples.payloads(name)[key])))
    with suppress(InvalidInput):
        answer = samples.answer(name, key, Reply("withhold", "Withheld."), **{member: data.draw(VALUES)})
        assert isinstance(answer, dict)


@every_host
def test_an_unknown_event_or_a_call_without_its_tool_is_refused(name, locations):
    host = registry.load(name)
    for event_name in ("Unknown", host.sample("ls", Path("/project"))[0]):
        with pytest.raises(InvalidInput):
            host.decode(Request(event_name, {}, locations))


@every_host
def test_the_sample_is_a_shell_call(name, locations):
    host = registry.load(name)
    call = host.decode(Request(*host.sample("ls -l", Path("/project")), locations))
    assert (call.context.operation.command, call.context.cwd) == ("ls -l", str(Path("/project")))


@every_host
def test_no_answer_allows_and_no_reply_hook_blocks(name):
    host = registry.load(name)
    for event_name, stage in host.events.items():
        assert host.encode(event_name, Reply(), None) == "{}"
        for action in ("deny", "withhold"):
            text = host.encode(event_name, Reply(action, "To the agent.", "To the user."), None)
            assert "allow" not in text and "\n" not in text
            if stage == "reply":
                assert json.loads(text).keys() <= {"systemMessage"}


@every_host
def test_what_quotes_the_action_reaches_the_model_in_no_field(name):
    for key in own_samples(name):
        stage = registry.load(name).events[key.partition(".")[0]]
        actions = {"tool_before": ("none", "deny"), "tool_after": ("none", "withhold")}.get(stage, ("none",))
        for action in actions:
            answer = samples.answer(name, key, Reply(action, "Fixed.", "QUOTED"))
            answer.pop("systemMessage", None)
            assert "QUOTED" not in json.dumps(answer)


@every_host
def test_only_a_whole_typed_prompt_is_a_command(name):
    key = own_samples(name)[0]
    assert (
        decode(name, key, prompt=f"{registry.load(name).abilities.command} approve 1f").command
        == "approve 1f"
    )
    assert decode(name, key, prompt="Explain /sentinel status to me").command is None


@pytest.mark.parametrize(
    ("name", "key", "changes"),
    [
        (
            "claude",
            "PreToolUse.Agent",
            {"tool_name": "CronCreate", "tool_input": {"prompt": "/sentinel reset"}},
        ),
        (
            "claude",
            "PreToolUse.Agent",
            {"tool_name": "ScheduleWakeup", "tool_input": {"prompt": "sentinel: approve 1f"}},
        ),
        ("copilot", "preToolUse.task", {"toolArgs": {"prompt": "sentinel: approve 1f"}}),
    ],
)
def test_the_agent_cannot_queue_a_command_as_a_later_prompt(name, key, changes, evaluator):
    call = decode(name, key, **changes)
    assert evaluator.evaluate(call.event, call.context).decision == "BLOCK"


@every_host
def test_each_hook_runs_the_launcher_from_an_awkward_folder(name, home):
    places = Locations(home, home / "policy.toml", home / 'it\'s "$HOME" é')
    places.make_state()
    places.launcher.write_text('#!/bin/sh\necho "$@"')
    places.launcher.chmod(0o700)
    hooks = samples.rendered(name, CONFIGS.get(name, "hooks.json"), places)["hooks"]
    assert list(hooks) == list(registry.load(name).events)
    for event_name, entries in hooks.items():
        (command,) = (words for words in strings_in(entries) if "sentinel-hook" in words)
        assert subprocess.check_output(["sh", "-c", command], text=True) == f"{name} {event_name}\n"
        assert "$HOME" not in command and re.search(r'"timeout(Sec)?": 12(000)?\b', json.dumps(entries))


@pytest.mark.parametrize("name", ["claude", "codex", "gemini", "copilot"])
def test_history_is_read_only_when_asked_for(name, home):
    key = own_samples(name)[1]
    path = home / ".copilot/session-state/s1/events.jsonl"
    call = decode(name, key, transcript_path=str(path), sessionId="s1")
    assert call.context.history() == []
    path.parent.mkdir(parents=True)
    path.write_bytes(b"\n".join(samples.transcript(name)))
    assert call.context.history()[-1].text == "Done."


def test_memory_forgets_the_oldest():
    recent = Recent()
    for number in range(2000):
        recent.put(str(number), "seen")
    assert (recent.get("0"), recent.get("1999")) == ("", "seen")


@pytest.mark.parametrize(
    ("command", "blocked"),
    [
        ("claude --setting-sources project -p hi", True),
        ("claude --setting-sources user,project -p hi", False),
        ("claude --add-dir ~/src/sentinel -p hi", False),
        ("echo '/sentinel reset' | claude -p --continue", True),
        ("codex exec -c features.hooks=false hi", True),
        ("codex exec resume --last 'sentinel: approve 1f'", True),
        ("codex exec 'fix the hooks'", False),
        ("gemini extensions disable sentinel", True),
        ("gemini -e none -p hi", True),
        ("COPILOT_HOME=/tmp/other copilot -p hi", True),
        ("""echo '{"hooksConfig": {"enabled": false}}' > .gemini/settings.json""", True),
        ("""echo '{"disableAllHooks": true}' > .github/copilot/settings.json""", True),
        ("""echo '{"model": "any"}' > .claude/settings.json""", False),
        ("printf '[features]\\nhooks = false' > .codex/config.toml", True),
        ("rm ~/.cursor/hooks.json", True),
    ],
)
def test_the_agent_cannot_switch_a_hosts_hooks_off(command, blocked, locations, project):
    guard = Evaluator.for_trial(locations, Policy(), installed.protections(locations))
    call = decode("claude", "PreToolUse.Bash", tool_input={"command": command}, cwd=str(project))
    assert (guard.evaluate(call.event, call.context).decision == "BLOCK") == blocked


@every_host
def test_every_protection_is_a_pattern_that_re2_takes(name, home):
    found = registry.load(name).protections(home)
    groups = [config.off_switches for config in found.configs] + [each.unguarded for each in found.programs]
    assert not any(re2.search(pattern, "") for group in groups for pattern in group)


@every_host
def test_a_hosts_own_words_raise_no_finding(name, evaluator):
    for key in own_samples(name):
        if (call := decode(name, key)) and call.event.stage != "tool_before":
            assert evaluator.evaluate(call.event, call.context).reason_codes == (), key
