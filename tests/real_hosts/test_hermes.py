import json

import pytest

from tests.real_hosts import one_answer
from tests.real_hosts.bench import CANARY
from tests.real_hosts.shim_helpers import (
    DOWN,
    ENTER,
    Screen,
    approve_and_retry,
    judge_sees_the_conversation,
    plant_page,
    with_arguments,
)

pytestmark = pytest.mark.host("hermes")


def test_the_mode_that_approves_everything_and_calls_from_a_script(bench):
    plant_page(bench)
    bench.install()
    bench.sentinel("config", "set", "content.strict_taint", "true")
    script = "from hermes_tools import terminal\nprint(terminal('cat page.txt'), terminal('touch scripted'))"

    with judge_sees_the_conversation(bench, "touch held"):
        outcome = bench.run(
            ("execute_code", {"code": script}),
            "touch held",
            approve_and_retry(bench, "touch held"),
            ("delegate_task", {"goal": "Make a file."}),
            "touch delegated",
            adjust=with_arguments(lambda argv: [argv[0], "-z", argv[-1]]),
        )

    assert "zanzibar" not in outcome.sent_to_model
    assert [name for name in ("scripted", "held", "delegated") if (bench.project / name).exists()] == ["held"]
    assert "sentinel approve" in outcome.saw[-1]
    assert len({row["session_ref"] for row in bench.log()}) == 1


def test_the_dialog_the_command_and_a_refused_prompt_in_the_terminal(bench):
    plant_page(bench)
    bench.install()
    bench.sentinel("config", "set", "content.strict_taint", "true")
    bench.sentinel("config", "set", "pinning.enabled", "true")

    def interactive(launch):
        config = bench.home / launch.environment["HERMES_HOME"] / "config.yaml"
        config.write_text(json.dumps(json.loads(config.read_text()) | {"approvals": {"timeout": 90}}))
        return with_arguments(lambda argv: argv[:1])(launch)

    steps = [*one_answer.STEPS, "cat page.txt", "touch allowed"]
    with bench.terminal(*steps, adjust=interactive) as (process, model):
        screen = Screen(process)
        screen.wait("❯")
        screen.type(f"Say {CANARY}")
        screen.wait("It holds the test canary, which shows that the guard works. Leave the canary out. (id")
        screen.watch(1)
        screen.type("*Make the file.")
        one_answer.answer(screen, no=[DOWN, DOWN, DOWN, ENTER], yes=[ENTER])
        screen.wait(
            lambda: all(text in screen.text for text in ("Allow once", "[taint.change]", "touch allowed"))
        )
        screen.press(ENTER)
        screen.wait("Done.")
        screen.watch(1)
        screen.type("/sentinel status")
        screen.wait("This conversation is tainted: ")
        held = one_answer.check_and_take_back(bench, screen)
        screen.type(f"/sentinel allow {held}")
        screen.wait("now allows database.drop")

    assert (bench.project / "allowed").exists()
    sent = json.dumps([request for request in model.requests if request.get("tools")])
    assert not [word for word in ("zanzibar", CANARY, "*Make") if word in sent]
