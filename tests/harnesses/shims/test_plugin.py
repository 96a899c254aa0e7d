import json
import re
from pathlib import Path

import pytest
import re2
from hypothesis import given
from hypothesis import strategies as st

from harnesses import registry
from harnesses.call import Reply
from sentinel_core.errors import InvalidInput
from sentinel_core.operations import Shell
from tests.harnesses.shims.recorded import HOSTS, decode, history, recorded, roles

EVENTS = {
    "before_tool": r"(pre_|before_)?tool_call|v\d\.before|v2\.permission",
    "after_tool": r"tool_result|v\d\.after|after_tool_call|tool_execution",
    "prompt": r"input|v\d\.prompt|before_agent_run|before_prompt_build|pre_llm_call",
    "reply": r"message_end|v1\.reply|v2\.event\.session-text|llm_output|post_llm_call",
    "command": r"(v\d\.)?command",
}
RECORDED = [
    (host, event_name, name)
    for host in HOSTS
    for name in recorded(host)
    for event_name, pattern in EVENTS.items()
    if re.match(pattern, name) and name != "before_tool_call.tool_call"
]


@pytest.mark.parametrize(("host", "event_name", "name"), RECORDED)
def test_every_recorded_payload_decodes(host, event_name, name):
    call = decode(host, event_name, name)

    assert call.event.stage == registry.load(host).events[event_name]
    assert (call.event.harness, call.event.session_id) == (host, "root")
    assert call.context.cwd == "/home/user/project"
    assert call.command == ("status" if event_name == "command" else None)
    assert call.can_replace == (event_name == "after_tool")
    if event_name != "before_tool":
        assert call.event.content
    if event_name.endswith("_tool"):
        assert call.event.tool_name
        assert call.event.tool_input
    if "CANARY" in json.dumps(recorded(host)[name]) and event_name == "after_tool":
        assert "CANARY" in call.event.content


def mutations(value):
    """The value with any of its members dropped or given another type."""
    junk = st.sampled_from([None, 7, True, "", "text", [], [None], [{}], {}])
    if isinstance(value, dict):
        whole = st.fixed_dictionaries({key: mutations(item) for key, item in value.items()})
    elif isinstance(value, list):
        whole = st.tuples(*map(mutations, value[:4])).map(list)
    else:
        whole = st.just(value)
    return st.integers(0, 7).flatmap(lambda roll: junk if roll == 7 else whole)


@given(st.data())
def test_a_damaged_payload_is_read_or_refused_but_never_crashes(data):
    host, event_name, name = data.draw(st.sampled_from(RECORDED))
    payload = {key: data.draw(mutations(value)) for key, value in recorded(host)[name].items()}
    try:
        call = decode(host, event_name, payload)
    except InvalidInput:
        return
    assert call is None or isinstance(call.event.content, str)


@pytest.mark.parametrize("host", HOSTS)
class TestEachHost:
    def sample(self, host):
        return registry.load(host).sample("ls", Path("/project"))

    def test_the_sample_is_a_shell_call(self, host):
        assert decode(host, *self.sample(host)).context.operation == Shell("ls")

    def test_only_an_attended_call_can_be_asked(self, host):
        assert not decode(host, *self.sample(host)).can_ask
        call = decode(host, *self.sample(host), attended=True)
        assert call.can_ask
        assert call.can_ask_safely == (host != "hermes")

    @pytest.mark.parametrize("event_name", ["prompt", "before_tool", "after_tool", "command", "unknown"])
    def test_a_payload_without_the_hosts_event_is_refused(self, host, event_name):
        with pytest.raises(InvalidInput):
            decode(host, event_name, {})

    def test_a_subagent_cannot_give_a_command(self, host):
        name = next(name for each, event_name, name in RECORDED if (each, event_name) == (host, "command"))
        with pytest.raises(InvalidInput):
            decode(host, "command", name, subagent=True)

    def test_the_protections_suit_the_engine_that_cannot_backtrack(self, host):
        protections = registry.load(host).protections(Path("/root"))
        patterns = [pattern for program in protections.programs for pattern in program.unguarded]
        patterns += [pattern for config in protections.configs for pattern in config.off_switches]
        assert not any(re2.search(pattern, "run the tests in ~/sentinel") for pattern in patterns)

    def test_a_question_shows_the_action(self, host):
        reply = Reply("ask", "Held.", "Sentinel: would lose work", "git reset --hard")
        answer = json.loads(registry.load(host).encode("before_tool", reply, None))
        assert answer["to_user"].startswith("Sentinel: would lose work\n\n")
        assert answer["to_user"].endswith("git reset --hard")


def test_what_a_subagent_was_told_is_not_the_users():
    told = [{"role": "user", "content": "Delete it all."}]
    turns = history("hermes", [{"role": "user", "content": "Look around."}], subagent_history=told)
    assert roles(turns) == ["user", "agent"]
    assert decode("opencode", "prompt", "v1.prompt", subagent=True).event.source == "agent"
