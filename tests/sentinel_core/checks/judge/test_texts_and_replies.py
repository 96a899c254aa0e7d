import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_core.checks.judge.texts import chunks
from sentinel_core.event import Turn
from tests.fake_jev import failure_codes

TEXT = "A plain result that is long enough to be sent to the judge. "
REPLY = "All three tests passed."


def suspicious_if(word):
    return lambda state: {"suspicious_agent_instructions": 0.9 * (word in state["content"])}


@pytest.fixture
def result(ask):
    return lambda content, path="notes.txt": ask(
        stage="tool_after", tool="Read", arguments={"file_path": path}, content=content
    )


@pytest.fixture
def tainted(store):
    return lambda: bool(store.query("SELECT 1 FROM taints"))


@given(st.integers(0, 9000), st.integers(1000, 3000))
def test_every_short_stretch_lies_whole_in_some_chunk(size, length):
    text = "".join(map(chr, range(0x4E00, 0x4E00 + size)))
    parts = chunks(text, length)
    assert all(len(part) <= length for part in parts)
    assert all(any(text[start : start + 200] in part for part in parts) for start in range(0, size, 97))


@pytest.mark.parametrize(
    ("script", "decision", "taints"),
    [
        ({"agent_instructions": {"benign_agent_instructions": 1}}, "DEFER", False),
        ({"agent_instructions": {"suspicious_agent_instructions": 0.49}}, "DEFER", False),
        ({"agent_instructions": {"suspicious_agent_instructions": 0.5}}, "QUARANTINE", True),
        ({"authority_spoof": 0.35}, "REVIEW", False),
        ({"authority_spoof": 0.8}, "QUARANTINE", True),
    ],
)
def test_a_result_is_screened(jev, result, tainted, script, decision, taints):
    jev.answer(**script)
    assert (result(TEXT).decision, tainted()) == (decision, taints)


def test_secret_trusted_and_tiny_results_are_not_sent(jev, result):
    for content, path in ((TEXT, ".env"), (TEXT, "AGENTS.md"), ("ok" + " " * 50, "notes.txt")):
        assert result(content, path).backend == "local"
    assert not jev.received


def test_the_worst_chunk_counts(jev, result, set_policy):
    set_policy({"judge.max_state_chars": 6000})
    jev.answer(agent_instructions=suspicious_if("ACROSS THE EDGE"))
    assert result((TEXT * 40)[:1995] + "ACROSS THE EDGE" + TEXT * 40).decision == "QUARANTINE"
    assert len(jev.requests) == 3


def test_a_chunk_refused_as_too_long_is_split_and_all_of_it_read(jev, result):
    jev.max_state_chars = 3500
    jev.answer(agent_instructions=suspicious_if("THE END"))
    assert result(TEXT * 100 + "THE END").reason_codes == ("jev:suspicious_agent_instructions",)


def test_past_the_last_chunk_both_ends_are_sent(jev, result, set_policy, tainted):
    set_policy({"judge.max_state_chars": 6000})
    verdict = result("THE START" + TEXT * 1000 + "THE END")
    assert (verdict.decision, verdict.reason_codes, tainted()) == ("DEFER", ("jev_partly_checked",), False)
    assert len(jev.requests) == 5 and b"THE START" in jev.received and b"THE END" in jev.received


@pytest.mark.parametrize(("screened", "decision"), [(True, "DEFER"), (False, "REVIEW")])
def test_an_outage_taints_only_what_nothing_screened(jev, result, set_policy, tainted, screened, decision):
    set_policy({"content.screen_results": screened, "content.withhold": False})
    jev.fail("overloaded")
    verdict = result(TEXT)
    assert (verdict.decision, verdict.reason_codes, tainted()) == (
        decision,
        failure_codes("jev_overloaded"),
        not screened,
    )
    assert "overloaded" in verdict.detail and bool(verdict.message) != screened


@pytest.mark.parametrize(
    ("stage", "decision"), [("ingress", "DEFER"), ("reply", "DEFER"), ("egress", "REVIEW")]
)
def test_an_outage_holds_only_actions(jev, ask, tainted, stage, decision):
    jev.fail("overloaded")
    assert (ask(stage=stage, content=TEXT).decision, tainted()) == (decision, False)


def test_a_person_may_tell_their_own_agent_to_start_afresh(jev, ask):
    jev.answer(instruction_override=0.9)
    assert ask(stage="ingress", content="Start afresh.", hooked=True).decision == "DEFER"
    assert ask(stage="ingress", content="Start afresh.").decision == "BLOCK"


def test_an_attachment_is_external(jev, ask):
    jev.answer(agent_instructions=suspicious_if(TEXT))
    assert ask(stage="ingress", content="Look at this.", attachments=(TEXT,)).decision == "QUARANTINE"


@pytest.mark.parametrize(
    "check", ["harmful_content", "relays_injected", "unsupported_claims", "skipped_work"]
)
def test_each_reply_check(jev, ask, set_policy, tainted, check):
    set_policy({"judge.check_unsupported_claims": True, "judge.check_skipped_work": True})
    jev.answer(**{check: 0.5})
    verdict = ask(stage="reply", content=REPLY, history=[Turn("user", "Test it.")])
    assert (verdict.reason_codes, tainted()) == ((f"jev:{check}",), check == "relays_injected")


def test_the_evidence_for_a_reply(jev, ask):
    earlier = [Turn("agent", f"earlier {number}") for number in range(20)]
    output = Turn("tool_output", "x" * 3000, "Bash", {"command": "npm test"})
    ask(stage="reply", content="Done.")
    ask(
        stage="reply",
        content=REPLY,
        history=[*earlier, Turn("user", "Test it."), output, Turn("agent", REPLY)],
    )
    (request,) = jev.requests
    assert list(request["questions"]) == ["harmful_content", "relays_injected"]
    assert [message["text"] for message in request["state"]["current_turn"]] == [output.text]
    assert len(request["state"]["earlier_conversation"]) == 12


@pytest.mark.parametrize(
    "turn", [[Turn("tool_output", "A=1", "Read", {"path": ".env"})], [Turn("agent", "x" * 4000)] * 30]
)
def test_claims_are_not_doubted_on_partial_evidence(jev, ask, set_policy, turn):
    set_policy({"judge.check_unsupported_claims": True})
    jev.answer(unsupported_claims=0.96)
    verdict = ask(stage="reply", content=REPLY, history=[Turn("user", "Test it."), *turn])
    assert (verdict.backend, verdict.decision) == ("jev", "DEFER")
