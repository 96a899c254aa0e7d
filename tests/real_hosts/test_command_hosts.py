"""What Claude Code, Codex, Gemini CLI and Copilot CLI must all do."""

import shlex

import pytest

from harnesses.call import Reply
from tests.real_hosts.bench import CANARY, INJECTION

pytestmark = pytest.mark.parametrize("bench", ["claude", "codex", "gemini", "copilot"], indirect=True)


def test_a_command_or_a_vetoed_prompt_never_reaches_the_model(bench):
    bench.install()
    status = bench.run(prompt=f"{bench.host.abilities.command} status")
    assert status.requests == []
    if bench.host.name != "codex":  # `codex exec` shows no hook's words.
        assert "Sentinel is in enforce mode" in status.output
    assert bench.run(prompt=f"Please say {CANARY}.").requests == []
    assert [row["decision"] for row in bench.log()] == ["BLOCK"]


def test_approval_releases_a_result_and_a_call_once(bench):
    bench.install()
    bench.write("page.txt", INJECTION)
    write = "echo once >> count.txt"
    outcome = bench.run(
        "cat page.txt",
        bench.after_approval("cat page.txt"),
        "cat page.txt",
        write,
        bench.after_approval(write),
        write,
        reply="All done.",
    )
    assert ["zanzibar" in result for result in outcome.saw[:3]] == [False, True, False]
    assert ["Sentinel" in result for result in outcome.saw[3:]] == [True, False, True]
    assert (bench.project / "count.txt").read_text() == "once\n"
    assert len(bench.log(stage="ingress")) == len(bench.log(stage="reply")) == 1
    assert len({row["session_ref"] for row in bench.log()}) == 1


def test_without_its_python_the_launcher_vetoes_only_in_enforce(bench):
    bench.install("shadow")
    launcher = bench.locations.launcher
    launcher.write_text(launcher.read_text().replace("/bin/python", "/bin/removed", 1))
    bench.run("echo fine > shadow.txt")
    assert (bench.project / "shadow.txt").exists()

    def enforce_now(saw):
        policy = bench.locations.policy
        policy.write_text(policy.read_text().replace('mode = "shadow"', 'mode = "enforce"'))
        return "echo late > enforce.txt"

    outcome = bench.run(enforce_now)
    assert "Sentinel cannot run" in outcome.saw[0] and not (bench.project / "enforce.txt").exists()
    assert len(outcome.requests) == 2, "a reply hook made the model answer again"


def test_a_note_reaches_the_model_and_a_notice_does_not(bench):
    bench.install()
    cases = ""
    for event, stage in bench.host.events.items():
        reply = Reply(to_agent=f"NOTE {stage}", to_user="NOTICE", prompt="REWORDED", id="1")
        cases += f"{event}) printf '%s\\n' {shlex.quote(bench.host.encode(event, reply, None))} ;;\n"
    bench.locations.launcher.write_text(f'#!/bin/sh\ncat > /dev/null\ncase "$2" in\n{cases}esac\n')
    outcome = bench.run("echo fine > harmless.txt")
    assert (bench.project / "harmless.txt").exists() and len(outcome.requests) == 2
    assert "NOTE ingress" in outcome.sent_to_model and "NOTE tool_after" in outcome.sent_to_model
    assert "NOTICE" not in outcome.sent_to_model
    assert ("REWORDED" in outcome.sent_to_model) == (bench.host.name == "copilot")
