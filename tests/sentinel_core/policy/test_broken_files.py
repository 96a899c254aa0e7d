import shutil

import pytest

from sentinel_core.errors import PolicyError
from sentinel_core.policy.load import load


@pytest.fixture
def installed(locations, set_policy, judge_event):
    def run(mode):
        set_policy(mode=mode)
        locations.make_state()
        locations.launcher.touch()
        judge_event("tool_before", command="ls")

    return run


FAULTS = {
    "typo": lambda path: path.write_text(path.read_text().replace("schema_version", "schema_verzion")),
    "missing": lambda path: path.unlink(),
    "empty": lambda path: path.write_text(""),
    "folder gone": lambda path: shutil.rmtree(path.parent),
    "unreadable": lambda path: (path.unlink(), path.mkdir()),
}


@pytest.mark.parametrize("mode", ["shadow", "enforce"])
@pytest.mark.parametrize("fault", FAULTS)
def test_the_last_valid_mode_stays_in_force(installed, judge_event, locations, mode, fault):
    installed(mode)
    FAULTS[fault](locations.policy)
    verdict = judge_event("tool_before", command="ls")
    assert (verdict.veto, verdict.reason_codes) == (mode == "enforce", ("policy_invalid",))
    assert str(locations.policy) in verdict.detail


@pytest.mark.parametrize("text", [b'mode = "enforce"\noops', 'mode = "Enforce"'.encode("utf-16")])
def test_a_broken_file_that_names_enforce_enforces(
    installed, judge_event, locations, project, set_policy, text
):
    installed("shadow")
    (project / ".sentinel.toml").write_bytes(text)
    assert judge_event("tool_before", command="ls", cwd=project).veto
    (project / ".sentinel.toml").write_text("oops")
    assert not judge_event("tool_before", command="ls", cwd=project).veto
    locations.policy.write_bytes(text)
    assert judge_event("tool_before", command="ls", session="another").veto


def test_leaving_the_projects_folder_does_not_leave_its_policy(installed, judge_event, project):
    installed("shadow")
    (project / ".sentinel.toml").write_text('mode = "enforce"')
    judge_event("tool_before", command="cd ..", cwd=project)
    assert judge_event("tool_before", command="rm project/notes.txt").veto
    assert not judge_event("tool_before", command="rm project/notes.txt", session="another").veto


def test_pasted_spaces_do_not_disable_a_rule(judge_event, set_policy, project):
    rules = [
        {"id": "deploy", "command": "make\u00a0deploy\u200b", "reason": "CI deploys."},
        {"id": "drafts", "path": "my\u00a0drafts/*", "reason": "Mine."},
    ]
    set_policy({"rules.custom": rules, "denied_tools": ["WebFetch\u00a0"]})
    assert judge_event("tool_before", command="make deploy").rules == ("deploy",)
    assert judge_event("tool_before", command="echo > 'my drafts/a'", cwd=project).rules == ("drafts",)
    assert judge_event("tool_before", tool="WebFetch").rules == ("policy.denied-tool",)


@pytest.mark.parametrize(
    ("text", "cause"), [('mode = "shadow"\rlog_details = true\r', "bare CR"), ("mode\u00a0= 1", "no-break")]
)
def test_a_fault_that_no_editor_shows_is_named(tmp_path, text, cause):
    (tmp_path / "policy.toml").write_bytes(text.encode())
    with pytest.raises(PolicyError, match=cause):
        load(tmp_path / "policy.toml")
