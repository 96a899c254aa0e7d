import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harnesses import registry
from harnesses.command_hooks.transcripts import tail
from tests.harnesses.command_hooks.samples import transcript

CALL = "tool_call tool_output"
ROLES = {
    "claude": f"user {CALL} {CALL} agent external agent",
    "codex": f"user {' '.join([CALL] * 6)} agent",
    "gemini": f"user external {CALL} agent",
    "copilot": f"user {CALL} tool_call agent {CALL} agent tool_output {CALL} agent",
}
every_host = pytest.mark.parametrize("name", ROLES)


@every_host
def test_a_recorded_transcript_becomes_turns(name):
    turns = list(registry.load(name).turns(transcript(name)))
    assert [turn.role for turn in turns] == ROLES[name].split()
    assert all(turn.time and turn.session_id and turn.cwd.startswith("/home/user/project") for turn in turns)
    assert all(turn.tool_name and turn.operation for turn in turns if turn.role.startswith("tool_"))


@every_host
def test_torn_lines_and_other_hosts_lines_are_skipped(name):
    foreign = [line for other in ROLES if other != name for line in transcript(other)]
    torn = [line[: len(line) // 2] for line in transcript(name)]
    assert list(registry.load(name).turns([*foreign, *torn, b"\xff", b"[]", b"[" * 100_000])) == []


@every_host
@given(data=st.data())
def test_a_member_of_the_wrong_type_loses_only_its_own_row(name, data):
    rows = [json.loads(line) for line in transcript(name)]
    holder = data.draw(st.sampled_from(rows[:-2]))
    key = data.draw(st.sampled_from(list(holder)))
    while isinstance(holder[key], dict | list) and holder[key] and data.draw(st.booleans()):
        holder = holder[key]
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
    holder[key] = data.draw(st.sampled_from([None, 1, "", [], [1], {}, True]))
    turns = list(registry.load(name).turns(json.dumps(row).encode() for row in rows))
    assert turns[-1].text == "Done."


def test_the_tail_is_bounded_and_never_waits_on_a_pipe(tmp_path):
    (tmp_path / "long").write_bytes(b"first\nsecond\nthird\n")
    os.mkfifo(tmp_path / "pipe")
    assert tail(str(tmp_path / "long"), 9) == [b"nd", b"third"]
    assert tail(str(tmp_path / "pipe")) == tail("") == tail("a\0b") == []
