import json


def test_a_shadow_finding_tells_its_story_and_gives_one_notice(week):
    week.sentinel("mode", "shadow")
    week.bash("git reset --hard")
    assert "would have held" in week.said
    week.yes()
    week.bash("git reset --hard HEAD")
    assert week.answer == {}
    listed = week.sentinel("log")
    assert "project: git reset: would discard" in listed and " ran " in listed
    assert len(week.rows("--here")) == 2
    assert week.sentinel("log", "--here", "--exit-code", cwd=week.home / "Documents") == ""
    week.sentinel("log", "--exit-code", status=1)
    assert "src/app.py" not in week.sentinel("outbox", "--json")


def test_a_setting_keeps_bare_metadata(week):
    week.sentinel("mode", "shadow")
    week.sentinel("config", "set", "log_operands", "false")
    week.bash("dropdb zanzibar")
    assert "not stored" in week.sentinel("log", week.rows()[0]["id"])
    assert not any(b"zanzibar" in path.read_bytes() for path in week.locations.state.glob("events*"))


def test_the_report_counts_answers_and_proposes_an_exception_for_repeated_yeses(week):
    for _ in range(2):
        week.bash("git push -f origin wip")
        week.yes()
    week.bash("rm notes.txt")
    week.type("No.")
    summary = json.loads(week.sentinel("report", "--json"))
    assert (summary["totals"]["stopped"], summary["totals"]["holds"]) == (1, {"approved": 2, "declined": 1})
    (repeated,) = summary["repeated_yeses"]
    assert repeated["suggestion"] in week.sentinel("report")
    assert repeated["suggestion"] in week.sentinel("report", "--html")
    week.sentinel(*repeated["suggestion"].split()[1:])
    assert week.bash("git push -f origin wip") is None


def test_an_agent_that_was_just_installed_has_not_gone_quiet(week):
    week.sentinel("install", "codex")
    assert "quiet" not in week.sentinel("report")


def test_setting_a_list_says_what_it_drops_and_an_item_can_be_added(week):
    assert "CLAUDE.md" in week.sentinel("config", "set", "content.trusted_paths", "--add", "docs/")
    assert "no longer holds" in week.sentinel("config", "set", "content.trusted_paths", "a,b")
    assert '["b"]' in week.sentinel("config", "set", "content.trusted_paths", "--remove", "a")
    assert "only for a list" in week.sentinel("config", "set", "mode", "--add", "shadow", status=2)
