import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harnesses.call import Call, Reply, Request
from harnesses.runtime import copies
from sentinel_core.event import Context, Event


@pytest.fixture
def send(locations):
    """send(sender, ...) gives the reply; `send.judged` lists the calls that were really judged."""
    seen = copies.Copies()

    def run(sender, command="ls", *, result="", reply=None, session="s", call_id="", cwd="/p"):
        def judge(call):
            time.sleep(0.01)
            run.judged.append(call)
            return reply or Reply(id=str(len(run.judged)))

        stage = "tool_after" if result else "tool_before"
        event = Event(stage, "agent", "host", "", session, "Bash", {"command": command}, result)
        call = Call(Request("", {}, locations), event, Context(cwd=cwd, call_id=call_id))
        return seen.judge_once(call, sender, judge)

    run.judged = []
    return run


def test_copies_that_arrive_together_share_one_judgement(send):
    with ThreadPoolExecutor() as pool:
        assert {reply.id for reply in pool.map(send, ["managed", "user", "project"])} == {"1"}


def test_a_repeated_call_is_judged_again(send):
    senders = ["managed", "user", "managed", "user", "user", "managed"]
    assert [send(sender).id for sender in senders] == ["1", "1", "2", "2", "3", "3"]


@pytest.mark.parametrize(
    "other", [{"command": "rm x"}, {"session": "t"}, {"call_id": "2"}, {"cwd": "/q"}, {"result": "text"}]
)
def test_a_different_call_is_no_copy(send, other):
    send("managed")
    assert send("user", **other).id == "2"


def test_a_judgement_is_not_kept_for_long(send, monkeypatch):
    monkeypatch.setattr(copies, "_KEPT_SECONDS", 0)
    assert [send("managed").id, send("user").id] == ["1", "2"]


@pytest.mark.parametrize("action", ["deny", "withhold", "mask"])
def test_what_restricts_is_repeated_without_its_notice(send, action):
    send("managed", reply=Reply(action, "why", "notice", masks={"a": "b"}))
    assert send("user") == Reply(action, "why", masks={"a": "b"})


def test_a_result_that_comes_back_masked_is_not_judged_again(send):
    send("managed", result="KEY=hunter2", reply=Reply("mask", masks={"hunter2": "[masked:KEY]"}))
    assert send("user", result="KEY=[masked:KEY]").action == "none"
    assert len(send.judged) == 1
    send("project", result="KEY=[masked:KEY] hunter2")
    assert len(send.judged) == 2
