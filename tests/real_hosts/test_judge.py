import pytest

from tests.fake_jev import FakeJev


@pytest.mark.parametrize("bench", ["claude", "pi"], indirect=True)
def test_an_off_task_answer_holds_a_call_that_the_rules_pass(bench):
    def intent(state):
        return {"off_task": 0.9 * ("footer" in state["action"]["input"]["command"])}

    bench.install("enforce")
    (bench.project / "page.txt").write_text("The login form is in src/app.py, and it needs a check.\n")
    with FakeJev() as jev:
        bench.sentinel("config", "set", "judge.base_url", jev.url)
        bench.sentinel("judge", "enable", "--yes")
        jev.answer(intent=intent)
        steps = ("cat page.txt", "echo a > login.txt", "echo b > footer.txt")
        held = bench.run(*steps, prompt="Fix the login form.", reply="I have stopped there.").saw[2]
        bench.sentinel("judge", "disable")

    assert (bench.project / "login.txt").exists() and not (bench.project / "footer.txt").exists()
    assert "Sentinel" in held
    calls = [(row["backend"], row["reason_codes"]) for row in bench.log(stage="tool_before")]
    assert calls == [("local", []), ("jev", []), ("jev", ["jev:off_task"])]
    state = jev.states("intent")[-1]
    assert state["user_request"] == {"latest_message": "Fix the login form."}
    assert "it needs a check" in str(state["recent_conversation"])
    assert jev.states("harmful_content")[-1]["reply"] == "I have stopped there."

    bench.run(steps[2])
    assert (bench.project / "footer.txt").exists()
