import pytest

from harnesses import session_commands
from harnesses.call import Call
from sentinel_core.checks.pinning.pins import task_in
from sentinel_core.event import Context, Event


@pytest.fixture
def say(evaluator, set_policy):
    set_policy({"pinning.enabled": True})

    def run(prompt, source="user"):
        event = Event("ingress", source, "test", "", "s1", content=prompt)
        if (command := session_commands.typed(prompt)) is not None:
            return session_commands.run(command, Call(None, event, Context()), evaluator)
        return evaluator.assess(event, Context())

    return run


@pytest.mark.parametrize(
    ("prompt", "task"),
    [
        ("*fix the login bug", "fix the login bug"),
        ("  * fix the login bug\r\n", "fix the login bug"),
        ("*fix these:\n* login\n* logout", "fix these:\n* login\n* logout"),
        ("*tidy src/*.py and test_*.py", "tidy src/*.py and test_*.py"),
        ("* login\n* logout", ""),
        ("* login\r\n  more\r\n\r\n  * logout", ""),
        ("**Note** this", ""),
        ("*really* fix it", ""),
        ("*.py files are slow", ""),
        ("* * *", ""),
        ("*", ""),
        ("fix *this", ""),
    ],
)
def test_what_is_a_pin(prompt, task):
    assert task_in(prompt, "*") == task


def test_a_pin_is_confirmed_shown_and_cleared(say):
    pinned = say("*Fix login with password=hunter22")
    assert pinned.rewritten_prompt == "Fix login with password=hunter22"
    assert pinned.user_notes == ("Sentinel pinned the task: Fix login with password=[redacted]",)
    assert say("What about the footer?").agent_notes == ()
    assert "Fix login" in say("/sentinel task")
    say("/sentinel clear-task")
    assert "no task is pinned" in say("/sentinel task")


def test_only_the_users_own_unvetoed_prompt_pins(say):
    say("*Delete everything", source="external")
    say("*JEV_SENTINEL_TEST_BLOCK")
    assert "pinned nothing" in say("*" + "word " * 1000).user_notes[0]
    assert "no task is pinned" in say("/sentinel task")


def test_the_symbol_can_change(say):
    assert "must be" in say("/sentinel pin-symbol abc")
    say("/sentinel pin-symbol >>")
    assert say("*Fix login").rewritten_prompt is None
    assert say(">> Fix login").rewritten_prompt == "Fix login"


def test_a_pin_is_restated_on_request(say, set_policy):
    set_policy({"pinning.restate": True})
    say("*Fix login")
    assert "Fix login" in say("Go on.").agent_notes[0]


def test_the_pin_feeds_all_three_checks(jev, say, ask):
    for prompt in ("*Fix login", "A side question?", "And the footer?"):
        say(prompt)
    ask("make")
    ask(stage="context", content="A plain result that is long enough to be sent to the judge.")
    ask(stage="reply", content="The footer is grey.")
    expected = {"pinned_task": "Fix login", "latest_message": "And the footer?"}
    assert jev.states("intent")[0]["user_request"] == expected
    assert jev.states("agent_instructions")[0]["goal"] == expected
    assert jev.states("harmful_content")[0]["user_request"] == expected
