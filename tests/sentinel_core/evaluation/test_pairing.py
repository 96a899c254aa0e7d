import pytest

from sentinel_core.checks import hard_rules
from sentinel_core.evaluation import checking
from sentinel_core.event import Context, Event
from sentinel_core.store import approvals
from sentinel_core.store.conversation import Conversation


@pytest.fixture
def ran(monkeypatch):
    """What `after_run` was handed, by a check that carries each call's event id."""
    seen = []

    def after_verdict(case, verdict):
        if case.event.stage == "tool_before":
            case.carried["id"] = verdict.id
            case.conversation.remember("ran", [case.operation.command])

    monkeypatch.setattr(hard_rules, "after_verdict", after_verdict, raising=False)
    monkeypatch.setattr(hard_rules, "after_run", lambda case: seen.append(case.proposal), raising=False)
    checking._having.cache_clear()
    yield seen
    checking._having.cache_clear()


@pytest.fixture
def send(evaluator, project):
    def run(stage, command, call_id="", session="s", cwd=project):
        event = Event(stage, "agent", "test", "", session, "Bash", {"command": command})
        return evaluator.evaluate(event, Context(str(cwd), call_id=call_id, can_ask=True))

    return run


def test_equal_calls_are_told_apart_by_the_hosts_id(send, ran):
    first, second = (send("tool_before", "make", call_id) for call_id in ("a", "b"))
    for call_id in ("a", "b", "a"):
        send("tool_after", "make", call_id)
    assert [each and each.carried["id"] for each in ran] == [first.id, second.id, None]


def test_without_an_id_the_conversation_and_input_pair_them_even_in_another_folder(send, ran, project):
    proposed = send("tool_before", "cd src && make")
    send("tool_before", "make test")
    send("tool_after", "cd src && make", session="another")
    send("tool_after", "cd src && make", cwd=project / "src")
    assert [each and each.event_id for each in ran] == [None, proposed.id]


def test_a_held_call_is_remembered_only_once_it_has_run(send, ran, store):
    verdict = send("tool_before", "git reset --hard", "a")
    assert verdict.veto and approvals.pending(store)
    assert not Conversation(store, verdict.session_ref).remembers_any("ran")
    send("tool_after", "git reset --hard", "a")
    assert ran[0].asked and not approvals.pending(store)
    assert Conversation(store, verdict.session_ref).recall("ran", ["git reset --hard"])
