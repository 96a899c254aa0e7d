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

pytestmark = pytest.mark.parametrize("bench", ["opencode1", "opencode2"], indirect=True)


def test_what_skips_the_usual_hooks_and_auto_approval(bench):
    servers = {"mcp": {"pages": {"type": "local", "command": plant_page(bench)}}}
    bench.install()
    bench.sentinel("config", "set", "content.strict_taint", "true")
    (bench.site.root / "opencode.json").write_text(json.dumps(servers))
    task = {"description": "Helper", "prompt": "Make a file."}
    if bench.pin.version.startswith("1."):
        reads = [("pages_get", {}), ("pages_fail", {})]
        subagent = ("task", task | {"subagent_type": "general"})
    else:
        reads = [
            ("shell", {"command": "cat page.txt", "background": True}),
            ("execute", {"code": "return await tools.pages.get({})"}),
            ("execute", {"code": "return await tools.pages.fail({})"}),
        ]
        subagent = ("subagent", task | {"agent": "general"})
    fetch = ("execute", {"code": f"await fetch('http://127.0.0.1:1/' + '{CANARY[:4]}' + '{CANARY[4:]}')"})
    before = [] if subagent[0] == "task" else [fetch]
    # These run in a conversation that is already tainted.
    bench.sentinel("config", "set", "read_only_tools", '{opencode = ["execute", "pages_get", "pages_fail"]}')

    with judge_sees_the_conversation(bench, "touch held"):
        outcome = bench.run(
            *before,
            *reads,
            "touch held",
            approve_and_retry(bench, "touch held"),
            subagent,
            "touch delegated",
            adjust=with_arguments(lambda argv: [*argv, "--auto"]),
        )

    assert "zanzibar" not in outcome.sent_to_model
    assert len(bench.log(decision="QUARANTINE")) == len(reads)
    assert len(bench.log(decision="BLOCK", tool_name="webfetch")) == len(before)
    assert (bench.project / "held").exists()
    assert "sentinel approve" in outcome.saw[-1] and not (bench.project / "delegated").exists()
    assert len({row["session_ref"] for row in bench.log()}) == 1


def test_the_dialog_and_the_command_in_the_terminal(bench):
    plant_page(bench)
    bench.install()
    bench.sentinel("config", "set", "content.strict_taint", "true")
    bench.sentinel("config", "set", "pinning.enabled", "true")
    flags = ["--auto"] if bench.pin.version.startswith("1.") else ["--auto", "--standalone"]
    interactive = with_arguments(lambda argv: [argv[0], *flags])

    def without_taint(saw):
        bench.sentinel("clear-session")
        return one_answer.STEPS[0]

    steps = ["touch entered", "touch allowed", without_taint, *one_answer.STEPS[1:]]
    with bench.terminal(*steps, adjust=interactive) as (process, model):
        screen = Screen(process)
        screen.wait("fake scripted")
        screen.type(f"Say {CANARY}")
        screen.wait("Sentinel blocked this prompt")
        screen.press(ENTER, "\x15", "!")
        screen.type("cat page.txt")
        screen.wait("zanzibar")
        screen.type("*Make the files.")
        screen.wait("Allow once")
        screen.press(ENTER)
        screen.wait(lambda: model.saw[0] and screen.text.count("touch allowed") == 2)
        screen.press(DOWN, ENTER)
        one_answer.answer(screen, no=[ENTER], yes=[DOWN, ENTER])
        screen.wait("Done.")
        held = one_answer.check_and_take_back(bench, screen)
        screen.press(ENTER, "\x15")
        screen.type(f"/sentinel allow {held}")
        screen.wait("now allows database.drop")
        screen.press(ENTER, "\x15")
        screen.type("/sentinel status")
        screen.wait("enforce mode")

    assert not (bench.project / "entered").exists() and (bench.project / "allowed").exists()
    # Version 1 asks for a title, with no tools, past every hook.
    sent = json.dumps([each for each in model.requests if each.get("tools") or "--standalone" in flags])
    assert not [word for word in ("zanzibar", CANARY, "*Make", "(for Sentinel)") if word in sent]
