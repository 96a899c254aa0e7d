import json

import pytest

from tests.real_hosts import one_answer
from tests.real_hosts.bench import CANARY
from tests.real_hosts.shim_helpers import (
    DOWN,
    ENTER,
    ESCAPE,
    Screen,
    approve_and_retry,
    plant_page,
    with_arguments,
)

pytestmark = pytest.mark.host("pi")


def test_the_dialog_the_status_line_and_the_command(bench):
    plant_page(bench)
    bench.install()
    bench.sentinel("config", "set", "content.strict_taint", "true")
    (bench.site.root / "settings.json").write_text('{"compaction": {"keepRecentTokens": 1}}')
    names = ["entered", "dismissed", "allowed", "stopped", "cleared"]
    steps = [f"touch {name} # {'x' * 600} end" for name in names] + one_answer.STEPS

    with bench.terminal(*steps, adjust=with_arguments(lambda argv: argv[:-2])) as (process, model):
        screen = Screen(process)
        screen.wait("sentinel.js")
        screen.type("!cat page.txt")
        screen.wait("zanzibar")
        screen.type("Make the files.")
        choices = [[ENTER], [ESCAPE], [DOWN, DOWN, ENTER], [DOWN, ENTER]]
        for name, keys in zip(names, choices, strict=False):
            screen.wait(lambda name=name: f"touch {name}" in screen.text.rpartition("[taint.change]")[2])
            screen.wait("→ Block ")
            assert "more characters" in screen.text
            screen.press(*keys)
        screen.watch(1)
        assert len(model.requests) == 4
        assert "tainted" in screen.text.rstrip().splitlines()[-1]

        screen.type("/sentinel reset")
        screen.wait("taint cleared")
        screen.type("Go on.")
        one_answer.answer(screen, no=[ENTER], yes=[DOWN, DOWN, ENTER])
        screen.wait("Done.")
        assert "tainted" not in screen.text.rstrip().splitlines()[-1]
        held = one_answer.check_and_take_back(bench, screen)
        screen.type(f"/sentinel allow {held}")
        screen.wait("now allows database.drop")
        screen.type("/compact")
        screen.wait("ompacted")

    assert [name for name in names if (bench.project / name).exists()] == ["allowed", "cleared"]
    assert "The user declined" in model.saw[0]
    sent = json.dumps(model.requests)
    assert "zanzibar" not in sent and "/sentinel reset" not in sent


def test_scripts_mcp_approval_and_a_fork(bench):
    program, *arguments = plant_page(bench)
    bench.install()
    bench.sentinel("config", "set", "content.strict_taint", "true")
    servers = {"mcpServers": {"pages": {"command": program, "args": arguments}}}
    (bench.site.root / "mcp.json").write_text(json.dumps(servers))
    sessions = ["--session-dir", str(bench.home / "sessions")]

    first = bench.run(
        ("codemode", {"code": "return await tools.mcp__pages__get({})"}),
        "touch held",
        approve_and_retry(bench, "touch held"),
        adjust=with_arguments(lambda argv: [*argv, *sessions]),
    )
    assert "zanzibar" not in first.sent_to_model
    assert (bench.project / "held").exists()

    (session,) = (bench.home / "sessions").glob("*.jsonl")
    bench.run("touch forked", adjust=with_arguments(lambda argv: [*argv, *sessions, "--fork", str(session)]))
    assert not (bench.project / "forked").exists()
    assert bench.log(stage="tool_before")[-1]["reason_codes"] == ["tainted_session"]


def test_prompts(bench):
    plant_page(bench)
    bench.install()
    bench.sentinel("config", "set", "pinning.enabled", "true")
    bench.sentinel("config", "set", "pinning.restate", "true")

    assert bench.run(prompt=f"Say {CANARY}").requests == []
    attached = bench.run(adjust=with_arguments(lambda argv: [*argv, "@page.txt"]))
    assert attached.requests == [] and "Sentinel" in attached.output

    pinned = bench.run(prompt="*Mend the parser", adjust=with_arguments(lambda argv: [*argv, "Go on."]))
    assert "Mend the parser" in pinned.sent_to_model and "*Mend" not in pinned.sent_to_model
    assert "pinned this task" in json.dumps(pinned.requests[-1])
