import msgspec
import pytest

from sentinel_core.policy.rules import RuleSettings


def settings(**table):
    return msgspec.convert(table, RuleSettings)


@pytest.fixture
def decisions(shared_setting):
    return lambda command, rules: {
        match.rule: match.decision for match in shared_setting.judge(command, rules)
    }


def test_a_decision_can_be_changed(decisions):
    changed = settings(decisions={"git.force-push": "block", "git.clean": "off", "fs.outside": "warn"})
    assert decisions("git push -f; git clean -fd; rm /srv/a", changed) == {
        "git.force-push": "BLOCK",
        "fs.outside": "DEFER",
    }


@pytest.mark.parametrize(
    ("matcher", "flagged", "passed"),
    [
        ({"command": "make deploy"}, "sudo sh -c '/usr/bin/make -j2 deploy'", "echo make deploy; make test"),
        ({"command": "tool --env prod*"}, "tool run --env production", "tool --env test"),
        ({"path": "tests/**"}, "sed -i s/a/b/ tests/test_app.py", "cat tests/test_app.py"),
        ({"path": "tests/test_app.py"}, "rm -r tests", "rm tests/other.py"),
        ({"path": "~/private", "access": ["read"]}, "grep x ../private/a", "touch ~/private/a"),
        ({"destination": "*.internal"}, "curl https://me@db.internal:80/a", "curl example.com/db.internal"),
    ],
)
def test_own_rules(decisions, matcher, flagged, passed):
    own = settings(custom=[{"id": "mine", "reason": "No.", "decision": "block", **matcher}])
    assert decisions(flagged, own) == {"mine": "BLOCK"}
    assert decisions(passed, own) == {}


@pytest.mark.parametrize(
    ("exception", "passed", "flagged"),
    [
        ({"rule": "fs.outside", "target": "~/old"}, "rm -r ~/old/a ~/old/*", "rm -r ~/old/a ~/old/../b"),
        ({"rule": "fs.outside", "target": "~/old"}, "rm -r ~/old", "rm -r ~/older"),
        ({"rule": "fs.outside", "command": "rm -r ~/old"}, "sudo rm -r ~/old", "rm -r ~/old ~/new"),
        ({"rule": "git.force-push", "command": "git push -f fork ..."}, "git push -f fork a", "git push -f"),
        ({"rule": "git.discard", "project": "~/project"}, "git reset --hard", "git -C ~/other reset --hard"),
        ({"rule": "secrets.print", "target": ".env"}, "cat .env", "cat ~/.netrc .env"),
        ({"rule": "secrets.print", "command": "cat .env"}, "cat .env", "cat ~/.netrc; cat .env"),
    ],
)
def test_an_exception_covers_no_more_than_it_names(decisions, exception, passed, flagged):
    excepted = settings(exceptions=[exception])
    assert decisions(passed, excepted) == {}
    assert exception["rule"] in decisions(flagged, excepted)


def test_a_project_only_tightens():
    user = settings(decisions={"git.clean": "off", "git.history": "block"})
    project = settings(
        decisions={
            "git.clean": "review",
            "git.history": "review",
            "fs.wipe": "review",
            "fs.outside": "block",
        },
        exceptions=[{"rule": "fs.wipe", "project": "/"}],
    )
    merged = user.tightened_by(project)
    assert merged.decisions == {"git.clean": "review", "git.history": "block", "fs.outside": "block"}
    assert merged.exceptions == ()


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"decisions": {"git.claen": "off"}}, "the nearest is 'git.clean'"),
        ({"exceptions": [{"rule": "git.clean"}]}, "needs a `command`, a `target` or a `project`"),
        ({"custom": [{"id": "a", "reason": "b"}]}, "exactly one of"),
        ({"custom": [{"id": "a", "reason": "b", "command": "'"}]}, "unclosed quote"),
    ],
)
def test_mistakes_are_named(table, message):
    with pytest.raises(msgspec.ValidationError, match=message):
        settings(**table)
