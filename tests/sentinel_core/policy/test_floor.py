import re

import pytest

from sentinel_core import Guard
from sentinel_core import locations as places
from sentinel_core.errors import PolicyError
from sentinel_core.event import Context, Event
from sentinel_core.policy import edit
from sentinel_core.policy.rules import Exemption
from sentinel_core.policy.sources import Policies

LOOSE = """
mode = "shadow"
denied_tools = ["Mine"]
log_details = true
read_only_tools = { claude = ["Bash"] }
content = { screen_results = false, strict_taint = true, trusted_paths = ["CLAUDE.md", "docs/"] }
retention = { days = 1, rows = 100 }
judge = { skip_tools = ["Bash"] }
users = { may_except = ["*"] }
[rules]
decisions = { "fs.wipe" = "off", "git.clean" = "block", "git.force-push" = "warn", "no-deploy" = "off" }
exceptions = [{ rule = "fs.untracked", target = "notes.txt" }, { rule = "git.discard", target = "." }]
"""
FLOOR = """
mode = "enforce"
denied_tools = ["Theirs"]
retention.days = 30
judge.max_requests_per_day = 5
users = { may_approve = ["git.*", "fs.*"], may_except = ["git.*"] }
rules.custom = [{ id = "no-deploy", command = "make deploy", reason = "CI deploys." }]
"""


@pytest.fixture
def system(tmp_path, monkeypatch):
    path = tmp_path / "system.toml"
    path.write_text(FLOOR)
    monkeypatch.setattr(places, "SYSTEM_POLICY", path)
    return path


def test_a_user_can_only_tighten_it(system, locations, set_policy):
    set_policy()
    locations.policy.write_text(LOOSE)
    resolved = Policies(locations).resolve().sound()
    policy = resolved.policy
    assert (policy.mode, policy.denied_tools, policy.read_only_tools) == ("enforce", ("Theirs", "Mine"), {})
    assert policy.content.screen_results and policy.content.strict_taint and policy.log_details
    assert policy.content.trusted_paths == ("CLAUDE.md",)
    assert (policy.retention.days, policy.retention.rows) == (30, 100)
    assert "Bash" not in policy.judge.skip_tools and policy.users.may_except == ("git.*",)
    assert policy.rules.decisions == {"git.clean": "block", "git.force-push": "warn"}
    assert [exception.rule for exception in policy.rules.exceptions] == ["git.discard"]
    scopes = {key: [layer.scope for layer in layers] for key, layers in resolved.origins.items()}
    assert (scopes["mode"], scopes["log_details"]) == (["system"], ["user"])
    assert scopes["denied_tools"] == ["system", "user"]


@pytest.mark.parametrize(
    "values",
    [
        {"mode": "shadow"},
        {"content.taint": False},
        {"rules.decisions.fs.wipe": "warn"},
        {"retention.days": 2},
    ],
)
def test_a_refused_change_names_who_set_the_floor(system, locations, set_policy, values):
    set_policy({"rules.decisions.git.clean": "off", "denied_tools": ["Mine"]})
    before = locations.policy.read_text()
    with pytest.raises(PolicyError, match=re.escape(str(system))):
        set_policy(values)
    with pytest.raises(PolicyError, match=re.escape(str(system))):
        edit.add_exceptions(locations.policy, [Exemption("no-deploy", target="x")])
    assert locations.policy.read_text() == before


def test_it_applies_at_once_and_says_what_may_be_approved(evaluator, set_policy, project, request):
    def judge(command):
        event = Event("tool_before", "agent", "test", "", "s", "Bash", {"command": command})
        return evaluator.assess(event, Context(str(project), can_ask=True))

    set_policy(mode="shadow")
    assert not judge("dropdb shop").verdict.veto
    request.getfixturevalue("system")
    locked, free = judge("dropdb shop"), judge("git push -f")
    assert locked.verdict.veto and not (locked.asks or locked.verdict.approvable)
    assert free.asks and free.allowable and not judge("rm notes.txt").allowable


def test_it_guards_a_user_with_no_file_and_enforces_when_it_is_broken(system):
    def verdict():
        return Guard().check("tool_before", "agent", tool_name="Theirs")

    assert verdict().veto and verdict().rules == ("policy.denied-tool",)
    system.write_text('mode = "shadow"\nnonsense = 1')
    assert verdict().veto and str(system) in verdict().detail
