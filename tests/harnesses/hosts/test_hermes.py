import re
from pathlib import Path

import pytest

from harnesses.host import Site
from harnesses.hosts.hermes import HOST
from sentinel_core import operations as ops
from tests.harnesses.shims.recorded import decode, history, recorded, roles


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("terminal", ops.Shell),
        ("process", ops.Bookkeeping),
        ("patch_replace", ops.EditFile),
        ("patch_v4a", ops.Patch),
        ("search_files", ops.Search),
        ("execute_code", ops.Code),
        ("memory_batch", ops.Remember),
        ("skill_manage", ops.Remember),
        ("cronjob", ops.Remember),
        ("web_extract", ops.Fetch),
        ("mcp", ops.OtherTool),
    ],
)
def test_tools(name, kind):
    assert isinstance(decode("hermes", "before_tool", f"pre_tool_call.{name}").context.operation, kind)


def test_the_mode_says_which_arguments_of_a_patch_count():
    arguments = {"path": "real", "old_string": "a", "new_string": "b", "patch": "decoy"}
    call = decode("hermes", "before_tool", {"kwargs": {"tool_name": "patch", "args": arguments}})
    assert call.context.operation == ops.EditFile("real", "a", "b")


@pytest.mark.parametrize(
    ("name", "content"), [("terminal", "hello"), ("read_file", "hello"), ("mcp", "note about tabs")]
)
def test_results_are_decoded(name, content):
    assert decode("hermes", "after_tool", f"tool_execution.{name}").event.content == content


@pytest.mark.parametrize(
    ("name", "source"), [("user", "user"), ("subagent", "agent"), ("subagent_report", "external")]
)
def test_who_wrote_a_prompt(name, source):
    assert decode("hermes", "prompt", f"pre_llm_call.{name}").event.source == source


def test_hermess_own_orders_are_not_screened():
    preamble = "[IMPORTANT: You are running as a scheduled cron job. Say [SILENT].]\n\n"
    event = decode("hermes", "prompt", {"kwargs": {"user_message": preamble + "Check the feed."}}).event
    assert (event.source, event.content) == ("agent", "Check the feed.")
    refusal = '{"output": "", "error": "Do NOT retry.", "status": "blocked"}'
    call = decode("hermes", "after_tool", "tool_execution.terminal", next_call_returned=refusal)
    assert call.event.content == "blocked"


def test_attached_context_is_apart_from_the_users_words():
    call = decode("hermes", "prompt", {"kwargs": {"user_message": "Go\n\n--- Attached Context ---\n\nfile"}})
    assert (call.event.content, call.context.attachments) == ("Go", ("--- Attached Context ---\n\nfile",))


def test_history():
    messages = recorded("hermes")["pre_llm_call.subagent_report"]["kwargs"]["conversation_history"]
    turns = history("hermes", messages)
    assert roles(turns) == [*["user", "tool_call", "tool_output", "agent"] * 2, "external"]
    assert turns[2].operation == ops.Shell("touch ASKME.tty")


def test_roots_list_every_profile_and_the_active_one_first(home):
    base = home / ".hermes"
    assert HOST.roots(home, {}) == [base]
    for name in "ab":
        (base / "profiles" / name).mkdir(parents=True)
    (base / "active_profile").write_text("b\n")
    assert HOST.roots(home, {}) == [base / "profiles/b", base, base / "profiles/a"]
    assert HOST.roots(home, {"HERMES_HOME": str(base / "profiles/a")})[:2] == [base / "profiles/a", base]


@pytest.mark.parametrize(
    ("text", "off"),
    [
        ("plugins:\n  disabled: [other, sentinel]\n", True),
        ("\ufeffplugins:\r\n  disabled:\r\n    - other\r\n    - 'sentinel'\r\n", True),
        ("plugins:\n  disabled:\n    - other\n  enabled:\n    - sentinel\n", False),
    ],
)
def test_off_switches(home, text, off):
    (home / "config.yaml").write_text(text)
    assert len(HOST.faults(Site(home, home, Path()), home)) == off
    assert any(re.search(pattern, text) for pattern in HOST.protections(home).configs[0].off_switches) == off
