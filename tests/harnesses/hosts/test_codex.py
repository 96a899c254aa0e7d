import json
from functools import partial
from pathlib import Path

import pytest

from harnesses.call import Reply
from harnesses.hosts.codex import HOST
from installers.rendering import render
from sentinel_core import operations as ops
from sentinel_core.locations import Locations
from tests.harnesses.command_hooks import samples

decode, answer, faults = (partial(each, "codex") for each in (samples.decode, samples.answer, samples.faults))
WITHHOLD = Reply("withhold", "Withheld.")


def test_it_never_asks_and_denies_with_only_the_keys_that_codex_knows():
    assert not decode("PreToolUse.Bash").can_ask
    specific = {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": "No.",
    }
    assert answer("PreToolUse.Bash", Reply("deny", "No.")) == {"hookSpecificOutput": specific}
    assert answer("PostToolUse.Bash", WITHHOLD) == {"decision": "block", "reason": "Withheld."}


def test_a_subagents_report_is_screened_but_never_blocked():
    call = decode("SubagentStop")
    assert (call.event.source, call.event.content, call.can_replace) == ("external", "Done.", False)
    assert answer("SubagentStop", WITHHOLD) == {}


def test_a_command_runs_in_the_payloads_folder_and_its_later_input_is_unwatched():
    context = decode("PreToolUse.Bash.2").context
    assert context.cwd == "/home/user/project/sub" and context.operation.unwatched_input


def test_a_patch_sent_through_the_shell_is_judged_once():
    assert isinstance(decode("PreToolUse.Bash.3", tool_use_id="first").context.operation, ops.Patch)
    assert decode("PreToolUse.apply_patch.2", parent_tool_use_id="first") is None
    assert decode("PreToolUse.apply_patch.2", parent_tool_use_id="unseen")
    assert decode("PreToolUse.apply_patch.2", parent_tool_use_id="first", tool_input={"command": "another"})


@pytest.mark.parametrize("tail", ["\nrm -rf ~", "\nrm -rf ~; cat <<'EOF'\n*** End Patch\nEOF"])
def test_a_command_after_a_patch_is_still_a_command(tail):
    command = samples.payloads("codex")["PreToolUse.Bash.3"]["tool_input"]["command"] + tail
    assert decode("PreToolUse.Bash.3", tool_input={"command": command}).context.operation.command == command


def test_no_stop_hook_fails_closed():
    hooks = samples.rendered("codex", "hooks.json")["hooks"]
    closed = [event for event, groups in hooks.items() if "onFailure" in groups[0]["hooks"][0]]
    assert closed == ["PreToolUse", "PostToolUse"]


@pytest.mark.parametrize(
    ("launcher", "command"),
    [
        (r"C:\Users\ann\sentinel-hook.cmd", r"C:\Users\ann\sentinel-hook.cmd codex Stop"),
        (r"C:\Users\a b\sentinel-hook.cmd", r"& 'C:\Users\a b\sentinel-hook.cmd' codex Stop"),
    ],
)
def test_on_windows_the_path_is_quoted_only_if_it_must_be(launcher, command, locations, monkeypatch):
    site = samples.site("codex")
    monkeypatch.setattr(Locations, "launcher", Path(launcher))
    hooks = json.loads(render(HOST.files(site)[0], locations, HOST, site))["hooks"]
    assert hooks["Stop"][0]["hooks"][0]["command"] == command


def test_without_codex_to_ask_trust_is_read_from_its_records(home):
    path = home / ".codex/hooks.json"
    hooks = {
        "hooks": {"PreToolUse": [{"hooks": [{"command": "mine"}]}, {"hooks": [{"command": "sentinel-hook"}]}]}
    }

    def with_record(group, more=""):
        record = f"[hooks.state.'{path}:pre_tool_use:{group}:0']\ntrusted_hash = 'sha256:1'\n{more}"
        return faults(home, {".codex/hooks.json": hooks, ".codex/config.toml": record})

    assert with_record(0) == ["untrusted"]
    assert with_record(1) == []
    assert with_record(1, "enabled = false") == ["switched off"]


@pytest.mark.parametrize(
    ("files", "kind"),
    [
        ({".codex/hooks.json": "\ufeff{}"}, "broken config"),
        ({".codex/hooks.json": "{} // mine"}, "broken config"),
        ({".codex/hooks.json": {"version": 1}}, "broken config"),
        ({".codex/hooks.json": {"hooks": {"Stop": [{"hooks": [{"type": "http"}]}]}}}, "broken config"),
        ({".codex/config.toml": "features.hooks = false"}, "switched off"),
        ({"repo/.git/HEAD": "", "repo/.codex/config.toml": "[features]\r\nhooks = false"}, "switched off"),
    ],
)
def test_faults(files, kind, home):
    assert faults(home / "repo/src", files) == [kind]
